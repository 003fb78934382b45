"""Commands that compile results: report, diff and coverage."""

import sys
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import click

from svt.api import reports as api
from svt.api.coverage import CoverageParts, coverage_as_data, coverage_tables
from svt.cli.matrix import difference_line, print_matrix
from svt.cli.options import (
    EXISTING_FOLDER,
    combined,
    implementation_option,
    open_ledger,
    selection_options,
    stable_only_option,
    tool_options_option,
    trial_option,
)
from svt.cli.output import format_option, print_aligned, print_json, print_result
from svt.ledger.selection import Selection
from svt.messages import note
from svt.reports.plain import difference_as_data
from svt.results.columns import columns_of_scope
from svt.results.scope import TRIAL_NOTICE, Scope


def open_scope(filters: Mapping[str, Any], *, or_starter: bool = False) -> Scope:
    return api.open_scope(
        open_ledger(or_starter=or_starter or filters.get("trial", False)), **filters
    )


def print_trial_notice(scope: Scope) -> None:
    if scope.trial:
        print_result(f"# {TRIAL_NOTICE}")


@click.command()
@combined(implementation_option, stable_only_option, selection_options)
@click.option("--matrix", is_flag=True, help="Print a row per case and a column per version.")
@trial_option
@format_option
def report(matrix: bool, as_json: bool, **filters: Any) -> None:
    """Count the outcomes: one for each current claim and version, summed over the versions."""
    scope = open_scope(filters)
    if as_json:
        print_json(api.matrix_as_data(scope) if matrix else api.counts_as_data(scope))
    elif matrix and not scope.tested:
        note(
            f"there are no results yet; get some with: svt {'try' if scope.trial else 'run'} --all"
        )
    elif matrix:
        print_trial_notice(scope)
        print_matrix(columns_of_scope(scope), api.open_cases(scope))
    else:
        print_trial_notice(scope)
        print_result(*(f"{outcome}\t{count}" for outcome, count in scope.outcome_counts().items()))
    if not matrix:
        note(api.builds_summed(scope))


@click.command()
@click.option("--implementation", help="The tool that --from and --to are versions of.")
@click.option(
    "--from",
    "before",
    required=True,
    metavar="VERSION",
    help="The older version, or NAME[@VERSION].",
)
@click.option(
    "--to", "after", required=True, metavar="VERSION", help="The newer version, or NAME[@VERSION]."
)
@combined(tool_options_option, selection_options, trial_option, format_option)
def diff(selection: Selection, trial: bool, as_json: bool, **sides: Any) -> None:
    """List regressions, fixes and changed answers between two versions, or two tools."""
    scope = open_scope({"selection": selection, "trial": trial})
    found = api.diff(scope, **sides)
    if as_json:
        print_json([difference_as_data(change) | {"trial": trial} for change in found])
    else:
        print_trial_notice(scope)
        print_result(*(difference_line(change) for change in found if not change.is_one_sided))


@click.command()
@click.option(
    "--rules", "by_rule", is_flag=True, help="Print a row per validate rule, not per clause."
)
@click.option("--classes", is_flag=True, help="Print a row per conformance class and kind of rule.")
@click.option("--all-rules", is_flag=True, help="List every derive, check and validate rule.")
@click.option("--categories", is_flag=True, help="Print a row per category of case.")
@click.option(
    "--functions", is_flag=True, help="List each function of the Kernel Function Library."
)
@click.option("--words", is_flag=True, help="List each reserved word of KerML and of SysML.")
@click.option(
    "--grammar",
    type=EXISTING_FOLDER,
    help="List each production of the grammars in this checkout of SysML-v2-Release.",
)
@combined(implementation_option, selection_options, trial_option, format_option)
def coverage(as_json: bool, **options: Any) -> None:
    """Show which rules, functions, words and classes have cases, and how each tool does on them."""
    parts = CoverageParts(**{part.name: options.pop(part.name) for part in fields(CoverageParts)})
    scope = open_scope(options, or_starter=True)
    if as_json:
        print_json(coverage_as_data(scope, parts.grammar))
        return
    tables = coverage_tables(scope, parts, sys.stdout.isatty())
    print_trial_notice(scope)
    for number, table in enumerate(tables):
        print_result(*([""] if number else []))
        print_aligned(table)
