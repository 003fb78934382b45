"""Turn Xpect's linkedName directives into lookups, where that is sound.

A directive says what one written name resolves to. A lookup asks for every target of one
element's relationships of one kind. So the element needs a unique qualified name, and each of
those targets needs a directive.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from svt.corpora.corpus import Unusable
from svt.corpora.declarations import Statement, WrittenReference
from svt.corpora.directives import Directive
from svt_adapters.model import names
from svt_adapters.protocol import Lookup

_DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+", re.ASCII)
_STANDALONE = {"specialization", "subclassifier", "subtype", "subset", "typing", "redefinition"}


def lookups(
    directives: Sequence[Directive], model: list[Statement], others: list[Statement]
) -> tuple[dict[Lookup, tuple[str, ...]], list[tuple[Directive, str]]]:
    """The lookups with their targets, and the reason for each directive that gives none."""
    members = _Members([*model, *others])
    stated = defaultdict(list)
    targets_of, skipped = {}, []
    for directive in directives:
        try:
            statement, reference = _reference_meant(directive, model)
            stated[statement, reference.relation].append((directive, reference))
        except Unusable as reason:
            skipped.append((directive, str(reason)))
    for (statement, relation), group in stated.items():
        try:
            written = {ref for ref in statement.references if ref.relation is relation}
            if written != {reference for _, reference in group}:
                raise Unusable(f"the element has another {relation} whose target is not stated")
            if len({(r, d.expectation) for d, r in group}) != len(written):
                raise Unusable("two directives give one name different targets")
            targets = sorted({members.target(directive.expectation) for directive, _ in group})
            targets_of[Lookup(members.subject(statement), relation)] = tuple(targets)
        except Unusable as reason:
            skipped += [(directive, str(reason)) for directive, _ in group]
    return targets_of, skipped


def _reference_meant(
    directive: Directive, model: list[Statement]
) -> tuple[Statement, WrittenReference]:
    """The first name after the directive that holds the text that it points at."""
    if not directive.target:
        raise Unusable("it does not say which name it means")
    for statement in model:
        for reference in statement.references:
            if reference.start >= directive.end and directive.target in reference.text:
                return statement, reference
        if directive.target in "".join(t.text for t in statement.rest if t.start >= directive.end):
            raise Unusable(
                "the name is not a typing, subsetting, redefinition or specialization "
                "in the plain declaration of a named element"
            )
    raise Unusable("the name that it points at does not follow it")


class _Members:
    """The qualified names that the case's files declare."""

    def __init__(self, statements: list[Statement]) -> None:
        self._uses = Counter((s.owner, name) for s in statements for name in s.possible_names)
        self._has_standalone = any(_STANDALONE & {t.text for t in s.rest[:2]} for s in statements)
        self._by_last_word: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            if statement.name:
                self._by_last_word[statement.name.rpartition(".")[2]].append(statement)

    def subject(self, statement: Statement) -> str:
        if self._has_standalone:
            raise Unusable("the model declares relationships apart from their elements")
        if not (path := self._path(statement)):
            raise Unusable("the element has no qualified name that is its alone")
        return names.join(path)

    def target(self, dotted: str) -> str:
        """Xpect joins names with dots and quotes none, so the declarations say where one ends."""
        declared = list(self._declared_as(dotted))
        if len(declared) == 1:
            return names.join(declared[0])
        segments = dotted.split(".")
        if not declared and _DOTTED.fullmatch(dotted) and not self._uses[None, segments[0]]:
            return names.join(segments)
        raise Unusable("its target is not the qualified name of exactly one element")

    def _declared_as(self, dotted: str) -> Iterator[list[str]]:
        for statement in self._by_last_word.get(dotted.rpartition(".")[2], ()):
            if (path := self._path(statement)) and ".".join(path) == dotted:
                yield path

    def _path(self, statement: Statement) -> list[str] | None:
        path = []
        for part in statement.lineage():
            # The braces after a value may be those of an expression, not of the element's body.
            in_value = part is not statement and part.rest
            if not part.name or in_value or self._uses[part.owner, part.name] > 1:
                return None
            path.append(part.name)
        return path[::-1]
