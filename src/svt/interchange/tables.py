"""The report's tool-by-tool grids of what models lose between tools."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from svt import atomic
from svt.errors import Refusal
from svt.ledger import database
from svt.ledger.ledger import Ledger
from svt.methods.cycle.comparator import INVALID, REFUSED
from svt.methods.cycle.method import INTERCHANGE_CYCLE
from svt.records.ids import slug
from svt.records.judgement import Outcome
from svt.records.results import Cell
from svt.reports.tables import Table
from svt.results.scope import Scope
from svt.text import plural, read_text

FORMAT = 1
_THROUGH = "through="
_SAVED = (
    *("format", "tools", "models", "mean_loss", "results"),
    *("edges", "imports", "repairs", "prediction"),
)


def keep(ledger: Ledger, survey: Mapping[str, Any]) -> None:
    """Save the survey for trial reports, replacing the previous one."""
    database.make_private_folder(ledger.state)
    atomic.write(_saved_path(ledger), json.dumps({key: survey[key] for key in _SAVED}).encode())


def _saved_path(ledger: Ledger) -> Path:
    return ledger.state / "trials" / "interchange.json"


def tables(scope: Scope) -> list[Table]:
    return [*_of_cases(scope), *(_of_last_survey(scope) if scope.trial else ())]


def share(number: float | None) -> str:
    """Format a loss so that a non-zero one never rounds to 0."""
    if number is None:
        return "none measured"
    return "<0.001" if 0 < number < 0.001 else f"{number:.3f}" if number else "0"


def tally(results: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {result}" for result, count in results.items())


def import_in_words(entry: Mapping[str, Any]) -> str:
    loss = share(entry["loss"]) + (f" over {entry['measured']}" if entry["measured"] else "")
    unvalidated = f"; {entry['unvalidated']} not validated" if entry["unvalidated"] else ""
    return f"loss {loss} ({tally(entry['results'])}{unvalidated})"


def prediction_in_words(prediction: Mapping[str, Any]) -> str:
    points = plural(prediction["points"], "cycle")
    if prediction["rho"] is None:
        return f"no Spearman rho ({points}): {prediction['why_not']}"
    rates = f"{prediction['pass_rates']} pass rates"
    return f"Spearman rho {prediction['rho']:.2f} between {rates} and loss, over {points}"


def _of_cases(scope: Scope) -> list[Table]:
    claims = [summary.key for summary in scope.live if summary.method == INTERCHANGE_CYCLE]
    grid: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for heading in scope.tested if claims else ():
        version, words = heading.version, heading.options.split()
        name = version.as_word
        through = next((e.removeprefix(_THROUGH) for e in words if e.startswith(_THROUGH)), name)
        row = " ".join([name, *(word for word in words if not word.startswith(_THROUGH))])
        for cell in (scope.cell(case, heading.column) for case in claims):
            if cell.outcome not in (Outcome.UNTESTED, Outcome.INAPPLICABLE):
                grid[row, through.replace(",", ", then ")].append(cell)
    if not grid:
        return []
    rows, columns = (sorted({key[side] for key in grid}) for side in (0, 1))
    introduction = (
        "The row's tool writes a case's model, the column's tool reads and writes it, and the "
        "row's tool reads it back. On the diagonal a tool reads its own export. The loss is "
        "the mean share of facts that differ, over the models that came back."
    )
    body = [[row, *(_cases_cell(grid.get((row, c), ())) for c in columns)] for row in rows]
    return [Table("Interchange cycles", introduction, ["From, through", *columns], body)]


def _cases_cell(cells: Sequence[Cell]) -> str:
    losses = [1 - float(cell.score) for cell in cells if cell.score is not None]
    passed = sum(cell.outcome == Outcome.PASSED for cell in cells)
    parts = [f"{passed} of {len(cells)} passed"] if cells else []
    parts += [f"loss {share(sum(losses) / len(losses))} over {len(losses)}"] if losses else []
    for word in (REFUSED, INVALID):
        if count := sum((cell.actual or "").startswith(word) for cell in cells):
            parts.append(f"{count} {word}")
    return ", ".join(parts)


def _of_last_survey(scope: Scope) -> list[Table]:
    """A survey covers models, not claims, so a report filtered by claim leaves it out.

    So does a vendor's own copy, since a survey compares tools.
    """
    path = _saved_path(scope.ledger)
    if scope.selection or scope.hides_other_tools or not path.exists():
        return []
    try:
        survey = json.loads(read_text(path, 100, "the saved survey"))
        if survey["format"] != FORMAT:
            raise ValueError(f"its format is {survey['format']}, and this svt reads {FORMAT}")
        return _survey_tables(survey, scope)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        hint = "run svt interchange again, or delete it with: svt trial clear"
        raise Refusal(f"{path} is not a valid saved survey ({error!r})", hint) from None


def _survey_tables(survey: Mapping[str, Any], scope: Scope) -> list[Table]:
    names = sorted(str(tool["name"]) for tool in survey["tools"])
    shown = [
        str(tool["name"])
        for tool in survey["tools"]
        if (tool["stable"] or not scope.stable_only)
        and (scope.implementation is None or tool["implementation"] == slug(scope.implementation))
    ]
    if not shown:
        return []
    grid = defaultdict(list)
    for edge in survey["edges"]:
        grid[edge["writer"], edge["reader"]].append(_edge_in_words(edge))
    result = [
        Table(
            "Interchange between tools",
            f"The last svt interchange, on {plural(len(survey['models']), 'model')}. Its trips: "
            f"{tally(survey['results'])}. Mean loss: {share(survey['mean_loss'])}. Prediction: "
            f"{prediction_in_words(survey['prediction'])}. A cell gives the mean loss that arose "
            "where the row's tool writes and the column's reads, over the trips that came back.",
            ["Writer, reader", *names],
            [[row, *("; ".join(grid[row, name]) for name in names)] for row in sorted(shown)],
        )
    ]
    if rows := [
        [*(str(e[key]) for key in ("writer", "form", "reader")), import_in_words(e)]
        for e in survey.get("imports", ())
        if e["writer"] in shown or e["reader"] in shown
    ]:
        note = "One hop. The loss sets the reader's export against its own reading of the text."
        result.append(Table("Imports", note, ["Writer", "Form", "Reader", "Result"], rows))
    if rows := [
        [*(str(e[key]) for key in ("writer", "form", "reader", "construct")), share(e["removes"])]
        for e in survey["repairs"]
        if e["writer"] in shown or e["reader"] in shown
    ]:
        head = ["Writer", "Form", "Reader", "Construct", "Fall in mean loss"]
        result.append(Table("Repairs that would remove most loss", "The best first.", head, rows))
    return result


def _edge_in_words(edge: Mapping[str, Any]) -> str:
    parts = [f"loss {share(edge['loss'])} over {edge['measured']}"] if edge["measured"] else []
    counted = ("refused", "invalid", "crashed", "unvalidated")
    parts += [f"{edge[e]} of {edge['tried']} {e}" for e in counted if edge.get(e)]
    return f"{edge['form']}: {', '.join(parts) or 'no trip came back'}"
