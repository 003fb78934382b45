"""Commands that register, amend and analyse studies."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.claims.authoring import unused
from svt.cli.options import FILE, Command, combined, id_option, pass_ledger
from svt.cli.output import format_option, say, say_aligned, say_fields, say_json, say_rows, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.records.base import id_in, now
from svt.records.claims import Case, SuiteRevision
from svt.records.store import get, named, tips
from svt.records.studies import (
    GREATER,
    LESS,
    PINS,
    REPETITIONS,
    SCORING,
    Deviation,
    Plan,
    Registration,
    Study,
)
from svt.studies import analysis, paired, plans, plot
from svt.studies.evidence import Evidence
from svt.text import one_line, plural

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
        option("--control", "The same, for what it is compared with."),
        option("--suite", "The frozen suite."),
        option("--repetitions", "Times each case.", click.IntRange(1, 10_000), 1),
        option("--alpha", "The level of the one-sided test.", str, "0.025"),
        option("--seed", "The seed of the random draws.", click.IntRange(0, 10**18), 0),
        option("--draws", "Permutations and resamples.", click.IntRange(100, 10**6), 10_000),
        option("--analysis", "Its version.", click.Choice([paired.VERSION]), paired.VERSION),
    )


@click.group()
def study() -> None:
    """Comparisons of two conditions, fixed before their scores exist."""


@study.command()
@id_option
@_plan_options(first=True)
@pass_ledger
def register(ledger: Ledger, id_: str, **words: Any) -> None:
    """Freeze a hypothesis, its conditions, its suite and its analysis."""
    with ledger.writing("study") as draft:
        new = unused(draft, Study, id_)
        plan = Registration(of=new.key, time=now(), **plans.stated(ledger.store, words))
        draft.add(new, plan)
    say(new.iri)
    evidence = Evidence(ledger, [plan])
    if early := evidence.not_after(plan):
        warn(f"the ledger already has {plural(early, 'result')} for it, so it is exploratory")
    if evidence.left_out:
        warn(f"claims of the suite that are unconfirmed or revised: {len(evidence.left_out):,}")
    if len(set(plans.arms_of(plan).values())) == 1:
        warn("the treatment is the control, so they cannot differ")


@study.command()
@id_option
@click.option("--reason", required=True, help="Why the plan changes.")
@_plan_options(first=False)
@click.option("--exclude", multiple=True, help="A case to leave out. Repeatable.")
@click.option(
    "--accept",
    multiple=True,
    type=click.Choice([REPETITIONS, PINS, SCORING], case_sensitive=False),
    help="Take uneven repetitions, later pins or changed scores as they are. Repeatable.",
)
@click.option("--change", help="Any other change, in words.")
@pass_ledger
def deviate(
    ledger: Ledger,
    id_: str,
    reason: str,
    exclude: tuple[str, ...],
    accept: tuple[str, ...],
    change: str | None,
    **words: Any,
) -> None:
    """Record a change to a study, and its reason. The registration stays as it was."""
    if not reason.strip():
        raise Refusal("a deviation needs its reason")
    with ledger.writing("deviation") as draft:
        before = plans.history(draft, id_)[-1]
        deviation = Deviation(
            **before.frozen | plans.stated(ledger.store, words),
            of=before.of,
            parents=tuple(each.key for each in tips(draft, before.of, Plan)),
            reason=reason,
            note=(change or "").strip() or None,
            excluded=tuple(named(draft, Case, each).key for each in exclude),
            accepted=accept,
            time=now(),
        )
        members = get(draft, deviation.suite, SuiteRevision).digests
        if strangers := [case for case in deviation.excluded if case not in members]:
            raise Refusal(f"test case {id_in(strangers[0])!r} is not in the study's suite")
        if not plans.changes(draft, deviation):
            raise Refusal("the deviation changes nothing", "give an option, or words in --change")
        draft.add(deviation)
    say(deviation.iri)


@study.command()
@id_option
@click.option("--plot", "path", type=FILE, help="The SVG to write. Default: reports/study-ID.svg.")
@format_option
@pass_ledger
def analyse(ledger: Ledger, id_: str, path: Path | None, as_json: bool) -> None:
    """Test the hypothesis as planned, and say whether the result is confirmatory."""
    atomic.require_distinct({"--plot": path})
    found = analysis.analyse(ledger, plans.history(ledger.store, id_))
    if path:
        atomic.write_output(path, plot.forest(found))
    else:
        path = ledger.root / "reports" / f"study-{found['id']}.svg"
        atomic.write(path, plot.forest(found), lasting=False)
    if as_json:
        say_json(found | {"plot": str(path)})
        return
    overall = found["overall"]
    if overall["p"] is None:
        result = "nothing can be tested"
    else:
        result = "significant" if found["significant"] else "not significant"
        how = "exact" if overall["exact"] else f"{found['draws']:,} draws"
        result += f" at alpha {found['alpha']:g} (one-sided p = {overall['p']:.3g}, {how})"
    head = ("id", "hypothesis", "treatment", "direction", "control", "suite", "status")
    say_fields({name: found[name] for name in head} | {"result": result}, False)
    for objection in found["why_exploratory"]:
        say(f"exploratory because {objection}")
    say()
    _say_figures(found)
    missing = {role: counts or "none" for role, counts in found["missing"].items()}
    rest = {name: found[name] for name in ("unpaired", "left_out", "deviations")}
    say_fields({"missing": missing, **rest, "plot": path}, False)
    say("\n" + "\n".join(found["limits"]))


def _say_figures(found: dict[str, Any]) -> None:
    def figure(value: float | None, form: str = ".3f") -> str:
        return "-" if value is None else format(value, form)

    head = ("cases", "treatment", "control", "difference", analysis.interval_name(found), "g", "p")
    groups = analysis.groups(found)
    lines = [
        [
            one_line(name),
            str(row["pairs"]),
            *(figure(row[each]) for each in ("treatment_mean", "control_mean", "difference")),
            " to ".join(map(figure, row["interval"] or [None])),
            figure(row["hedges_g"], ".2f"),
            figure(row["p"], ".3g"),
        ]
        for name, row in groups
    ]
    say_aligned([["", *head], *lines])
    say()
    for name, row in groups:
        if row["notes"]:
            say(f"{one_line(name)}: {'; '.join(row['notes'])}")


@study.command("list")
@format_option
@pass_ledger
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the studies."""
    store = ledger.store
    rows = (
        plans.described(store, [each, *store.about(each.of, Deviation)])
        for each in sorted(store.every(Registration), key=lambda each: each.of)
    )
    say_rows(rows, ("id", "treatment", "direction", "control", "suite"), as_json)


@study.command()
@id_option
@format_option
@pass_ledger
def show(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Show a study's plan as it now stands, and each deviation."""
    say_fields(plans.described(ledger.store, plans.history(ledger.store, id_)), as_json)
