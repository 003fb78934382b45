"""A program that answers one JSON line with one, from the `sysml` wheel. It judges nothing.

It runs as a script with only the standard library and the wheel, so that a fault in the native
library ends this process and not svt.
"""

import functools
import importlib.metadata
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_ID = re.compile(r'"@id": ?"([0-9a-f-]{36})"')


class Session:
    """One model, loaded with the standard library."""

    def __init__(self, sdk: Any, model: Any) -> None:
        self._sdk = sdk
        self._model = model

    def unresolved(self) -> list[str]:
        """The toolkit loads a model with unresolved names silently, and raises on a read."""
        messages: dict[str, None] = {}
        for element in self._model.elements_of_type(self._sdk.Relationship):
            # The ends of a connector or an association have relationships of their own.
            if isinstance(element, self._sdk.Type):
                continue
            for end in ("source", "target", "relatedElement"):
                try:
                    element.get_raw(end)
                except self._sdk.UnresolvedReference as error:
                    messages[str(error).removeprefix(f"{end}: ")] = None
                except self._sdk.NotImplementedInToolkit:
                    continue
        return list(messages)

    def lookup(self, subject: str, position: int | None, kinds: list[str]) -> list[Json] | None:
        element = self._model.resolve(subject)
        if element is None:
            return None
        if position is not None:
            members = element.ownedMember if isinstance(element, self._sdk.Namespace) else []
            redefinitions = [r for m in members for r in _written(m, ["Redefinition"])]
            if position >= len(redefinitions):
                return None
            if kinds == ["Redefinition"]:
                return [_target(redefinitions[position])]
            element = redefinitions[position].owningRelatedElement
        standalone = [
            relationship
            for kind in kinds
            for relationship in self._model.elements_of_type(kind, exact=True)
            if relationship.owningRelationship is not None and relationship.specific == element
        ]
        return [_target(relationship) for relationship in [*_written(element, kinds), *standalone]]

    def export(self) -> Any:
        """Without inherited members, as the toolkit's command line writes it."""
        return json.loads(self._model._backend.full_json(False))

    def save(self, path: Path, inherited: bool, library: str) -> Json:
        """Also says where each library element is that the export refers to."""
        text = self._model._backend.full_json(inherited)
        known = _library_places(self._sdk, library)
        places = {id_: known[id_] for id_ in sorted(set(_ID.findall(text))) if id_ in known}
        return {"saved": path.write_bytes(text.encode()), "library": places}


@functools.cache
def _library_places(sdk: Any, library: str) -> dict[str, Json]:
    """By id, every membership of a library element that has a qualified name, and its member."""
    backend = _empty_model(sdk, library)._backend
    places: dict[str, Json] = {}

    def owned(handle: int, name: str) -> list[int]:
        return [reference["@id"] for reference in backend.get(handle, name)]

    def walk(handle: int, package: str, name: str) -> None:
        written = [r for r in owned(handle, "ownedRelationship") if not backend.get(r, "isImplied")]
        for position, relationship in enumerate(written, 1):
            if not backend.metaclass(relationship).endswith(("Membership", "FeatureValue")):
                continue
            members = owned(relationship, "ownedRelatedElement")
            if inner := members and backend.get(members[0], "qualifiedName"):
                place, suffixes = {"name": inner}, ("/owningMembership", "")
                walk(members[0], package, inner)
            else:
                kind = backend.metaclass(members[0]) if members else None
                is_end = backend.get(handle, "isEnd")
                place = {"name": name, "position": position, "kind": kind, "end": is_end}
                suffixes = ("", "/1")
            for element, suffix in zip([relationship, *members], suffixes, strict=False):
                places[backend.element_id(element)] = {**place, "package": package, "then": suffix}

    for file in sorted(Path(library).rglob("*")):
        if file.suffix in (".kerml", ".sysml") and (top := backend.resolve(file.stem)) is not None:
            walk(top, backend.element_id(top), file.stem)
    backend.close()
    return places


def _empty_model(sdk: Any, library: str) -> Any:
    return sdk.Model.from_toolkit(sources={"empty.sysml": "package Empty;"}, library_dir=library)


def _written(element: Any, kinds: list[str]) -> Iterator[Any]:
    for relationship in element.ownedRelationship:
        if relationship.metaclass_name in kinds and not relationship.isImplied:
            yield relationship


def _target(relationship: Any) -> Json:
    """The toolkit gives siblings of one name the same qualified name; only the first owns it."""
    element = relationship.general
    target = {"kind": element.metaclass_name}
    segments: list[str] = []
    while (owner := element.owningNamespace) is not None:
        name = element.name
        if name is None or next(m for m in owner.ownedMember if m.name == name) != element:
            return target
        segments.insert(0, name)
        element = owner
    return {**target, "name": segments} if segments and element.owner is None else target


def _answer(sdk: Any, library: str, question: Json, reply: Json) -> None:
    # Ids depend on how a path is spelled, so the toolkit gets bare file names.
    os.chdir(question["folder"])
    model = sdk.Model.from_toolkit(*question["files"], library_dir=library)
    try:
        session = Session(sdk, model)
        reply["unresolved"] = session.unresolved()
        reply["checked"] = question["files"]
        if not reply["unresolved"] or question.get("despite_errors"):
            if "lookups" in question:
                reply["lookups"] = [session.lookup(**lookup) for lookup in question["lookups"]]
            if "save" in question:
                reply |= session.save(Path(question["save"]), question["inherited"], library)
            elif question.get("export"):
                reply["elements"] = session.export()
    finally:
        model._backend.close()


def _greet(sdk: Any, library: str, question: Json, reply: Json) -> None:
    reply["version"] = importlib.metadata.version("sysml")
    reply["library"] = _empty_model(sdk, library).resolve("ScalarValues::Real") is not None


def main(site: str, library: str, log: str) -> None:
    sys.path.append(site)
    import sysml

    home = Path.cwd()
    replies = os.fdopen(os.dup(1), "wb")
    for number, line in enumerate(sys.stdin.buffer):
        reply: Json = {}
        # The library explains a failure only on descriptor 2, so capture that for the reply.
        with Path(log).open("wb") as file:
            os.dup2(file.fileno(), 1)
            os.dup2(file.fileno(), 2)
            try:
                (_answer if number else _greet)(sysml, library, json.loads(line), reply)
            except Exception as error:
                reply["raised"] = {"type": type(error).__name__, "message": str(error)}
        os.chdir(home)
        if printed := Path(log).read_text("utf-8", "replace"):
            reply["printed"] = printed
        replies.write(json.dumps(reply, separators=(",", ":")).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
