"""Gather what a reviewer is shown of one claim. `content` chooses from it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svt.claims.pdf_store import PdfStore, look_up
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.methods import method_named
from svt.methods.base import BlindQuestion
from svt.methods.wording import expectation_in_words
from svt.records.base import Key, id_in
from svt.records.claims import (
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
from svt.records.tools import Implementation, pinned
from svt.reports.clauses import ClauseRef
from svt.reports.suspicion import casts_doubt
from svt.results.trials import Trial, Trials
from svt.review.queue import main_source
from svt.running.reference import reference
from svt.specs.quotes import QuoteMatch

_SHARED_BY = 3


class Passage(NamedTuple):
    """`check` is None if the PDF is missing. `recorded` is the ledger's last check of the quote.

    It `is_shared` if it is a premise of many claims, and is not what this one is mainly about.
    """

    source: Cited
    check: QuoteMatch | None
    recorded: str
    is_shared: bool

    @property
    def key(self) -> str:
        return _key(self.source)

    @property
    def short_clause(self) -> str:
        citation = self.source.citation
        return f"{ClauseRef(id_in(citation.document), ()).document_name} {citation.section}"

    @property
    def clause(self) -> str:
        check = self.check
        has_title = check and check.title and check.section == self.source.citation.section
        return f"{self.short_clause} {check.title}" if check and has_title else self.short_clause


def _key(source: Cited) -> str:
    return f"{source.wording_digest} {source.citation.rationale}"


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
    premises: list[tuple[str, str]]
    blind_question: BlindQuestion
    caution: str
    """Empty if it may say what tools did."""
    passages: list[Passage]
    files: dict[str, bytes]
    twin: dict[str, bytes]
    damage: Refusal | None
    """Why its files or its rule cannot be shown, and so it cannot be confirmed."""
    earlier: Earlier | None
    past_disputes: list[str]
    results: list[ToolResult]
    blind_answer: str | None = None

    @property
    def claim(self) -> Claim:
        return self.standing.claim

    @property
    def is_suspect(self) -> bool:
        return casts_doubt(
            self.claim.case.method, [(r.implementation, r.cell) for r in self.results]
        )


class Briefing:
    """Builds briefs for one reviewer. `problems` are shown before the first claim."""

    def __init__(self, ledger: Ledger, claims: Sequence[Claim], person: Key | None = None) -> None:
        self._ledger = ledger
        self._person = person
        self.pdfs = PdfStore(ledger)
        self._unreadable: set[str] = set()
        self._uses = Counter(_key(source) for claim in claims for source in claim.sources)
        self._checks: dict[str, QuoteMatch | None] = {}
        self._about_tools = _about_tools(ledger)
        self._trials: dict[Key, list[Trial]] = defaultdict(list)
        self.problems: list[Refusal] = []
        documents = dict.fromkeys(s.document for claim in claims for s in claim.sources)
        for done, document in enumerate(documents):
            ledger.progress("opening the specifications", done, len(documents))
            try:
                self.pdfs.required(document)
            except Refusal as refusal:
                self._unreadable.add(document.sha256)
                message = f"{refusal}, so its quotes are shown without the text around them"
                self.problems.append(Refusal(message, refusal.hint))
        ledger.progress("opening the specifications", len(documents), len(documents))
        try:
            for trial in Trials(ledger.state).all():
                self._trials[trial.case].append(trial)
        except Refusal as refusal:
            self.problems.append(refusal)

    def brief(self, standing: Standing, seen_as: Claim | None = None) -> Brief:
        """`seen_as` is the claim as the reviewer first saw it in this sitting."""
        claim, damage = standing.claim, None
        method = method_named(claim.case.method).using(reference())
        try:
            files, twin = self._files(claim)
            expectation = expectation_in_words(claim, for_review=method.reference)
            premises, question = method.premises(claim), method.blind_question(claim)
        except Refusal as refusal:
            files, twin, damage, expectation = {}, {}, refusal, expectation_in_words(claim)
            premises, question = [], BlindQuestion("")
        main = main_source(claim)
        passages = [self._passage(source, source == main) for source in claim.sources]
        caution = claim.case.caution or ""
        return Brief(
            standing=standing,
            expectation=expectation,
            premises=premises,
            blind_question=question,
            caution="" if self._about_tools.search(caution) else caution,
            passages=sorted(passages, key=lambda p: (p.source != main, *_passage_order(p))),
            files=files,
            twin=twin,
            damage=damage,
            earlier=None if damage else self._earlier(standing, seen_as),
            past_disputes=self._past_disputes(claim.key),
            results=self._results(claim),
        )

    def heading(self, claim: Claim) -> str:
        """The clause under which the claim is shown."""
        source = main_source(claim)
        return self._passage(source, is_main=True).clause if source else "No citation"

    def _files(self, claim: Claim) -> tuple[dict[str, bytes], dict[str, bytes]]:
        return self._ledger.files_of(claim), self._ledger.files_of(claim, twin=True)

    def _passage(self, source: Cited, is_main: bool) -> Passage:
        if (digest := source.wording_digest) not in self._checks:
            readable = source.document.sha256 not in self._unreadable
            spec = self.pdfs.spec(source.document) if readable else None
            self._checks[digest] = look_up(spec, source) if spec else None
        is_shared = not is_main and self._uses[_key(source)] >= _SHARED_BY
        recorded = check_in_words(self._ledger.store, source)
        return Passage(source, self._checks[digest], recorded, is_shared)

    def _earlier(self, standing: Standing, seen_as: Claim | None) -> Earlier | None:
        """The claim as someone last read it. Other revisions are nothing to a new reader."""
        store, claim = self._ledger.store, standing.claim
        before: Claim | None
        if seen_as and seen_as.digest != claim.digest:
            since, before = "since you first saw it", seen_as
        elif standing.voided:
            own = [act for act in standing.voided if act.person == self._person]
            last = (own or standing.voided)[-1]
            who = "you" if last.person == self._person else name_of(store, last.person)
            since, before = f"since {who} confirmed it", claim_from(store, last.basis)
        elif claim.case.parents and store.about(claim.key, Settlement):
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
            for cell in cells_of(current, claim.case.method, claim.case.apart):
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


def _about_tools(ledger: Ledger) -> re.Pattern[str]:
    """Matches an implementation's name, and words for several. "A tool" is anyone's."""
    ids = [tool.id for tool in ledger.store.every(Implementation)]
    words = {word for id_ in ids for word in id_.split("-")} - {"sysml", "kerml", "implementation"}
    names = map(re.escape, [*ids, *(word for word in words if len(word) > 3)])
    several = [r"(?:every|each|no|one|neither) (?:tool|implementation)", "tools|implementations"]
    return re.compile(rf"\b(?:{'|'.join([*several, *names])})\b", re.IGNORECASE)
