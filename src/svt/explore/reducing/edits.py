"""The ways to make a model smaller. Each pass lists edits, and the reducer tries them."""

import itertools
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from svt.explore.source import KINDS, VALUE_SIGNS, Edit, Member, ModelText, word_set

SMALL = 200
"""In words. Passes that make an edit for each pair of things run only below this size."""
Pass: TypeAlias = Callable[[ModelText], Iterable[Edit]]

_CLAUSES = word_set(
    ": :> :>> ::> => ~ conjugates crosses defined redefines references specializes subsets typed"
)
_MODIFIERS = word_set(
    "abstract composite const constant derived in individual inout library nonunique ordered out "
    "portion private protected public ref standard var variation"
)
_OPERATORS = word_set(
    ":: . .? -> , .. + - / % ^ == != === !== <= >= & | ?? and or xor implies as istype hastype meta"
)
_NEEDS_LEFT = _OPERATORS - {"+", "-", "as", "istype", "hastype", "."}
_NEEDS_RIGHT = _OPERATORS | _CLAUSES | VALUE_SIGNS | word_set("# @ by from import of then to")
_CLOSERS = word_set("; } ) ]")
_PAIRS = {"(": ")", "[": "]"}


def _deleting(*indexes: Iterable[int]) -> dict[int, str]:
    return dict.fromkeys(itertools.chain(*indexes), "")


def without(members: Iterable[Member]) -> Edit:
    return _deleting(*(member.head + member.braces for member in members))


def _atoms(source: ModelText, indexes: Sequence[int]) -> list[list[int]]:
    """A qualified name is one atom, and so is all that is in a pair of brackets."""
    atoms: list[list[int]] = []
    awaited: list[str] = []
    for index in indexes:
        text = source.text(index)
        if atoms and (awaited or "::" in (text, source.text(atoms[-1][-1]))):
            atoms[-1].append(index)
        else:
            atoms.append([index])
        if text in _PAIRS:
            awaited.append(_PAIRS[text])
        elif awaited and text == awaited[-1]:
            awaited.pop()
    return atoms


def _head(source: ModelText, member: Member) -> list[int]:
    return [index for index in member.head if source.text(index) != ";"]


def _is_plausible(source: ModelText, deleted: Sequence[int]) -> bool:
    """Whether the words that would meet could stand side by side."""
    left, right = source.text(deleted[0] - 1), source.text(deleted[-1] + 1)
    if left in _NEEDS_RIGHT and right in (_CLOSERS | _NEEDS_LEFT | _CLAUSES | VALUE_SIGNS | {"{"}):
        return left == "default"
    if right == "def" and left not in KINDS:
        return False
    if right in _NEEDS_LEFT and left in ("", ";", "{", "}", "(", "[", *KINDS):
        return False
    ends = (deleted[0] - 1, deleted[-1] + 1)
    return not all(source.text(i) and source.words[i].is_operand for i in ends)


def _strands_a_name(source: ModelText, edit: Edit) -> bool:
    """Whether it deletes the only declaration of a name that is still mentioned."""
    lost = {source.words[index].name for index in edit if index in source.declarations}
    left = (
        [i for i, word in enumerate(source.words) if word.name in lost and i not in edit]
        if lost
        else []
    )
    declared = {source.words[index].name for index in left if index in source.declarations}
    return any(source.words[index].name not in declared for index in left)


def _sparing_names(make: Pass) -> Pass:
    return lambda source: (edit for edit in make(source) if not _strands_a_name(source, edit))


def clauses(source: ModelText) -> Iterator[Edit]:
    """A value, a typing, a multiplicity, a modifier or an empty body."""
    for member in source.members:
        atoms = _atoms(source, _head(source, member))
        starts = [source.text(atom[0]) for atom in atoms]
        for number, (atom, start) in enumerate(zip(atoms, starts, strict=True)):
            if start in VALUE_SIGNS and source.text(member.end - 1) == ";":
                yield _deleting(range(atom[0], member.end - 1))
                break
            if start in _CLAUSES:
                following = itertools.takewhile(
                    lambda atom: (
                        source.words[atom[0]].is_operand
                        or source.text(atom[0]) in (",", ".", "~", "by", "$")
                    ),
                    atoms[number + 1 :],
                )
                yield _deleting(atom, *following)
            elif start == "[" or (start in _MODIFIERS and "import" not in starts):
                yield _deleting(atom)


def empty_bodies(source: ModelText) -> Iterator[Edit]:
    for member in source.members:
        if len(member.braces) == 2 and not member.children and member.braces[1] == member.end - 1:
            yield {member.braces[0]: ";", member.braces[1]: ""}


def owners(source: ModelText) -> Iterator[Edit]:
    """Put a body's members in the place of their owner, and take its name out of references."""
    for member in source.members:
        if member.children:
            names = {
                source.words[i].name for i, own in source.declarations.items() if own is member
            }
            edit = dict(without([member]))
            for other in source.members:
                for index in (i for i in other.head if source.words[i].name in names):
                    if source.text(index + 2) in ("*", "**"):
                        edit |= without([other])
                    elif source.text(index + 1) in ("::", "."):
                        edit |= _deleting([index, index + 1])
            yield edit


def declared_names(source: ModelText) -> Iterator[Edit]:
    """A name that nothing mentions."""
    names = [word.name for word in source.words]
    for index, member in source.declarations.items():
        if names.count(names[index]) == 1:
            if source.text(index - 1) == "<":
                yield _deleting(range(index - 1, index + 2))
            elif len(_head(source, member)) > 1:
                yield _deleting([index])


def keywords(source: ModelText) -> Iterator[Edit]:
    """A named usage or feature needs no keyword."""
    for index, member in source.declarations.items():
        if source.text(index - 1) in ("attribute", "feature", "item", "part") and not member.braces:
            yield _deleting([index - 1])


def _runs(source: ModelText, indexes: Sequence[int], length: int) -> Iterator[Edit]:
    atoms = _atoms(source, indexes)
    for start in range(len(atoms) - length + 1):
        run = list(itertools.chain(*atoms[start : start + length]))
        if _is_plausible(source, run):
            yield _deleting(run)
    for atom in atoms:
        if source.text(atom[0]) in _PAIRS:
            yield from _runs(source, atom[1:-1], length)
            yield _deleting([atom[0], atom[-1]] if length == 1 and len(atom) > 2 else [])
        elif length == 2:
            yield from (_deleting(atom[i : i + 2]) for i in range(0, len(atom) - 1, 2))
            yield _deleting(atom[-2:] if len(atom) > 2 else [])


def atoms(*lengths: int) -> Pass:
    """Runs of so many atoms in a member's head."""
    return lambda source: (
        edit
        for length in lengths
        for member in source.members
        if len(head := _head(source, member)) > length
        for edit in _runs(source, head, length)
    )


def members(source: ModelText) -> Iterator[Edit]:
    """A member with its body, even if something names it; or only its body."""
    for member in source.members:
        yield _deleting(member.span)
        if member.children and len(member.braces) == 2:
            first, last = member.braces
            yield _deleting(range(first, last)) | {last: ";" if last == member.end - 1 else ""}


def values(source: ModelText) -> Iterator[Edit]:
    """Put a literal in the place of an expression."""
    for member in source.members:
        head = _head(source, member)
        signs = [index for index in head if source.text(index) in VALUE_SIGNS]
        if signs and source.text(member.end - 1) == ";" and member.end - signs[-1] > 3:
            yield _deleting(range(signs[-1] + 2, member.end - 1)) | {signs[-1] + 1: "1"}


def references(source: ModelText) -> Iterator[Edit]:
    """Delete a declaration, and let what named it name another of its kind.

    No member is made to name itself: tools refuse that in the same words, for another reason.
    """
    words = source.words
    pairs = itertools.permutations(source.declarations.items(), 2) if len(source) < SMALL else ()
    for (old, member), (new, other) in pairs:
        uses = [i for i, word in enumerate(words) if word.name == words[old].name and i != old]
        kinds = [KINDS.intersection(source.texts(each.head)) for each in (member, other)]
        is_alike = kinds[0] == kinds[1] and words[old].name != words[new].name
        is_apart = other.start not in member.span and set(uses).isdisjoint(other.head)
        if uses and is_alike and is_apart:
            yield dict.fromkeys(uses, words[new].text) | _deleting(member.span)


def short_names(source: ModelText) -> Iterator[Edit]:
    """A, B and C for names in upper case, and a, b and c for the others."""
    taken = set(source.names)
    for name in dict.fromkeys(source.words[index].name or "" for index in source.declarations):
        letters = string.ascii_uppercase if name[:1].isupper() else string.ascii_lowercase
        if len(name) > 1 and (letter := next((c for c in letters if c not in taken), None)):
            taken.add(letter)
            yield {index: letter for index, word in enumerate(source.words) if word.name == name}


LIKELY: tuple[Pass, ...] = (clauses, empty_bodies, declared_names, keywords)
"""Passes whose edits mostly work."""
PASSES: tuple[Pass, ...] = (
    *(clauses, _sparing_names(owners), empty_bodies, values, declared_names, keywords, references),
    *(_sparing_names(atoms(2, 1)), members, _sparing_names(atoms(3, 4))),
)
