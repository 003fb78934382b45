"""The control models as API JSON and as a project archive."""

import copy
import io
import json
import zipfile
from typing import Any

from svt.methods.controls import CONTROL_FILE
from svt_adapters.protocol import Input

_PROJECT = {"name": "SvtControl", "version": "1.0.0"}
_META = {
    "index": {"SvtControl": CONTROL_FILE},
    "created": "2026-01-01T00:00:00Z",
    "metamodel": "https://www.omg.org/spec/SysML/20250201",
}

# KerML 10.4.5 asks for every property, and a tool may refuse an element that lacks one.
_ELEMENT: dict[str, Any] = {
    **dict.fromkeys(("declaredName", "declaredShortName", "owningRelationship")),
    "aliasIds": [],
    "ownedRelationship": [],
    "isImpliedIncluded": False,
}
_MEMBERSHIP = _ELEMENT | {"ownedRelatedElement": [], "isImplied": False, "visibility": "public"}
_TYPE = _ELEMENT | dict.fromkeys(("isAbstract", "isSufficient", "isVariation"), False)
_FEATURE_FLAGS = ("isComposite", "isConstant", "isDerived", "isEnd", "isOrdered", "isPortion")
_STORED: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("Namespace", "Package"), _ELEMENT),
    **dict.fromkeys(("OwningMembership", "SubjectMembership"), _MEMBERSHIP),
    **dict.fromkeys(("PartDefinition", "RequirementDefinition"), _TYPE | {"isIndividual": False}),
    "ReferenceUsage": _TYPE | dict.fromkeys(_FEATURE_FLAGS, False) | {"isUnique": True},
}


def valid_input(kind: Input) -> bytes:
    return control_json() if kind is Input.JSON else control_archive()


def control_archive(extra: str = "") -> bytes:
    """Its model uses no library, which the project would have to name by its web address."""
    files = {
        ".project.json": json.dumps(_PROJECT),
        ".meta.json": json.dumps(_META),
        CONTROL_FILE: f"package SvtControl {{\n    part def Crate;\n    {extra}\n}}\n",
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, text)
    return buffer.getvalue()


def control_json(subjects: int = 1) -> bytes:
    """A package with a requirement definition, which is valid with at most one subject."""
    elements: list[dict[str, Any]] = []

    def add(kind: str, owner: dict[str, Any] | None = None, **stated: Any) -> dict[str, Any]:
        id_ = f"00000000-0000-4000-8000-{len(elements):012}"
        stored = copy.deepcopy(_STORED[kind]) | stated
        elements.append(element := {"@id": id_, "@type": kind, "elementId": id_, **stored})
        if owner:
            down, up = ("ownedRelatedElement", "owningRelationship")
            if kind.endswith("Membership"):
                down, up = ("ownedRelationship", "owningRelatedElement")
            owner[down].append({"@id": id_})
            element[up] = {"@id": owner["@id"]}
        return element

    package = add("Package", add("OwningMembership", add("Namespace")), declaredName="SvtControl")
    add("PartDefinition", add("OwningMembership", package), declaredName="Crate")
    fits = add("RequirementDefinition", add("OwningMembership", package), declaredName="Fits")
    for number in range(subjects):
        membership = add("SubjectMembership", fits)
        add("ReferenceUsage", membership, declaredName=f"load{number}", direction="in")
    return json.dumps(elements, indent=1).encode()
