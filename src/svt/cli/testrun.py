"""Commands on recorded runs."""

import functools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from svt.cli.options import (
    FOLDER,
    Command,
    by_option,
    combined,
    open_ledger,
    option_words,
    selection_options,
    tool_options_option,
    trial_option,
)
from svt.cli.output import format_option, say, say_fields, say_rows
from svt.cli.scopes import open_scope
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.base import ID_NAMESPACE, instant, now
from svt.records.claims import Case
from svt.records.inherited import Inherited, inherited, inherited_key
from svt.records.judgement import Outcome
from svt.records.results import Result, results_of
from svt.records.review import person_named
from svt.records.runs import FINDINGS, Annotation, Execution, IssueLink
from svt.reports.dossier import Dossier, evidence_of
from svt.reports.escaping import is_web_address
from svt.reports.plain import evidence_as_data, result_as_data
from svt.results.scope import Scope

_lookup = combined(
    click.option("--id", "id_", help="The run's IRI, or its last part. Or else:"),
    click.option("--testcase", help="Its case."),
    click.option("--implementation", help="Its implementation."),
    click.option("--version", default="stable", help="Its version. Default: stable."),
    tool_options_option,
    click.option("--at", help="Its start, in ISO 8601, where several runs match."),
)


def _pass_run(*, trials_too: bool = False) -> Callable[[Command], Command]:
    """Adds the options that find one run, and passes on its scope and result."""

    def decorate(command: Command) -> Command:
        @_lookup
        @functools.wraps(command)
        def with_run(id_: str | None, testcase: str | None, **options: Any) -> Any:
            trial = trials_too and options.pop("trial")
            ledger = open_ledger(or_starter=trial)
            how = [options.pop(name) for name in ("implementation", "version", "options", "at")]
            if id_ and trial:
                scope, result = _trial_by_id(Scope(ledger, trial=True), id_)
            elif id_:
                scope, result = _by_id(ledger, id_.removeprefix(ID_NAMESPACE))
            elif testcase and how[0]:
                scope = Scope(ledger, Selection([testcase]), trial=trial)
                result = _by_column(scope, Case(id=scope.one_claim().id), *how)
            else:
                raise Refusal("say which run: --id, or --testcase and --implementation")
            return command(scope, result, **options)

        if trials_too:
            return click.option("--trial", is_flag=True, help="Look among the trials.")(with_run)
        return with_run

    return decorate


def _by_id(ledger: Ledger, key: str) -> tuple[Scope, Result]:
    store = ledger.store
    found = key.isprintable() and (store.find(key) or store.find(inherited_key(key)))
    if isinstance(found, Inherited) and found.one("svt:concernsRun"):
        found = inherited(store, found["svt:concernsRun"])
    case = found["earl:test"] if isinstance(found, Inherited) else getattr(found, "case", "")
    scope = Scope(ledger)
    if isinstance(found, Execution | Inherited):
        for result in results_of(store, case):
            if result.key == key:
                return scope, result
    raise Refusal(f"unknown run {key!r}", "list them: svt testrun list")


def _trial_by_id(scope: Scope, key: str) -> tuple[Scope, Result]:
    for result in (each for claim in scope.claims for each in scope.results(claim.key)):
        if result.key == key:
            return scope, result
    raise Refusal(f"unknown trial {key!r}", "list them: svt testrun list --trial")


def _by_column(
    scope: Scope, case: Case, tool: str, version: str, options: dict[str, str], at: str | None
) -> Result:
    heading = scope.heading(tool, version, option_words(options))
    runs = [r for r in scope.results(case.key) if r.column == heading.column and not r.repeats]
    if at:
        try:
            time = instant(datetime.fromisoformat(at.strip()))
        except (ValueError, OverflowError):
            raise Refusal(
                f"--at {at!r} is no ISO 8601 time", "such as 2026-09-13T02:10:38Z"
            ) from None
        exact = [each for each in runs if each.time == time]
        runs = exact or [each for each in runs if each.time[:19] + ".000Z" == time]
    else:
        digest = scope.claim(case.key).digest
        runs = [each for each in runs if each.digest == digest] or runs
    if not runs:
        raise Refusal(f"{case.id} has no run on {heading}{f' at {at}' if at else ''}")
    if len(runs) > 1 and not scope.trial:
        times = ", ".join(each.time for each in runs)
        raise Refusal(f"{case.id} has several runs on {heading}", f"choose one with --at: {times}")
    return runs[-1]


@click.group()
def testrun() -> None:
    """Recorded runs."""


@testrun.command("list")
@selection_options
@click.option("--implementation", help="Only this implementation's.")
@trial_option
@format_option
def list_(selection: Selection, implementation: str | None, trial: bool, as_json: bool) -> None:
    """List runs and their repeats, those of earlier wordings included."""
    scope = Scope(open_ledger(or_starter=trial), selection, implementation, trial=trial)
    rows = (
        result_as_data(scope.heading_of(result), result)
        | {"superseded": result.digest != claim.digest}
        for claim in scope.claims
        for result in scope.results(claim.key)
    )
    columns = ("id", "testcase", "implementation", "version", "outcome", "time", "superseded")
    say_rows(rows, columns, as_json)


@testrun.command()
@_pass_run(trials_too=True)
@format_option
def show(scope: Scope, result: Result, as_json: bool) -> None:
    """Show one run, with all that the tool said."""
    say_fields(evidence_as_data(scope.heading_of(result), evidence_of(scope, result)), as_json)


@testrun.command()
@_pass_run()
@by_option
@click.option("--comment", required=True, help="What the person makes of the run.")
@click.option(
    "--finding",
    type=click.Choice(FINDINGS, case_sensitive=False),
    help="Whose fault it is; specification means that its text is unclear.",
)
@click.option("--reply", help="What the tool's maintainers replied.")
def annotate(scope: Scope, result: Result, by: str, **said: Any) -> None:
    """Record a person's comment on a run, their finding, and the maintainers' reply."""
    with scope.ledger.writing("annotation") as draft:
        person = person_named(draft, by)
        note = Annotation(run=result.repeats or result.key, person=person, time=now(), **said)
        draft.add(note)
    say(note.iri)


@testrun.command("link-issue")
@_pass_run()
@by_option
@click.option("--url", required=True, help="The issue's address.")
@click.option("--label", help="Its title.")
def link_issue(scope: Scope, result: Result, by: str, url: str, label: str | None) -> None:
    """Record that a person reported this run to the tool's makers."""
    if not is_web_address(url):
        raise Refusal(f"{url!r} is no web address", "it starts with https://")
    with scope.ledger.writing("issuelink") as draft:
        run, person = result.repeats or result.key, person_named(draft, by)
        draft.add(link := IssueLink(run=run, person=person, time=now(), url=url, label=label))
    say(link.iri)


@testrun.command()
@_pass_run(trials_too=True)
@click.option("--out", type=FOLDER, help="The folder to write. Default: under reports/bundles/.")
def bundle(scope: Scope, result: Result, out: Path | None) -> None:
    """Write a folder from which a maintainer can reproduce the run without svt."""
    from svt.reports.bundle import write_bundle

    say(str(write_bundle(scope, result, out)))


@testrun.command()
@selection_options
@click.option("--implementation", help="Only this implementation's.")
@click.option("--stable-only", is_flag=True, help="Only each implementation's stable version.")
@click.option("--unreported", is_flag=True, help="Only those with no issue link and no reply.")
@click.option("--bundles", type=FOLDER, help="Write a bundle of each there, by tool and version.")
@click.option("--include-contested", is_flag=True, help="List those of contested cases too.")
@trial_option
@format_option
def failures(
    selection: Selection,
    implementation: str | None,
    stable_only: bool,
    unreported: bool,
    bundles: Path | None,
    include_contested: bool,
    trial: bool,
    as_json: bool,
) -> None:
    """List the failures that count, to send to each tool's makers before publishing."""
    from svt.reports.bundle import place_of, write_bundle

    scope = open_scope(selection, implementation, stable_only, trial)
    # An issue about one version is news of the same failure in the others.
    every_version = Scope(scope.ledger, selection, implementation, trial=trial)
    rows = []
    for heading in scope.tested:
        for claim in scope.live:
            cell = scope.cell(claim.key, heading.column)
            if cell.outcome != Outcome.FAILED or (cell.is_contested and not include_contested):
                continue
            reported = Dossier(every_version, claim.key).is_reported(heading.version.implementation)
            if reported and unreported:
                continue
            *_, run = (
                each
                for each in scope.results(claim.key)
                if (each.column, each.digest) == (heading.column, claim.digest)
                and each.verdict.outcome == Outcome.FAILED
            )
            folder = bundles and str(write_bundle(scope, run, bundles / place_of(heading, run)))
            rows.append(
                result_as_data(heading, run)
                | {"reported": reported, "bundle": folder, "contested": cell.is_contested}
            )
    columns = ["testcase", "implementation", "version", "reported", *["bundle"] * bool(bundles)]
    say_rows(rows, columns, as_json)
