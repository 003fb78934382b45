"""The constructs that a model uses, by which models are compared with one another."""

from collections import Counter
from collections.abc import Iterator

from svt.explore.source import KINDS, VISIBILITIES, Files, Member, ModelText, Word, word_set

_PUNCTUATION = word_set("; , :: ( ) ] > by def")
SPELLINGS = {
    **dict.fromkeys(("specializes", "subsets"), ":>"),
    **dict.fromkeys(("defined", "typed"), ":"),
    "redefines": ":>>",
    "references": "::>",
    "crosses": "=>",
    "conjugates": "~",
}


def constructs_of(files: Files) -> dict[str, Word]:
    """Each construct in words, with the first word of the first member that has it."""
    source = ModelText.of(files)
    found: dict[str, Word] = {}
    for construct, member in _constructs(source):
        found.setdefault(construct, source.words[member.start])
    return found


def kinds_in(files: Files) -> set[str]:
    """The kinds of its members, such as `part def` or `import`."""
    source = ModelText.of(files)
    return {_kind(source, member) for member in source.members}


def _constructs(source: ModelText) -> Iterator[tuple[str, Member]]:
    kinds = {member: _kind(source, member) for member in source.members}
    siblings = Counter[tuple[Member | None, str]]()
    declared = {source.words[index].name for index in source.declarations}
    for member, kind in kinds.items():
        yield f"`{kind}`", member
        if member.owner:
            yield f"`{kind}` in `{kinds[member.owner]}`", member
        siblings[member.owner, kind] += 1
        if siblings[member.owner, kind] == 2:
            yield f"`{kind}` twice in one body", member
        for keyword in _keywords(source, member):
            if keyword not in kind.split():
                yield f"`{keyword}`", member
                yield f"`{kind}` with `{keyword}`", member
        for index in member.head:
            name = source.words[index].name
            if name and name not in declared and source.text(index + 1) == "(":
                yield f"a call of `{name}`", member
    repeats = Counter[str | None]()
    for index, member in source.declarations.items():
        repeats[name := source.words[index].name] += 1
        if repeats[name] == 2:
            yield "one name declared twice", member


def _keywords(source: ModelText, member: Member) -> list[str]:
    words = (source.words[index] for index in member.head)
    texts = ("/* */" if w.is_comment else w.text for w in words if not w.is_operand)
    return [SPELLINGS.get(text, text) for text in texts if text not in _PUNCTUATION]


def _kind(source: ModelText, member: Member) -> str:
    keywords = [word for word in _keywords(source, member) if word not in VISIBILITIES]
    kind = next((word for word in keywords if word in KINDS), keywords[0] if keywords else "ref")
    return f"{kind} def" if "def" in source.texts(member.head) else kind
