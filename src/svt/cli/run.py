"""Commands that run cases on tools: run, try and rescore."""

import sys
from pathlib import Path

import click

from svt.api import runs as api
from svt.api.answers import rescore_answers
from svt.api.runs import RunRequest
from svt.api.shapes import Data
from svt.cli.batch import conclude, run_options
from svt.cli.batch_summary import print_recorded, print_summary
from svt.cli.matrix import print_matrix
from svt.cli.options import (
    FILE,
    PATH,
    implementation_option,
    open_ledger,
    pass_ledger,
    selection_options,
)
from svt.cli.output import format_option, print_json, print_result, print_rows
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note
from svt.records.runs import Reconfirmation, Reproduction
from svt.reports.wording import tally_in_words
from svt.results.scope import TRIAL_NOTICE

_REPEATS = {Reconfirmation.KIND: "reconfirmed", Reproduction.KIND: "reproduced"}


@click.command()
@run_options(trial=False)
@click.option("--as", "party", help="The party (a machine or installation) that runs it.")
def run(request: RunRequest, party: str | None, as_json: bool) -> None:
    """Run confirmed claims on pinned tools, and record the results."""

    def print_line(result: Data) -> None:
        print_result(f"{_REPEATS.get(result['kind'], result['outcome'])}\t{result['record']}")

    results: list[Data] = []
    for_a_person = sys.stdout.isatty() and not as_json
    on_result = results.append if for_a_person else print_json if as_json else print_line
    try:
        finished = api.run_claims(open_ledger(), request, party, on_result)
    finally:
        # An interrupted batch has recorded these all the same.
        print_recorded(results)
    if for_a_person:
        print_summary(finished, trial=False)
    elif finished.batch.count > 1:
        for column in finished.batch.columns:
            note(f"{column.heading}: {tally_in_words(column.tally)}")
    conclude(finished)


@click.command("try")
@click.argument("files", nargs=-1, type=PATH, metavar="[CASE.yaml]...")
@run_options(trial=True)
@click.option("--save", type=FILE, help="Also write the results to this file, for svt trial add.")
def try_(request: RunRequest, files: tuple[Path, ...], save: Path | None, as_json: bool) -> None:
    """Run any case, confirmed or not, and record nothing in the ledger.

    Outside a ledger it runs the starter suite. Other commands show these results with --trial.
    """
    ledger = open_ledger(or_starter=True)
    finished = api.try_claims(ledger, request, files, save, print_json if as_json else None)
    if finished.batch.columns and not as_json:
        print_result(f"# {TRIAL_NOTICE}")
        if sys.stdout.isatty():
            print_summary(finished, trial=True)
        else:
            print_matrix(finished.batch.columns, finished.open_cases)
    conclude(finished)


@click.command()
@selection_options
@implementation_option
@click.option("--all", is_flag=True, expose_value=False, help="Every run, as with no filter.")
@click.option("--dry-run", is_flag=True, help="Only list the verdicts that would change.")
@format_option
@pass_ledger
def rescore(
    ledger: Ledger, selection: Selection, implementation: str | None, dry_run: bool, as_json: bool
) -> None:
    """Judge stored output and imported answers again, by the current rules. Old verdicts stay."""
    columns = ("testcase", "implementation", "version", "before", "outcome")
    rows = api.rescore(ledger, selection, implementation, dry_run)
    rows += rescore_answers(ledger, selection, dry_run) if implementation is None else []
    print_rows(rows, columns, as_json)
