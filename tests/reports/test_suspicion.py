"""A claim is suspect by what all the tools in the ledger do, whichever of them a report shows."""

import pytest

from desk import UNRESOLVED, VALID
from report_support import build
from svt.ledger.ledger import Ledger
from svt.reports.report import Report
from svt.results.scope import Scope


@pytest.fixture(params=["run", "try"])
def suspects(request, desk, tmp_path):
    """`strict` fails every case. `mini` fails `both`, passes `one`, and never ran `alone`."""
    desk.tool("strict", program=build(tmp_path, "strict.py", "Door"))
    desk.tool("idle")
    for id_, model in {"both": UNRESOLVED, "one": VALID, "alone": VALID}.items():
        desk.add(id_, model, confirmed=True)
    desk.run(tool="strict", verb=request.param)
    desk(request.param, "--testcase", "both", "--testcase", "one", "--implementation", "mini")
    desk(request.param, "--testcase", "one", "--implementation", "idle")

    def of(implementation):
        with Ledger(desk.root) as ledger:
            scope = Scope(ledger, implementation=implementation, trial=request.param == "try")
            return [case.id for case in Report(scope).case_reports if case.is_suspect]

    return of


def test_a_report_on_one_tool_suspects_only_what_other_tools_fail_too(suspects):
    assert suspects(None) == suspects("strict") == suspects("mini") == ["both"]


def test_a_tool_that_did_not_fail_a_claim_is_not_told_that_the_others_did(suspects):
    assert suspects("idle") == []


def test_several_versions_of_one_tool_are_no_ground_for_suspicion(desk, tmp_path):
    desk.add("broken", UNRESOLVED, confirmed=True)
    second = ("--binary", build(tmp_path, "second.py", "Peter"))
    desk("version", "pin", "--implementation", "mini", "--label", "2", *second)
    desk.run("--version", "1")
    desk.run("--version", "2", *second)
    shown = desk.json("testcase", "show", "--id", "broken")
    assert ([cell["outcome"] for cell in shown["results"]], shown["suspect"]) == (
        ["failed", "failed"],
        False,
    )
