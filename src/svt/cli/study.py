"""Commands that register, amend and analyse studies."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from svt.api import studies as api
from svt.cli.options import (
    FILE,
    Command,
    add_list_command,
    add_show_command,
    combined,
    id_option,
    pass_ledger,
)
from svt.cli.output import format_option, print_aligned, print_fields, print_json, print_result
from svt.ledger.ledger import Ledger
from svt.records.studies import GREATER, LESS, PINS, REPETITIONS, SCORING, SNAPSHOT
from svt.studies import paired, summary

_ARM = "NAME@VERSION with any OPTION=VALUE, or the id of an imported condition."


def _plan_options(*, first: bool) -> Callable[[Command], Command]:
    """A registration needs them, or takes their defaults. A deviation gives those that change."""

    def option(name: str, meaning: str, kind: Any = str, default: object = None) -> Any:
        given = {"required": True} if default is None else {"default": default}
        settings: dict[str, Any] = given if first else {}
        return click.option(name, type=kind, help=meaning, show_default=True, **settings)

    return combined(
        option("--hypothesis", "What you expect, in a sentence."),
        option(
            "--direction",
            "How the treatment is expected to score, against the control.",
            click.Choice([GREATER, LESS], case_sensitive=False),
        ),
        option("--treatment", _ARM),
        option("--control", "What it is compared with, in the same form."),
        option("--suite", "The frozen suite."),
        option("--repetitions", "How many times each case runs.", click.IntRange(1, 10_000), 1),
        option("--alpha", "The level of the one-sided test.", str, "0.025"),
        option("--seed", "The seed of the random draws.", click.IntRange(0, 10**18), 0),
        option(
            "--draws", "Number of permutations and resamples.", click.IntRange(100, 10**6), 10_000
        ),
        option(
            "--analysis",
            "The version of the analysis.",
            click.Choice([paired.VERSION]),
            paired.VERSION,
        ),
    )


@click.group()
def study() -> None:
    """Pre-register a comparison of two conditions, and analyse it as planned."""


@study.command()
@id_option
@_plan_options(first=True)
@pass_ledger
def register(ledger: Ledger, **given: Any) -> None:
    """Freeze a hypothesis, its conditions, its suite and its analysis."""
    print_result(api.register(ledger, **given))


@study.command()
@id_option
@click.option("--reason", required=True, help="Why the plan changes.")
@_plan_options(first=False)
@click.option("--exclude", multiple=True, help="A case to leave out. Repeatable.")
@click.option(
    "--accept",
    multiple=True,
    type=click.Choice([REPETITIONS, PINS, SCORING, SNAPSHOT], case_sensitive=False),
    help="Allow uneven repetitions, later pins, changed scores or snapshots. Repeatable.",
)
@click.option("--change", help="Any other change, in words.")
@pass_ledger
def deviate(ledger: Ledger, **given: Any) -> None:
    """Record a change to a study, and its reason. The registration stays as it was."""
    print_result(api.deviate(ledger, **given))


@study.command()
@id_option
@click.option("--plot", "path", type=FILE, help="The SVG to write. Default: reports/study-ID.svg.")
@format_option
@pass_ledger
def analyse(ledger: Ledger, id_: str, path: Path | None, as_json: bool) -> None:
    """Test the hypothesis as planned, and say whether the result is confirmatory."""
    found = api.analyse(ledger, id_, path)
    if as_json:
        print_json(found)
        return
    head = ("id", "hypothesis", "treatment", "direction", "control", "suite", "status")
    print_fields(
        {name: found[name] for name in head} | {"result": summary.result_in_words(found)}, False
    )
    for objection in found["why_exploratory"]:
        print_result(f"exploratory because {objection}")
    print_result("")
    print_aligned(summary.figure_rows(found))
    print_result("", *summary.group_notes(found))
    missing = {role: counts or "none" for role, counts in found["missing"].items()}
    rest = {name: found[name] for name in ("unpaired", "left_out", "deviations")}
    print_fields({"missing": missing, **rest, "plot": found["plot"]}, False)
    print_result("\n" + "\n".join(found["limits"]))


_COLUMNS = ("id", "treatment", "direction", "control", "suite")
add_list_command(study, "List the studies.", api.list_studies, _COLUMNS)
add_show_command(study, "Show a study's current plan, and each deviation.", api.show_study)
