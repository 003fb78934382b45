"""Cases and intents, and the claim that a case makes together with its citations."""

import json
import re
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from svt.records.base import Key, Named, Record, Revision, Term, flag, id_in, link, record, sha256
from svt.records.judgement import Place
from svt.records.sources import CitationRevision, Cited, DocumentRevision, cited
from svt.records.store import Store, current, get, named, rivals
from svt_adapters.protocol import STRUCTURAL_CHECK, Phase

ADMISSIBILITY, POSTERIOR_STATE = "admissibility", "posterior-state"
MODEL_QUERY, RULE_CHECK = "model-query", "rule-check"
DIGEST_VERSION = 1
EITHER = " or "
"""Joins the phases of a case that allows several."""
CONTEST_KINDS = {
    "prose-vs-ocl": "the specification's prose and its OCL disagree",
    "open-issue": "an open OMG issue bears on it",
    "approved-resolution": "an approved resolution changes the rule",
    "unclear-text": "the text admits another reading",
}
NO_WARNING_AT = "no_warning_at"
CORPUS = "corpus"
_CORPUS = re.compile(r'{"corpus":"([0-9a-f]{64})"}')
_CONSTRAINT_NAME = re.compile(r"\b(?:check|validate)[A-Z]\w+")


class Apart(StrEnum):
    """Why a case's results are counted apart. Each value is also a `Mark` on those results."""

    CONTESTED = "contested"
    ADVISORY = "advisory"

    def qualify(self, word: str) -> str:
        """Such as `advisory failed`, which is a key of a tally."""
        return f"{self} {word}"


class Fixture(NamedTuple):
    """An input file. In a record it reads like a line of `sha256sum`."""

    name: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.sha256}  {self.name}"

    @classmethod
    def parse(cls, line: str) -> "Fixture":
        digest, _, name = line.partition("  ")
        return cls(name, digest)


@record("intent", "svt:TestIntent")
class Intent(Named):
    NOUN = "intent"


@record("intentrevision", "svtx:IntentRevision")
class IntentRevision(Revision):
    question: Annotated[str, Term("svt:question")]
    concerns: Annotated[str, Term("svt:concerns")]


@record("resolutioncheck", "svt:ResolutionCheck")
class ResolutionCheck(Record):
    subject: Annotated[str, Term("svt:subjectFeature")]
    relation: Annotated[str, Term("svtx:relation")]
    targets: Annotated[tuple[str, ...], Term("svt:expectedTarget")] = ()


@record("testcase", "svt:TestCase")
class Case(Named):
    NOUN = "test case"


@record("caserevision", "svtx:CaseRevision")
class CaseRevision(Revision):
    description: Annotated[str, Term("svt:description")]
    intent: Annotated[Key, link("svt:realizesIntent")]
    grounds: Annotated[tuple[Key, ...], link("svt:groundedIn")] = ()
    method: Annotated[str, Term("svt:method")]

    files: Annotated[tuple[str, ...], Term("svtx:fixture")] = ()
    twin: Annotated[tuple[str, ...], Term("svtx:twinFixture")] = ()
    prior_state: Annotated[str | None, Term("svt:priorState")] = None
    subject: Annotated[str | None, Term("svt:evalSubject")] = None
    expression: Annotated[str | None, Term("svt:evalExpression")] = None
    events: Annotated[str | None, Term("svt:events")] = None
    via: Annotated[str | None, Term("svtx:via")] = None

    expected: Annotated[str | None, Term("svt:expected")] = None
    tolerance: Annotated[str | None, Term("svtx:tolerance")] = None
    phase: Annotated[str | None, Term("svtx:phase")] = None
    places: Annotated[tuple[str, ...], Term("svtx:place")] = ()
    warning_suffices: Annotated[bool, flag("svtx:warningSuffices")] = False
    checks: Annotated[tuple[Key, ...], link("svt:checksResolution")] = ()
    facts: Annotated[tuple[str, ...], Term("svtx:expectedFact")] = ()
    answer_schema: Annotated[str | None, Term("svtx:answerSchema")] = None

    inputs: Annotated[str | None, Term("svtx:inputs")] = None
    """Canonical JSON of the fields that its method declares, as is `expectation`."""
    expectation: Annotated[str | None, Term("svtx:expectation")] = None
    optional: Annotated[bool, flag("svtx:optional")] = False
    contested: Annotated[str | None, Term("svtx:contestedKind")] = None
    contested_reference: Annotated[str | None, Term("svtx:contestedReference")] = None
    category: Annotated[str | None, Term("svtx:category")] = None
    authors: Annotated[tuple[str, ...], Term("svtx:author")] = ()
    model_written: Annotated[bool, flag("svtx:modelWritten")] = False
    origin: Annotated[str | None, Term("svtx:origin")] = None
    licence: Annotated[str | None, Term("svtx:licence")] = None
    caution: Annotated[str | None, Term("svtx:caution")] = None

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.of, self.intent, *self.grounds)

    @property
    def fixtures(self) -> list[Fixture]:
        """In the order in which tools get them."""
        return sorted(map(Fixture.parse, self.files))

    @property
    def twin_fixtures(self) -> list[Fixture]:
        """The files in which the twin differs."""
        return sorted(map(Fixture.parse, self.twin))

    @property
    def has_expectation(self) -> bool:
        stated = (self.checks, self.facts, self.answer_schema, self.expectation)
        return self.expected is not None or any(stated)

    @property
    def corpus(self) -> str | None:
        """The digest of the corpus that a question is about."""
        found = self.method == MODEL_QUERY and _CORPUS.fullmatch(self.inputs or "")
        return found[1] if found else None

    @property
    def apart(self) -> Apart | None:
        if self.method == STRUCTURAL_CHECK and f'"{NO_WARNING_AT}"' in (self.expectation or ""):
            return Apart.ADVISORY
        return Apart.CONTESTED if self.contested else None

    @property
    def phases(self) -> tuple[Phase, ...]:
        return tuple(map(Phase, self.phase.split(EITHER))) if self.phase else ()

    @property
    def fault_places(self) -> tuple[Place, ...]:
        return tuple(sorted(map(Place.parse, self.places)))

    @property
    def no_warning_places(self) -> tuple[Place, ...]:
        """Where an advisory case wants no warning. Empty if a foreign ledger has it malformed."""
        try:
            return tuple(map(Place.parse, json.loads(self.expectation or "{}")[NO_WARNING_AT]))
        except (ValueError, LookupError, TypeError, AttributeError):
            return ()

    @property
    def marked_places(self) -> tuple[Place, ...]:
        """The lines that a listing points to."""
        return self.no_warning_places if self.apart is Apart.ADVISORY else self.fault_places


NOT_JUDGED = frozenset(
    # Its place in the ledger, and where it comes from.
    {"of", "parents", "category", "authors", "model_written", "origin", "licence", "caution"}
    # Links. The digest covers their targets instead.
    | {"intent", "grounds", "checks"}
)
"""Every other field of a case is in its claim's digest, under its name, which must never change."""
_JUDGED = [field.name for field in fields(CaseRevision) if field.name not in NOT_JUDGED]


@dataclass(frozen=True)
class Claim:
    """What a reviewer confirms: a case with its intent, citations and resolution checks."""

    case: CaseRevision
    intent: IntentRevision
    sources: tuple[Cited, ...]
    checks: tuple[ResolutionCheck, ...]

    @property
    def key(self) -> Key:
        return self.case.of

    @property
    def id(self) -> str:
        return id_in(self.case.of)

    @property
    def lacks_grounds(self) -> bool:
        """An expectation rests on a citation, or that of a question on its pinned corpus."""
        return self.case.has_expectation and not (self.sources or self.case.corpus)

    @property
    def judged(self) -> dict[str, Any]:
        """The claim as plain data, without its absent fields."""
        stated = {
            **{name: getattr(self.case, name) for name in _JUDGED},
            "question": self.intent.question,
            "concerns": self.intent.concerns,
            "resolves": [[check.subject, check.relation, check.targets] for check in self.checks],
            "citations": sorted((source.wording for source in self.sources), key=_canonical),
        }
        return {name: value for name, value in stated.items() if value or value == ""}

    @cached_property
    def digest(self) -> str:
        return sha256(_canonical({"version": DIGEST_VERSION, "claim": self.judged}))

    @property
    def basis(self) -> tuple[Revision, ...]:
        """The revisions that the claim is made of."""
        sources = [part for source in self.sources for part in (source.citation, source.document)]
        return (self.case, self.intent, *sources)

    @property
    def rules(self) -> frozenset[str]:
        """The constraints that its citations name, or quote the name of."""
        texts = (source.citation.rule or source.citation.quote for source in self.sources)
        return frozenset(name for text in texts for name in _CONSTRAINT_NAME.findall(text))


def _canonical(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"))


def claim_of(store: Store, case: Key) -> Claim:
    revision = current(store, case, CaseRevision)
    sources = tuple(cited(store, citation) for citation in revision.grounds)
    intent = current(store, revision.intent, IntentRevision)
    return Claim(revision, intent, sources, _checks(store, revision))


def claim_named(store: Store, id_: str) -> Claim:
    return claim_of(store, named(store, Case, id_).key)


def claim_from(store: Store, basis: tuple[Key, ...]) -> Claim | None:
    """A claim as it once stood, or None if these revisions do not make one."""
    parts = {part.of: part for part in (get(store, key, Revision) for key in basis)}
    cases = [part for part in parts.values() if isinstance(part, CaseRevision)]
    if len(cases) != 1 or not isinstance(intent := parts.get(cases[0].intent), IntentRevision):
        return None
    sources = []
    for citation in map(parts.get, cases[0].grounds):
        if not isinstance(citation, CitationRevision):
            return None
        if not isinstance(document := parts.get(citation.document), DocumentRevision):
            return None
        sources.append(Cited(citation, document))
    return Claim(cases[0], intent, tuple(sources), _checks(store, cases[0]))


def _checks(store: Store, case: CaseRevision) -> tuple[ResolutionCheck, ...]:
    checks = (get(store, key, ResolutionCheck) for key in case.checks)
    return tuple(sorted(checks, key=lambda check: (check.subject, check.relation, check.targets)))


def rival_parts(store: Store, claim: Claim) -> list[Key]:
    """The parts of the claim that have rival revisions."""
    return sorted({part.of for part in claim.basis if rivals(store, part.of, type(part))})


def cases_using(store: Store, key: Key) -> set[Key]:
    """The cases that are, or ever were, built on this case, intent, citation or document."""
    citations = {key, *(revision.of for revision in store.about(key, CitationRevision))}
    return {revision.of for topic in citations for revision in store.about(topic, CaseRevision)}


def differences(before: Claim, after: Claim) -> list[str]:
    """What changed, in a few words a field."""
    old, new = before.judged, after.judged
    changes = []
    for name in dict.fromkeys([*old, *new]):
        was, is_now = old.get(name), new.get(name)
        if was == is_now:
            continue
        if name in ("files", "twin"):
            changed = {Fixture.parse(line).name for line in set(was or ()) ^ set(is_now or ())}
            changes.append(f"{name}: {', '.join(sorted(changed))}")
        elif name == "citations" and was and is_now and len(was) == len(is_now):
            parts = [p for p in was[0] if sorted(c[p] for c in was) != sorted(c[p] for c in is_now)]
            changes.append(f"citation: {', '.join(parts)}")
        elif all(
            isinstance(value, str | None) and len(value or "") < 40 for value in (was, is_now)
        ):
            changes.append(f"{name}: {was or 'unset'} -> {is_now or 'unset'}")
        else:
            changes.append(name)
    return changes


@record("suite", "svtx:Suite")
class Suite(Named):
    NOUN = "suite"


@record("suiterevision", "svtx:SuiteRevision")
class SuiteRevision(Revision):
    """A frozen set of claims: nothing revises it. Each member is a digest and a case id."""

    description: Annotated[str | None, Term("svt:description")] = None
    members: Annotated[tuple[str, ...], Term("svtx:member")]

    @property
    def digests(self) -> dict[Key, str]:
        """By the key of the case."""
        pairs = (member.split() for member in self.members)
        return {Case(id=case_id).key: digest for digest, case_id in pairs}
