"""Commands that add, revise and show test cases."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.api import cases as api
from svt.cli.confirmations import COMMANDS
from svt.cli.new_case import new
from svt.cli.options import (
    FILE,
    FOLDER,
    add_list_command,
    combined,
    id_option,
    open_ledger_or_starter,
    pass_ledger,
    pass_ledger_or_starter,
    selection_options,
    trial_option,
)
from svt.cli.output import format_option, print_fields, print_path, print_result
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note
from svt.records.standing import Status

_author_option = click.option(
    "--author", "authors", multiple=True, help="Who wrote this. Repeatable."
)
_GROUNDS = "A citation's id. Repeatable."


@click.group(commands={"new": new, **COMMANDS})
def testcase() -> None:
    """Manage test cases: a model, a question about it, and the specification's answer."""


@testcase.command()
@click.option("--id", required=True, help="Its id.")
@click.option("--description", required=True, help="What must happen, in a sentence.")
@click.option("--intent", required=True, help="An intent's id.")
@click.option("--method", required=True, help="The test method, such as structural-check.")
@click.option(
    "--input-file",
    "input_files",
    required=True,
    multiple=True,
    type=FILE,
    help="A model. Repeatable.",
)
@click.option("--expected", help="The expected result. Omit it if the specification gives none.")
@click.option("--grounds", multiple=True, help=_GROUNDS)
@click.option("--prior-state", help="The state before, in words; for display only.")
@click.option("--eval-expression", "expression", help="What to evaluate.")
@click.option("--eval-subject", "subject", help="Where to evaluate it, or the state machine.")
@click.option("--tolerance", help="The absolute error allowed in a number.")
@click.option("--events", help="The events to send, in order: A,B.")
@click.option(
    "--resolves", multiple=True, metavar="SUBJECT=TARGET", help="A reference to check. Repeatable."
)
@click.option("--relation", help="The relation that --resolves follows. Default: redefinition.")
@click.option("--phase", help="The kind of error: syntax, resolution, validation, or several.")
@click.option(
    "--place", "places", multiple=True, metavar="FILE:LINES", help="Where the error is. Repeatable."
)
@click.option(
    "--twin-file",
    "twin_files",
    multiple=True,
    type=FILE,
    help="A copy of an input with the error fixed.",
)
@click.option("--warning-suffices", is_flag=True, help="Count a warning at --place as a rejection.")
@click.option("--category", help="A word to group and filter it by.")
@click.option("--model-written", is_flag=True, help="A language model wrote it.")
@_author_option
@pass_ledger
def add(ledger: Ledger, **given: Any) -> None:
    """Register one case. `svt testcase import` takes many, with their intents and citations."""
    print_result(api.add_case(ledger, **given))


@testcase.command()
@id_option
@click.option("--grounds", required=True, multiple=True, help=_GROUNDS)
@_author_option
@pass_ledger
def ground(ledger: Ledger, id_: str, grounds: tuple[str, ...], authors: tuple[str, ...]) -> None:
    """Add citations to a case. It must be confirmed again."""
    print_result(api.revise_case(ledger, id_, grounds, authors=authors))


def _add_setter(field: str, meaning: str) -> None:
    @testcase.command(
        f"set-{field}", help=f"Replace a case's {meaning}. It must be confirmed again."
    )
    @id_option
    @click.option(f"--{field}", required=True, help="The new value.")
    @_author_option
    @pass_ledger
    def set_field(ledger: Ledger, id_: str, **changes: Any) -> None:
        print_result(api.revise_case(ledger, id_, **changes))


_add_setter("description", "description")
_add_setter("intent", "intent")
_add_setter("expected", "expected value")


@testcase.command("import")
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@click.option("--update", is_flag=True, help="Revise cases that already exist and differ.")
@click.option("--corpus", type=FOLDER, help="Ground questions in the models of this folder.")
@click.option("--id-prefix", default="", help="Put this before the id of each task of a task file.")
@pass_ledger
def import_(ledger: Ledger, files: tuple[Path, ...], **options: Any) -> None:
    """Import cases from YAML, with their intents and citations: all of it, or nothing."""
    print_result(*api.import_case_files(ledger, files, **options))


@testcase.command()
@click.option("--id", "ids", multiple=True, help="The same as --testcase.")
@selection_options
@click.option("--all", is_flag=True, expose_value=False, help="Every case, as with no filter.")
@click.option("--out", type=FILE, help="The file to write. Default: standard output.")
@pass_ledger_or_starter
def export(ledger: Ledger, ids: tuple[str, ...], selection: Selection, out: Path | None) -> None:
    """Write cases as YAML, to be edited and imported with --update."""
    atomic.require_distinct({"--out": out})
    content = api.export_case_file(ledger, replace(selection, cases=(*ids, *selection.cases)))
    if out:
        atomic.write_output(out, content)
        print_path(out)
    else:
        sys.stdout.buffer.write(content)


add_list_command(
    testcase,
    "List the cases and their status.",
    api.list_cases,
    ("id", "status", "method", "expected"),
    selection_options,
    click.option(
        "--status", type=click.Choice([s.value for s in Status]), help="Only this status."
    ),
    or_starter=True,
)


@testcase.command()
@combined(id_option, trial_option, format_option)
def show(id_: str, trial: bool, as_json: bool) -> None:
    """Show a claim, its results, and the version at which each answer first changed."""
    print_fields(api.show_case(open_ledger_or_starter(trial=trial), id_, trial), as_json)


@testcase.command()
@id_option
@click.option("--revision", help="The revision to keep. Default: show the rival revisions.")
@pass_ledger
def choose(ledger: Ledger, id_: str, revision: str | None) -> None:
    """After a merge, choose among rival revisions of a case, its intent or its citations."""
    if revision is not None:
        print_result(api.choose_revision(ledger, id_, revision))
        return
    rivals = api.rival_revisions(ledger, id_)
    print_result("\n\n".join(rivals))
    keep = f"keep one with: svt testcase choose --id {id_} --revision REVISION"
    note(keep if rivals else "this claim has no rival revisions")


@testcase.command()
@id_option
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@pass_ledger
def restore(ledger: Ledger, id_: str, files: tuple[Path, ...]) -> None:
    """Put back files of a case that the ledger knows by hash but has lost, as in a merge."""
    for file in files:
        print_result(api.restore_file(ledger, id_, file))
