"""The rules about sets of imported answers, sealed cases and studies. `rules.py` applies them."""

from collections.abc import Callable, Iterator

from svt.errors import Refusal
from svt.records import answer_schema, scoring
from svt.records.answers import Answer, ConditionPin, Rescore, rival_answers, schema_of
from svt.records.base import Key, Record, id_in
from svt.records.claims import MODEL_QUERY, CaseRevision, claim_from
from svt.records.ids import checked_person
from svt.records.review import Confirmation, name_of
from svt.records.runs import Execution, Invocation, Setup
from svt.records.seals import (
    Opening,
    Reveal,
    Seal,
    SealConfirmation,
    SealedRun,
    commitment_to,
    output_hash,
)
from svt.records.standing import Standing, obstacle
from svt.records.store import Store, get
from svt.records.studies import Deviation, Plan, Registration

Judged = Answer | Rescore | ConditionPin | SealConfirmation | SealedRun | Reveal | Opening | Plan
_SCHEMA_UNDER_RULES: dict[str, Callable[[CaseRevision], answer_schema.Schema]] = {
    "1": lambda case: answer_schema.parse(case.answer_schema or ""),
    scoring.VERSION: schema_of,
}


def breaches(
    store: Store, record: Record, standing_of: Callable[[Key], Standing]
) -> Iterator[tuple[str, str]]:
    match record:
        case Answer():
            yield from _answer(store, record, standing_of(record.case))
        case Rescore():
            yield from _score(store, get(store, record.answer, Answer), record)
        case ConditionPin() | Registration():
            if record.parents or len(store.about(record.of, type(record))) > 1:
                yield "FrozenRule", f"{id_in(record.of)!r} exists and is frozen"
        case Deviation():
            before = {get(store, key, Plan).of for key in record.parents}
            if before != {record.of}:
                yield "DeviationRule", "it must depart from a plan of its own study"
        case SealConfirmation():
            if record.person != get(store, record.seal, Seal).keeper:
                yield "KeeperRule", "only its keeper may confirm a sealed case"
            try:
                checked_person(name_of(store, record.person))
            except Refusal as refusal:
                yield "PersonRule", refusal.message
        case SealedRun():
            if not store.about(record.seal, SealConfirmation):
                yield "ConfirmedClaimRule", "its keeper has not confirmed the sealed case"
            if store.about(record.seal, Reveal):
                yield "RevealRule", "the case was already revealed, so it is sealed no more"
            if record.version not in {get(store, key, Setup).version for key in record.setups}:
                yield "SubjectRule", "the version that was started is not its subject"
        case Reveal():
            claim = claim_from(store, record.basis)
            digest = claim.digest if claim and claim.key == record.case else ""
            if commitment_to(record.salt, digest) != get(store, record.seal, Seal).commitment:
                yield "RevealRule", "its claim and salt do not make the commitment"
        case Opening():
            if not _opens(store, record):
                yield "RevealRule", "its run is not the one that was made under the seal"


def _answer(store: Store, answer: Answer, standing: Standing) -> Iterator[tuple[str, str]]:
    case = standing.claim.case
    if refusal := obstacle(store, standing):
        yield "ConfirmedClaimRule", refusal.message
    elif all(confirmation.key != answer.confirmation for confirmation in standing.confirmations):
        yield "ConfirmedClaimRule", "its confirmation is void or withdrawn"
    if rivals := rival_answers(store, answer):
        yield "RepetitionRule", f"{rivals[0].key} is the same repetition"
    if case.method != MODEL_QUERY:
        yield "AnswerRule", f"its case is no {MODEL_QUERY}"
    elif (answer.content is None) == (answer.error is None):
        yield "AnswerRule", "it must have an answer or an error, and not both"
    elif answer.content is None:
        if answer.score is not None:
            yield "AnswerRule", "a failure of the harness is missing data, and has no score"
    else:
        yield from _score(store, answer, answer)


def _score(store: Store, answer: Answer, scored: Answer | Rescore) -> Iterator[tuple[str, str]]:
    claim = claim_from(store, get(store, answer.confirmation, Confirmation).basis)
    try:
        if not claim or not answer.content or scored.rules not in _SCHEMA_UNDER_RULES:
            raise ValueError("it has no claim, no answer, or unknown rules")
        schema = _SCHEMA_UNDER_RULES[scored.rules](claim.case)
        written = scoring.written_models(schema, answer.given).keys()
        earned = scoring.as_decimal(scoring.score(schema, answer.given, scored.accepted)[0])
    except (ValueError, RecursionError) as error:
        yield "AnswerRule", f"it cannot be scored: {error}"
        return
    checked = {get(store, key, Invocation).role for key in answer.invocations}
    if not written >= {*scored.accepted} or (scored.score is not None and not checked >= written):
        yield "AnswerRule", "no tool checked a model that its score depends on"
    elif scored.score != earned and not (written and scored.score is None):
        yield "AnswerRule", "its score is not what its answer earns"


def _opens(store: Store, opening: Opening) -> bool:
    sealed = get(store, opening.sealed_run, SealedRun)
    run = get(store, opening.execution, Execution)
    commitment = get(store, sealed.seal, Seal).commitment
    return (run.version, run.options) == (sealed.version, sealed.options) and any(
        commitment_to(reveal.salt, run.digest) == commitment
        and output_hash(reveal.salt, run.time, run.output_digest) == sealed.output_hash
        for reveal in store.about(sealed.seal, Reveal)
    )
