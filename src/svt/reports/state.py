"""The ledger's current state as RDF, in the vocabulary of sysmlv2-testing.

Records hold revisions, digests and verdicts. A query is easier to write against a test case with
its description and a run with its result, so that is what `query` sees.
"""

from collections.abc import Iterable, Iterator, Mapping

import pyoxigraph

from svt.ledger import turtle
from svt.ledger.gate import checked_manner
from svt.ledger.register import described
from svt.ledger.terms import PREFIXES, quoted, reference, written
from svt.records.answers import ConditionPin, counted_answers, distinct, scores_of
from svt.records.base import Form, Key, Named, Revision, id_in
from svt.records.claims import Case, Intent, IntentRevision, Suite, SuiteRevision
from svt.records.inherited import Inherited, inherited, inherited_key
from svt.records.results import Result
from svt.records.review import Person, PersonRevision
from svt.records.runs import ASSERTOR, Execution, Invocation, Reconfirmation, Remark, Run, Setup
from svt.records.sources import Citation, CitationRevision, Document, DocumentRevision
from svt.records.standing import Standing
from svt.records.store import Store, current, get, tips
from svt.records.tools import (
    Designation,
    Implementation,
    ImplementationRevision,
    Party,
    PartyRevision,
)
from svt.results.scope import Scope

_REVISIONS: dict[type[Named], type[Revision]] = {
    Implementation: ImplementationRevision,
    Party: PartyRevision,
    Document: DocumentRevision,
    Person: PersonRevision,
    Citation: CitationRevision,
    Intent: IntentRevision,
    Suite: SuiteRevision,
}
_OF_CLAIMS = (Citation, Intent, Suite)


def loaded(blocks: Iterable[str]) -> pyoxigraph.Store:
    graph = pyoxigraph.Store()
    graph.bulk_load("\n".join([PREFIXES, *blocks]), pyoxigraph.RdfFormat.TURTLE)
    return graph


def current_state(scope: Scope) -> Iterator[str]:
    """Turtle blocks. Leaves out runs that do not count, and retired cases unless named."""
    store = scope.ledger.store
    standings = [scope.standing(summary.key) for summary in scope.claims]
    used = {part.of: part for standing in standings for part in standing.claim.basis}
    for kind, revision in _REVISIONS.items():
        # The claims of a trial may have parts that the ledger lacks.
        if (scope.selection or scope.trial) and kind in _OF_CLAIMS:
            parts = [part for part in used.values() if isinstance(part, revision)]
        else:
            parts = [current(store, named.key, revision) for named in store.every(kind)]
        for part in parts:
            stated = turtle.statements_of(kind(id=id_in(part.of))) | described(part)
            stated["a"] += ["prov:SoftwareAgent"] if kind is Party else []
            yield turtle.block(reference(part.of), stated)
    yield f'svtid:{ASSERTOR.key} a earl:Software, prov:SoftwareAgent ; rdfs:label "svt" .'
    yield from _versions(scope)
    shared: set[Key] = set()
    for done, standing in enumerate(standings, 1):
        yield from _case(standing)
        case = standing.claim.key
        for result in scope.counted(case, scope.results(case)):
            yield from _result(scope, result, shared)
        yield from () if scope.trial else _answers(store, standing)
        scope.ledger.progress("reading runs", done, len(standings))


def _non_empty(stated: Mapping[str, Iterable[str | None]]) -> dict[str, list[str]]:
    present = {predicate: list(filter(None, objects)) for predicate, objects in stated.items()}
    return {predicate: objects for predicate, objects in present.items() if objects}


def _text(value: str | None, form: Form = Form.TEXT) -> list[str]:
    return [] if value is None else [written(form, value)]


def _versions(scope: Scope) -> Iterator[str]:
    store = scope.ledger.store
    for version in {label.version.key: label.version for label in scope.headings}.values():
        implementation = reference(Implementation(id=version.implementation).key)
        stated: dict[str, Iterable[str]] = {
            "a": ["svt:Version"],
            "svt:ofImplementation": [implementation],
            "svt:commitHash": _text(version.commit),
            "svt:versionLabel": _text(version.label),
            "svt:sourceURL": _text(version.source_url, Form.URL),
            "svt:artifactDigest": map(quoted, version.artifacts),
            "svtx:acceptedLibraryDigest": map(quoted, version.libraries),
        }
        yield turtle.block(reference(version.key), _non_empty(stated))
        yield f"{implementation} svt:hasVersion {reference(version.key)} ."
    for tool in store.every(Implementation):
        yield from map(turtle.write, tips(store, tool.key, Designation)[-1:])


def _case(standing: Standing) -> Iterator[str]:
    claim = standing.claim
    stated = turtle.statements_of(Case(id=claim.id)) | described(claim.case)
    stated["svt:hasInputFile"] = [quoted(fixture.name) for fixture in claim.case.fixtures]
    stated["svtx:claimDigest"] = [quoted(claim.digest)]
    stated["svtx:status"] = [quoted(standing.status)]
    yield turtle.block(reference(claim.key), _non_empty(stated))
    yield from map(turtle.write, (*claim.checks, *standing.disputes))
    for confirmation in standing.confirmations:
        manner = checked_manner(confirmation)
        stated = turtle.statements_of(confirmation.but(original=None, basis=(), manner=manner))
        yield turtle.block(reference(confirmation.original or confirmation.key), stated)


def _answers(store: Store, standing: Standing) -> Iterator[str]:
    """Each with the score that counts, and with its condition."""
    answers = distinct(counted_answers(store, standing))
    for answer in answers:
        last = scores_of(store, answer)[-1]
        current_ = answer.but(
            score=last.score, accepted=last.accepted, rules=last.rules, invocations=()
        )
        yield turtle.block(reference(answer.key), turtle.statements_of(current_))
    for pin in (get(store, key, ConditionPin) for key in {answer.condition for answer in answers}):
        yield turtle.block(
            reference(pin.key), turtle.statements_of(pin) | {"svtx:id": [quoted(id_in(pin.of))]}
        )


def _result(scope: Scope, result: Result, shared: set[Key]) -> Iterator[str]:
    if result.is_inherited:
        yield from _inherited(scope, result)
        return
    time = written(Form.TIME, result.time)
    if result.kind == Reconfirmation.KIND and result.repeats:
        yield f"{reference(result.repeats)} svt:reconfirmedAt {time} ."
        return
    suffix = result.key.partition("-")[2]
    stated: dict[str, Iterable[str | None]] = {
        "earl:result": [f"svtid:result-{suffix}"],
        "prov:startedAtTime": [time],
        "svt:ranBy": _text(result.party, Form.LINK),
        "svtx:option": map(quoted, result.column.options.split()),
    }
    if result.repeats:
        stated |= {"a": ["svt:Reproduction"], "svt:concernsRun": [reference(result.repeats)]}
    else:
        stated |= {
            "a": [Run.TYPE],
            "earl:test": [reference(result.case)],
            "earl:subject": [reference(result.column.version)],
            "earl:assertedBy": [reference(ASSERTOR.key)],
            "earl:mode": ["earl:automatic"],
            "svtx:claimDigest": _text(result.digest),
        }
    yield turtle.block(reference(result.key), _non_empty(stated))
    verdict = turtle.statements_of(result.verdict.but(execution=result.key, supersedes=()))
    yield turtle.block(f"svtid:result-{suffix}", verdict | {"a": ["earl:TestResult"]})
    if not scope.trial:
        yield from map(turtle.write, scope.ledger.store.about(result.key, Remark))
        yield from _invocations(scope, result, suffix, shared)


def _invocations(scope: Scope, result: Result, suffix: str, shared: set[Key]) -> Iterator[str]:
    """A step on a witness model is stated once, under its own key. `shared` collects those."""
    store = scope.ledger.store
    for key in get(store, result.key, Execution).invocations:
        if key in shared:
            yield f"{reference(result.key)} svt:hasInvocation {reference(key)} ."
            continue
        invocation = get(store, key, Invocation)
        setup = turtle.statements_of(get(store, invocation.setup, Setup))
        name = f"svtid:invocation-{suffix}" + (f"-{invocation.order}" if invocation.order else "")
        stated = turtle.statements_of(invocation)
        if invocation.witness:
            name = reference(key)
            shared.add(key)
        else:
            stated["prov:startedAtTime"] = [written(Form.TIME, result.time)]
        for predicate in ("svt:toolDigest", "svt:toolVersion"):
            stated[predicate] = setup[predicate]
        yield turtle.block(name, stated)
        yield turtle.block(reference(invocation.setup), setup)
        yield f"{reference(result.key)} svt:hasInvocation {name} ."


def _inherited(scope: Scope, result: Result) -> Iterator[str]:
    """Inherited statements already use this vocabulary, so they are copied."""
    if result.kind == Reconfirmation.KIND:
        return
    store = scope.ledger.store
    run = inherited(store, result.key)
    keys: list[Key] = [result.key, run["earl:result"], run["svt:hasInvocation"]]
    about = store.about(result.key, Inherited)
    keys += [old.subject for old in about if not old.is_a("svt:Reproduction")]
    yield from filter(None, (store.text_of(inherited_key(key)) for key in keys))
    yield from map(turtle.write, store.about(result.key, Remark))
