"""The control models as API JSON and as a project archive."""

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
    """A package with a requirement definition, which is valid with at most one subject.

    It states only what tells the two apart, since some tools refuse a stated `elementId`.
    """
    elements: list[dict[str, Any]] = []

    def add(kind: str, owner: dict[str, Any] | None = None, **stated: Any) -> dict[str, Any]:
        id_ = f"00000000-0000-4000-8000-{len(elements):012}"
        elements.append(element := {"@id": id_, "@type": kind, **stated})
        if owner:
            down, up = ("ownedRelatedElement", "owningRelationship")
            if kind.endswith("Membership"):
                down, up = ("ownedRelationship", "owningRelatedElement")
            owner.setdefault(down, []).append({"@id": id_})
            element[up] = {"@id": owner["@id"]}
        return element

    package = add("Package", add("OwningMembership", add("Namespace")), declaredName="SvtControl")
    add("PartDefinition", add("OwningMembership", package), declaredName="Crate")
    fits = add("RequirementDefinition", add("OwningMembership", package), declaredName="Fits")
    for number in range(subjects):
        membership = add("SubjectMembership", fits)
        add("ReferenceUsage", membership, declaredName=f"load{number}", direction="in")
    return json.dumps(elements, indent=1).encode()
