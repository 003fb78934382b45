"""A very small SysML v2 tool that speaks svt's JSON-lines protocol.

It knows two rules of syntax: brackets match, and a definition ends with `;` or a body.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(
    r"""/?/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\w+|\S""",
    re.DOTALL,
)
CLOSERS = {"{": "}", "(": ")", "[": "]"}


def faults(text: str, *, is_sysml: bool) -> Iterator[tuple[int, str]]:
    """The position and the message of each syntax error."""
    awaited: list[str] = []
    in_declaration = False
    for match in TOKEN.finditer(text):
        token = match[0]
        if token == "}" and in_declaration:
            yield match.start(), "a definition must end with ';' or a body"
        if token in ("def", ";", "{", "}"):
            in_declaration = is_sysml and token == "def"
        if token in CLOSERS:
            awaited.append(CLOSERS[token])
        elif token in CLOSERS.values() and (not awaited or awaited.pop() != token):
            yield match.start(), f"unexpected {token!r}"
    if awaited:
        yield len(text.rstrip()), f"missing {awaited[-1]!r}"


def diagnostics(folder: Path, files: list[str]) -> Iterator[dict[str, object]]:
    for name in files:
        text = (folder / name).read_text(encoding="utf-8", errors="replace")
        for position, message in faults(text, is_sysml=name.endswith(".sysml")):
            yield {
                "severity": "error",
                "phase": "syntax",
                "message": message,
                "file": name,
                "line": text.count("\n", 0, position) + 1,
            }


def send(**message: object) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    sys.stdin.readline()  # The greeting names the library, which this tool does not need.
    abilities = {"methods": ["structural-check"], "phases": ["syntax"]}
    send(protocol=1, version="brackets 1.0", abilities=abilities)
    for line in sys.stdin:
        request = json.loads(line)
        found = diagnostics(Path(request["folder"]), request["files"])
        send(id=request["id"], kind="checked", diagnostics=list(found))


if __name__ == "__main__":
    main()
