"""One mapping of a case file, such as a case. Its faults are reported, and reading continues."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from svt.errors import FieldPath, Refusal, SvtError
from svt.plainyaml import Fields, Node
from svt.records.inputs import PLACEHOLDER

# An editor may have changed its letter case, or its space.
_PLACEHOLDER = re.compile(r"\s+".join(PLACEHOLDER.split()), re.IGNORECASE)


class CaseFileEntry:
    """A field that is missing or cannot be read gives `PLACEHOLDER`, and gets only one error.

    `unlisted` fields are accepted, but never suggested.
    """

    def __init__(
        self,
        node: Node,
        report: Callable[[SvtError], None],
        what: str,
        known: Collection[str],
        needed: Collection[str] = (),
        unlisted: Collection[str] = (),
    ) -> None:
        self.node, self._report = node, report
        self._faulty: dict[FieldPath, SvtError | None] = {}
        self.fields = Fields()
        try:
            self.fields = node.fields(what, known, needed, unlisted=unlisted, refuse=self._refuse)
        except Refusal as refusal:
            refusal.hint = f"its fields are: {', '.join(known)}"
            self._refuse(refusal)
            self.skip()

    def __contains__(self, key: str) -> bool:
        return key in self.fields

    # Reading

    def part(
        self, *field: str | int, what: str, known: Collection[str], needed: Collection[str]
    ) -> "CaseFileEntry":
        """A mapping inside this one."""
        return CaseFileEntry(
            self.find(field), lambda e: self._refuse(e.at(*field)), what, known, needed
        )

    def text(self, key: str) -> str:
        return self.scalar(key).strip() if key in self else PLACEHOLDER

    def optional(self, key: str) -> str | None:
        return self.text(key) if key in self else None

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(self.scalar(key, number).strip() for number in self.indexes(key))

    def indexes(self, key: str) -> range:
        return range(len(self.fields.items_of(key)))

    def flag(self, key: str) -> bool:
        with self.reading(key):
            return self.fields.flag(key)
        return False

    def scalar(self, *field: str | int) -> str:
        """Exactly as it was written."""
        with self.reading(*field):
            name = next(step for step in reversed(field) if isinstance(step, str))
            return _filled_in(self.find(field), name)
        return PLACEHOLDER

    def data(self, key: str) -> object:
        """A field of any structure, as plain dicts, lists and texts."""
        with self.reading(key):
            return _as_data(self.fields[key], key)
        return PLACEHOLDER

    @contextlib.contextmanager
    def reading(self, *field: str | int) -> Iterator[None]:
        """Reports a refusal in this block at the field's line, and continues after the block."""
        try:
            yield
        except Refusal as refusal:
            self._refuse(self.find(field).locate(refusal).at(*field))

    def _refuse(self, error: SvtError) -> None:
        if error.field:
            self._faulty[error.field] = error
        self._report(error)

    def find(self, field: FieldPath) -> Node:
        """The field's node, or the entry's own if it lacks the field."""
        start = self.fields.get(str(field[0])) if field else None
        return start.find(field[1:]) if start else self.node.find(field[:1])

    # Reporting what later checks find

    def has_fault_in(self, *field: str | int) -> bool:
        return any(_overlap(field, faulty) for faulty in self._faulty)

    def skip(self, *field: str | int) -> None:
        """Report nothing more about a field, or the whole entry: another error explains it."""
        self._faulty.setdefault(field, None)

    def report(self, found: SvtError) -> None:
        """Report each error at its field's line, unless that field already has one."""
        errors, found.others = [found, *found.others], []
        for error in errors:
            earlier = [e for field, e in self._faulty.items() if _overlap(error.field, field)]
            if not earlier:
                self._report(self.find(error.field).locate(error))
            elif earlier[0] and error.field and not earlier[0].hint:
                # The check of a field that was left out or not filled in lists its allowed values.
                earlier[0].hint = error.hint


def _overlap(one: FieldPath, other: FieldPath) -> bool:
    """Whether either field is, or holds, the other."""
    return all(step == other_step for step, other_step in zip(one, other, strict=False))


def _filled_in(node: Node, name: str) -> str:
    text = node.text(name)
    if placeholder := _PLACEHOLDER.search(text):
        line = node.line + (
            1 + text.count("\n", 0, placeholder.start()) if node.style == "|" else 0
        )
        raise replace(node, line=line).refusal(f"replace {PLACEHOLDER} in {name}")
    return text


def _as_data(node: Node, name: str) -> object:
    if isinstance(node.value, dict):
        return {key: _as_data(child, key) for key, child in node.value.items()}
    if isinstance(node.value, list):
        return [_as_data(child, name) for child in node.value]
    return node.value and _filled_in(node, name)
