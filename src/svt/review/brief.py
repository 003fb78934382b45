"""Gather what a reviewer is shown of one claim. Layout is in `pages`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from svt.claims.pdf_store import PdfStore, look_up
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.methods.wording import expectation_in_words
from svt.records.base import Key
from svt.records.changes import is_suspect
from svt.records.claims import (
    RULE_CHECK,
    CaseRevision,
    Claim,
    IntentRevision,
    claim_from,
    differences,
)
from svt.records.results import Cell, Result, cells_of, results_of
from svt.records.review import Dispute, Settlement, name_of
from svt.records.sources import Cited, check_in_words, cited
from svt.records.standing import Standing
from svt.records.store import current, get
from svt.records.tools import pinned
from svt.reports import rule_labels
from svt.results.trials import Trial, Trials
from svt.running.reference import reference
from svt.specs.quotes import QuoteMatch


class Passage(NamedTuple):
    """`check` is None if the PDF is missing. `recorded` is the ledger's last check of the quote."""

    source: Cited
    check: QuoteMatch | None
    recorded: str


class ToolResult(NamedTuple):
    tool: str
    is_trial: bool
    cell: Cell
    implementation: str


class Earlier(NamedTuple):
    """The claim before it was revised. `since` describes which revision that is."""

    since: str
    claim: Claim
    files: dict[str, bytes]
    twin: dict[str, bytes]


@dataclass(frozen=True)
class Brief:
    standing: Standing
    expectation: str
    passages: list[Passage]
    files: dict[str, bytes]
    twin: dict[str, bytes]
    damage: Refusal | None
    """Why its files or its rule cannot be shown, and so it cannot be confirmed."""
    earlier: Earlier | None
    past_disputes: list[str]
    results: list[ToolResult]

    @property
    def claim(self) -> Claim:
        return self.standing.claim

    @property
    def is_suspect(self) -> bool:
        if self.claim.case.method == RULE_CHECK:
            return rule_labels.is_suspect((r.implementation, r.cell.actual) for r in self.results)
        return is_suspect([result.cell for result in self.results])


class Briefing:
    """Builds briefs for one reviewer. `problems` are shown before the first claim."""

    def __init__(self, ledger: Ledger, person: Key, claims: Iterable[Claim]) -> None:
        self._ledger = ledger
        self._person = person
        self._pdfs = PdfStore(ledger)
        self._unreadable: set[str] = set()
        self._trials: dict[Key, list[Trial]] = defaultdict(list)
        self.problems: list[Refusal] = []
        for document in dict.fromkeys(s.document for claim in claims for s in claim.sources):
            try:
                self._pdfs.required(document)
            except Refusal as refusal:
                self._unreadable.add(document.sha256)
                message = f"{refusal}, so its quotes are shown without the text around them"
                self.problems.append(Refusal(message, refusal.hint))
        try:
            for trial in Trials(ledger.state).all():
                self._trials[trial.case].append(trial)
        except Refusal as refusal:
            self.problems.append(refusal)

    def brief(self, standing: Standing) -> Brief:
        claim, damage = standing.claim, None
        try:
            files, twin = self._files(claim)
            expectation = expectation_in_words(claim, for_review=reference())
        except Refusal as refusal:
            files, twin, damage, expectation = {}, {}, refusal, expectation_in_words(claim)
        return Brief(
            standing=standing,
            expectation=expectation,
            passages=sorted(map(self._passage, claim.sources), key=_passage_order),
            files=files,
            twin=twin,
            damage=damage,
            earlier=None if damage else self._earlier(standing),
            past_disputes=self._past_disputes(claim.key),
            results=self._results(claim),
        )

    def _files(self, claim: Claim) -> tuple[dict[str, bytes], dict[str, bytes]]:
        return self._ledger.files_of(claim), self._ledger.files_of(claim, twin=True)

    def _passage(self, source: Cited) -> Passage:
        readable = source.document.sha256 not in self._unreadable
        spec = self._pdfs.spec(source.document) if readable else None
        check = look_up(spec, source) if spec else None
        return Passage(source, check, check_in_words(self._ledger.store, source))

    def _earlier(self, standing: Standing) -> Earlier | None:
        """The claim as this person last confirmed it, else as anyone did, else its parent."""
        store, claim = self._ledger.store, standing.claim
        if standing.voided:
            own = [act for act in standing.voided if act.person == self._person]
            last = (own or standing.voided)[-1]
            who = "you" if last.person == self._person else name_of(store, last.person)
            since, before = f"since {who} confirmed it", claim_from(store, last.basis)
        elif claim.case.parents:
            case = get(store, claim.case.parents[0], CaseRevision)
            intent = current(store, case.intent, IntentRevision)
            sources = [cited(store, key) for key in case.grounds]
            parts = [case, intent, *(p for s in sources for p in (s.citation, s.document))]
            since, before = "in its last revision", claim_from(store, tuple(p.key for p in parts))
        else:
            return None
        if before is None or not differences(before, claim):
            return None
        try:
            return Earlier(since, before, *self._files(before))
        except Refusal:
            return Earlier(f"{since} (its earlier files are lost)", before, {}, {})

    def _past_disputes(self, case: Key) -> list[str]:
        store = self._ledger.store
        return [
            f"{name_of(store, dispute.person)}: {dispute.reason}"
            f"\nsettled by {name_of(store, settlement.person)}"
            + (f": {settlement.note}" if settlement.note else "")
            for settlement in store.about(case, Settlement)
            for dispute in (get(store, key, Dispute) for key in settlement.disputes)
        ]

    def _results(self, claim: Claim) -> list[ToolResult]:
        store, trials = self._ledger.store, self._trials.get(claim.key, [])
        versions = {trial.version.key: trial.version for trial in trials}

        def named(results: list[Result], is_trial: bool) -> Iterable[ToolResult]:
            current = [result for result in results if result.digest == claim.digest]
            for cell in cells_of(current, claim.case.method, bool(claim.case.contested)):
                key, options = cell.column
                version = versions.get(key) or pinned(store, key)
                tool = f"{version.implementation} {version.short} {options}".strip()
                yield ToolResult(tool, is_trial, cell, version.implementation)

        recorded = named(results_of(store, claim.key), False)
        rows = [*recorded, *named([trial.result for trial in trials], True)]
        return sorted(rows, key=lambda result: (result.is_trial, result.tool))


def _passage_order(passage: Passage) -> tuple[bool, bool]:
    """A rule first, and informative text last."""
    return not passage.source.citation.rule, not (passage.check and passage.check.normative)
