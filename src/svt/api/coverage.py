"""What the cases cover: rules, productions, classes, categories, functions and reserved words."""

from dataclasses import astuple, dataclass
from pathlib import Path

from svt.api.shapes import Data
from svt.explore.grammar import coverage as productions
from svt.explore.grammar.reading import read_grammars
from svt.reports import (
    categories,
    classes,
    coverage,
    function_coverage,
    rule_coverage,
    word_coverage,
)
from svt.reports.wording import LEGEND
from svt.results.scope import Scope

_MORE = "a row for each: svt coverage{} --categories, --functions or --words"


@dataclass(frozen=True, kw_only=True)
class CoverageParts:
    """The tables that were asked for."""

    by_rule: bool = False
    classes: bool = False
    all_rules: bool = False
    categories: bool = False
    functions: bool = False
    words: bool = False
    grammar: Path | None = None


def coverage_as_data(scope: Scope, grammar: Path | None = None) -> Data:
    data = coverage.as_json(scope, coverage.coverage(scope))
    if grammar:
        data["productions"] = productions.as_data(scope, read_grammars(grammar))
    return data | {
        "classes": classes.as_data(scope),
        "kinds": rule_coverage.as_data(scope),
        "categories": categories.as_data(scope),
        "functions": function_coverage.as_data(scope),
        "words": word_coverage.as_data(scope),
    }


def coverage_tables(scope: Scope, parts: CoverageParts, on_terminal: bool) -> list[list[list[str]]]:
    """What was asked for, or else the table of clauses.

    To that a terminal adds the classes, and the totals of the other parts.
    """
    is_default, as_stored = not any(astuple(parts)), not on_terminal
    is_overview = is_default and on_terminal
    tables, notes = [], []
    if parts.grammar:
        tables += productions.as_tables(scope, read_grammars(parts.grammar), as_stored=as_stored)
    if parts.all_rules:
        tables.append([[line] for line in rule_coverage.as_lines(scope)])
    if parts.by_rule or is_default:
        clauses = coverage.coverage(scope)
        tables.append(coverage.as_rows(scope, clauses, by_rule=parts.by_rule, as_stored=as_stored))
        notes.append(coverage.totals_in_words(clauses, as_stored=as_stored))
    if parts.classes or is_overview:
        tables += [classes.as_rows(scope), rule_coverage.kinds_as_rows(scope)]
    if parts.categories or is_overview:
        tables += [categories.as_rows(scope)] if parts.categories else []
        notes.append(categories.totals_in_words(scope))
    if parts.functions or is_overview:
        functions = function_coverage.by_function(scope)
        if parts.functions:
            tables.append(function_coverage.as_rows(scope, functions, as_stored=as_stored))
        notes.append(function_coverage.totals_in_words(functions))
    if parts.words or is_overview:
        words = word_coverage.by_word(scope)
        if parts.words:
            tables.append(word_coverage.as_rows(scope, words, as_stored=as_stored))
        notes += word_coverage.totals_in_words(words)
    notes += [_MORE.format(" --trial" if scope.trial else "")] if is_overview else []
    notes += [LEGEND] if scope.tested else []
    return [*tables, [[line] for line in notes]] if notes else tables
