"""A stand-in that exports whatever a model says after `// export`, for testing faulty exports.

Its argument lists the details that it claims, or is `none`. Each export is logged to the file
that a model names after `// log`.
"""

import json
import re
import sys
from pathlib import Path

DETAILS = [detail for detail in sys.argv[1].split(",") if detail not in ("none", "lying")]
CONTROL = {"@id": "c", "@type": "PartDefinition", "declaredName": "Crate"}
if "lying" not in sys.argv[1]:
    CONTROL |= {"isImplied": True, "inheritedMembership": [{"@id": "c"}]}

sys.stdin.readline()
abilities = {"methods": ["convert"], "phases": [], "exports": ["json"], "details": DETAILS}
print(json.dumps({"protocol": 1, "version": "canned", "abilities": abilities}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    text = "".join(Path(request["folder"], name).read_text() for name in request["files"])
    if log := re.search(r"// log (.+)", text):
        with Path(log[1]).open("a") as file:
            file.write("exported\n")
    if "// crash" in text:
        sys.exit(3)
    content = text.partition("// export ")[2] or json.dumps([CONTROL])
    answer = {"kind": "exported", "content": content}
    if "// spoil" in text:
        CONTROL = {}
    if "// decline" in text:
        answer = {"kind": "declined", "reason": "it has errors"}
    print(json.dumps({"id": request["id"], **answer}), flush=True)
