"""Commands that compile results: report, view, diff and coverage."""

from pathlib import Path

import click

from svt.cli.matrix import difference_line, say_matrix
from svt.cli.options import (
    FOLDER,
    open_ledger,
    option_words,
    selection_options,
    tool_options_option,
    trial_option,
)
from svt.cli.output import format_option, say, say_aligned, say_json, tell, warn
from svt.cli.scopes import open_scope
from svt.errors import Refusal
from svt.interchange import tables as interchange_tables
from svt.ledger.gate import BAD_SIGNATURE
from svt.ledger.selection import Selection
from svt.records.base import id_in
from svt.records.changes import Change
from svt.reports.wording import LEGEND, tally_as_data, tally_in_signs
from svt.results.scope import TRIAL_NOTICE, Scope
from svt.results.sheets import differences, sheets_of_scope
from svt.studies import report_tables
from svt.text import one_line, plural

_implementation_option = click.option("--implementation", help="Only this implementation.")


def _say_if_trial(scope: Scope) -> None:
    if scope.trial:
        say(f"# {TRIAL_NOTICE}")


@click.command()
@_implementation_option
@click.option("--stable-only", is_flag=True, help="Only each implementation's stable version.")
@selection_options
@click.option("--matrix", is_flag=True, help="A row for each case, a column for each version.")
@trial_option
@format_option
def report(
    implementation: str | None,
    stable_only: bool,
    selection: Selection,
    matrix: bool,
    trial: bool,
    as_json: bool,
) -> None:
    """Count the outcomes: one for each live claim and version."""
    scope = open_scope(selection, implementation, stable_only, trial)
    if matrix and as_json:
        from svt.reports.plain import cell_as_data

        say_json(
            [
                {"testcase": id_in(case), **cell_as_data(sheet.heading, cell), "trial": trial}
                for sheet in sheets_of_scope(scope)
                for case, cell in sheet.cells.items()
            ]
        )
    elif as_json:
        say_json(tally_as_data(scope.census()) | ({"notice": TRIAL_NOTICE} if trial else {}))
    elif matrix and not scope.tested:
        tell(f"there are no results yet; get some with: svt {'try' if trial else 'run'} --all")
    else:
        _say_if_trial(scope)
        if matrix:
            live = (scope.claim(each.key) for each in scope.live if each.expected is None)
            say_matrix(sheets_of_scope(scope), {e.key for e in live if not e.case.has_expectation})
        else:
            say("\n".join(f"{outcome}\t{count}" for outcome, count in scope.census().items()))


@click.command()
@selection_options
@_implementation_option
@trial_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "html"], case_sensitive=False),
    default="markdown",
    help="Markdown pages, or one page for a browser.",
)
@click.option("--out", type=FOLDER, help="The folder to write into. Default: reports/.")
def view(
    selection: Selection, implementation: str | None, trial: bool, form: str, out: Path | None
) -> None:
    """Write the conformance report, and print the path of its entry page."""
    from importlib import import_module

    from svt.reports.folder import write_files
    from svt.reports.report import Report

    ledger = open_ledger(or_starter=trial)
    scope = Scope(ledger, selection, implementation, trial=trial)
    compiled = Report(scope, [*interchange_tables.tables(scope), *report_tables.tables(scope)])
    pages = import_module(f"svt.reports.{form}").pages(compiled)
    say(str(write_files(out or ledger.state.parent / "reports", compiled.name, pages)))
    for case in compiled.dossiers:
        if any(each["manner"] == BAD_SIGNATURE for each in case.confirmations):
            warn(f"a confirmation of test case {case.id!r} has a bad signature; run: svt verify")
    for name in compiled.failures if compiled.suite and not trial else ():
        if unreported := len(compiled.unreported(name)):
            bundles = f"svt testrun failures --implementation {name} --unreported --bundles DIR"
            warn(f"send the makers of {name} {plural(unreported, 'failure')} first: {bundles}")


@click.command()
@click.option("--implementation", help="The tool that --from and --to are versions of.")
@click.option("--from", "before", required=True, metavar="VERSION", help="Or NAME[@VERSION].")
@click.option("--to", "after", required=True, metavar="VERSION", help="Or NAME[@VERSION].")
@tool_options_option
@selection_options
@trial_option
@format_option
def diff(
    implementation: str | None,
    before: str,
    after: str,
    options: dict[str, str],
    selection: Selection,
    trial: bool,
    as_json: bool,
) -> None:
    """List regressions, fixes and changed answers between two versions, or two tools."""
    scope = open_scope(selection, trial=trial)
    sides = []
    for word in (before, after):
        name, at, version = word.partition("@")
        if implementation and not at:
            name, version = implementation, word
        heading = scope.heading(name, version or "stable", option_words(options))
        if not (cells := scope.cells_in(heading.column)):
            verb, wanted = "try" if trial else "run", f"{name}@{heading.version.short}"
            hint = f"svt {verb} --all --implementation {wanted}"
            raise Refusal(f"{heading} has no results to compare", hint)
        sides.append((heading, cells))
    found = differences(sides[0][1], sides[1][1], sides[1][0])
    one_sided = [each for each in found if each.kind in (Change.NEW, Change.UNTESTED)]
    if as_json:
        from svt.reports.plain import difference_as_data

        say_json([difference_as_data(each) | {"trial": trial} for each in found])
        return
    _say_if_trial(scope)
    for each in found[: len(found) - len(one_sided)]:
        say(difference_line(each))
    apart = sum(each.is_contested for each in found)
    tell(
        f"{sides[0][0]} -> {sides[1][0]}: {len(found) - len(one_sided)} differ,"
        f" {len(one_sided)} ran on one side only"
        + (f"; {apart} of these are contested" if apart else "")
    )


@click.command()
@click.option("--rules", "by_rule", is_flag=True, help="A row for each rule, not each clause.")
@_implementation_option
@selection_options
@trial_option
@format_option
def coverage(
    by_rule: bool, implementation: str | None, selection: Selection, trial: bool, as_json: bool
) -> None:
    """Show, by clause, which validate rules have cases, and how each tool does."""
    from svt.reports import coverage as covering

    scope = open_scope(selection, implementation, trial=trial, or_starter=True)
    clauses = covering.coverage(scope)
    if as_json:
        say_json(covering.as_json(scope, clauses))
        return
    rules = [rule for each in clauses for rule in each.rules]
    if by_rule:
        titles = ["rule", "clause", "state"]
        rows = [([r.rule.name, r.rule.clause, r.state], r.cases) for r in rules]
    else:
        titles = [
            "clause",
            "rules",
            "with cases",
            "confirmed",
            "inexpressible",
            "untested",
            "cases",
        ]
        rows = [
            (
                [str(each.clause)[:44], *map(str, (*each.totals.values(), len(each.cases)))],
                each.cases,
            )
            for each in clauses
        ]
    _say_if_trial(scope)
    lines = [[*titles, *(one_line(str(each)) for each in scope.tested)]]
    for words, cases in rows:
        lines.append([*words, *map(tally_in_signs, covering.outcomes(scope, cases).values())])
    say_aligned(lines)
    say(
        "\n{rules_total} validate rules: {rules_with_cases} with cases"
        " ({rules_confirmed} confirmed), {rules_untested} untested"
        " (text cannot violate {rules_not_expressible} of them, though an export can)".format_map(
            covering.totals(rules)
        )
    )
    if scope.tested:
        say(LEGEND)
