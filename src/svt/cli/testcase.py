"""Commands that add, revise and show test cases."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.claims.authoring import unused, wording_of
from svt.cli.editing import authoring
from svt.cli.judging import COMMANDS
from svt.cli.options import (
    FILE,
    id_option,
    open_ledger,
    pass_ledger,
    selection_options,
    trial_option,
)
from svt.cli.output import format_option, say, say_fields, say_rows, tell
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.ledger.summaries import summaries
from svt.records.base import id_in
from svt.records.claims import Case, CaseRevision, claim_of
from svt.records.sources import exemptions
from svt.records.standing import Status
from svt.records.store import named
from svt.records.wording import CaseWording, CheckWording
from svt.text import plural

_author_option = click.option(
    "--author", "authors", multiple=True, help="Who wrote this. Repeatable."
)
_grounds_help = "A citation's id. Repeatable."


@click.group(commands=COMMANDS)
def testcase() -> None:
    """Test cases: a model, a question about it, and what the specification says of that."""


@testcase.command()
@click.option("--id", required=True, help="Its id.")
@click.option("--description", required=True, help="What must happen, in a sentence.")
@click.option("--intent", required=True, help="An intent's id.")
@click.option("--method", required=True, help="Such as structural-check.")
@click.option("--input-file", "inputs", required=True, multiple=True, type=FILE, help="Repeatable.")
@click.option("--expected", help="Leave it out where the specification leaves the answer open.")
@click.option("--grounds", multiple=True, help=_grounds_help)
@click.option("--prior-state", help="The state before, in words; for display only.")
@click.option("--eval-expression", "expression", help="What to evaluate.")
@click.option("--eval-subject", "subject", help="Where to evaluate it, or the state machine.")
@click.option("--tolerance", help="The absolute error that a number may have.")
@click.option("--events", help="The events to send, in order: A,B.")
@click.option("--resolves", multiple=True, metavar="SUBJECT=TARGET", help="Repeatable.")
@click.option("--relation", help="What --resolves follows. Default: redefinition.")
@click.option("--phase", help="Where the fault is: syntax, resolution, validation, or A,B.")
@click.option("--place", "places", multiple=True, metavar="FILE:LINES", help="Repeatable.")
@click.option(
    "--twin-file", "twins", multiple=True, type=FILE, help="An input with its fault mended."
)
@click.option(
    "--warning-suffices", is_flag=True, help="A warning at a place counts as a rejection."
)
@click.option("--category", help="A word to group and filter it by.")
@click.option("--model-written", is_flag=True, help="A language model wrote it.")
@_author_option
@pass_ledger
def add(
    ledger: Ledger,
    inputs: tuple[Path, ...],
    twins: tuple[Path, ...],
    resolves: tuple[str, ...],
    relation: str | None,
    **fields: Any,
) -> None:
    """Register one case. `svt testcase import` takes many, with their intents and citations."""
    from svt.claims.casefile import read_inputs

    ledger.require_writable()
    files, twin = read_inputs(inputs), read_inputs(twins)
    if len(files) == len(twin) == 1:
        twin = dict(zip(files, twin.values(), strict=True))
    if relation and not resolves:
        raise Refusal("--relation says what --resolves follows, and there is no --resolves")
    checks = tuple(_check(each, relation) for each in resolves)
    with authoring(ledger, "testcase") as author:
        unused(author.draft, Case, fields["id"])
        new = author.grounded_case(CaseWording(files=files, twin=twin, resolves=checks, **fields))
    say(new.iri)


def _check(text: str, relation: str | None) -> CheckWording:
    subject, equals, target = text.partition("=")
    if not equals:
        raise Refusal(f"--resolves {text!r} is not SUBJECT=TARGET")
    return CheckWording(subject=subject, relation=relation, targets=(target,))


def _revise(ledger: Ledger, id_: str, more_grounds: tuple[str, ...] = (), **changes: Any) -> None:
    with authoring(ledger, "testcase", update=True) as author:
        before = wording_of(ledger, claim_of(author.draft, named(author.draft, Case, id_).key))
        after = replace(before, grounds=before.grounds + more_grounds, **changes)
        revised = (author.grounded_case if "expected" in changes else author.case)(after)
    say(revised.iri)


@testcase.command()
@id_option
@click.option("--grounds", required=True, multiple=True, help=_grounds_help)
@_author_option
@pass_ledger
def ground(ledger: Ledger, id_: str, grounds: tuple[str, ...], authors: tuple[str, ...]) -> None:
    """Add citations to a case. That voids its confirmations."""
    _revise(ledger, id_, grounds, authors=authors)


def _setter(field: str, meaning: str) -> None:
    @testcase.command(f"set-{field}", help=f"Replace {meaning}. That voids its confirmations.")
    @id_option
    @click.option(f"--{field}", required=True, help="The new value.")
    @_author_option
    @pass_ledger
    def set_field(ledger: Ledger, id_: str, **changes: Any) -> None:
        _revise(ledger, id_, **changes)


_setter("description", "a case's description")
_setter("intent", "the intent that a case realises")
_setter("expected", "a case's expected value")


@testcase.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@click.option("--update", is_flag=True, help="Revise what already exists and differs.")
@pass_ledger
def import_(ledger: Ledger, files: tuple[Path, ...], update: bool) -> None:
    """Import cases from YAML, with their intents and citations: all of it, or nothing."""
    from svt.claims.exchange import import_cases

    with authoring(ledger, "import", update=update) as author:
        cases = import_cases(ledger, author, files)
        changed = [each for each in author.draft.records if isinstance(each, CaseRevision)]
    for case in cases:
        say(case.iri)
    revised = sum(bool(each.parents) for each in changed)
    unchanged = len(cases) - len(changed)
    tell(
        f"{plural(len(changed) - revised, 'case')} added, {revised} revised, {unchanged} unchanged"
    )


@testcase.command()
@click.option("--id", "ids", multiple=True, help="The same as --testcase.")
@selection_options
@click.option("--all", "everything", is_flag=True, help="Every live case, as with no filter.")
@click.option("--out", type=FILE, help="The file to write. Default: standard output.")
@pass_ledger
def export(
    ledger: Ledger, ids: tuple[str, ...], selection: Selection, everything: bool, out: Path | None
) -> None:
    """Write cases as YAML, to be edited and imported with --update."""
    from svt.claims.exchange import export_cases

    atomic.require_distinct({"--out": out})
    store, selection = ledger.store, replace(selection, cases=(*ids, *selection.cases))
    claims = [claim_of(store, each.key) for each in selection.choose(store)]
    exempt = [] if selection else [each for _, each in sorted(exemptions(store).items())]
    content = export_cases(ledger, claims, exempt).encode()
    if out:
        atomic.write_output(out, content)
        if not atomic.is_stream(out):
            say(str(out))
    else:
        sys.stdout.buffer.write(content)


@testcase.command("list")
@selection_options
@click.option("--status", type=click.Choice([each.value for each in Status]), help="Only these.")
@format_option
@pass_ledger
def list_(ledger: Ledger, selection: Selection, status: str | None, as_json: bool) -> None:
    """List the cases, and where each stands."""
    chosen = selection.choose(ledger.store) if selection else summaries(ledger.store)
    rows = (
        {
            "id": each.id,
            "status": each.status,
            "method": each.method,
            "expected": each.expected,
            "intent": id_in(each.intent),
            "category": each.category,
            "contested": bool(each.is_contested),
            "digest": each.digest,
        }
        for each in chosen
        if status in (None, each.status)
    )
    say_rows(rows, ("id", "status", "method", "expected"), as_json)


@testcase.command()
@id_option
@trial_option
@format_option
def show(id_: str, trial: bool, as_json: bool) -> None:
    """Show a claim, its results, and the version at which each answer first changed."""
    from svt.reports.dossier import Dossier
    from svt.reports.plain import case_as_data
    from svt.results.scope import Scope

    scope = Scope(open_ledger(or_starter=trial), Selection([id_]), trial=trial)
    say_fields(case_as_data(scope, Dossier(scope, scope.one_claim().key)), as_json)
