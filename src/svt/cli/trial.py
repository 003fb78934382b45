"""Commands on trial results."""

from pathlib import Path

import click

from svt import atomic
from svt.cli.options import FILE, open_ledger
from svt.cli.output import format_option, say, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.summaries import summaries
from svt.reports import baseline as baselines
from svt.reports.plain import column_as_data
from svt.reports.wording import tally_as_data
from svt.results import trials
from svt.results.scope import Scope
from svt.results.sheets import sheets_of_scope
from svt.text import plural


@click.group()
def trial() -> None:
    """The results of `svt try`, which are never part of the ledger."""


@trial.command()
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
def add(files: tuple[Path, ...]) -> None:
    """Take in results that `svt try --save` wrote, such as shards, for --trial to show."""
    ledger = open_ledger(or_starter=True)
    found = [each for file in files for each in trials.read(file)]
    trials.Trials(ledger.state).add(found)
    current = {(each.key, each.digest) for each in summaries(ledger.store)}
    tell(f"{plural(len(found), 'result')} taken in")
    if foreign := sum(
        (each.case, each.digest) not in current and not each.source for each in found
    ):
        warn(
            f"{foreign} are of claims that this ledger lacks or words otherwise, and are not shown"
        )


@trial.command("list")
@format_option
def list_(as_json: bool) -> None:
    """List the builds that have been tried, with their counts."""
    scope = Scope(open_ledger(or_starter=True), trial=True)
    shape = tally_as_data if as_json else dict
    rows = [column_as_data(each) | shape(scope.census([each])) for each in scope.headings]
    say_rows(rows, ("implementation", "version", "options", *scope.census([])), as_json)


@trial.command()
@click.option("--implementation", required=True, help="Whose results.")
@click.option("--version", help="Which build, where several were tried.")
@click.option("--out", required=True, type=FILE, help="The baseline to write or update.")
def baseline(implementation: str, version: str | None, out: Path) -> None:
    """Write the kept trial results as a baseline."""
    atomic.require_distinct({"--out": out})
    scope = Scope(open_ledger(or_starter=True), implementation=implementation, trial=True)
    sheets = sheets_of_scope(scope)
    if version:
        wanted = scope.heading(implementation, version).version
        sheets = [each for each in sheets if each.heading.version == wanted]
    if not sheets:
        raise Refusal(f"there is no trial of {implementation}", "run one with: svt try")
    baselines.write(out, sheets, scope.ledger.store)
    if not atomic.is_stream(out):
        say(str(out))


@trial.command()
def clear() -> None:
    """Forget every trial result."""
    trials.Trials(open_ledger(or_starter=True).state).clear()
