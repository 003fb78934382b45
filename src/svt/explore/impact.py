"""The known failures and version changes whose cases use the same constructs as a model."""

import csv
import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from svt.explore.answers import wording
from svt.explore.constructs import constructs_of
from svt.explore.nearest import CaseIndex, CaseModel
from svt.explore.source import ModelText
from svt.methods.structural.method import WRONGLY_REJECTED
from svt.records.base import Key, id_in
from svt.records.changes import change
from svt.records.claims import Apart
from svt.records.judgement import Outcome
from svt.records.results import Cell, Column
from svt.records.tools import PinnedVersion, version_order
from svt.resources import shipped
from svt.results.scope import Scope
from svt.running.models import UserModel

# The share of a case's constructs, by weight, that the model must also have.
_LEAST_SHARE = 0.75
_CONSTRUCTS_NAMED = 2


class _Known(NamedTuple):
    cell: Cell
    source: str


class Impacts:
    """A recorded result is preferred to a trial, and a trial to the results that svt ships."""

    def __init__(self, scope: Scope, builds: Sequence[PinnedVersion]) -> None:
        self._index = CaseIndex(scope)
        self._builds = {build.key: build for build in builds}
        self._results = dict(self._shipped({build.as_word: build.key for build in builds}))
        for source, each in (("trial", Scope(scope.ledger, trial=True)), ("recorded", scope)):
            self._builds |= {label.version.key: label.version for label in each.tested}
            for (case, column), cell in each.cells.items():
                if not column.options:
                    self._results[case, column.version] = _Known(cell, source)

    def _shipped(self, builds: Mapping[str, Key]) -> Iterator[tuple[tuple[Key, Key], _Known]]:
        """A result counts only while its claim is unchanged."""
        claims = {case.claim.id: case.claim for case in self._index.cases}
        with shipped("sources", "known-results.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                claim, build = claims.get(row["testcase"]), builds.get(row["build"])
                if claim and build and claim.digest.startswith(row["claim"]):
                    said = (row["outcome"], row["actual"] or None, row["reason"])
                    cell = Cell(claim.key, Column(build), *said)
                    yield (claim.key, build), _Known(cell, "shipped trial")

    def on(
        self, model: UserModel, build: PinnedVersion, errors: Sequence[str]
    ) -> list[dict[str, Any]] | None:
        """Most specific first, given the build's `errors` on it. None if nothing is known."""
        if all(key != build.key for _, key in self._results):
            return None
        index, own, found = self._index, constructs_of(model.files), []
        own_names = ModelText.of(model.files).names
        for case in index.cases:
            shared = sorted(own.keys() & case.constructs, key=lambda c: (-index.rarity(c), c))
            share = index.weight(shared) / (index.weight(case.constructs) or 1)
            if share >= _LEAST_SHARE and (events := list(self._events(case, build))):
                places = [
                    {"construct": c, "file": str(model.paths[own[c].file]), "line": own[c].line}
                    for c in shared[:_CONSTRUCTS_NAMED]
                ]
                names = own_names | ModelText.of(case.files).names
                is_same = any(
                    _quotes(e["reason"], error, names) for e in events for error in errors
                )
                # The tool refused that case's valid model, and does not refuse this one so.
                is_spared = all(e["reason"].startswith(WRONGLY_REJECTED) for e in events)
                rank = (is_same, not is_spared, share**4 * index.weight(shared))
                found.append((rank, _entry(case, events, places) | {"same_error": is_same}))
        return [entry for _, entry in sorted(found, key=lambda pair: pair[0], reverse=True)]

    def _events(self, case: CaseModel, build: PinnedVersion) -> Iterator[dict[str, Any]]:
        """Its failure on this build, and each change from one version of the tool to the next."""
        family = (b for b in self._builds.values() if b.implementation == build.implementation)
        history = [
            (each, known)
            for each in sorted(family, key=version_order)
            if (known := self._results.get((case.claim.key, each.key)))
        ]
        for each, known in history:
            if each.key == build.key and known.cell.outcome == Outcome.FAILED:
                yield _event("failure", None, each, known)
        for (old, before), (new, after) in itertools.pairwise(history):
            is_comparable = Outcome.INAPPLICABLE not in (before.cell.outcome, after.cell.outcome)
            if is_comparable and before.cell.actual != after.cell.actual:
                yield _event(str(change(before.cell, after.cell)), old, new, after)


def _quotes(reason: str, error: str, names: Collection[str]) -> bool:
    words = " ".join(wording(error, names))
    return bool(words) and words in " ".join(wording(reason, names))


def _event(
    kind: str, old: PinnedVersion | None, new: PinnedVersion, known: _Known
) -> dict[str, Any]:
    return {
        "kind": kind,
        "from": old and old.short,
        "version": new.short,
        "reason": known.cell.reason,
        "source": known.source,
    }


def _entry(case: CaseModel, events: list[Any], constructs: list[Any]) -> dict[str, Any]:
    return {
        "testcase": id_in(case.claim.key),
        "description": case.claim.case.description,
        "contested": case.claim.case.contested,
        "advisory": case.claim.case.apart is Apart.ADVISORY,
        "events": events,
        "constructs": constructs,
    }
