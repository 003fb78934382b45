"""Reads a run of syster. Syntax errors are on stderr only, and all else is on stdout."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from svt_adapters import program, wire
from svt_adapters.protocol import Checked, Crashed, Diagnostic, Inconclusive, Output, Phase

LIBRARY = "library"
"""What the library's folder is called in stored output."""
LIBRARY_FILE = "ScalarValues.kerml"
"""A folder without this file is not a standard library."""

_LOADING = re.compile(r"^  Loading: (.+)$", re.MULTILINE)
_IN_LIBRARY = (f"{LIBRARY}/", f"{LIBRARY}\\")
_PARSE_ERROR = re.compile(r"(.+?\.(?:sysml|kerml)):(\d{1,9}):(\d{1,9}): (.*)", re.DOTALL)
_RULES = {"E0004": ("validateNamespaceDistinguishibility",)}


def read(files: Sequence[str], output: Output) -> Checked | Crashed | Inconclusive:
    """Raises ValueError and the like for output of another shape."""
    stdout, stderr = (stream.decode(errors="replace") for stream in (output.stdout, output.stderr))
    last_words = " ".join(stderr.strip().splitlines()[-3:])[:300] or "it printed no reason"
    if program.has_crashed(output):
        return Crashed(f"exit code {output.exit_code}: {last_words}")
    progress, brace, rest = stdout.partition("\n{\n")
    if not brace:
        return Inconclusive(f"syster gave no report: {last_words}")
    report = json.loads(brace + rest)

    loaded = _LOADING.findall(progress)
    library = [path for path in loaded if path.startswith(_IN_LIBRARY)]
    own = {path: path[2:] for path in loaded if path not in library}
    if not any(path.endswith(LIBRARY_FILE) for path in library):
        return Inconclusive("syster did not load the standard library")
    if sorted(own.values()) != sorted(files) or report["file_count"] != len(loaded):
        return Inconclusive("the files that syster read are not those of the case")
    errors = sum(item["severity"] == "error" for item in report["diagnostics"])
    if report["error_count"] != errors or output.exit_code != bool(errors):
        return Inconclusive("the errors of syster disagree with its count or its exit code")
    return Checked((*_syntax_errors(stderr, own), *_findings(report["diagnostics"], own)))


def _syntax_errors(stderr: str, own: Mapping[str, str]) -> Iterator[Diagnostic]:
    """Positions count from 0. A message quotes a token, which may span lines."""
    before, *entries = f"\n{stderr}".split("\nparse error: ")
    if before.strip() not in ("", "Analyzing: ."):
        raise ValueError(before)
    for entry in entries:
        if entry.startswith(_IN_LIBRARY):
            continue
        if not (match := _PARSE_ERROR.fullmatch(entry.strip())):
            raise ValueError(entry)
        path, line, column, message = match.groups()
        # A fault at the end of a file is put at its very start.
        is_at_end = line == column == "0" and not message.startswith("unexpected '")
        yield Diagnostic(
            True, message, Phase.SYNTAX, own[path], None if is_at_end else int(line) + 1
        )


def _findings(items: Sequence[wire.Json], own: Mapping[str, str]) -> Iterator[Diagnostic]:
    """They get no phase, so that no pass rests on a phase that no control has verified."""
    for item in items:
        # It finds errors in the library itself, whatever the model.
        if item["file"].startswith(_IN_LIBRARY) or item["severity"] in ("info", "hint"):
            continue
        code = item["code"] and str(item["code"])
        yield Diagnostic(
            is_error={"error": True, "warning": False}[item["severity"]],
            message=item["message"].strip(),
            file=own[item["file"]],
            line=max(int(str(item["line"])), 0) or None,
            code=code or None,
            rules=_RULES.get(code or "", ()),
        )
