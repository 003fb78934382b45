"""Output for CI: JUnit XML, and a short job summary in Markdown."""

from collections.abc import Collection, Sequence
from xml.etree import ElementTree

from svt.records.base import id_in
from svt.records.claims import RULE_CHECK, Apart
from svt.records.judgement import Outcome
from svt.reports.rendering import render
from svt.results.columns import ColumnResults, Difference
from svt.results.scope import TRIAL_NOTICE
from svt.text import visible

# cantTell is an error: it must never look like a pass or a skip.
_ELEMENTS = {
    Outcome.FAILED.value: "failure",
    Outcome.CANT_TELL.value: "error",
    Outcome.INAPPLICABLE.value: "skipped",
    Outcome.UNTESTED.value: "skipped",
}
# Surefire's schema requires a time. Runs record none, so that equal results give equal bytes.
_NO_TIME = "0"
_COUNTS = {
    "tests": ".//testcase",
    "failures": ".//failure",
    "errors": ".//error",
    "skipped": ".//skipped",
}


def junit(columns: Sequence[ColumnResults], trial: bool, included: Collection[Apart]) -> bytes:
    """Each kind of case that is counted apart has its own suite, and fails only if `included`."""
    root = ElementTree.Element("testsuites", name=f"svt ({TRIAL_NOTICE})" if trial else "svt")
    for column in columns:
        name = visible(str(column.heading))
        kinds = {cell.apart for cell in column.cells.values()}
        titles: dict[Apart | None, str] = {None: name}
        titles |= {kind: f"{name} ({kind})" for kind in Apart if kind in kinds}
        suites = {kind: _suite(root, title, column, trial) for kind, title in titles.items()}
        for case, cell in column.cells.items():
            names = {"name": id_in(case), "classname": name, "time": _NO_TIME}
            test = ElementTree.SubElement(suites[cell.apart], "testcase", names)
            if tag := _ELEMENTS.get(cell.outcome):
                message = visible(cell.reason or cell.outcome)
                if cell.apart and cell.apart not in included:
                    tag, message = "skipped", f"{cell.apart}, {cell.outcome}: {message}"
                detail = ElementTree.SubElement(test, tag, message=message, type=cell.outcome)
                detail.text = visible(f"actual: {cell.actual}") if cell.actual else None
    for element in (root, *root):
        element.attrib |= {name: str(len(element.findall(path))) for name, path in _COUNTS.items()}
        element.set("time", _NO_TIME)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _suite(
    root: ElementTree.Element, name: str, column: ColumnResults, trial: bool
) -> ElementTree.Element:
    suite = ElementTree.SubElement(root, "testsuite", name=name)
    properties = ElementTree.SubElement(suite, "properties")
    stated = {"commit": column.heading.version.commit, "sha256": column.tool_digest}
    stated["status"] = TRIAL_NOTICE if trial else "recorded"
    stated["library export sha256"] = " ".join(sorted(column.libraries))
    stated["witness models"] = "; ".join(sorted(column.witnesses))
    for key, value in stated.items():
        if value:
            ElementTree.SubElement(properties, "property", name=key, value=visible(value))
    return suite


def summary(
    columns: Sequence[ColumnResults], changes: Sequence[Difference] | None = None, *, trial: bool
) -> bytes:
    """List the `changes` from a baseline if given, otherwise the failures."""
    failures = [
        (column.heading, id_in(case), cell)
        for column in columns
        for case, cell in column.cells.items()
        if cell.counted_as == Outcome.FAILED
    ]
    # One fault breaks many rules, which would push all else out of a short list.
    failures.sort(key=lambda failure: failure[2].method == RULE_CHECK)
    return render(
        "summary.md",
        columns=columns,
        changes=changes,
        failures=failures,
        outcomes=[outcome.value for outcome in Outcome],
        trial=trial,
    )
