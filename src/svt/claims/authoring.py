"""Add and revise cases, intents, citations and exemptions within one write."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Mapping

from svt.claims import citing
from svt.claims.pdf_store import PdfStore
from svt.errors import Errors, Refusal
from svt.ledger.faults import Fault, Violations
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.methods import method_named
from svt.methods.file_mistakes import Mistake
from svt.methods.mistakes import mistakes_of
from svt.methods.validation import validated
from svt.records.answers import changes_key_by_category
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
from svt.records.inputs import CaseInput, CheckInput, CitationInput, ExemptionInput, IntentInput
from svt.records.review import name_of
from svt.records.sources import Citation, CitationRevision, Document, Exemption, exemptions
from svt.records.standing import standing_of
from svt.records.store import Draft, named, revise, rivals, tips
from svt.specs.rules import find_rule
from svt.text import prose

# The fields that `CaseInput` and `CaseRevision` hold in the same form.
COPIED_FIELDS = sorted(
    {field.name for field in dataclasses.fields(CaseInput)}
    & {field.name for field in CaseRevision.FIELDS} - {"intent", "grounds", "files", "twin"}
)


def unused(draft: Draft, kind: type[Named], text: str) -> Named:
    """A new record with this id. Raises `Refusal` if the id is taken."""
    thing = kind(id=checked_id(text, kind.NOUN))
    if draft.find(thing.key):
        raise Refusal(f"the {kind.NOUN} {thing.id!r} already exists", "choose another id")
    return thing


def case_input_of(ledger: Ledger, claim: Claim) -> CaseInput:
    return CaseInput(
        id=claim.id,
        intent=id_in(claim.case.intent),
        grounds=tuple(source.id for source in claim.sources),
        resolves=tuple(
            CheckInput(subject=check.subject, relation=check.relation, targets=check.targets)
            for check in claim.checks
        ),
        files=ledger.files_of(claim),
        twin=ledger.files_of(claim, twin=True),
        **{name: getattr(claim.case, name) for name in COPIED_FIELDS},
    )


def checks_of(given: CaseInput) -> list[ResolutionCheck]:
    return [
        ResolutionCheck(subject=check.subject, relation=str(check.relation), targets=check.targets)
        for check in given.resolves
    ]


def citation_input_of(revision: CitationRevision) -> CitationInput:
    return CitationInput(
        id=id_in(revision.of),
        document=id_in(revision.document),
        section=revision.section,
        page=revision.page,
        quote=revision.quote,
        rationale=revision.rationale,
        rule=revision.rule,
    )


class Author:
    """Adds an author's input to a draft. Changing an existing record needs `update`."""

    def __init__(self, ledger: Ledger, draft: Draft, *, update: bool) -> None:
        self.draft = draft
        self.pdfs = PdfStore(ledger)
        self._ledger = ledger
        self._update = update
        self._warnings: dict[str, None] = {}

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings)

    def intent(self, given: IntentInput) -> Intent:
        with Errors() as errors, errors.at("id"):
            intent = Intent(id=checked_id(given.id, Intent.NOUN))
        question, concerns = prose(given.question), given.concerns.strip().lower()
        self.put(intent, IntentRevision(of=intent.key, question=question, concerns=concerns))
        return intent

    def citation(self, given: CitationInput) -> Citation:
        revision, check = citing.cite(self.draft, self.pdfs, given, self.warn)
        citation = Citation(id=id_in(revision.of))
        self.put(citation, revision)
        if check:
            self.draft.add(check)
        return citation

    def case(self, given: CaseInput, locate: Callable[[Mistake], str | None] | None = None) -> Case:
        """`locate` gives the line of a case file that holds a mistake, or None to ignore it."""
        with Errors() as errors:
            with errors.at("id"):
                case = Case(id=checked_id(given.id, Case.NOUN))
            with errors.at():
                given = validated(given)
            with errors.at("intent"):
                intent = named(self.draft, Intent, given.intent)
            grounds = []
            for number, ground in enumerate(given.grounds):
                with errors.at("grounds", number):
                    grounds.append(named(self.draft, Citation, ground).key)
        checks = checks_of(given)
        self.draft.add(*checks)
        earlier = [name for tip in tips(self.draft, case.key, CaseRevision) for name in tip.authors]
        revision = CaseRevision(
            of=case.key,
            intent=intent.key,
            grounds=tuple(grounds),
            checks=tuple(check.key for check in checks),
            files=self._add_files(given.files),
            twin=self._add_files(given.twin),
            **{name: getattr(given, name) for name in COPIED_FIELDS},
        )
        if changes_key_by_category(self.draft, revision):
            raise Refusal(
                f"moving {case.id!r} into or out of `generative` would change its answer key",
                "keep the category that it had with this answer_schema, or use a new id",
            ).at("category")
        authors = (*earlier, *filter(None, map(tidy_name, given.authors)))
        self.put(case, revision.but(authors=authors))
        claim = claim_of(self.draft, case.key)
        for mistake in mistakes_of(claim, given.files, given.twin):
            if not locate:
                self.warn(f"test case {case.id}: {mistake}")
            elif where := locate(mistake):
                self.warn(f"{where}: test case {case.id}: {mistake}")
        if caveat := method_named(given.method).caveat(claim):
            self.warn(f"test case {case.id}: {caveat}")
        return case

    def grounded_case(self, given: CaseInput) -> Case:
        """Like `case`, but refuses a case that has an expectation and no citation."""
        case = self.case(given)
        claim = claim_of(self.draft, case.key)
        if claim.lacks_grounds:
            message = "a test case with an expectation needs a citation"
            fault = Fault("TestCaseGroundingRequiredShape", case.iri, message)
            raise Violations("nothing was written", [fault], "name one with --grounds CITATION")
        return case

    def exemption(self, given: ExemptionInput) -> None:
        with Errors() as errors, errors.at("rule"):
            rule = find_rule(given.rule)
        exemption = Exemption(
            of=named(self.draft, Document, rule.document).key,
            rule=rule.name,
            reason=given.reason.strip(),
            model_written=given.model_written,
        )
        before = exemptions(self.draft).get(rule.name)
        if before is None:
            self.draft.add(exemption)
        elif not before.says_the_same_as(exemption):
            self._require_update(f"the reason for {rule.name}")
            self.draft.add(exemption.but(parents=(before.key,)))

    def put(self, thing: Named, revision: Revision) -> None:
        current = tips(self.draft, thing.key, type(revision))
        if not all(revision.says_the_same_as(tip) for tip in current):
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

    def _add_files(self, files: Mapping[str, bytes]) -> tuple[str, ...]:
        digests = {name: sha256(content) for name, content in files.items()}
        self.draft.contents |= {digests[name]: content for name, content in files.items()}
        return tuple(str(Fixture(name, digest)) for name, digest in digests.items())

    def remarks(self) -> list[str]:
        """The warnings, and the confirmations that the draft voids. Call before writing it."""
        store = self._ledger.store
        revised = {r.of for r in self.draft.records if isinstance(r, Revision) and r.parents}
        remarks = self.warnings
        for case in sorted(set[Key]().union(*(cases_using(store, key) for key in revised))):
            before = standing_of(store, case)
            if changes := differences(before.claim, claim_of(self.draft, case)):
                remarks += (
                    f"this voids {name_of(store, confirmation.person)}'s confirmation"
                    f" of {id_in(case)} ({'; '.join(changes)})"
                    for confirmation in before.confirmations
                )
        return remarks


@contextlib.contextmanager
def authoring(ledger: Ledger, kind: str, *, update: bool = False) -> Iterator[Author]:
    """Make one write, then log its warnings and the confirmations that it voided."""
    with ledger.writing(kind) as draft:
        author = Author(ledger, draft, update=update)
        yield author
        remarks = author.remarks()
    for remark in remarks:
        warn(remark)
