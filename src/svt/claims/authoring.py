"""Adding to and revising what claims are made of, all within one write."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator

from svt.claims import citing
from svt.claims.shelf import Shelf
from svt.errors import Refusal
from svt.ledger.faults import Fault, Violations
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.methods import method_named
from svt.methods.file_slips import Slip
from svt.methods.slips import slips_of
from svt.methods.validation import validated
from svt.records.base import Key, Named, Revision, id_in, sha256
from svt.records.claims import (
    Case,
    CaseRevision,
    Claim,
    Fixture,
    Intent,
    IntentRevision,
    ResolutionCheck,
    cases_using,
    claim_of,
    differences,
)
from svt.records.ids import checked_id, tidy_name
from svt.records.review import name_of
from svt.records.sources import Citation, CitationRevision, Document, Exemption, exemptions
from svt.records.standing import standing_of
from svt.records.store import Draft, named, revise, rivals, tips
from svt.records.wording import (
    CaseWording,
    CheckWording,
    CitationWording,
    ExemptionWording,
    IntentWording,
)
from svt.specs.rules import find_rule
from svt.text import prose

# The fields that a case's wording and its record hold in the same form.
COPIED_FIELDS = sorted(
    {field.name for field in dataclasses.fields(CaseWording)}
    & {field.name for field in CaseRevision.FIELDS} - {"intent", "grounds", "files", "twin"}
)


def unused(draft: Draft, kind: type[Named], text: str) -> Named:
    """A new thing of this id, or a refusal if there is one."""
    thing = kind(id=checked_id(text, kind.NOUN))
    if draft.find(thing.key):
        raise Refusal(f"the {kind.NOUN} {thing.id!r} already exists", "choose another id")
    return thing


def wording_of(ledger: Ledger, claim: Claim) -> CaseWording:
    return CaseWording(
        id=claim.id,
        intent=id_in(claim.case.intent),
        grounds=tuple(each.id for each in claim.sources),
        resolves=tuple(
            CheckWording(subject=each.subject, relation=each.relation, targets=each.targets)
            for each in claim.checks
        ),
        files=ledger.files_of(claim),
        twin=ledger.files_of(claim, twin=True),
        **{name: getattr(claim.case, name) for name in COPIED_FIELDS},
    )


def checks_of(wording: CaseWording) -> list[ResolutionCheck]:
    return [
        ResolutionCheck(subject=each.subject, relation=str(each.relation), targets=each.targets)
        for each in wording.resolves
    ]


def citation_wording(revision: CitationRevision) -> CitationWording:
    return CitationWording(
        id=id_in(revision.of),
        document=id_in(revision.document),
        section=revision.section,
        page=revision.page,
        quote=revision.quote,
        rationale=revision.rationale,
        rule=revision.rule,
    )


class Author:
    """Puts wordings into a draft. Without `update`, what exists may only be said again."""

    def __init__(self, ledger: Ledger, draft: Draft, *, update: bool) -> None:
        self.draft = draft
        self.shelf = Shelf(ledger)
        self._ledger = ledger
        self._update = update
        self._warnings: dict[str, None] = {}

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def intent(self, wording: IntentWording) -> Intent:
        intent = Intent(id=checked_id(wording.id, Intent.NOUN))
        question, concerns = prose(wording.question), wording.concerns.strip().lower()
        self.put(intent, IntentRevision(of=intent.key, question=question, concerns=concerns))
        return intent

    def citation(self, wording: CitationWording) -> Citation:
        revision, check = citing.cite(self.draft, self.shelf, wording, self.warn)
        citation = Citation(id=id_in(revision.of))
        self.put(citation, revision)
        if check:
            self.draft.add(check)
        return citation

    def case(self, wording: CaseWording, locate: Callable[[Slip], str] | None = None) -> Case:
        """`locate` gives the line of a case file at which a slip was made."""
        case = Case(id=checked_id(wording.id, Case.NOUN))
        wording = validated(wording)
        checks = checks_of(wording)
        self.draft.add(*checks)
        earlier = [name for tip in tips(self.draft, case.key, CaseRevision) for name in tip.authors]
        revision = CaseRevision(
            of=case.key,
            intent=named(self.draft, Intent, wording.intent).key,
            grounds=tuple(named(self.draft, Citation, each).key for each in wording.grounds),
            checks=tuple(check.key for check in checks),
            files=tuple(self._kept(*each) for each in wording.files.items()),
            twin=tuple(self._kept(*each) for each in wording.twin.items()),
            **{name: getattr(wording, name) for name in COPIED_FIELDS},
        )
        authors = (*earlier, *filter(None, map(tidy_name, wording.authors)))
        self.put(case, revision.but(authors=authors))
        claim = claim_of(self.draft, case.key)
        for slip in slips_of(claim, wording.files, wording.twin):
            where = f"{locate(slip)}: " if locate else ""
            self.warn(f"{where}test case {case.id}: {slip}")
        if caveat := method_named(wording.method).caveat(claim):
            self.warn(f"test case {case.id}: {caveat}")
        return case

    def grounded_case(self, wording: CaseWording) -> Case:
        """As `case`, but no draft: an expectation must come with a citation."""
        case = self.case(wording)
        claim = claim_of(self.draft, case.key)
        if claim.case.has_expectation and not claim.sources:
            message = "a test case with an expectation needs a citation"
            fault = Fault("TestCaseGroundingRequiredShape", case.iri, message)
            raise Violations("nothing was written", [fault], "name one with --grounds CITATION")
        return case

    def exemption(self, wording: ExemptionWording) -> None:
        rule = find_rule(wording.rule)
        exemption = Exemption(
            of=named(self.draft, Document, rule.document).key,
            rule=rule.name,
            reason=wording.reason.strip(),
            model_written=wording.model_written,
        )
        before = exemptions(self.draft).get(rule.name)
        if before is None:
            self.draft.add(exemption)
        elif not before.says_the_same_as(exemption):
            self._require_update(f"the reason for {rule.name}")
            self.draft.add(exemption.but(parents=(before.key,)))

    def put(self, thing: Named, revision: Revision) -> None:
        existing = tips(self.draft, thing.key, type(revision))
        if not all(revision.says_the_same_as(each) for each in existing):
            self._require_update(f"the {thing.NOUN} {thing.id!r}")
        if rivals(self.draft, thing.key, type(revision)):
            raise Refusal(
                f"the {thing.NOUN} {thing.id!r} has rival revisions",
                "first choose one: svt testcase choose",
            )
        self.draft.add(thing)
        revise(self.draft, revision)

    def _require_update(self, what: str) -> None:
        if not self._update:
            raise Refusal(f"{what} already exists, and differs", "to revise it, add --update")

    def _kept(self, name: str, content: bytes) -> str:
        self.draft.contents[digest := sha256(content)] = content
        return str(Fixture(name, digest))

    def remarks(self) -> list[str]:
        """The warnings, and the confirmations that the draft voids. Ask before it is written."""
        store = self._ledger.store
        revised = {r.of for r in self.draft.records if isinstance(r, Revision) and r.parents}
        remarks = self.warnings
        for case in sorted(set[Key]().union(*(cases_using(store, key) for key in revised))):
            before = standing_of(store, case)
            if changes := differences(before.claim, claim_of(self.draft, case)):
                remarks += (
                    f"this voids {name_of(store, each.person)}'s confirmation of {id_in(case)}"
                    f" ({'; '.join(changes)})"
                    for each in before.confirmations
                )
        return remarks


@contextlib.contextmanager
def authoring(ledger: Ledger, kind: str, *, update: bool = False) -> Iterator[Author]:
    """One write. Afterwards it gives its warnings, and names the confirmations that it voided."""
    with ledger.writing(kind) as draft:
        author = Author(ledger, draft, update=update)
        yield author
        remarks = author.remarks()
    for remark in remarks:
        warn(remark)
