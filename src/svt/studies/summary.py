"""An analysis as text for the terminal."""

from collections.abc import Mapping
from typing import Any

from svt.studies import analysis
from svt.text import one_line


def result_in_words(found: Mapping[str, Any]) -> str:
    overall = found["overall"]
    if overall["p"] is None:
        return "nothing can be tested"
    result = "significant" if found["significant"] else "not significant"
    how = "exact" if overall["exact"] else f"{found['draws']:,} draws"
    return f"{result} at alpha {found['alpha']:g} (one-sided p = {overall['p']:.3g}, {how})"


def figure_rows(found: dict[str, Any]) -> list[list[str]]:
    """A table with its titles: a row for the whole suite, and one for each group."""
    titles = [
        "",
        "cases",
        "treatment",
        "control",
        "difference",
        analysis.interval_name(found),
        "g",
        "p",
    ]
    return [titles] + [
        [
            one_line(name),
            str(row["pairs"]),
            *(_figure(row[key]) for key in ("treatment_mean", "control_mean", "difference")),
            " to ".join(map(_figure, row["interval"] or [None])),
            _figure(row["hedges_g"], ".2f"),
            _figure(row["p"], ".3g"),
        ]
        for name, row in analysis.groups(found)
    ]


def _figure(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def group_notes(found: dict[str, Any]) -> list[str]:
    groups = analysis.groups(found)
    return [f"{one_line(name)}: {'; '.join(row['notes'])}" for name, row in groups if row["notes"]]
