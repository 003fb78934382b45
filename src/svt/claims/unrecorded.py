"""A case that is given as Python values. It can be judged, and needs no ledger."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from svt.claims.authoring import COPIED_FIELDS, checks_of
from svt.claims.casefile import CaseFiles
from svt.errors import Refusal
from svt.methods.base import bare_claim
from svt.plainyaml import Node
from svt.records.claims import Case, Claim, Fixture
from svt.records.inputs import CaseInput

_PLACEHOLDERS = {"id": "case", "description": "A case given in Python.", "intent": "none"}
_ORIGIN = Path("<python>")


def case_from_data(given: Mapping[str, Any], files: Mapping[str, str | bytes]) -> CaseInput:
    """`given` has the fields of a case file, and is read as one is."""
    if "grounds" in given:
        raise Refusal("grounds cannot be checked without a ledger", "try a case file instead")
    data = {**_PLACEHOLDERS, **given, "files": _encoded(files)}
    if given.get("twin"):
        data["twin"] = _encoded(given["twin"])
    case, _ = CaseFiles([], lambda _case, _digest: b"").read_case(_node(data))
    return case


def _encoded(files: Mapping[str, str | bytes]) -> dict[str, dict[str, str]]:
    if not isinstance(files, Mapping):
        raise Refusal("files and twin map each file's name to its content", '{"m.sysml": TEXT}')
    encoded = {}
    for name, content in files.items():
        try:
            data = content.encode() if isinstance(content, str) else content
            encoded[name] = {"base64": base64.b64encode(data).decode()}
        except (TypeError, UnicodeEncodeError):
            raise Refusal(f"the content of {name!r} is neither valid text nor bytes") from None
    return encoded


def _node(data: object) -> Node:
    if isinstance(data, Mapping):
        return Node({str(key): _node(value) for key, value in data.items()}, _ORIGIN, 1)
    if isinstance(data, list | tuple):
        return Node([_node(item) for item in data], _ORIGIN, 1)
    text = str(data).lower() if isinstance(data, bool) else str(data)
    return Node(None if data is None else text, _ORIGIN, 1)


def claim_without_citations(case: CaseInput) -> Claim:
    stated = {name: getattr(case, name) for name in COPIED_FIELDS if name != "method"}
    twin = tuple(str(Fixture(name, "")) for name in case.twin)
    claim = bare_claim(case.method, *case.files, checks=checks_of(case), twin=twin, **stated)
    return replace(claim, case=claim.case.but(of=Case(id=case.id).key))
