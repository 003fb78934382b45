"""An analysis as text for the terminal."""

from collections.abc import Mapping
from typing import Any

from svt.studies import analysis
from svt.text import one_line


def result_in_words(data: Mapping[str, Any]) -> str:
    overall = data["overall"]
    if overall["p"] is None:
        return "nothing can be tested"
    result = "significant" if data["significant"] else "not significant"
    how = "exact" if overall["exact"] else f"{data['draws']:,} draws"
    return f"{result} at alpha {data['alpha']:g} (one-sided p = {overall['p']:.3g}, {how})"


def figure_rows(data: dict[str, Any]) -> list[list[str]]:
    """A table, header row first: a row for the whole suite, and one for each category."""
    interval = analysis.interval_name(data)
    titles = ["", "cases", "treatment", "control", "difference", interval, "g", "p"]
    return [titles] + [
        [
            one_line(name),
            str(row["pairs"]),
            *(_figure(row[key]) for key in ("treatment_mean", "control_mean", "difference")),
            " to ".join(map(_figure, row["interval"] or [None])),
            _figure(row["hedges_g"], ".2f"),
            _figure(row["p"], ".3g"),
        ]
        for name, row in analysis.groups(data)
    ]


def _figure(value: float | None, form: str = ".3f") -> str:
    return "-" if value is None else format(value, form)


def group_notes(data: dict[str, Any]) -> list[str]:
    groups = analysis.groups(data)
    return [f"{one_line(name)}: {'; '.join(row['notes'])}" for name, row in groups if row["notes"]]
