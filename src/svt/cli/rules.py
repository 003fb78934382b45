"""Commands on the specification's OCL rules."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.api import rules as api
from svt.api.opening import has_ledger_or_trials
from svt.api.shapes import Data
from svt.cli.batch import jobs_option, offline_option, timeout_option, tool_options
from svt.cli.options import FILE, PATH, open_ledger, root_given
from svt.cli.output import (
    exit_with,
    format_option,
    print_fields,
    print_json,
    print_path,
    print_result,
)
from svt.cli.progress import progress_bars
from svt.ledger.ledger import Ledger
from svt.running.batch import BatchOptions
from svt.running.targets import ToolSelection
from svt.text import one_line, plural

out_option = click.option("--out", type=FILE, help="Write to this file, not to stdout.")


@click.group()
def rules() -> None:
    """Run the specification's OCL rules on what tools export, and read their errata."""


@rules.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[MODEL]...")
@click.option("--rule", "names", multiple=True, help="Check only this rule. Repeatable.")
@tool_options
@offline_option
@jobs_option
@timeout_option
@format_option
def check(
    paths: tuple[Path, ...],
    names: tuple[str, ...],
    jobs: int | None,
    timeout: float,
    as_json: bool,
    **tools: Any,
) -> None:
    """Check every rule on each tool's export of the models.

    Each MODEL is a .sysml or .kerml file, or a folder whose files make one model. With none, svt
    uses its own witness models. No ledger is needed, and nothing is recorded. Exit 1 if an
    uncontested rule fails, or no tool exports one of your models.
    """
    chosen, options = ToolSelection(trial=True, **tools), BatchOptions(jobs=jobs, timeout=timeout)
    with progress_bars() as progress:
        checked = api.check_rules(_ledger_if_any(), paths, names, chosen, options, progress)
    for row in checked.rows if as_json else ():
        print_json(row)
    if not as_json:
        print_result(*_lines(checked.rows, every_row=bool(names)))
    exit_with(checked.exit_code)


def _ledger_if_any() -> Ledger | None:
    return open_ledger(or_starter=True) if has_ledger_or_trials(root_given()) else None


def _lines(rows: Sequence[Data], *, every_row: bool) -> Iterator[str]:
    """Failures come first, by cause, so that the counts are what stays on the screen."""
    by_tool = groupby(rows, lambda r: f"{r['implementation']} {r['version']} {r['options']}")
    tools = {tool.strip(): list(own) for tool, own in by_tool}
    for tool, own in tools.items():
        by_cause: dict[str, list[Data]] = {}
        for row in own:
            if row["cause"] or every_row:
                by_cause.setdefault(row["cause"] or f"{row['outcome']} {row['rule']}", []).append(
                    row
                )
        for cause, group in sorted(by_cause.items(), key=lambda item: -len(item[1])):
            first, *others = sorted(group, key=lambda row: not cause.startswith(f"{row['rule']} "))
            yield f"{tool}: {first['outcome']} {_named(first)}"
            yield f"  {one_line(first['reason'])}"
            yield from (f"  not checked: {gap}" for gap in first["unchecked"])
            if first["cause"] and not cause.startswith(first["rule"]):
                yield f"  cause: {cause}"
            if others:
                yield f"  with {plural(len(others), 'more rule')}: {', '.join(map(_named, others))}"
            yield ""
    for tool, own in tools.items():
        yield tool
        for kind, tally in api.counts(own).items():
            words = ("passed", "failed", "cantTell", "inapplicable")
            yield f"  {kind:10}" + "".join(f"{tally[word]:5} {word}" for word in words)
        if partial := sum(bool(row["unchecked"]) for row in own):
            yield f"  {partial} of the passes left something out; see it with --rule NAME"
    if suspect := list(dict.fromkeys(row["rule"] for row in rows if row["suspect"])):
        yield f"\nSuspect, since no tool ever satisfies them: {', '.join(suspect)}"


def _named(row: Data) -> str:
    return f"{row['rule']}{' (contested)' if row['contested'] else ''}"


@rules.command()
@click.argument("name")
@offline_option
@format_option
def show(name: str, offline: bool, as_json: bool) -> None:
    """Show a rule's prose, OCL and repairs, with its recorded and trial results.

    NAME may also be an operation, such as Type::directionOf.
    """
    print_fields(api.show_rule(_ledger_if_any(), name, offline), as_json)


@rules.command()
@out_option
@offline_option
@format_option
def errata(out: Path | None, offline: bool, as_json: bool) -> None:
    """Write the faults of the specifications' OCL, with their repairs, as a Markdown document."""
    _write(api.errata_text(offline, as_json=as_json), out)


@rules.command()
@click.argument("names", nargs=-1, metavar="[RULE]...")
@out_option
@offline_option
def cases(names: tuple[str, ...], out: Path | None, offline: bool) -> None:
    """Write a case file with one case for each rule, with today's repairs."""
    _write(api.case_file(names, offline), out)


def _write(text: str, out: Path | None) -> None:
    if out:
        atomic.write_output(out, text.encode())
        print_path(out)
    else:
        print_result(text.rstrip("\n"))
