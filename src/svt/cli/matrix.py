"""Results as a matrix in the terminal."""

import sys
from collections.abc import Collection, Sequence

from svt.cli.output import print_aligned, print_result
from svt.records.base import Key, id_in
from svt.records.judgement import Outcome
from svt.records.results import contested
from svt.reports.wording import actual_in_words, answer_in_words, cell_in_words, tally_in_words
from svt.results.columns import ColumnResults, Difference
from svt.text import one_line

_WIDEST_REASON, _WIDEST_ANSWER = 200, 60
_URGENCY = {Outcome.CANT_TELL.value: 1, Outcome.FAILED.value: 2}


def print_matrix(columns: Sequence[ColumnResults], open_cases: Collection[Key]) -> None:
    """A case a row, with what needs a look last, where a terminal leaves it in sight.

    `open_cases` have no expectation, so each tool's answer is shown.
    """
    cases = sorted({case for column in columns for case in column.cells})
    cases.sort(
        key=lambda case: max(_URGENCY.get(_outcome(results, case), 0) for results in columns)
    )
    rows = [[id_in(case), *(_word(s, case, case in open_cases) for s in columns)] for case in cases]
    if len(columns) == 1:
        for row, case in zip(rows, cases, strict=True):
            cell = columns[0].cells[case]
            row.append(
                one_line(cell.reason)[:_WIDEST_REASON] if cell.outcome != Outcome.PASSED else ""
            )
    padding = [""] if len(columns) == 1 else []
    names = ["testcase", *(one_line(s.heading.version.implementation) for s in columns), *padding]
    labels = ["", *(one_line(s.heading.short) for s in columns), *padding]
    print_aligned([names, labels, *rows])
    print_result("")
    print_aligned([[one_line(str(s.heading)), tally_in_words(s.tally)] for s in columns])


def _outcome(column: ColumnResults, case: Key) -> str:
    return column.cells[case].counted_as if case in column.cells else Outcome.UNTESTED.value


def _word(column: ColumnResults, case: Key, with_answer: bool) -> str:
    if case not in column.cells:
        return Outcome.UNTESTED.value
    cell = column.cells[case]
    if with_answer and cell.actual:
        # A pipe gets the stored spelling, which scripts rely on.
        answer = actual_in_words(cell) if sys.stdout.isatty() else cell.actual
        return f"{cell_in_words(cell)}: {one_line(answer)[:_WIDEST_ANSWER]}"
    return cell_in_words(cell)


def difference_line(difference: Difference, *, with_tool: bool = False) -> str:
    as_stored = not sys.stdout.isatty()
    answers = " -> ".join(
        answer_in_words(e, as_stored=as_stored) for e in (difference.before, difference.after)
    )
    kind = contested(difference.kind) if difference.is_contested else difference.kind
    parts = (
        kind,
        difference.testcase,
        (str(difference.heading) if with_tool else ""),
        answers,
        difference.issue,
    )
    return "\t".join(map(one_line, filter(None, parts)))
