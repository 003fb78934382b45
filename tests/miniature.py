"""A miniature tool for testing svt itself. It speaks the JSON-lines protocol.

It knows just enough of the notation to answer the controls honestly. Its argument names a flaw
that it then has in every answer, or `faithful`. A comment in a model, such as `// crash`, makes
it misbehave on that model alone.
"""

import json
import os
import random
import re
import sys
import time
from pathlib import Path

FLAW = sys.argv[1]
COIN = random.Random(7)
METHODS = ["structural-check", "constraint-eval", "state-execution", "reference-resolution"]


def diagnostics(files):
    for name, text in files.items():
        depth = 0
        for number, line in enumerate(text.split("\n"), 1):
            depth += line.count("{") - line.count("}")
            no_library = FLAW == "no-library" and "ScalarValues" in line
            for phase, severity, found in (
                ("syntax", "error", depth < 0 or "} {" in line),
                ("resolution", "error", "Missing" in line or no_library),
                ("validation", "error", line.count("subject ") > 1),
                ("validation", "warning", "Dubious" in line),
            ):
                if found:
                    said = {"severity": severity, "phase": phase, "message": f"a {phase} fault"}
                    yield {**said, "file": name, "line": number}
            if FLAW == "picky" and (word := re.search(r"part (fussy)|abstract part|\f", line)):
                said = {"severity": "error", "message": f"it dislikes {word[1] or 'that'}"}
                yield {**said, "phase": "syntax", "file": name, "line": number}


def check(files, text):
    found = list(diagnostics(files))
    switch = re.search(r"// reject if (.+)", text)
    if FLAW == "accepts-all":
        found = []
    elif (
        FLAW == "rejects-all"
        or (switch and Path(switch[1]).exists())
        or (FLAW == "random" and "SvtControl" not in text and COIN.random() < 0.5)
    ):
        found = [{"severity": "error", "phase": "syntax", "message": "no"}]
    return {"kind": "checked", "diagnostics": found}


def evaluate(request, text):
    values = dict(re.findall(r"attribute (\w+)[^;]*?(?:default|=) ([\d.]+);", text))
    usage = request.get("subject", "").rpartition("::")[2]
    if (body := re.search(rf"part {usage} : \w+ {{([^}}]*)}}", text)) and FLAW != "default":
        values |= dict(re.findall(r":>> (\w+) = ([\d.]+);", body[1]))
    numbers = [float(values[name]) for name in request["expression"].split(" < ")]
    return {"kind": "evaluated", "value": numbers[0] < numbers[1] if numbers[1:] else numbers[0]}


def execute(request, text):
    states = [re.search(r"entry; then (\w+);", text)[1]]
    for event in request.get("events", []):
        states += re.findall(rf"first {states[-1]} accept {event} then (\w+)", text)
    return {"kind": "visited", "states": states}


def resolve(lookup, text):
    package, owner, member = lookup["subject"].split("::")
    if lookup["relation"] == "typing":
        return ["ScalarValues::" + re.search(rf"attribute {member} : (\w+)", text)[1]]
    if not member.startswith("@"):
        return []
    definition, body = re.search(rf"part {owner} : (\w+) {{([^}}]*)}}", text).groups()
    name = re.findall(r":>> (\w+)", body)[int(member[1:])]
    return [f"{package}::{owner if FLAW == 'sibling' else definition}::{name}"]


def misbehave(text):
    if FLAW == "crashes" or "// crash\n" in text:
        os._exit(3)
    if (once := re.search(r"// crash once (.+)", text)) and not Path(once[1]).exists():
        Path(once[1]).touch()
        os._exit(3)
    if pid_file := re.search(r"// started (.+)", text):
        Path(pid_file[1]).write_text("here")
    if FLAW.startswith("stalls-on-small-models ") and len(text) < 30:
        Path(FLAW.partition(" ")[2]).touch()
        time.sleep(600)
    if FLAW == "hangs" or "// hang" in text or (FLAW == "picky" and "sleepy" in text):
        time.sleep(600)
    if pause := re.search(r"// sleep ([\d.]+)", text):
        time.sleep(float(pause[1]))
    if FLAW == "floods" or "// flood" in text:
        sys.stdout.write("x" * 20_000_000)
    if FLAW == "garbage" or "// garbage" in text:
        print("\x00 segmentation fault, probably", flush=True)
    if words := re.search(r"// say ([0-9a-f]+)", text):
        os.write(2, bytes.fromhex(words[1]))
        time.sleep(0.05)
    if file := re.search(r"// recite (.+)", text):
        os.write(2, Path(file[1]).read_bytes())
        time.sleep(0.05)


def main():
    global FLAW
    sys.stdin.readline()
    abilities = {"methods": METHODS, "phases": ["syntax", "resolution", "validation"]}
    if FLAW == "cannot-export":
        abilities |= {
            "methods": [*METHODS, "convert"],
            "exports": ["json"],
            "imports": ["text", "json"],
        }
    print(json.dumps({"protocol": 1, "version": "miniature", "abilities": abilities}), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        folder = Path(request["folder"])
        files = {name: (folder / name).read_text(errors="replace") for name in request["files"]}
        text = "\n".join(files.values())
        misbehave(text)
        match request["method"]:
            case "structural-check":
                answer = check(files, text)
            case "constraint-eval":
                answer = evaluate(request, text)
            case "state-execution":
                answer = execute(request, text)
            case "convert":
                answer = {"kind": "declined", "reason": "not today"}
            case _:
                targets = [resolve(lookup, text) for lookup in request["lookups"]]
                answer = {"kind": "resolved", "targets": targets}
        if "// throw" in text:
            answer = {"kind": "crashed", "reason": "it threw"}
        if later := re.search(r"// become (\S+)", text):
            FLAW = later[1]
        print(json.dumps({"id": request["id"], **answer}), flush=True)
        if "// twice" in text:
            print(json.dumps({"id": request["id"], **answer}), flush=True)
        if "// exit" in text:
            os._exit(0)


main()
