"""`svt coverage` by category, by library function and by reserved word."""

from dataclasses import replace

import pytest

from svt.methods import METHODS
from svt.records.base import sha256
from svt.reports import function_coverage, used_tokens
from svt.specs import functions
from terminal import on_terminal

KERML, SYSML = "formal-2026-03-01", "formal-2026-03-02"
LESS = "function '<' specializes RationalFunctions::'<' { in x: Integer[1]; in y: Integer[1];"
MODEL = """\
package Kiln {
    attribute low = 1;
    attribute high = 2;
    attribute 'port' = "item"; // action
    /* state */
}
"""
QUESTION = {
    "method": "constraint-eval",
    "intent": "values",
    "subject": "Kiln",
    "expression": "low < high",
    "expected": "true",
}


def cite(quote=LESS, section="9.4.11.2", document=KERML):
    citation = {"document": document, "section": section, "page": "389", "quote": quote}
    return [{"id": f"cited-{sha256(str(citation))[:8]}", **citation}]


@pytest.fixture
def ledger(desk):
    desk.add("less", MODEL, grounds=cite(), category="functions", **QUESTION)
    return desk


def functions_of(desk, *options):
    found = desk.json("coverage", *options)["functions"]
    return found["totals"], {row["function"]: row for row in found["functions"]}


def words_with_cases(desk):
    rows = desk.json("coverage")["words"]["words"]
    return {(row["notation"], row["word"]): row["cases"] for row in rows if row["cases"]}


def lines(desk, *options):
    return [" ".join(line.split()) for line in desk("coverage", *options).stdout.splitlines()]


def test_a_case_counts_for_the_function_that_it_both_cites_and_uses(ledger):
    both = f"{LESS} }} function ‘<=’ specializes RationalFunctions::'<='"
    ledger.add("neighbours", MODEL, grounds=cite(both), **QUESTION)
    ledger.add("uncited", MODEL, **QUESTION)
    ledger.add("unused", MODEL, grounds=cite(), **QUESTION | {"expression": "low <= high"})
    ledger.add("other-document", MODEL, grounds=cite(document=SYSML), **QUESTION)
    ledger.add("other-clause", MODEL, grounds=cite(section="9.4.1"), **QUESTION)
    ledger.add("no-declaration", MODEL, grounds=cite("RationalFunctions::'<'"), **QUESTION)
    totals, rows = functions_of(ledger)
    credited = {name: row["cases"] for name, row in rows.items() if row["cases"]}
    assert credited == {"IntegerFunctions::<": ["less", "neighbours"]}
    assert (totals["functions"], totals["with_cases"], totals["confirmed"]) == (277, 1, 0)
    assert totals["with_reason"] + totals["with_neither"] == 276


def test_a_function_with_only_open_cases_is_told_apart(desk):
    desk.add("open", MODEL, grounds=cite(), **QUESTION | {"expected": None})
    totals, rows = functions_of(desk)
    assert (totals["only_open_cases"], rows["IntegerFunctions::<"]["open_cases"]) == (1, ["open"])


def test_a_reason_is_shown_only_for_a_function_with_no_case(ledger, monkeypatch):
    explained = [replace(each, reason="It is too hot.") for each in functions.catalogue()]
    assert list(functions.read(functions.table(explained))) == explained
    by_clause = {(each.package_clause, each.name): each for each in explained}
    monkeypatch.setattr(function_coverage, "catalogue", lambda: explained)
    monkeypatch.setattr(function_coverage, "_by_clause", lambda: by_clause)
    totals, rows = functions_of(ledger)
    assert (totals["with_reason"], totals["with_neither"]) == (276, 0)
    assert rows["IntegerFunctions::<"]["reason"] is None
    printed = lines(ledger, "--functions")
    assert "IntegerFunctions::> untested 0 It is too hot." in printed
    assert "IntegerFunctions::< unconfirmed 1 less" in printed


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ("a === b", "a b ==="),
        ("a !== b != c == d", "a b c d !== != =="),
        ("a<=b ** -c", "a b c <= ** -"),
        ("a ?? b @@ c", "a b c ?? @@"),
        ("(1..3)#(2)", ".. #"),
        ("a.b", "a b ."),
        ("a.?{ b }", "a b .?"),
        ("a. { b }", "a b .{"),
        ("a->size()", "a size"),
        ("P::'+'(1.5e-3, .5)", "P + ,"),
        ("2 [m]", "m ["),
        ("import P::*; import P::**;", "import P"),
        ("x [0..*] :> y [3] :>> z [*] = 1.0;", "x y z"),
        ('"a + b" /* c - d */ // e * f', ""),
        ("'a + b'", ""),
    ],
)
def test_only_real_operators_count_as_used(text, used):
    assert used_tokens.names_and_operators_in(text) - {"a + b"} == set(used.split())


def test_a_word_counts_only_as_a_keyword_in_a_model_whose_meaning_is_checked(ledger):
    ledger.add("accepted", "package Kiln { part def Door; }\n")
    ledger.add("open", "package Kiln { calc def Heat; }\n", **QUESTION | {"expected": None})
    files = {"model.kerml": "package Kiln { feature low = 1; feature high = 2; class part; }\n"}
    ledger.add("kernel", files=files, **QUESTION)
    assert words_with_cases(ledger) == {
        ("KerML", "class"): ["kernel"],
        ("KerML", "feature"): ["kernel"],
        ("KerML", "package"): ["kernel"],
        ("SysML", "attribute"): ["less"],
        ("SysML", "package"): ["less"],
    }
    totals = ledger.json("coverage")["words"]["totals"]
    assert [counts["with_cases"] for counts in totals.values()] == [3, 2]


def test_no_method_that_only_accepts_or_carries_a_model_checks_its_meaning():
    checking = {name for name, method in METHODS.items() if method.checks_meaning}
    assert checking >= {
        "constraint-eval",
        "state-execution",
        "reference-resolution",
        "export-facts",
    }
    assert checking.isdisjoint({"structural-check", "interchange-cycle", "rule-check"})


@pytest.mark.parametrize("trial", [(), ("--trial",)])
def test_each_part_has_each_tools_outcomes(ledger, trial):
    ledger.add("plain", confirmed=True)
    ledger.confirm("less")
    ledger.run(verb="try" if trial else "run")
    printed = lines(ledger, "--categories", "--functions", "--words", *trial)
    for line in (
        "functions 1 1✓",
        "(none) 1 1✓",
        "IntegerFunctions::< confirmed 1 1✓ less",
        "SysML attribute confirmed 1 1✓ less",
        "KerML feature untested 0",
        "1 case in 1 category, 1 in none",
    ):
        assert line in printed
    data = ledger.json("coverage", *trial)
    passed = {"mini 1": {"passed": 1}}
    assert data["categories"] == [
        {"category": "functions", "cases": ["less"], "outcomes": passed},
        {"category": None, "cases": ["plain"], "outcomes": passed},
    ]
    assert functions_of(ledger, *trial)[1]["IntegerFunctions::<"]["outcomes"] == passed


def test_a_terminal_gets_the_totals_and_the_flags_and_a_pipe_gets_neither(ledger):
    screen = "\n".join(on_terminal(ledger, "coverage", width=200))
    piped = ledger("coverage").stdout
    for words in (
        "277 library functions and operators: 1 with cases",
        "reserved words of SysML: 2 in a model",
        "svt coverage --categories, --functions or --words",
    ):
        assert words in screen and words not in piped
