"""Rewrites of a valid model that must change neither its verdict nor its export.

Each is applied wherever the text alone shows it to be safe, and nowhere else.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from svt.explore.constructs import SPELLINGS
from svt.explore.source import (
    VISIBILITIES,
    Files,
    Member,
    ModelText,
    can_touch,
    suffix_of,
    word_set,
)

RENAMED = re.compile(r"[_ ]r7q")
"""What a renaming appends to a name. It is taken out of an export before that is compared."""
_KEYWORDS = {":>>": "redefines", "::>": "references", "=>": "crosses"}
_TYPE_KEYWORDS = word_set(
    "assoc behavior class classifier datatype def function interaction metaclass predicate struct "
    "subclassifier subtype type"
)
# A name after one of these is never being declared.
_BEFORE_REFERENCE = word_set(": :> :: by import specializes")
# SysML uses it in a metadata usage, but does not reserve it.
_UNRESERVED_KEYWORD = "typed"
# An expression that reads one of these, as a filter may, depends on how elements are named.
_NAME_PROPERTIES = word_set(
    "declaredName declaredShortName memberName memberShortName name qualifiedName shortName"
)


class Rewrite(NamedTuple):
    """`apply` is also given the names that the standard library uses."""

    name: str
    clause: str
    why_safe: str
    apply: Callable[[ModelText, Collection[str]], ModelText]

    def of(self, files: Files, library: Collection[str]) -> Files | None:
        """None if there is nothing to rewrite."""
        source = ModelText.of(files)
        rewritten = list(self.apply(source, library).files().items())
        return dict(rewritten) if rewritten != list(source.files().items()) else None


def _renaming(pattern: str) -> Callable[[ModelText, Collection[str]], ModelText]:
    def rename(source: ModelText, library: Collection[str]) -> ModelText:
        declared = {source.words[index].name or "" for index in source.declarations}
        own = {n for n in declared if n.isascii() and n.isidentifier() and n not in library}
        own -= {name[1:] for name in source.names if name.startswith("~")}
        own -= {_UNRESERVED_KEYWORD}
        if source.names & _NAME_PROPERTIES or any(RENAMED.search(w.text) for w in source.words):
            return source
        words = enumerate(source.words)
        return source.edited(
            {i: pattern.format(word.name) for i, word in words if word.name in own}
        )

    return rename


def _quote(source: ModelText, _library: Collection[str]) -> ModelText:
    words = (
        (index, word)
        for index, word in enumerate(source.words)
        if word.name == word.text and word.text != _UNRESERVED_KEYWORD
    )
    return source.edited({index: f"'{word.text}'" for index, word in words})


def _qualifying(prefix: str) -> Callable[[ModelText, Collection[str]], ModelText]:
    def qualify(source: ModelText, library: Collection[str]) -> ModelText:
        paths, edit = dict(_unique_paths(source, library)), {}
        for index, word in enumerate(source.words):
            if word.name in paths and source.text(index - 1) in _BEFORE_REFERENCE - {"::"}:
                edit[index] = prefix + paths[word.name]
        return source.edited(edit)

    return qualify


def _unique_paths(source: ModelText, library: Collection[str]) -> Iterator[tuple[str | None, str]]:
    """Public packages and types, in such packages, whose names nothing else could have."""
    words = enumerate(source.words)
    others = Counter(w.name for i, w in words if source.text(i - 1) not in _BEFORE_REFERENCE)
    paths: dict[Member | None, str] = {None: ""}
    for index, member in source.declarations.items():
        word, keyword = source.words[index], source.text(index - 1)
        is_public = source.text(member.start) not in VISIBILITIES - {"public"}
        is_unique = others[word.name] == 1 and word.name not in library
        if (
            is_public
            and is_unique
            and member.owner in paths
            and keyword in {*_TYPE_KEYWORDS, "package"}
        ):
            yield word.name, (path := paths[member.owner] + word.text)
            paths |= {member: f"{path}::"} if keyword == "package" else {}


def _use_symbols(source: ModelText, _library: Collection[str]) -> ModelText:
    edit = {}
    for index, word in enumerate(source.words):
        if word.text in SPELLINGS and word.name is None:
            edit[index] = SPELLINGS[word.text]
            edit |= {index + 1: ""} if source.text(index + 1) == "by" else {}
    return source.edited(edit)


def _use_keywords(source: ModelText, _library: Collection[str]) -> ModelText:
    """A metadata usage keeps its colon, for which the grammar has another keyword."""
    edit: dict[int, str] = {}
    for member in source.members:
        keywords = {source.text(index) for index in member.head if source.words[index].name is None}
        spellings = _KEYWORDS | {":>": "specializes" if keywords & _TYPE_KEYWORDS else "subsets"}
        if suffix_of(source.words[member.start].file) == ".kerml":
            spellings[":"] = "typed by"
        elif keywords.isdisjoint({"@", "metadata"}):
            spellings[":"] = "defined by"
        edit |= {i: spellings[source.text(i)] for i in member.head if source.text(i) in spellings}
    return source.edited(edit)


def _are_roots_packages(source: ModelText, library: Collection[str]) -> bool:
    """Whether every top-level member is a public package, with a name of its own."""
    roots = [member for member in source.members if not member.owner]
    names = [source.words[i].name for i, m in source.declarations.items() if not m.owner]
    are_packages = all(source.text(member.start) in ("package", "library") for member in roots)
    return are_packages and len({n for n in names if n not in library}) == len(names) >= len(roots)


def _split_files(source: ModelText, library: Collection[str]) -> ModelText:
    roots = [member for member in source.members if not member.owner]
    if len(roots) == len(source.endings) or not _are_roots_packages(source, library):
        return source
    words = (
        source.words[index]._replace(
            file=f"package-{number:03}{suffix_of(source.words[index].file)}"
        )
        for number, member in enumerate(roots, 1)
        for index in member.span
    )
    return ModelText(tuple(words))


def _reverse_files(source: ModelText, library: Collection[str]) -> ModelText:
    if len(source.endings) < 2 or not _are_roots_packages(source, library):
        return source
    names = {
        file: f"file-{n:03}{suffix_of(file)}"
        for n, file in enumerate(reversed(list(source.endings)), 1)
    }
    words = (word._replace(file=names[word.file]) for word in source.words)
    return ModelText(tuple(sorted(words, key=lambda word: word.file)))


def _layout(
    gap: str, *, in_names: bool = False
) -> Callable[[ModelText, Collection[str]], ModelText]:
    """The gaps in qualified names are a rewrite of their own, so that a fault there hides no other.

    A real number is left as it is, though the grammar makes tokens of its parts.
    """

    def lay_out(source: ModelText, _library: Collection[str]) -> ModelText:
        words = list(source.words)
        for index, word in enumerate(words):
            left = source.text(index - 1)
            is_number = "." in (left, word.text) and (left + word.text).strip(".")[:1].isdigit()
            if left and not is_number and ("::" in (left, word.text)) == in_names:
                words[index] = word._replace(gap=gap or ("" if can_touch(left, word.text) else " "))
        return ModelText(tuple(words))

    return lay_out


_SPACE = "White space only separates tokens."
_NOTE = "A note is not part of the model."
_RENAMING = "Every use of the name changes alike, and neither name occurs in the library."
_PATH = "The name is declared once, and every step of its path is a public package."
_SPELLING = "The keyword and the symbol are alternatives of one terminal."
_ROOTS = "The global namespace has the public members of every file that a tool makes available."
REWRITES = (
    Rewrite("rename", "KerML 8.2.3.5", _RENAMING, _renaming("{}_r7q")),
    Rewrite("rename with a space", "KerML 8.2.2.3", _RENAMING, _renaming("'{} r7q'")),
    Rewrite("quote names", "KerML 8.2.2.3", "The quotes are not part of a name.", _quote),
    Rewrite("qualify names", "KerML 8.2.3.5.1", _PATH, _qualifying("")),
    Rewrite("qualify names globally", "KerML 8.2.3.5.1", _PATH, _qualifying("$::")),
    Rewrite("use symbols", "KerML 8.2.2.7, SysML 8.2.2.1.2", _SPELLING, _use_symbols),
    Rewrite("use keywords", "KerML 8.2.2.7, SysML 8.2.2.1.2", _SPELLING, _use_keywords),
    Rewrite("one file for each package", "KerML 8.2.3.5.2", _ROOTS, _split_files),
    Rewrite("reverse the files", "KerML 8.2.3.5.2", _ROOTS, _reverse_files),
    Rewrite("add line notes", "KerML 8.2.2.2", _NOTE, _layout(" // } /* ;\n")),
    Rewrite("add block notes", "KerML 8.2.2.2", _NOTE, _layout(" //* } \n ; */ ")),
    Rewrite("one token a line", "KerML 8.2.2.1", _SPACE, _layout("\n\t")),
    Rewrite("spaces in qualified names", "KerML 8.2.2.1", _SPACE, _layout(" ", in_names=True)),
    Rewrite("use form feeds", "KerML 8.2.2.1", _SPACE, _layout("\f")),
    Rewrite("remove white space", "KerML 8.2.2.1", _SPACE, _layout("")),
)
