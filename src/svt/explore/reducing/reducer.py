"""Shrinks a model for as long as a predicate holds. Calls are costly, so it makes few."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeAlias

from svt.explore.reducing import edits
from svt.explore.reducing.needs import Needs
from svt.explore.source import Edit, Files, Member, ModelText

Predicate: TypeAlias = Callable[[Files], bool]


class Reducer:
    """`best` is always a model for which the predicate held, so it may be read at any time."""

    def __init__(self, files: Files, predicate: Predicate) -> None:
        self.best = files
        self._source = ModelText.of(files)
        self._predicate = predicate
        self._answers: dict[bytes, bool] = {}
        self._failed: set[frozenset[tuple[int, str]]] = set()
        self._is_tidy = True
        """Whether candidates are laid out afresh. The first that holds shows that they may be."""

    @property
    def size(self) -> int:
        """Of `best`, in tokens."""
        return len(self._source)

    def run(self, places: Collection[tuple[str | None, int | None]] = ()) -> Files:
        """`places` are the files and lines that probably matter, best first."""
        self._is_tidy = self._slice(places)
        self._tidy()
        self._shrink()
        # An edit that failed is not tried again at once, since it mostly fails again.
        size = None
        while size != len(self._source):
            size = len(self._source)
            self._failed.clear()
            self._shrink()
        self._apply(edits.short_names, together=True)
        self._tidy()
        return self.best

    def _shrink(self) -> None:
        """The cheapest gains first. After a gain from a costly pass, the cheap ones run again."""
        while True:
            self._delete_members()
            self._merge_files()
            size = len(self._source)
            for make in edits.PASSES:
                self._apply(make, together=make in edits.LIKELY)
                if len(self._source) < size:
                    break
            else:
                return

    def _accept(self, source: ModelText) -> bool:
        files = (source.tidied() if self._is_tidy else source).files()
        key = hashlib.sha256(repr(files).encode()).digest()
        if key not in self._answers:
            self._answers[key] = bool(files) and self._predicate(files)
        if self._answers[key]:
            self.best, self._source = files, source
        return self._answers[key]

    def _tidy(self) -> None:
        """If the layout or a note matters, the gaps stay, less those that can go."""
        if self._is_tidy or self._accept(self._source.tidied()):
            self._is_tidy = True
        elif len(self._source) < edits.SMALL:
            for index, word in enumerate(self._source.words):
                if word.gap.strip(" "):
                    words = list(self._source.words)
                    words[index] = word._replace(gap=" ")
                    self._accept(ModelText(tuple(words), self._source.endings))

    def _slice(self, places: Iterable[tuple[str | None, int | None]]) -> bool:
        """Keep one place and what it needs. One call then often removes most of a large model."""
        source, needs = self._source, Needs(self._source)
        for file, line in list(places)[:2]:
            if members := source.member_at(file, line):
                inside = [m for m in source.members if any(m.start in e.span for e in members)]
                for kept in (members, inside):
                    if self._keep(source, needs.closure(kept, source.members, with_imports=True)):
                        return True
        return False

    def _keep(self, source: ModelText, kept: Collection[Member]) -> bool:
        return self._accept(
            source.edited(edits.without(m for m in source.members if m not in kept))
        )

    def _delete_members(self) -> None:
        """Delete ever shorter runs of members, sparing those that the rest still names."""
        source, needs = self._source, Needs(self._source)
        kept, length = list(source.members), len(source.members)
        while length > 1:
            length = (length + 1) // 2 if length > 6 else 1
            end = len(kept)
            while end > 0:
                start = max(0, end - length)
                smaller = needs.closure(kept[:start] + kept[end:], kept)
                deletion = edits.without(member for member in kept if member not in smaller)
                if deletion and self._is_new(source, deletion):
                    if self._keep(source, smaller):
                        kept = [member for member in kept if member in smaller]
                    else:
                        self._failed.add(_key(source, deletion))
                end = start

    def _merge_files(self) -> None:
        for file in list(self.best)[1:]:
            first = next(iter(self.best))
            if file.rpartition(".")[2] == first.rpartition(".")[2]:
                words = self._source.words
                moved = [w._replace(file=first, gap=w.gap or "\n") for w in words if w.file == file]
                own = [word for word in words if word.file == first]
                others = [word for word in words if word.file not in (first, file)]
                self._accept(ModelText((*own, *moved, *others)))

    def _is_new(self, source: ModelText, edit: Edit) -> bool:
        return _key(source, edit) not in self._failed

    def _apply(self, make: Callable[[ModelText], Iterable[Edit]], *, together: bool) -> None:
        """Try each edit on top of those that worked. A group that fails is split."""
        source, done = self._source, dict[int, str]()

        def attempt(group: Sequence[Edit]) -> None:
            group = [edit for edit in group if done.keys().isdisjoint(edit)]
            merged = {index: text for edit in (*group, done) for index, text in edit.items()}
            if group and self._accept(source.edited(merged)):
                done.update(merged)
            elif len(group) == 1:
                self._failed.add(_key(source, group[0]))
            elif group:
                size = (len(group) + 1) // 2 if len(group) > 4 else 1
                for start in range(0, len(group), size):
                    attempt(group[start : start + size])

        candidates = [edit for edit in make(source) if edit and self._is_new(source, edit)]
        for group in [candidates] if together else [[edit] for edit in candidates]:
            attempt(group)


def _key(source: ModelText, edit: Edit) -> frozenset[tuple[int, str]]:
    return frozenset((source.words[index].origin, text) for index, text in edit.items())
