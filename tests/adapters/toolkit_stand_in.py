"""Stands in for `sysmlv2`, which cannot be installed from a package: it plays back a script.

`script.json`, beside the program, lists replies. The first whose `verb` matches, and whose `when`
is in one of the named files, is given. A reply with `findings` answers both `check` and `parse`,
in the forms that the toolkit's source prints. Each call is added to `calls.jsonl`.
"""

import json
import os
import sys
import time
from pathlib import Path

here, arguments = Path(sys.argv[0]).parent, sys.argv[1:]
files = [each for each in arguments if each.startswith("./")]


def as_json(findings):
    blank = dict.fromkeys(("rule", "element", "suggest", "fix"))
    place = {"unit": 0, "unitName": files[0], "start": 0, "end": 1, "col": 1, "endCol": 2}
    listed = [{**blank, **place, "endLine": f["line"], "alternatives": [], **f} for f in findings]
    severities = [each["severity"] for each in findings]
    counts = {"errors": severities.count("error"), "warnings": severities.count("warn")}
    summary = {**counts, "infos": 0, "hints": 0}
    return json.dumps({"findings": listed, "summary": summary}, indent=2) + "\n"


def as_text(findings, counted):
    words = [{"warn": "warning", "error": "error"}[each["severity"]] for each in findings]
    shown = [
        f"{word}: {each['message']}\n  --> {files[0]}:{each['line']}:1\n   |\n   | x\n   | ^\n\n"
        for word, each in zip(words, findings, strict=True)
    ]
    counts = [f"{words.count(word)} {word}(s)\n" for word in ("warning", "error") if word in words]
    return "".join([*shown, *counts] if counted else shown)


def rendered(findings):
    if arguments[0] == "parse":
        findings = [each for each in findings if each["stage"] == "parse"]
        tally = f"{files[0]}: 1 top-level member(s), {len(findings)} diagnostic(s)\n"
        streams = {"stdout": tally, "stderr": as_text(findings, counted=False)}
    elif "json" in arguments:
        streams = {"stdout": as_json(findings)}
    else:
        streams = {"stderr": as_text(findings, counted=True)}
    return {**streams, "exit": int(any(each["severity"] == "error" for each in findings))}


with (here / "calls.jsonl").open("a") as calls:
    print(json.dumps({"arguments": arguments, "variables": list(os.environ)}), file=calls)
text = "".join(Path(each).read_text() for each in files)
for scripted in json.loads((here / "script.json").read_text()):
    verbs = ("check", "parse") if "findings" in scripted else (scripted["verb"],)
    if arguments[0] in verbs and scripted.get("when", "") in text:
        reply = rendered(scripted["findings"]) if "findings" in scripted else scripted
        sys.stdout.write(reply.get("stdout", ""))
        sys.stderr.write(reply.get("stderr", "").replace("$PWD", str(Path.cwd())))
        sys.stderr.flush()
        time.sleep(reply.get("sleep", 0))
        sys.exit(reply.get("exit", 0))
sys.exit(2)
