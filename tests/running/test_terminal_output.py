"""What a person sees of a batch and of one run, in a real pseudo-terminal. Pipes are unchanged."""

import re
import shlex
from types import SimpleNamespace

import pytest

from desk import QUOTE, UNRESOLVED, VALID
from svt.methods import controls_for
from svt.methods.base import bare_claim
from svt.methods.rules.judging import FALSE_FOR
from svt.records.results import Cell, Column
from svt.reports.batch_summary import summarise
from svt.reports.rule_labels import labels
from svt_adapters.protocol import STRUCTURAL_CHECK, Abilities, Input, Phase
from terminal import on_terminal

MINI = ("--implementation", "mini")
REJECTED = {"expected": "rejected", "phase": "resolution", "places": ["model.sysml:3"]}


def add_cases(desk, **kinds):
    """So many cases of each kind, named after it."""
    fields = {
        "fine": {},
        "lenient": {"expected": "rejected"},
        "strict": {"files": {"model.sysml": UNRESOLVED}},
        "open": {"expected": None},
        "contested": {
            "expected": "rejected",
            "contested": {"kind": "open-issue", "reference": "1"},
        },
    }
    cases = [{"id": f"{k}-{n:02}", **fields[k]} for k, count in kinds.items() for n in range(count)]
    desk("testcase", "import", desk.case_file(*cases))
    return [case["id"] for case in cases]


def test_a_trial_shows_its_failures_by_reason_and_its_counts_but_no_pass(desk):
    add_cases(desk, fine=30, lenient=12, strict=1, open=1, contested=1)
    assert on_terminal(desk, "try", "--all", *MINI)[:16] == [
        "# trial, unconfirmed",
        "mini 1: 13 failed",
        "   12  it accepted a model that must be rejected",
        "       lenient-00, lenient-01, lenient-02, lenient-03, lenient-04 and 7 more",
        "    1  it rejected the model: a resolution fault",
        "       strict-00",
        "",
        "mini 1: 1 cantTell",
        "    1  the claim has no expected value; it answered accepted",
        "       open-00",
        "",
        "mini 1: 1 contested failed",
        "    1  it accepted a model that must be rejected",
        "       contested-00",
        "",
        "mini 1  30 passed, 13 failed, 1 cantTell; contested: 1 failed",
    ]
    assert desk("try", "--all", *MINI).stdout.count("\nfine-") == 30


@pytest.mark.parametrize("tool", ["mini", "unregistered"])
def test_the_command_that_a_summary_offers_shows_that_run(desk, tool):
    desk.declare("unregistered")
    add_cases(desk, strict=1)
    *_, offered, _ = on_terminal(desk, "try", "--all", "--implementation", tool, width=200)
    shown = desk.json(*shlex.split(offered.partition("svt ")[2]))
    assert (shown["testcase"], shown["implementation"]) == ("strict-00", tool)


def test_a_short_run_names_the_case_and_the_tool_on_each_line(desk):
    desk.tool("other")
    desk.confirm(*add_cases(desk, fine=1, strict=1))
    shown = on_terminal(desk, "run", "--all", *MINI, "--implementation", "other")
    assert sorted(shown[:5]) == [
        "failed  strict-00  mini 1",
        "failed  strict-00  other 1",
        "passed  fine-00    mini 1",
        "passed  fine-00    other 1",
        "recorded 4 runs",
    ]
    assert shown.count("    1  it rejected the model: a resolution fault") == 2
    assert re.fullmatch(r"(reconfirmed\thttps://\S+\n){2}", desk("run", "--all", *MINI).stdout)


def test_a_long_run_prints_its_failures_and_keeps_its_exit_code(desk):
    desk.confirm(*add_cases(desk, fine=10, strict=1))
    shown = on_terminal(desk, "run", "--all", *MINI, "--fail-on", "failed", exits=1)
    assert shown[:3] == ["recorded 11 runs", "", "mini 1: 1 failed"]
    assert "fine" not in "".join(shown)


def column_of(cells, build="mini@1"):
    heading = SimpleNamespace(options="", version=SimpleNamespace(as_word=build))
    return SimpleNamespace(heading=heading, cells={cell.case: cell for cell in cells})


def test_reasons_that_do_not_fit_are_counted_and_crashes_come_before_the_equally_rare():
    cells = [
        Cell(f"testcase-c{n}", Column(""), "failed", "clean", f"why {n % 50}") for n in range(52)
    ]
    cells.append(Cell("testcase-z", Column(""), "failed", "crashed", "it crashed"))
    cells.append(Cell("testcase-y", Column(""), "cantTell", None, "unclear"))
    claims = {cell.case: bare_claim(STRUCTURAL_CHECK, expected="violated") for cell in cells}
    (failed,) = summarise(column_of(cells), claims, room=3)
    assert failed.shown == [
        ("why 0", ["c0", "c50"]),
        ("why 1", ["c1", "c51"]),
        ("it crashed", ["z"]),
    ]
    assert len(failed.left_out) == 48


def test_rule_checks_with_one_cause_are_one_reason():
    label = max(labels(), key=lambda label: len(label.rules))
    claims = {
        f"testcase-{rule}": bare_claim(
            "rule-check", expectation=f'{{"rule": "{rule}", "rests_on": {{}}}}'
        )
        for rule in label.rules
    }
    cells = [Cell(case, Column(""), "failed", FALSE_FOR + case, f"{case}: no") for case in claims]
    (failed,) = summarise(column_of(cells, label.build), claims, room=100)
    assert failed.shown[0].reason == f"rule checks: {label}"
    assert sum(len(group.cases) for group in failed.shown) == len(label.rules)


def show(desk, *more):
    return on_terminal(desk, "testrun", "show", "--testcase", "one", *MINI, *more)


def test_a_run_leads_with_its_model_its_quote_and_the_deciding_diagnostic(desk):
    # The same message on line 2 is not the one that the claim is about.
    model = UNRESOLVED.replace("part def Door", "part back : Missing")
    desk.add("one", model, confirmed=True, description="It must be rejected.", **REJECTED)
    desk.run()
    assert show(desk)[:16] == [
        "one on mini 1: passed",
        "",
        "model     model.sysml",
        "       1  package Kiln {",
        "       2      part back : Missing;",
        ">      3      part front : Missing;",
        "       4  }",
        "",
        f'quote     "{QUOTE}"',
        "          test/1, 1.1, page 1",
        "claim     It must be rejected.",
        "expected  rejected, in the resolution phase, at model.sysml:3",
        "outcome   passed: it reported the fault: a resolution fault",
        "deciding  resolution error at model.sysml:3: a resolution fault",
        "reported  resolution error at model.sysml:2: a resolution fault",
        "",
    ]
    piped = desk("testrun", "show", "--testcase", "one", *MINI).stdout
    assert piped.startswith("id: run-")
    assert QUOTE not in piped


def test_where_the_twin_decides_its_diagnostic_is_the_deciding_one(desk):
    twin = {"model.sysml": UNRESOLVED.replace("def Door", "def Lid")}
    desk.add("one", UNRESOLVED, twin=twin, **REJECTED)
    desk.run(verb="try")
    run = desk.json("testrun", "show", "--trial", "--testcase", "one", *MINI)
    assert [(d["role"], d["deciding"]) for d in run["diagnostics"]] == [
        ("model", False),
        ("twin", True),
    ]


def test_a_warning_that_decided_nothing_is_not_called_deciding(desk):
    desk.add("one", VALID.replace("Door", "Dubious"), expected="rejected")
    desk.run(verb="try")
    shown = show(desk, "--trial")
    assert shown[0] == "one on mini 1: failed (trial, unconfirmed)"
    assert "reported  validation warning at model.sysml:2: a validation fault" in shown
    assert not any(line.startswith("deciding") for line in shown)


def test_a_long_model_is_cut_around_the_error_and_its_text_stays_text(desk):
    desk.add("one", "// filler\n" * 200 + UNRESOLVED.replace("Door", "'\x1b[2J'"))
    desk.run(verb="try")
    shown = show(desk, "--trial")
    assert shown[3:5] == ["     ...", "     199  // filler"]
    assert shown[7:9] == [
        "     202      part def '\\x1b[2J';",
        ">    203      part front : Missing;",
    ]


@pytest.mark.parametrize("verb", ["run", "try"])
def test_a_run_is_never_shown_with_a_model_that_it_did_not_run(desk, verb):
    desk.add("one", confirmed=True)
    desk.run(verb=verb)
    desk.add("one", UNRESOLVED)
    shown = "\n".join(show(desk, *(["--trial"] if verb == "try" else [])))
    assert "Missing" not in shown
    assert ("part def Door" if verb == "run" else "another wording") in shown


def test_a_report_says_how_many_builds_it_sums_and_its_rows_stay(desk):
    desk.tool("other")
    desk.confirm(*add_cases(desk, fine=2))
    desk.run("--implementation", "other")
    builds, report = len(desk.json("version", "list")), desk("report")
    counts = f"passed\t4\nfailed\t0\ncantTell\t0\ninapplicable\t0\nuntested\t{2 * builds - 4}\n"
    assert report.stdout == counts
    summed = (
        f"{builds} builds, with 2 claims each: mini 1, other 1, and {builds - 2} with no result"
    )
    assert summed in report.stderr
    assert "over 1 build, with 2 claims each: mini 1\n" in desk("report", *MINI).stderr


@pytest.mark.parametrize(("words", "exits"), [(("try", "--all"), 2), (("doctor",), 1)])
def test_a_failed_control_shows_its_model(desk, words, exits):
    desk.tool("lax", "accepts-all")
    desk.add("one")
    said = desk(*words, "--implementation", "lax", exits=exits).output
    assert "rejects a syntax fault" in said
    assert "  11      part def Lid } {;\n" in said


def test_a_control_that_fails_after_a_case_shows_its_request_too(desk):
    desk.add("one", VALID + "// become default\n")
    said = desk("try", "--all", *MINI, exits=2).stderr
    assert "constraint-eval; subject SvtControl::heavy; expression mass < limit" in said


def test_the_model_of_every_control_is_short_readable_text():
    abilities = Abilities(frozenset({STRUCTURAL_CHECK}), frozenset(Phase), inputs=frozenset(Input))
    listings = [control.listing() for control in controls_for(abilities)]
    assert any("control.kpar" in text and "package SvtControl" in text for text in listings)
    assert all(text.replace("\n", "").isprintable() and len(text) < 4000 for text in listings)
