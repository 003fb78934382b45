"""Stands in for `sysmlv2`, which cannot be installed from a package: it plays back a script.

`script.json`, beside the program, lists replies. The first whose `verb` matches, and whose `when`
is in one of the named files, is given. Each call is added to `calls.jsonl`.
"""

import json
import os
import sys
import time
from pathlib import Path

here, arguments = Path(sys.argv[0]).parent, sys.argv[1:]
with (here / "calls.jsonl").open("a") as calls:
    print(json.dumps({"arguments": arguments, "variables": list(os.environ)}), file=calls)
text = "".join(Path(each).read_text() for each in arguments if each.startswith("./"))
for reply in json.loads((here / "script.json").read_text()):
    if reply["verb"] == arguments[0] and reply.get("when", "") in text:
        sys.stdout.write(reply.get("stdout", ""))
        sys.stderr.write(reply.get("stderr", "").replace("$PWD", str(Path.cwd())))
        sys.stderr.flush()
        time.sleep(reply.get("sleep", 0))
        sys.exit(reply.get("exit", 0))
sys.exit(2)
