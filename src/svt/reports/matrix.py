"""Results as rows of text: a row for each case, and a column for each build."""

from collections.abc import Collection, Sequence

from svt.records.base import Key, id_in
from svt.records.judgement import Outcome
from svt.reports.wording import actual_in_words, cell_in_words
from svt.results.columns import ColumnResults
from svt.text import one_line

_WIDEST_REASON, _WIDEST_ANSWER = 200, 60
_URGENCY = {Outcome.CANT_TELL.value: 1, Outcome.FAILED.value: 2}


def matrix_rows(
    columns: Sequence[ColumnResults], open_cases: Collection[Key], *, as_stored: bool
) -> list[list[str]]:
    """Failures come last, where a terminal leaves them in sight.

    `open_cases` have no expectation, so each tool's answer is shown: `as_stored`, for scripts.
    """
    cases = sorted({case for column in columns for case in column.cells})
    cases.sort(
        key=lambda case: max(_URGENCY.get(_outcome(results, case), 0) for results in columns)
    )
    rows = [
        [id_in(case), *(_word(s, case, case in open_cases, as_stored) for s in columns)]
        for case in cases
    ]
    if len(columns) == 1:
        for row, case in zip(rows, cases, strict=True):
            cell = columns[0].cells[case]
            row.append(
                one_line(cell.reason)[:_WIDEST_REASON] if cell.outcome != Outcome.PASSED else ""
            )
    padding = [""] if len(columns) == 1 else []
    names = ["testcase", *(one_line(s.heading.version.implementation) for s in columns), *padding]
    labels = ["", *(one_line(s.heading.short) for s in columns), *padding]
    return [names, labels, *rows]


def _outcome(column: ColumnResults, case: Key) -> str:
    return column.cells[case].counted_as if case in column.cells else Outcome.UNTESTED.value


def _word(column: ColumnResults, case: Key, with_answer: bool, as_stored: bool) -> str:
    if case not in column.cells:
        return Outcome.UNTESTED.value
    cell = column.cells[case]
    if with_answer and cell.actual:
        answer = cell.actual if as_stored else actual_in_words(cell)
        return f"{cell_in_words(cell)}: {one_line(answer)[:_WIDEST_ANSWER]}"
    return cell_in_words(cell)
