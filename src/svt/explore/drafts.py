"""Writes a reduced model as a folder: its files, a draft case, and a page on what is known."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from svt import atomic
from svt.claims.new_case import new_case_file
from svt.errors import Refusal
from svt.explore.nearest import CaseModel
from svt.explore.source import Files
from svt.methods import method_named
from svt.records.claims import ADMISSIBILITY, Apart
from svt.records.inputs import IntentInput
from svt.reports.clauses import cited_sections, clause_of_rule
from svt.reports.escaping import fenced, inline
from svt_adapters.protocol import STRUCTURAL_CHECK

Row = dict[str, Any]
CASES_SHOWN = 5


def require_empty(folder: Path) -> None:
    """So that nothing of the user's is overwritten."""
    atomic.require_distinct({"--out": folder})
    if folder.exists() and any(folder.iterdir()):
        raise Refusal(f"--out {folder} is not empty", "name a new folder")
    home = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (home.is_dir() and os.access(home, os.W_OK)):
        raise Refusal(
            f"--out {folder} cannot be written: {home} is no folder that you may write to"
        )


def nearest_as_data(
    cases: Sequence[CaseModel], alike: Iterable[CaseModel], rules: Iterable[str]
) -> Row:
    """`alike` are those of the cases whose own models show the same thing."""
    same = [case.claim.key for case in alike]
    claims = list({case.claim.key: case.claim for case in cases}.values())[:CASES_SHOWN]
    clauses = {clause: rule for rule in rules if (clause := clause_of_rule(rule))}
    for claim in claims:
        for clause, quote in cited_sections(claim):
            clauses.setdefault(clause, quote)
    return {
        "cases": [
            {
                "testcase": claim.id,
                "description": claim.case.description,
                "expected": method_named(claim.case.method).expectation_in_words(claim),
                "contested": claim.case.contested,
                "advisory": claim.case.apart is Apart.ADVISORY,
                "shows_the_same": claim.key in same,
            }
            for claim in claims
        ],
        "clauses": [{"clause": clause, "text": text} for clause, text in clauses.items()],
    }


def write_draft(
    folder: Path, case_id: str, files: Files, finding: Row, more: Mapping[str, Files] | None = None
) -> None:
    """`more` are further models, each in a folder of its own."""
    question = "Is a model that was reduced from a finding valid?"
    case_file = new_case_file(
        case_id,
        method_named(STRUCTURAL_CHECK),
        IntentInput(id="reduced-models", question=question, concerns=ADMISSIBILITY),
        grounds=[],
        models=[f"model/{name}" for name in files],
        description="Say here what a tool must do with this model.",
        is_open=True,
    )
    models = {"model": files, **(more or {})}
    contents = {
        f"{place}/{name}": text for place, own in models.items() for name, text in own.items()
    }
    contents["README.md"] = "\n".join(_page(finding, contents)).encode(errors="backslashreplace")
    contents["case.yaml"] = case_file.encode()
    for name, content in contents.items():
        atomic.write(folder / name, content, lasting=False)


def _page(finding: Row, files: Files) -> list[str]:
    lines = [f"# {inline(finding['title'])}", ""]
    lines += ["Trial, unconfirmed. Only the specification says which tool is right.", ""]
    if not finding["confirmed"]:
        lines += ["**This model was not confirmed in fresh processes.**", ""]
    for name, content in files.items():
        lines += [f"{inline(name)}:", "", fenced(content), ""]
    lines += [f"- {inline(tool)}: {inline(said)}" for tool, said in finding["answers"].items()]
    for note in finding.get("notes", ()):
        lines += ["", inline(note)]
    lines += ["", "## Nearest cases", ""]
    for case in finding["cases"]:
        lines += [f"- {inline(case_in_words(case))}"]
    lines += ["", "## Nearest clauses", ""]
    return [
        *lines,
        *(f"- {inline(c['clause'])}: {inline(c['text'])}" for c in finding["clauses"]),
        "",
    ]


def case_in_words(case: Row) -> str:
    marks = [
        "shows the same" if case["shows_the_same"] else None,
        *(kind for kind in Apart if case[kind]),
    ]
    marked = f" ({', '.join(filter(None, marks))})" if any(marks) else ""
    return f"{case['testcase']}{marked}: {case['description']}"
