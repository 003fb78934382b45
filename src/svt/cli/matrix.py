"""Results as a matrix in the terminal."""

import sys
from collections.abc import Collection, Sequence

from svt.cli.output import print_aligned, print_result
from svt.records.base import Key
from svt.reports.matrix import matrix_rows
from svt.reports.wording import answer_in_words, tally_in_words
from svt.results.columns import ColumnResults, Difference
from svt.text import one_line


def print_matrix(columns: Sequence[ColumnResults], open_cases: Collection[Key]) -> None:
    print_aligned(matrix_rows(columns, open_cases, as_stored=not sys.stdout.isatty()))
    print_result("")
    print_aligned([[one_line(str(c.heading)), tally_in_words(c.tally)] for c in columns])


def difference_line(difference: Difference, *, with_tool: bool = False) -> str:
    as_stored = not sys.stdout.isatty()
    answers = " -> ".join(
        answer_in_words(e, as_stored=as_stored) for e in (difference.before, difference.after)
    )
    kind = difference.apart.qualify(difference.kind) if difference.apart else difference.kind
    parts = (
        kind,
        difference.testcase,
        (str(difference.heading) if with_tool else ""),
        answers,
        difference.issue,
    )
    return "\t".join(map(one_line, filter(None, parts)))
