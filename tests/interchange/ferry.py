"""A miniature tool that converts a small part of the notation to API JSON and back.

Its argument is its name and then its flaws, with commas between. A flaw such as
`reads-json-from-alpha/multiplicity` or `writes-text/value` drops that part of every element.
"""

import json
import os
import re
import sys
import time
import uuid
from pathlib import Path

NAME, *FLAWS = sys.argv[1].split(",")
KINDS = {"package": "Package", "part def": "PartDefinition", "part": "PartUsage"}
KINDS["attribute"] = "AttributeUsage"
LINE = re.compile(
    r"\s*(package|part def|part|attribute) (\w+)(?: : (\w+))?(?: \[(\d+)\])?(?: = (\d+))?.*?(\{)?$"
)


def from_text(text):
    """Each element is a dict, under its qualified name."""
    model, scope = {}, []
    for line in text.splitlines():
        if match := LINE.match(line):
            keyword, name, typing, multiplicity, value, opens = match.groups()
            parts = {"typing": typing, "multiplicity": multiplicity, "value": value}
            model[(*scope, name)] = {"kind": KINDS[keyword], **parts}
            scope += [name] * bool(opens)
        elif line.strip() == "}":
            scope = scope[:-1]
    return model


def to_text(model, scope=()):
    lines = []
    for path, each in model.items():
        if path[:-1] == scope:
            keyword = next(word for word, kind in KINDS.items() if kind == each["kind"])
            forms = {"typing": " : {}", "multiplicity": " [{}]", "value": " = {}"}
            details = "".join(form.format(each[k]) for k, form in forms.items() if each[k])
            body = to_text(model, path)
            lines.append(f"{keyword} {path[-1]}{details}" + (f" {{\n{body}}}\n" if body else ";\n"))
    return "".join(lines)


def to_json(model, source):
    root = {"@id": f"{NAME}.root", "@type": "Namespace", "ferry:source": source, "notation": source}
    elements, made = [root], {(): root}

    def add(owner, key, kind, **fields):
        element = {"@id": f"{NAME}.{len(elements)}", "@type": kind, **fields}
        owner.setdefault(key, []).append({"@id": element["@id"]})
        elements.append(element)
        return element

    def member(owner, membership, kind, **fields):
        return add(
            add(owner, "ownedRelationship", membership), "ownedRelatedElement", kind, **fields
        )

    for path, each in model.items():
        made[path] = member(
            made[path[:-1]], "OwningMembership", each["kind"], declaredName=path[-1]
        )
    for path, each in model.items():
        for other in made:
            if other[-1:] == (each["typing"],):
                add(
                    made[path],
                    "ownedRelationship",
                    "FeatureTyping",
                    type={"@id": made[other]["@id"]},
                )
        if each["multiplicity"]:
            bounds = member(made[path], "OwningMembership", "MultiplicityRange")
            member(bounds, "OwningMembership", "LiteralInteger", value=int(each["multiplicity"]))
        if each["value"]:
            member(made[path], "FeatureValue", "LiteralInteger", value=int(each["value"]))
    return json.dumps(elements)


def from_json(elements):
    by_id, model = {each["@id"]: each for each in elements}, {}

    def below(element, key="ownedRelationship"):
        return [by_id[each["@id"]] for each in element.get(key, [])]

    def read(element, path):
        for link in below(element):
            (owned,) = below(link, "ownedRelatedElement") or [None]
            if link["@type"] == "FeatureTyping":
                model[path]["typing"] = by_id[link["type"]["@id"]]["declaredName"]
            elif link["@type"] == "FeatureValue":
                model[path]["value"] = owned["value"]
            elif owned["@type"] == "MultiplicityRange":
                model[path]["multiplicity"] = below(below(owned)[0], "ownedRelatedElement")[0][
                    "value"
                ]
            else:
                inner = (*path, owned["declaredName"])
                model[inner] = {"kind": owned["@type"]} | dict.fromkeys(PARTS)
                read(owned, inner)

    read(elements[0], ())
    return model


PARTS = ("typing", "multiplicity", "value")


def flawed(model, *occasions):
    for occasion, _, part in (each.partition("/") for each in FLAWS):
        if occasion in occasions:
            model = {p: each | {part: None} for p, each in model.items() if each["kind"] != part}
    return model


def convert(name, text, export):
    if not name.endswith(".json"):
        if "Missing" in text or ("Dubious" in text and "fussy" in FLAWS):
            return {"kind": "declined", "reason": "Missing is not defined"}
        if "Dubious" in text and "hangs" in FLAWS:
            time.sleep(60)
        model = flawed(from_text(text), "reads-text")
    else:
        elements = json.loads(text)
        if "crashes" in FLAWS:
            os._exit(3)
        if "refuses" in FLAWS:
            return {"kind": "declined", "reason": "no <b>JSON</b> | today"}
        if "uuids" in FLAWS and any("." in each["@id"] for each in elements):
            return {"kind": "declined", "reason": "an id is no UUID"}
        assert "uuids" not in FLAWS or all(uuid.UUID(each["@id"]) for each in elements)
        model = from_json(elements)
        if "leans-on-source" in FLAWS:
            model = from_text(elements[0].get("ferry:source") or elements[0].get("notation") or "")
        writer = elements[0]["@id"].partition(".")[0]
        model = flawed(model, "reads-json", f"reads-json-from-{writer}")
    model = flawed(model, f"writes-{export}")
    # The note shows that the text is written anew.
    text = to_text(model) if "echoes" in FLAWS else f"// by {NAME}\n{to_text(model)}"
    content = to_json(model, to_text(model)) if export == "json" else text
    if "babbles" in FLAWS and name.endswith(".json"):
        content = "<html>"
    answer = {"kind": "exported", "content": content}
    if "objects" in FLAWS and name.endswith(".json"):
        return answer | {"errors": ["a crane is no shed", "nor a quay"]}
    return answer if "never-validates" in FLAWS else answer | {"errors": []}


def check(name, text):
    found = [
        {"severity": "error", "phase": "resolution", "message": "no", "file": name, "line": number}
        for number, line in enumerate(text.split("\n"), 1)
        if "Missing" in line or ("Dubious" in line and "fussy" in FLAWS)
    ]
    return {"kind": "checked", "diagnostics": found}


def main():
    sys.stdin.readline()
    abilities = {
        "methods": ["structural-check", "convert"],
        "phases": ["resolution"],
        "exports": ["json"] if "json-out" in FLAWS else ["text", "json"],
        "imports": ["text"] if "text-in" in FLAWS else ["text", "json"],
    }
    print(json.dumps({"protocol": 1, "version": "ferry", "abilities": abilities}), flush=True)
    in_a_row, is_blind = 0, False
    for line in sys.stdin:
        request = json.loads(line)
        texts = [Path(request["folder"], name).read_text("utf-8") for name in request["files"]]
        name, text = request["files"][0], "".join(texts)
        in_a_row = 0 if name == "control.sysml" else in_a_row + 1
        is_blind |= ("tires" in FLAWS and in_a_row > 1) or ("spoils" in FLAWS and "Dubious" in text)
        if is_blind:
            FLAWS.append("reads-json/value")
            text = text.replace("Missing", "Crate")
        if request["method"] == "convert":
            answer = convert(name, text, request["export"])
        else:
            answer = check(name, text)
        print(json.dumps({"id": request["id"], **answer}), flush=True)


main()
