"""Commands on typed answers that were made elsewhere, and on their conditions."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from svt.claims.authoring import unused
from svt.claims.casefile import read_inputs
from svt.cli.options import FILE, id_option, pass_ledger, selection_options
from svt.cli.output import format_option, say, say_fields, say_json, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records import scoring
from svt.records.answers import Answer, Condition, ConditionPin
from svt.records.base import ID_NAMESPACE, id_in, sha256
from svt.records.claims import Fixture, claim_from
from svt.records.ids import slug
from svt.records.review import Confirmation
from svt.records.store import Store, get
from svt.studies import answer_files, importing
from svt.studies.importing import Scored, Tally
from svt.text import one_line, plural

_COLUMNS = ("case", "condition", "repetition", "score", "error")


@click.group()
def answers() -> None:
    """Score typed answers that were made elsewhere. svt never calls a model.

    A file is JSON Lines or CSV, with case, condition, repetition, and error or answer.
    """


def _report(scored: Sequence[Scored], records: Sequence[str | None], as_json: bool) -> None:
    by_condition = defaultdict(list)
    lines = []
    for (row, score, fields), record in zip(scored, records, strict=True):
        by_condition[row.condition.lower()].append((slug(row.case), score))
        line = {name: getattr(row, name) for name in ("case", "condition", "repetition", "error")}
        number = None if score is None else float(score)
        lines.append(line | {"score": number, "fields": fields, "record": record})
    if as_json:
        for line in lines:
            say_json(line)
    else:
        say_rows(map(_in_words, lines), _COLUMNS, as_json)
    for name, scores in sorted(by_condition.items()):
        tally = Tally.of(scores)
        tell(
            f"{one_line(name)}: mean {tally.mean_in_words} over {plural(tally.cases, 'case')};"
            f" {tally.scored:,} scored, {tally.missing:,} missing"
        )


def _in_words(line: dict[str, Any]) -> dict[str, Any]:
    return line | {"score": "missing" if line["score"] is None else f"{line['score']:.3f}"}


@answers.command()
@click.argument("tasks", type=FILE)
@click.argument("file", type=FILE, metavar="ANSWERS")
@format_option
def score(tasks: Path, file: Path, as_json: bool) -> None:
    """Score answers against a task file or a case file, and record nothing."""
    rows = answer_files.read(file)
    scored = importing.against_file(tasks, rows)
    _report(scored, [None] * len(scored), as_json)
    given = Counter((slug(row.case), row.condition.lower(), row.repetition) for row in rows)
    if repeated := len(rows) - len(given):
        warn(f"rows that repeat a case, condition and repetition, and count again: {repeated}")


@answers.command("import")
@click.argument("file", type=FILE)
@format_option
@pass_ledger
def import_(ledger: Ledger, file: Path, as_json: bool) -> None:
    """Score answers to confirmed claims, and record them as imported: all, or none."""
    rows = answer_files.read(file)
    with ledger.writing("answers") as draft:
        imported = importing.into_ledger(draft, rows)
        added = len(draft.records)
    _report([scored for scored, _ in imported], [each.iri for _, each in imported], as_json)
    tell(f"{plural(added, 'answer')} imported, {len(rows) - added} already there")


def _described(store: Store, answer: Answer) -> dict[str, Any]:
    return {
        "id": answer.key,
        "case": id_in(answer.case),
        "condition": id_in(get(store, answer.condition, ConditionPin).of),
        "repetition": answer.repetition,
        "score": answer.score and float(answer.score),
        "error": answer.error,
        "imported": answer.time,
        "digest": answer.digest,
    }


@answers.command("list")
@selection_options
@click.option("--condition", "name", help="Only this condition's.")
@format_option
@pass_ledger
def list_(ledger: Ledger, selection: Selection, name: str | None, as_json: bool) -> None:
    """List the imported answers, the missing ones too."""
    store = ledger.store
    cases = {each.key for each in selection.choose(store)} if selection else None
    pin = None if name is None else importing.pin_named(store, name).key
    rows = [
        _described(store, each)
        for each in store.every(Answer)
        if pin in (None, each.condition) and (cases is None or each.case in cases)
    ]
    rows.sort(key=lambda row: (row["case"], row["condition"], row["repetition"]))
    say_rows(rows if as_json else map(_in_words, rows), ("id", *_COLUMNS), as_json)


@answers.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one imported answer, and which of its fields are right."""
    store = ledger.store
    answer = store.find(one_line(id_).removeprefix(ID_NAMESPACE))
    if not isinstance(answer, Answer):
        raise Refusal(f"unknown answer {id_!r}", "list them: svt answers list")
    data = _described(store, answer)
    claim = claim_from(store, get(store, answer.confirmation, Confirmation).basis)
    if claim and answer.content:
        given = json.loads(answer.content)
        _, fields = scoring.score(scoring.parse(claim.case.answer_schema or ""), given)
        data |= {"answer": given if as_json else answer.content, "fields": fields}
    say_fields(data, as_json)


@answers.group()
def condition() -> None:
    """The pinned subjects that answer, such as an assistant with a given tool set."""


@condition.command("add")
@id_option
@click.option("--subject", required=True, help="Who answers, with the exact version.")
@click.option("--tool", "tools", multiple=True, help="A tool that it may use. Repeatable.")
@click.option("--file", "paths", multiple=True, type=FILE, help="A prompt to pin. Repeatable.")
@pass_ledger
def add_condition(
    ledger: Ledger, id_: str, subject: str, tools: tuple[str, ...], paths: tuple[Path, ...]
) -> None:
    """Pin a condition. It is frozen: any change is a new condition."""
    if not all(text.strip() for text in (subject, *tools)):
        raise Refusal("the subject and each tool need a name")
    files = tuple(str(Fixture(name, sha256(data))) for name, data in read_inputs(paths).items())
    with ledger.writing("condition") as draft:
        new = unused(draft, Condition, id_)
        draft.add(new, ConditionPin(of=new.key, subject=subject, tools=tools, files=files))
    say(new.iri)


def _condition(pin: ConditionPin) -> dict[str, Any]:
    return {"id": id_in(pin.of), "subject": pin.subject, "tools": pin.tools, "files": pin.files}


@condition.command("list")
@format_option
@pass_ledger
def list_conditions(ledger: Ledger, as_json: bool) -> None:
    """List the conditions."""
    pins = sorted(ledger.store.every(ConditionPin), key=lambda each: each.of)
    say_rows(map(_condition, pins), ("id", "subject", "tools"), as_json)


@condition.command("show")
@id_option
@format_option
@pass_ledger
def show_condition(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show one condition."""
    say_fields(_condition(importing.pin_named(ledger.store, id_)), as_json)
