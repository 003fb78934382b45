"""Choosing claims by id, pattern, intent or suite."""

import fnmatch
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from svt.errors import Refusal
from svt.ledger.index import Index
from svt.ledger.summaries import Summary, summaries
from svt.records.base import Key, Named
from svt.records.claims import Case, Intent, Suite, SuiteRevision
from svt.records.ids import checked_id
from svt.records.standing import Status
from svt.records.store import named, tips


@dataclass(frozen=True)
class Selection:
    """Each filter that is given narrows the choice. `cases` are ids or shell-style patterns."""

    cases: Sequence[str] = ()
    intent: str | None = None
    suite: str | None = None
    category: str | None = None

    def __bool__(self) -> bool:
        return bool(self.cases) or (self.intent, self.suite, self.category) != (None, None, None)

    def named_keys(self, store: Index, tried: Collection[Key] = ()) -> set[Key]:
        """The cases that are selected by exact id, not by pattern."""
        return {_key(store, Case, text, tried) for text in self.cases if not _is_pattern(text)}

    def choose(self, store: Index, tried: Sequence[Summary] = ()) -> list[Summary]:
        """By id. A retired case is chosen only by its id, or as a member of a suite.

        `tried` are claims of case files, which take the place of the ledger's.
        """
        wanted = self.named_keys(store, {summary.key for summary in tried})
        patterns = [text.lower() for text in self.cases if _is_pattern(text)]
        chosen = summaries(store, wanted if self.cases and not patterns else None)
        chosen = sorted({summary.key: summary for summary in (*chosen, *tried)}.values())
        live = [summary for summary in chosen if summary.status is not Status.RETIRED]
        for pattern in patterns:
            if not (matches := {s.key for s in live if fnmatch.fnmatchcase(s.id, pattern)}):
                raise Refusal(f"no test case matches {pattern!r}", "list them: svt testcase list")
            wanted |= matches
        if self.cases:
            chosen = [summary for summary in chosen if summary.key in wanted]
        elif self.suite is None:
            chosen = live
        if self.intent is not None:
            intent = _key(store, Intent, self.intent, {summary.intent for summary in tried})
            chosen = [summary for summary in chosen if summary.intent == intent]
        if self.category is not None:
            known = sorted({s.category for s in (*summaries(store), *tried) if s.category})
            if self.category.lower() not in map(str.lower, known):
                raise Refusal(f"unknown category {self.category!r}", f"known: {', '.join(known)}")
            chosen = [s for s in chosen if (s.category or "").lower() == self.category.lower()]
        if self.suite is not None:
            digests = suite_named(store, self.suite).digests
            chosen = [summary for summary in chosen if digests.get(summary.key) == summary.digest]
        return chosen

    def outside_suite(self, store: Index) -> list[Summary]:
        """The live cases that the other filters choose, and that the suite never had."""
        if self.suite is None:
            return []
        members = suite_named(store, self.suite).digests
        return [s for s in replace(self, suite=None).choose(store) if s.key not in members]

    def lapsed(self, store: Index) -> list[Key]:
        """The suite's members that were revised after it was frozen, and so are left out."""
        if self.suite is None:
            return []
        digests = suite_named(store, self.suite).digests
        return [s.key for s in summaries(store, digests) if s.digest != digests[s.key]]


def _key(store: Index, kind: type[Named], text: str, tried: Collection[Key]) -> Key:
    key = kind(id=checked_id(text, kind.NOUN)).key
    return key if key in tried else named(store, kind, text).key


def _is_pattern(text: str) -> bool:
    return bool(re.search(r"[*?[]", text))


def suite_named(store: Index, name: str) -> SuiteRevision:
    suite, *others = tips(store, named(store, Suite, name).key, SuiteRevision)
    if any(revision.members != suite.members for revision in others):
        message = f"two clones froze different claims as the suite {name!r}"
        raise Refusal(message, "freeze it again under a new name: svt suite add")
    return suite
