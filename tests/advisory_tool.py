"""A tool that only checks, and warns of every `bind` whose line also defines a type.

Its argument names a flaw, or is `faithful`. A comment such as `// warn {"line": null}` makes it
warn at that line, with those fields changed.
"""

import json
import re
import sys
from pathlib import Path

FLAW = sys.argv[1]


def diagnostics(name, text):
    for number, line in enumerate(text.split("\n"), 1):
        here = {"message": "it is odd", "file": name, "line": number}
        if "} {" in line:
            yield {"severity": "error", "phase": "syntax", **here}
        is_odd = "bind " in line and ("def " in line or FLAW == "always-warns")
        if is_odd and FLAW != "never-warns":
            yield {"severity": "warning", **here}
        if asked := re.search(r"// warn (.*)", line):
            fields = here | json.loads(asked[1])
            yield {"severity": "warning", **{k: v for k, v in fields.items() if v is not None}}


def main():
    sys.stdin.readline()
    abilities = {"methods": ["structural-check"], "phases": ["syntax"], "warnings": True}
    abilities["positions"] = FLAW != "no-positions"
    print(json.dumps({"protocol": 1, "version": "1", "abilities": abilities}), flush=True)
    has_warned = False
    for request in map(json.loads, sys.stdin):
        texts = {name: Path(request["folder"], name).read_text() for name in request["files"]}
        found = [diagnostic for file in texts.items() for diagnostic in diagnostics(*file)]
        if has_warned and FLAW == "warns-once":
            found = [diagnostic for diagnostic in found if diagnostic["severity"] == "error"]
        has_warned |= any(diagnostic["severity"] == "warning" for diagnostic in found)
        answer = {"id": request["id"], "kind": "checked", "diagnostics": found}
        print(json.dumps(answer), flush=True)


main()
