"""A model that is given as one API JSON file or one project archive, and not as notation."""

from collections.abc import Collection, Mapping

from svt.errors import Errors, Refusal
from svt.methods.archives import SIGNATURE, read_archive
from svt.records.judgement import VIOLATED
from svt_adapters.protocol import Abilities, Input

_IN_WORDS = {Input.JSON: "API JSON", Input.KPAR: "a .kpar archive"}


def input_of(files: Collection[str]) -> Input | None:
    """None for notation, and for any mixture of files."""
    kinds = (kind for kind in Input for name in files if name.endswith(f".{kind}"))
    return next(kinds, None) if len(files) == 1 else None


def cannot_read(files: Collection[str], abilities: Abilities) -> str | None:
    kind = input_of(files)
    if kind is None or kind in abilities.inputs:
        return None
    return f"the tool does not take {_IN_WORDS[kind]} as input"


def check_archives(
    files: Mapping[str, bytes], twin: Mapping[str, bytes], expected: str | None
) -> None:
    """Raises `Refusal`. A model that must be rejected may be plain text under an archive's name."""
    sides = (("files", "", files, expected == VIOLATED), ("twin", "twin ", twin, False))
    with Errors() as errors:
        for field, what, contents, may_be_text in sides:
            for name, content in contents.items():
                if _is_archive(name, content) and not (may_be_text and _is_text(content)):
                    try:
                        read_archive(content)
                    except Refusal as error:
                        problem = f"the {what}archive {name} is refused: {error.message}"
                        hint = "pack it again as a plain ZIP of its files"
                        errors.add(Refusal(problem, hint).at(field, name))


def readable(name: str, content: bytes) -> bytes:
    """A file as people are shown it. For an archive, that is each of its files under its path."""
    if not _is_archive(name, content) or _is_text(content):
        return content
    try:
        files = read_archive(content)
    except Refusal as error:
        return f"(an archive of {len(content):,} bytes, which is refused: {error.message})".encode()
    return b"\n".join(f"==> {path} <==\n".encode() + data for path, data in files)


def _is_archive(name: str, content: bytes) -> bool:
    return name.lower().endswith((".kpar", ".zip")) or content.startswith(SIGNATURE)


def _is_text(content: bytes) -> bool:
    return "".join(content.decode(errors="surrogateescape").split()).isprintable()
