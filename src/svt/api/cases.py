"""Use cases that write and show intents, test cases and suites."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from svt.api.shapes import Data, Iri
from svt.claims import confirmations
from svt.claims.authoring import authoring, case_input_of, unused
from svt.claims.exporting import export_cases
from svt.claims.importing import import_cases
from svt.claims.input_files import read_inputs
from svt.claims.task_files import TaskOptions
from svt.corpus_files import read_corpus
from svt.errors import Refusal
from svt.ledger import turtle
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection, suite_named
from svt.ledger.summaries import summaries
from svt.messages import note
from svt.records.base import id_in
from svt.records.claims import (
    Case,
    CaseRevision,
    Intent,
    IntentRevision,
    Suite,
    SuiteRevision,
    cases_using,
    claim_named,
    claim_of,
)
from svt.records.inputs import MAX_FIXTURE_MB, CaseInput, CheckInput, IntentInput
from svt.records.sources import exemptions
from svt.records.standing import Status
from svt.records.store import by_id, current, named
from svt.reports.case_report import CaseReport
from svt.reports.plain import case_as_data
from svt.reports.wording import apart_as_data
from svt.results.scope import Scope
from svt.text import plural, read_bytes


def add_intent(ledger: Ledger, id_: str, question: str, concerns: str) -> Iri:
    with authoring(ledger, "intent") as author:
        unused(author.draft, Intent, id_)
        return author.intent(IntentInput(id=id_, question=question, concerns=concerns)).iri


def set_question(ledger: Ledger, id_: str, question: str) -> Iri:
    with authoring(ledger, "intent", update=True) as author:
        before = current(author.draft, named(author.draft, Intent, id_).key, IntentRevision)
        return author.intent(IntentInput(id=id_, question=question, concerns=before.concerns)).iri


def show_intent(ledger: Ledger, id_: str) -> Data:
    intent = named(ledger.store, Intent, id_)
    revision = current(ledger.store, intent.key, IntentRevision)
    cases = summaries(ledger.store, cases_using(ledger.store, intent.key))
    return {
        "id": intent.id,
        "iri": intent.iri,
        "question": revision.question,
        "concerns": revision.concerns,
        "testcases": [case.id for case in cases if case.intent == intent.key],
    }


def list_intents(ledger: Ledger) -> list[Data]:
    return [show_intent(ledger, intent.id) for intent in by_id(ledger.store, Intent)]


def add_case(
    ledger: Ledger,
    input_files: Sequence[Path],
    twin_files: Sequence[Path],
    resolves: Sequence[str],
    relation: str | None,
    **stated: Any,
) -> Iri:
    ledger.require_writable()
    files, twin = read_inputs(input_files), read_inputs(twin_files)
    if len(files) == len(twin) == 1:
        twin = dict(zip(files, twin.values(), strict=True))
    if relation and not resolves:
        raise Refusal("--relation says what --resolves follows, and there is no --resolves")
    checks = tuple(_check(resolve, relation) for resolve in resolves)
    with authoring(ledger, "testcase") as author:
        unused(author.draft, Case, stated["id"])
        return author.grounded_case(
            CaseInput(files=files, twin=twin, resolves=checks, **stated)
        ).iri


def _check(text: str, relation: str | None) -> CheckInput:
    subject, equals, target = text.partition("=")
    if not equals:
        raise Refusal(f"--resolves {text!r} is not SUBJECT=TARGET")
    return CheckInput(subject=subject, relation=relation, targets=(target,))


def revise_case(
    ledger: Ledger, id_: str, more_grounds: tuple[str, ...] = (), **changes: Any
) -> Iri:
    with authoring(ledger, "testcase", update=True) as author:
        before = case_input_of(ledger, claim_named(author.draft, id_))
        after = replace(before, grounds=before.grounds + more_grounds, **changes)
        return (author.grounded_case if "expected" in changes else author.case)(after).iri


def import_case_files(
    ledger: Ledger,
    files: Sequence[Path],
    update: bool,
    corpus: Path | None = None,
    id_prefix: str = "",
) -> list[Iri]:
    tasks = TaskOptions(read_corpus(corpus) if corpus else None, id_prefix)
    with authoring(ledger, "import", update=update) as author:
        cases = import_cases(ledger, author, files, for_the_record=True, tasks=tasks)
        changed = [
            revision for revision in author.draft.records if isinstance(revision, CaseRevision)
        ]
    revised = sum(bool(revision.parents) for revision in changed)
    added, unchanged = len(changed) - revised, len(cases) - len(changed)
    note(f"{plural(added, 'case')} added, {revised} revised, {unchanged} unchanged")
    return [case.iri for case in cases]


def export_case_file(ledger: Ledger, selection: Selection) -> bytes:
    store = ledger.store
    claims = [claim_of(store, summary.key) for summary in selection.choose(store)]
    exempt = [] if selection else [exemption for _, exemption in sorted(exemptions(store).items())]
    return export_cases(ledger, claims, exempt).encode()


def list_cases(ledger: Ledger, selection: Selection, status: str | None) -> list[Data]:
    chosen = selection.choose(ledger.store) if selection else summaries(ledger.store)
    return [
        {
            "id": summary.id,
            "status": summary.status,
            "method": summary.method,
            "expected": summary.expected,
            "intent": id_in(summary.intent),
            "category": summary.category,
            **apart_as_data(summary.apart),
            "digest": summary.digest,
        }
        for summary in chosen
        if status in (None, summary.status)
    ]


def show_case(ledger: Ledger, id_: str, trial: bool) -> Data:
    scope = Scope(ledger, Selection([id_]), trial=trial)
    return case_as_data(scope, CaseReport(scope, scope.one_claim().key))


def rival_revisions(ledger: Ledger, id_: str) -> list[str]:
    """Each as Turtle."""
    return list(
        map(turtle.write, confirmations.rivals_in(ledger.store, claim_named(ledger.store, id_)))
    )


def choose_revision(ledger: Ledger, id_: str, revision: str) -> Iri:
    with ledger.writing("choice") as draft:
        return confirmations.choose(
            draft, claim_named(draft, id_), revision.removeprefix("svtid:")
        ).iri


def restore_file(ledger: Ledger, id_: str, file: Path) -> str:
    """Returns where it was put."""
    case = named(ledger.store, Case, id_)
    place = ledger.restore(case.key, read_bytes(file, MAX_FIXTURE_MB, "the file"))
    return ledger.contents.relative(place)


def add_suite(
    ledger: Ledger,
    id_: str,
    selection: Selection,
    everything: bool,
    confirmed: bool,
    description: str | None,
) -> Iri:
    if not (selection or everything or confirmed):
        raise Refusal("say which claims: --testcase, --intent, --category, --confirmed or --all")
    with ledger.writing("suite") as draft:
        new = unused(draft, Suite, id_)
        chosen = selection.choose(ledger.store)
        chosen = [
            summary for summary in chosen if summary.status is Status.CONFIRMED or not confirmed
        ]
        if not chosen:
            raise Refusal("no claim meets those filters, and a suite cannot be empty")
        members = tuple(f"{summary.digest} {summary.id}" for summary in chosen)
        draft.add(new, SuiteRevision(of=new.key, description=description, members=members))
    note(f"{plural(len(members), 'claim')} frozen")
    return new.iri


def show_suite(ledger: Ledger, id_: str) -> Data:
    suite, frozen = named(ledger.store, Suite, id_), suite_named(ledger.store, id_)
    return {
        "id": suite.id,
        "iri": suite.iri,
        "description": frozen.description,
        "size": len(frozen.members),
        "revised_since": [id_in(key) for key in Selection(suite=id_).lapsed(ledger.store)],
        "claims": {id_in(case): digest for case, digest in sorted(frozen.digests.items())},
    }


def list_suites(ledger: Ledger) -> list[Data]:
    return [show_suite(ledger, suite.id) for suite in by_id(ledger.store, Suite)]
