"""Gather the claim, results and evidence of one case for a report."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from svt.errors import Refusal
from svt.ledger.gate import checked_manner
from svt.methods import method_named
from svt.methods.inputs import readable
from svt.methods.rules.expectation import RuleClaim
from svt.methods.wording import expectation_in_words, inputs_of, why_apart
from svt.ocl.errata import Repair
from svt.records.base import Key
from svt.records.changes import Change, change
from svt.records.claims import CaseRevision, Claim
from svt.records.inherited import Inherited, inherited
from svt.records.judgement import Outcome
from svt.records.results import Cell, Result, answer
from svt.records.review import name_of
from svt.records.runs import Annotation, IssueLink, Setup
from svt.records.sources import Cited, check_in_words
from svt.records.standing import Standing, Status, obstacle
from svt.records.store import Store, current
from svt.records.tools import PartyRevision
from svt.reports import rule_failures
from svt.reports.classes import class_of
from svt.reports.clauses import ClauseRef, clause_of, place_of
from svt.reports.disputes import DisputeHistory, disputes_of
from svt.reports.rule_failures import Cause
from svt.reports.suspicion import is_suspect
from svt.reports.witnesses import Witnesses
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel, Exchange
from svt.specs.conformance import ConformanceClass

FINDING_WORDS = {
    "tool": "the tool is at fault",
    "claim": "the claim is at fault",
    "harness": "the harness is at fault",
    "specification": "the specification is unclear",
}


class Note(NamedTuple):
    """What a person added to a run: a comment, or a link with its label."""

    by: str
    time: str
    text: str
    finding: str | None = None
    reply: str | None = None
    url: str | None = None


class RunNote(NamedTuple):
    heading: ColumnLabel
    run: Result
    note: Note


class SharedResult(NamedTuple):
    """The builds of one tool that have the same result. `cell` is that of the last."""

    headings: list[ColumnLabel]
    cell: Cell


def notes_on(store: Store, run: Key) -> list[Note]:
    notes = [
        Note(name_of(store, note.person), note.time, note.comment, note.finding, note.reply)
        for note in store.about(run, Annotation)
    ]
    notes += (
        Note(name_of(store, link.person), link.time, link.label or link.url, url=link.url)
        for link in store.about(run, IssueLink)
    )
    for old in store.about(run, Inherited):
        if who := old.one("prov:wasAssociatedWith"):
            text = old["svt:comment"] or old["svt:issueLabel"] or old["svt:issueURL"]
            name = inherited(store, who)["rdfs:label"]
            notes.append(Note(name, old.time, text, url=old.one("svt:issueURL")))
    return sorted(notes, key=lambda note: note.time)


def setup_in_words(setup: Setup) -> str:
    """The build and its environment, in one line."""
    words = [f"binary sha256 {setup.tool_digest}"] if setup.is_pinned else []
    if setup.library_digest:
        unpinned = "" if setup.library_pinned else " (library unpinned)"
        words.append(f"library sha256 {setup.library_digest}{unpinned}")
    words.append(f"route {setup.route}, adapter {setup.adapter_version}")
    words += [setup.runtime, setup.platform]
    words.append("had the network" if setup.had_network else "no network")
    words += [f"given {', '.join(setup.passed)}"] if setup.passed else []
    return "; ".join(words)


@dataclass(frozen=True)
class Evidence:
    """One result, with the tool's output and people's notes on it."""

    result: Result
    party: str | None
    exchanges: list[Exchange]
    notes: list[Note]

    @property
    def setups(self) -> list[str]:
        setups = dict.fromkeys(exchange.setup for exchange in self.exchanges)
        return list(dict.fromkeys(setup_in_words(setup) for setup in setups if setup))

    @cached_property
    def witnesses(self) -> Witnesses | None:
        return Witnesses.of(self.result.verdict, self.exchanges)

    @property
    def own_exchanges(self) -> list[Exchange]:
        """Without the steps that it shares with other cases."""
        return [exchange for exchange in self.exchanges if not exchange.witness]


def evidence_of(scope: Scope, result: Result) -> Evidence:
    store = scope.ledger.store
    party = current(store, result.party, PartyRevision).label if result.party else None
    has_notes = not result.repeats and scope.source.may_have_remarks(result.case)
    notes = notes_on(store, result.key) if has_notes else []
    return Evidence(result, party, scope.source.exchanges(result), notes)


class CaseReport:
    """`claim` is an earlier revision to show instead of the current one."""

    def __init__(self, scope: Scope, case: Key, claim: Claim | None = None) -> None:
        self._scope = scope
        self._store = scope.ledger.store
        self.standing: Standing = scope.standing(case)
        self.claim = claim or self.standing.claim
        self.id = self.claim.id
        self.clause: ClauseRef = clause_of(self.claim)
        self.headings = scope.tested
        self.cells: list[Cell] = scope.row(case)
        pairs, untested = zip(self.headings, self.cells, strict=True), Outcome.UNTESTED.value
        self.tested = [pair for pair in pairs if pair[1].outcome != untested]
        self.method = method_named(self.claim.case.method)
        self.expectation = expectation_in_words(self.claim)
        self.inputs = inputs_of(self.claim)
        self.apart = self.claim.case.apart
        self.why_apart = why_apart(self.claim)
        self.rule = rule_failures.rule_of(self.claim)

    @cached_property
    def conformance_class(self) -> ConformanceClass:
        return class_of(self.claim)

    @cached_property
    def sentence(self) -> Cited | None:
        """The citation that says most about this case: a rule, or else the one least shared."""

        def generality(source: Cited) -> tuple[bool, bool, int]:
            citation = source.citation
            sharing = {case.of for case in self._store.about(citation.of, CaseRevision)}
            return not citation.rule, citation.section.startswith("7."), len(sharing)

        sources = self.claim.sources
        return min(sources, key=generality) if len(sources) > 1 else next(iter(sources), None)

    @property
    def ground(self) -> str | None:
        """The name of its sentence's rule, or else the sentence's clause."""
        return self.sentence.citation.rule or place_of(self.sentence) if self.sentence else None

    @property
    def other_places(self) -> list[str]:
        """The clauses that it cites besides that of its sentence."""
        places = dict.fromkeys(map(place_of, self.claim.sources))
        return [place for place in places if self.sentence and place != place_of(self.sentence)]

    @property
    def repairs(self) -> Sequence[Repair]:
        """What the claim changes in its rule's printed OCL."""
        return RuleClaim.parse(self.claim.case.expectation).repairs if self.rule else ()

    def causes(self, heading: ColumnLabel) -> list[Cause]:
        """Why its rule is false in this column, if it is."""
        if not self.rule:
            return []
        cell = self._scope.cell(self.claim.key, heading.column)
        return rule_failures.causes_of(self.rule, heading, cell)

    @property
    def obstacle(self) -> str | None:
        """Why the claim's runs cannot be recorded, if its status alone does not explain it."""
        standing = self.standing
        if self._scope.is_from_file(self.claim.key):
            return "this wording was tried from a case file, and is not in the ledger"
        was_reviewed = standing.voided or standing.confirmations
        if standing.status is Status.UNCONFIRMED and not was_reviewed:
            return None
        refusal = obstacle(self._store, standing)
        return refusal.message if refusal else None

    @cached_property
    def confirmations(self) -> list[dict[str, str | None]]:
        return [
            {
                "by": name_of(self._store, confirmation.person),
                "time": confirmation.time,
                "manner": checked_manner(confirmation),
                "note": confirmation.note,
            }
            for confirmation in self.standing.confirmations
        ]

    @cached_property
    def disputes(self) -> list[DisputeHistory]:
        return disputes_of(self._store, self.standing)

    @property
    def citations(self) -> list[dict[str, str | None]]:
        return [
            {
                "id": source.id,
                "document": source.document.title or source.document.number,
                "number": source.document.number,
                "section": source.citation.section,
                "page": source.citation.page,
                "rule": source.citation.rule,
                "quote": source.citation.quote,
                "rationale": source.citation.rationale,
                "check": check_in_words(self._store, source),
            }
            for source in self.claim.sources
        ]

    @cached_property
    def _contents(self) -> tuple[dict[str, bytes], dict[str, bytes]]:
        ledger = self._scope.ledger
        try:
            return ledger.files_of(self.claim), ledger.files_of(self.claim, twin=True)
        except Refusal as refusal:
            raise Refusal(f"cannot report on a damaged ledger: {refusal}", refusal.hint) from None

    @property
    def raw_files(self) -> dict[str, dict[str, bytes]]:
        """The whole model, and the whole twin if there is one."""
        model, twin = self._contents
        return {"model": model, "twin": model | twin} if twin else {"model": model}

    @cached_property
    def files(self) -> dict[str, str]:
        return {
            name: readable(name, data).decode(errors="replace")
            for name, data in self._contents[0].items()
        }

    @property
    def twin_difference(self) -> str:
        """The lines that fix the fault, as a unified diff."""
        model, twin = self._contents
        lines: list[str] = []
        for name in twin:
            old, new = (
                readable(name, side[name]).decode(errors="replace").splitlines()
                for side in (model, twin)
            )
            lines += difflib.unified_diff(old, new, name, f"{name} (twin)", n=1, lineterm="")
        return "\n".join(lines)

    def distinct_evidence(self, heading: ColumnLabel) -> list[tuple[Evidence, list[Result]]]:
        """Each party's first run to give an answer, with the later ones that gave it again."""
        groups: dict[object, list[Result]] = defaultdict(list)
        for result in self._scope.counted_in(self.claim.key, heading.column):
            same = answer(result.verdict) if self._scope.trial else result.repeats or result.key
            groups[same, result.party].append(result)
        return [(evidence_of(self._scope, first), again) for first, *again in groups.values()]

    @cached_property
    def remarks(self) -> list[RunNote]:
        """The notes on every run, including runs that no longer count."""
        if not self._scope.source.may_have_remarks(self.claim.key):
            return []
        runs = [result for result in self._scope.results(self.claim.key) if not result.repeats]
        notes = ((run, note) for run in runs for note in notes_on(self._store, run.key))
        return [RunNote(self._scope.heading_of(run), run, note) for run, note in notes]

    def is_reported(self, implementation: str) -> bool:
        """Whether the vendor knows: a run on any version has an issue link or a reply."""
        own = (n for h, _, n in self.remarks if h.version.implementation == implementation)
        return any(note.url or note.reply for note in own)

    @cached_property
    def superseded(self) -> list[tuple[ColumnLabel, Result]]:
        """Results that no longer count, because the claim was revised or is in doubt."""
        return [(self._scope.heading_of(r), r) for r in self._scope.uncounted(self.claim.key)]

    @property
    def withheld(self) -> list[tuple[ColumnLabel, Result]]:
        """Runs of the claim as it stands that do not count, because it is in doubt."""
        return [(heading, r) for heading, r in self.superseded if r.digest == self.claim.digest]

    def why_uncounted(self, result: Result) -> str:
        return "withheld" if result.digest == self.claim.digest else "superseded"

    @cached_property
    def is_suspect(self) -> bool:
        return is_suspect(self._scope, self.claim.key)

    @cached_property
    def answers(self) -> list[SharedResult]:
        """What each tool did. It leaves out the builds that are untested."""
        groups: dict[object, list[tuple[ColumnLabel, Cell]]] = defaultdict(list)
        for heading, cell in self.tested:
            tool = heading.version.implementation
            groups[tool, cell.outcome, cell.actual, cell.reason, cell.marks].append((heading, cell))
        return [SharedResult([h for h, _ in pairs], pairs[-1][1]) for pairs in groups.values()]

    @property
    def builds_of_note(self) -> list[ColumnLabel]:
        """The last build to give each answer, unless that is a pass with no mark."""
        return [hs[-1] for hs, cell in self.answers if cell.outcome != Outcome.PASSED or cell.marks]

    @property
    def is_tested(self) -> bool:
        return bool(self.tested)

    @property
    def has_failure(self) -> bool:
        return any(cell.counted_as == Outcome.FAILED for _, cell in self.answers)

    @property
    def needs_attention(self) -> bool:
        """A failure, a cantTell, or differing answers to a case with no expectation."""
        if not self.claim.case.has_expectation:
            return len({cell.actual for cell in self.cells if cell.actual}) > 1
        return any(cell.outcome in (Outcome.FAILED, Outcome.CANT_TELL) for _, cell in self.answers)

    @cached_property
    def changes(self) -> list[tuple[ColumnLabel, Change, Cell, Cell]]:
        """Each version at which an implementation's answer first differs from the one before."""
        last: dict[tuple[str, str], Cell] = {}
        found = []
        # Unregistered builds are named by hash and have no order, so sort them by run time.
        pairs = sorted(self.tested, key=lambda p: "" if p[0].version.commit else p[1].time)
        for heading, cell in pairs:
            line = (heading.version.implementation, heading.options)
            if line in last and (kind := change(last[line], cell)):
                found.append((heading, kind, last[line], cell))
            last[line] = cell
        return found
