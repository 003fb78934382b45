"""Reads what `sysmlv2 check` found, from its JSON or from the text of earlier releases."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from svt_adapters.protocol import Diagnostic, Output, Phase
from svt_adapters.tools.toolkit.asking import TOO_DEEP, Unsettled
from svt_adapters.tools.toolkit.phases import is_unresolved, phase_of
from svt_adapters.tools.toolkit.rules import rules_of

_FINDING = re.compile(r"^(error|warning): (.*)(?:\n +--> (.+):(\d{1,9}):\d+$)?", re.MULTILINE)
_TALLY = re.compile(r"(?:\d+ (?:error|warning)\(s\)(?:, )?)+")


class _Finding(NamedTuple):
    is_error: bool
    message: str
    stage: str | None
    unit: str | None
    line: int | None


def read(files: Sequence[str], check: Output) -> tuple[Diagnostic, ...]:
    """The findings in `files`. Raises `Unsettled` unless the check clearly finished."""
    findings = list(_from_json(check) if _is_json(check) else _from_text(check))
    if check.exit_code != any(finding.is_error for finding in findings):
        raise Unsettled(
            f"the findings do not explain exit code {check.exit_code}: {excerpt(check)}"
        )
    diagnostics = []
    for finding in findings:
        unresolved = is_unresolved(finding.message)
        file = re.sub(r"^\.[/\\]", "", finding.unit or "")
        if file in files:
            phase = phase_of(finding.stage, finding.message)
            diagnostics.append(
                Diagnostic(
                    is_error=finding.is_error or unresolved,
                    message=finding.message,
                    phase=None if TOO_DEEP in finding.message else phase,
                    file=file,
                    line=finding.line,
                    rules=rules_of(None, finding.message),
                )
            )
        elif finding.is_error or unresolved:
            raise Unsettled(f"sysmlv2 objected to no file of the case: {finding.message}")
    return tuple(diagnostics)


def files_to_parse(diagnostics: Sequence[Diagnostic], check: Output) -> list[str]:
    """The text form names no stage, so `sysmlv2 parse` must say whether these files parse."""
    if _is_json(check):
        return []
    return sorted({d.file for d in diagnostics if d.file and d.is_error and not d.phase})


def with_phases(
    diagnostics: Sequence[Diagnostic], parses: Mapping[str, Output]
) -> tuple[Diagnostic, ...]:
    """A syntax error if `sysmlv2 parse` repeats it; a validation error if the file parses."""

    def phase(diagnostic: Diagnostic) -> Phase | None:
        parse = parses.get(diagnostic.file or "")
        if diagnostic.phase or not parse or TOO_DEEP in diagnostic.message:
            return diagnostic.phase
        if parse.exit_code == 0:
            return Phase.VALIDATION
        repeated = diagnostic.message in parse.stderr.decode(errors="replace")
        return Phase.SYNTAX if repeated else None

    return tuple(replace(diagnostic, phase=phase(diagnostic)) for diagnostic in diagnostics)


def excerpt(output: Output) -> str:
    text = (output.stderr.strip() or output.stdout.strip()).decode(errors="replace")
    return " ".join(text.splitlines()[:2])[:300] or "it printed nothing"


def _is_json(check: Output) -> bool:
    return check.command.startswith("sysmlv2 check --format json ")


def _from_json(check: Output) -> Iterator[_Finding]:
    if not check.stdout.strip():
        raise Unsettled(f"sysmlv2 gave no findings: {excerpt(check)}")
    report = json.loads(check.stdout)
    listed = report["findings"]
    errors = sum(item["severity"] == "error" for item in listed)
    if not isinstance(listed, list) or report["summary"]["errors"] != errors:
        raise Unsettled("the findings of sysmlv2 disagree with its summary")
    for item in listed:
        if item["severity"] not in ("info", "hint"):
            line = item.get("line")
            yield _Finding(
                {"error": True, "warn": False}[item["severity"]],
                item["message"].strip(),
                str(item["stage"]),
                item.get("unitName"),
                line if isinstance(line, int) and line > 0 else None,
            )


def _from_text(check: Output) -> Iterator[_Finding]:
    text = check.stderr.decode(errors="replace").replace("\r\n", "\n")
    matches = list(_FINDING.finditer(text))
    if not matches and (check.stdout.strip() or text.strip()):
        raise Unsettled(f"sysmlv2 gave no findings: {excerpt(check)}")
    tallies = " ".join(line for line in text.splitlines() if _TALLY.fullmatch(line))
    for count, severity in re.findall(r"(\d+) (\w+)", tallies):
        if int(count) != sum(match[1] == severity for match in matches):
            raise Unsettled("the findings of sysmlv2 disagree with its count of them")
    for match in matches:
        severity, message, unit, line = match.groups()
        yield _Finding(severity == "error", message, None, unit, int(line) if line else None)
