"""One result as a folder from which a tool's maintainer can reproduce it without svt."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from svt import atomic
from svt.errors import Refusal
from svt.ledger.selection import Selection
from svt.records.base import id_in
from svt.records.ids import slug
from svt.records.judgement import Outcome
from svt.records.results import Result
from svt.reports.case_report import CaseReport, Evidence, evidence_of
from svt.reports.folder import stem_of
from svt.reports.plain import result_as_data, witnesses_as_data
from svt.reports.rendering import render
from svt.reports.titles import deed_in_words, title_of
from svt.results.as_run import claim_as_run
from svt.results.scope import TRIAL_NOTICE, Scope
from svt.results.sources import ColumnLabel
from svt.toolchain import catalogue

_FACTS = "run.json"
_LARGEST_ISSUE = 60_000  # GitHub takes 65,536 characters.


def place_of(heading: ColumnLabel, result: Result) -> Path:
    """One folder per build, so that a vendor can be sent only its own results."""
    return Path(stem_of(heading), f"{id_in(result.case)}-{slug(result.key)[-8:]}")


def write_bundle(scope: Scope, result: Result, out: Path | None) -> Path:
    """Returns the folder: `out`, or by default one under `reports/bundles/`."""
    heading = scope.heading_of(result)
    folder = out or scope.ledger.state.parent / "reports" / "bundles" / place_of(heading, result)
    _require_free(folder, result)
    # Leave out other tools' results: their vendors may not have seen them yet.
    tool, selection = heading.version.implementation, Selection([id_in(result.case)])
    own = scope if scope.trial else Scope(scope.ledger, selection, tool)
    case = CaseReport(own, result.case, claim=claim_as_run(scope, result))
    evidence = evidence_of(scope, result)
    facts, models = witnesses_as_data(evidence), case.raw_files
    if evidence.witnesses:
        models = {"model": dict(evidence.witnesses.needed)}
        steps = [e for e in evidence.exchanges if e.witness.keys() <= models["model"].keys()]
        evidence = replace(evidence, exchanges=steps)
    facts = _facts(scope, case, heading, evidence) | facts
    is_current = case.claim.digest == case.standing.claim.digest
    is_failure = result.verdict.outcome == Outcome.FAILED
    own_changes = (c for c in case.changes if c[0].version.implementation == tool)
    changes = [c for c in own_changes if c[0].implementations <= heading.implementations]
    values: dict[str, Any] = {
        "title": title_of(case, [(heading, result.verdict)]),
        "actual": deed_in_words(case.method, result.verdict),
        "case": case,
        "heading": heading,
        "result": result,
        "evidence": evidence,
        "trial": scope.trial,
        "is_current": is_current,
        "changes": changes if is_current else [],
        "package": _package(heading, evidence),
        # A label's explanation may speak of other tools, so a bundle gives only its title.
        "causes": [c for c in case.causes(heading) if c.fault and is_current and is_failure],
        "typed": _kernel_commands(evidence),
    }
    files = {
        _FACTS: (json.dumps(facts, indent=2) + "\n").encode(),
        "README.md": render("bundle.md", **values),
        "ISSUE.md": render("issue.md", _LARGEST_ISSUE, **values),
    }
    for role, contents in models.items():
        files |= {f"{role}/{name}": content for name, content in contents.items()}
    for number, (role, output, *_) in enumerate(evidence.exchanges, 1):
        streams = {"stdout": output.stdout, "stderr": output.stderr}
        files |= {f"output/{number}-{slug(role)}.{n}.txt": c for n, c in streams.items() if c}
    atomic.require_inside(folder, files)
    for name, content in files.items():
        atomic.write(folder / name, content, lasting=False)
    return folder


def _require_free(folder: Path, result: Result) -> None:
    """Refuse a folder with other files, which would be mistaken for part of this model."""
    facts = folder / _FACTS
    same = facts.is_file() and f'"id": "{result.key}"'.encode() in facts.read_bytes()
    if folder.is_dir() and any(folder.iterdir()) and not same:
        raise Refusal(f"{folder} already holds other files", "name a new or empty folder")


def _package(heading: ColumnLabel, evidence: Evidence) -> str | None:
    """The published package, if the binary that ran is the one in it."""
    version = heading.version
    entry = catalogue.entries().get(version.implementation, {})
    ran = {exchange.setup.tool_digest for exchange in evidence.exchanges if exchange.setup}
    for release in entry.get("releases", ()):
        if ran & {build["binary"] for build in release["builds"].values()} and "package" in entry:
            kind = {"wheel": "Python wheel", "conda": "conda package"}[entry["package"]["kind"]]
            return f"{kind} {entry['package']['name']} {release.get('version', release['label'])}"
    return None


def _kernel_commands(evidence: Evidence) -> str:
    """The commands sent to a Jupyter kernel. Its transcript prefixes them with "> "."""
    for _, output, setup, _ in evidence.exchanges[:1]:
        if setup and setup.route == "kernel":
            lines = output.stdout.decode(errors="replace").split("\n")
            return "\n".join(line[2:] for line in lines if line.startswith("> "))
    return ""


def _facts(
    scope: Scope, case: CaseReport, heading: ColumnLabel, evidence: Evidence
) -> dict[str, Any]:
    revision = case.claim.case
    return {
        **result_as_data(heading, evidence.result),
        "notice": TRIAL_NOTICE if scope.trial else None,
        "method": revision.method,
        "inputs": case.inputs,
        "expected": case.expectation,
        **({"repairs": [repair._asdict() for repair in case.repairs]} if case.rule else {}),
        "citations": case.citations,
        "files": dict(revision.fixtures),
        "twin": dict(revision.twin_fixtures),
        "pins": {"binary": heading.version.artifacts, "library": heading.version.libraries},
        "steps": [
            {
                "role": role,
                "command": output.command,
                "exit_code": output.exit_code,
                "setup": setup and asdict(setup),
            }
            for role, output, setup, _ in evidence.exchanges
        ],
    }
