"""Use cases on typed answers that were made elsewhere, and on their conditions."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from svt.api.shapes import Data, Iri
from svt.claims.authoring import unused
from svt.claims.input_files import read_inputs
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note, warn
from svt.records import scoring
from svt.records.answers import MEASURES, Answer, Condition, ConditionPin, schema_of, scores_of
from svt.records.base import ID_NAMESPACE, id_in, sha256
from svt.records.claims import Fixture, claim_from
from svt.records.ids import slug
from svt.records.review import Confirmation
from svt.records.store import Draft, Store, get
from svt.studies import answer_files, importing
from svt.studies.importing import Scored, Tally
from svt.studies.rescoring import rescored_answers
from svt.studies.written_models import model_checker
from svt.text import one_line, plural


def score_answers(tasks: Path, file: Path, implementation: str | None) -> list[Data]:
    rows = answer_files.read(file)
    with model_checker(Draft(), implementation, trial=True) as check:
        scored = _report([(scored, None) for scored in importing.against_file(tasks, rows, check)])
    given = {(slug(row.case), row.condition.lower(), row.repetition) for row in rows}
    if repeated := len(rows) - len(given):
        warn(f"rows that repeat a case, condition and repetition, and count again: {repeated}")
    return scored


def import_answers(ledger: Ledger, file: Path, implementation: str | None) -> list[Data]:
    rows = answer_files.read(file)
    with (
        ledger.writing("answers") as draft,
        model_checker(draft, implementation, trial=False) as check,
    ):
        imported = importing.into_ledger(draft, rows, check, answer_files.transcripts_of(file))
        added = sum(isinstance(record, Answer) for record in draft.records)
        differing = sum(e.score != importing.score_of(draft, record) for e, record in imported)
    scored = _report([(scored, record.iri) for scored, record in imported])
    note(f"{plural(added, 'answer')} imported, {len(rows) - added} already there")
    if differing:
        warn(f"the ledger keeps another score for {plural(differing, 'answer')}; see: svt rescore")
    return scored


def _report(scored: Sequence[tuple[Scored, Iri | None]]) -> list[Data]:
    """A row for each answer. Each condition's mean is noted."""
    by_condition, lines = defaultdict(list), []
    for (row, score, marks, checks), record in scored:
        by_condition[row.condition.lower()].append((slug(row.case), score))
        line = {name: getattr(row, name) for name in ("case", "condition", "repetition", "error")}
        line["error"] = row.error or checks.why_unknown
        number = None if score is None else float(score)
        lines.append(line | {"score": number, "fields": marks, "record": record})
    for name, scores in sorted(by_condition.items()):
        tally = Tally.of(scores)
        note(
            f"{one_line(name)}: mean {tally.mean_in_words} over {plural(tally.cases, 'case')};"
            f" {tally.scored:,} scored, {tally.missing:,} missing"
        )
    return lines


def list_answers(ledger: Ledger, selection: Selection, condition: str | None) -> list[Data]:
    store = ledger.store
    cases = {summary.key for summary in selection.choose(store)} if selection else None
    pin = None if condition is None else importing.pin_named(store, condition).key
    rows = [
        _described(store, answer)
        for answer in store.every(Answer)
        if pin in (None, answer.condition) and (cases is None or answer.case in cases)
    ]
    return sorted(rows, key=lambda row: (row["case"], row["condition"], row["repetition"]))


def show_answer(ledger: Ledger, id_: str, *, parsed: bool) -> Data:
    """The answer is given as JSON text, unless `parsed`."""
    store = ledger.store
    answer = store.find(one_line(id_).removeprefix(ID_NAMESPACE))
    if not isinstance(answer, Answer):
        raise Refusal(f"unknown answer {id_!r}", "list them: svt answers list")
    data = _described(store, answer)
    claim = claim_from(store, get(store, answer.confirmation, Confirmation).basis)
    if claim and answer.content:
        given = json.loads(answer.content)
        _, marks = scoring.score(
            schema_of(claim.case), given, scores_of(store, answer)[-1].accepted
        )
        data |= {"answer": given if parsed else answer.content, "fields": marks}
    if answer.transcript:
        data["transcript"] = ledger.contents.relative(ledger.contents.blob_path(answer.transcript))
        data |= {name: getattr(answer, name) for name in ("snapshot", *MEASURES)}
    return data


def rescore_answers(ledger: Ledger, selection: Selection, dry_run: bool) -> list[Data]:
    """A row for each new score, in the form of those of `svt rescore`."""
    store, rows = ledger.store, []
    if not store.every(Answer):
        return []
    with contextlib.nullcontext(Draft()) if dry_run else ledger.writing("rescore") as draft:
        for answer, after in rescored_answers(ledger, [e.key for e in selection.choose(store)]):
            before = _described(store, answer)
            row = {
                "testcase": before["case"],
                "implementation": before["condition"],
                "version": None,
            }
            scores = {"before": scores_of(store, answer)[-1].score, "outcome": after.score}
            scores = {name: "missing" if e is None else f"score {e}" for name, e in scores.items()}
            rows.append(row | scores | {"actual": answer.content, "record": answer.iri})
            draft.add(after)
    note(f"{plural(len(rows), 'imported answer')} of another score")
    return rows


def _described(store: Store, answer: Answer) -> Data:
    score = scores_of(store, answer)[-1].score
    return {
        "id": answer.key,
        "case": id_in(answer.case),
        "condition": id_in(get(store, answer.condition, ConditionPin).of),
        "repetition": answer.repetition,
        "score": score and float(score),
        "error": answer.error,
        "imported": answer.time,
        "digest": answer.digest,
    }


def add_condition(
    ledger: Ledger, id_: str, subject: str, tools: tuple[str, ...], paths: tuple[Path, ...]
) -> Iri:
    if not all(text.strip() for text in (subject, *tools)):
        raise Refusal("the subject and each tool need a name")
    files = tuple(str(Fixture(name, sha256(data))) for name, data in read_inputs(paths).items())
    with ledger.writing("condition") as draft:
        new = unused(draft, Condition, id_)
        draft.add(new, ConditionPin(of=new.key, subject=subject, tools=tools, files=files))
    return new.iri


def list_conditions(ledger: Ledger) -> list[Data]:
    return list(map(_condition, sorted(ledger.store.every(ConditionPin), key=lambda pin: pin.of)))


def show_condition(ledger: Ledger, id_: str) -> Data:
    return _condition(importing.pin_named(ledger.store, id_))


def _condition(pin: ConditionPin) -> Data:
    data = {"id": id_in(pin.of), "subject": pin.subject, "tools": pin.tools, "files": pin.files}
    return data | ({"snapshot": pin.snapshot, "settings": pin.settings} if pin.settings else {})
