"""Detect likely mistakes in a model that is given as API JSON or as a project archive."""

from collections.abc import Mapping

from svt.errors import Refusal
from svt.methods.archives import read_archive
from svt.methods.file_mistakes import Mistake
from svt.methods.inputs import input_of
from svt_adapters.model import elements
from svt_adapters.model.tokens import decode
from svt_adapters.protocol import Input

_METADATA = (".project.json", ".meta.json")
# A twin is related if it keeps one in so many of the model's elements or files.
_ONE_PART_IN = 4


def input_mistakes(
    files: Mapping[str, bytes], twin: Mapping[str, bytes], *, is_valid: bool
) -> list[Mistake]:
    """A model that is not said to be valid may be malformed on purpose. A twin may not."""
    ((name, content),) = files.items()
    parts, fault = _parts(name, content)
    if is_valid and fault:
        cure = "mend it, or expect rejected"
        return [Mistake("malformed", name, f"the model {name} is malformed: {fault}", cure)]
    if name not in twin:
        return []
    cure = "a twin is a copy of the model with only the fault mended"
    twin_parts, fault = _parts(name, twin[name])
    if fault:
        problem = f"the twin of {name} is malformed: {fault}"
        return [Mistake("malformed-twin", name, problem, cure, "twin")]
    if len(shared := parts & twin_parts) * _ONE_PART_IN < len(parts):
        problem = f"the twin of {name} has {len(shared)} of the model's {len(parts)} ids or paths"
        return [Mistake("unrelated-twin", name, problem, cure, "twin")]
    return []


def _parts(name: str, content: bytes) -> tuple[set[str], str | None]:
    """The ids of its elements or the paths of its files, and what it lacks, if anything."""
    try:
        if input_of([name]) is Input.JSON:
            ids = {element["@id"] for element in elements.parse(decode(content))}
            return ids, None if ids else "it holds no element"
        paths = {path for path, _ in read_archive(content)}
    except (elements.Unreadable, Refusal) as error:
        return set(), str(error)
    if absent := [path for path in _METADATA if path not in paths]:
        return paths, f"it has no {absent[0]}"
    return paths, None if paths.difference(_METADATA) else "it holds no model file"
