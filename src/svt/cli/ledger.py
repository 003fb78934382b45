"""Commands on the ledger as a whole."""

from pathlib import Path

import click

from svt.api import ledgers as api
from svt.cli.options import FOLDER, id_option, pass_ledger, pass_ledger_or_starter, root_given
from svt.cli.output import (
    exit_with,
    format_option,
    print_json,
    print_result,
    print_rows,
)
from svt.cli.progress import progress_bars
from svt.ledger.ledger import Ledger
from svt.messages import note


@click.command()
@click.argument("folder", type=FOLDER, required=False, metavar="[DIR]")
@click.option("--empty", is_flag=True, help="Leave out the starter suite.")
@click.option("--update", is_flag=True, help="Add newer tools and cases to an existing ledger.")
def init(folder: Path | None, empty: bool, update: bool) -> None:
    """Create a ledger, with the known documents, tools and versions, and the starter suite."""
    with progress_bars() as progress:
        print_result(api.init(folder, root_given(), progress, empty=empty, update=update))


@click.command()
@click.option(
    "--since", metavar="GIT_REV", help="Also check that records were only added since then."
)
@click.option(
    "--engine",
    type=click.Choice(["native", "pyshacl"]),
    help="The SHACL engine. Default: native, if it is installed.",
)
@format_option
@pass_ledger
def verify(ledger: Ledger, since: str | None, engine: str | None, as_json: bool) -> None:
    """Check shapes, rules, links, signatures, hashes and the register, from the files alone."""
    passes, faults = api.verify(ledger, since, engine)
    verdict = "PASS" if passes else "FAIL"
    if as_json:
        print_json({"verdict": verdict, "faults": [fault._asdict() for fault in faults]})
    else:
        print_result(*faults)
        (print_result if passes else note)(f"VERDICT: {verdict}")
    exit_with(int(not passes))


@click.command()
@click.option("--dry-run", is_flag=True, help="Only list what would change.")
@pass_ledger
def migrate(ledger: Ledger, dry_run: bool) -> None:
    """Convert a sysmlv2-testing ledger, keeping every statement."""
    print_result(*map("\t".join, api.migrate(ledger, dry_run)))


@click.group()
def record() -> None:
    """List and show records of any kind, as the ledger stores them."""


@record.command("list")
@click.option("--kind", help="Such as validation, dispute or verdict. Default: count each kind.")
@format_option
@pass_ledger_or_starter
def list_(ledger: Ledger, kind: str | None, as_json: bool) -> None:
    """List the records of one kind, in ledger order."""
    if kind is None:
        print_rows(api.count_records(ledger), ("kind", "count"), as_json)
    else:
        print_rows(api.list_records(ledger, kind), ("id", "time", "case", "of"), as_json)


@record.command()
@id_option
@format_option
@pass_ledger_or_starter
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Print one record as Turtle. Its id is its IRI, or the last part of that."""
    fields, text = api.show_record(ledger, id_)
    if as_json:
        print_json(fields)
    else:
        print_result(f"# in {fields['segment']}", text)
