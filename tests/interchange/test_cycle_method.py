"""`interchange-cycle` as a test method: worded, run, recorded, judged and shown."""

import re
from pathlib import Path

import pytest

from desk import REVIEWER

CRANES = "Quay::cranes multiplicity 4"


@pytest.fixture
def add(desk, quay):
    def add(id="quay", model=None, **fields):
        usual = {"intent": "values", "method": "interchange-cycle", "expected": "lossless"}
        desk.add(id, model or quay.read_text(), **usual | fields)

    return add


def tried(desk, *arguments):
    (result,) = desk.run(*arguments, tool="alpha", verb="try")
    return result


def test_a_faithful_tool_passes_and_says_what_that_leaves_open(desk, ferries, add):
    ferries(alpha="")
    add("bare")
    add("stated", facts=[CRANES])
    add("text", facts=[CRANES], via="TEXT")
    results = {each["testcase"]: each for each in desk.run(tool="alpha", verb="try")}
    assert {(e["outcome"], e["actual"], e["score"]) for e in results.values()} == {
        ("passed", "lossless", 1)
    }
    assert {name: each["unchecked"] for name, each in results.items()} == {
        "bare": ["facts"],
        "stated": [],
        "text": [],
    }


def test_giving_back_the_text_is_no_pass_alone_and_is_marked_on_a_route(desk, ferries, add):
    ferries(alpha="echoes", beta="")
    add("echo", facts=[CRANES], via="text")
    (alone,) = desk.run(tool="alpha", verb="try")
    assert (alone["outcome"], "only gave back" in alone["reason"]) == ("cantTell", True)
    (routed,) = desk.run("--through", "beta", tool="alpha", verb="try")
    assert (routed["outcome"], routed["unchecked"]) == ("passed", ["writing text from the model"])


@pytest.mark.parametrize(
    ("flaw", "outcome", "actual", "score", "words"),
    [
        ("reads-json/multiplicity", "failed", "loss 2/14", 0.857142, f"hop 1 lost {CRANES}"),
        ("leans-on-source", "failed", "loss 14/14", 0, "lost Quay kind Package"),
        ("refuses", "failed", "refused at hop 1", None, "today"),
        ("objects", "failed", "invalid at hop 1", None, "a crane is no shed (and 1 more)"),
        ("crashes", "failed", "crashed", None, "at hop 1"),
        ("babbles", "cantTell", None, None, "not JSON"),
        ("text-in", "inapplicable", None, None, "no json goes from alpha"),
    ],
)
def test_no_flawed_tool_passes(desk, ferries, add, flaw, outcome, actual, score, words):
    ferries(alpha=flaw)
    add()
    result = tried(desk)
    assert (result["outcome"], result["actual"], result["score"]) == (outcome, actual, score)
    assert words in result["reason"]


def test_a_stated_fact_catches_what_is_dropped_before_the_cycle_starts(desk, ferries, add):
    ferries(alpha="writes-json/multiplicity")
    add(facts=[CRANES])
    result = tried(desk)
    assert (result["outcome"], result["actual"]) == (
        "failed",
        "the first export lacks 1 of 1 facts",
    )


def test_what_a_claim_leaves_open_or_empty_is_never_a_pass(desk, ferries, add):
    ferries(alpha="reads-json/value")
    add("empty", "// nothing\n")
    add("open", expected=None)
    add("kept", expected=None, facts=[CRANES])
    add("dropped", expected=None, facts=["Quay::Crane::reach value 30"])
    add("invalid", "package Quay {\n    part hull : Missing;\n}\n")
    found = {e["testcase"]: (e["outcome"], e["actual"]) for e in desk.run(tool="alpha", verb="try")}
    assert found == {
        "empty": ("cantTell", None),
        "open": ("cantTell", "loss 1/14"),
        "kept": ("passed", "loss 1/14"),
        "dropped": ("failed", "the last export lacks 1 of 1 facts"),
        "invalid": ("failed", "declined"),
    }


def test_ids_are_renamed_only_for_a_tool_that_asks_and_the_pass_says_so(desk, ferries, add):
    ferries(alpha="", beta="uuids")
    add(facts=[CRANES])
    result = tried(desk, "--through", "beta")
    assert (result["outcome"], result["unchecked"]) == ("passed", ["ids as written"])


def test_a_pass_says_so_if_any_reader_on_the_route_validates_nothing(desk, ferries, add):
    ferries(alpha="", beta="never-validates")
    add(facts=[CRANES])
    result = tried(desk, "--through", "beta")
    assert (result["outcome"], result["unchecked"]) == ("passed", ["validity after import"])


def test_a_later_hop_takes_the_other_form_where_it_must(desk, ferries, add):
    ferries(alpha="json-out,text-in", beta="writes-text/value")
    add()
    assert tried(desk, "--through", "beta")["reason"] == "hop 2 lost Quay::Crane::reach value 30"


def test_a_recorded_cycle_holds_every_version_and_hop_and_is_shown_as_a_grid(desk, ferries, add):
    ferries(alpha="", beta="reads-json/value", gamma="refuses", delta="objects")
    add(confirmed=True)
    desk.add("single-tool", confirmed=True)
    (result,) = desk.run("--through", "beta", tool="alpha")
    assert (result["testcase"], result["options"]) == ("quay", "through=beta@1")
    (written,) = (each.read_text() for each in desk.segments() if "-run-" in each.name)
    assert written.count("svtx:startedVersion") == 2
    assert "svtx:alsoTested" in written
    assert written.count("svt:stdout ") == 3
    assert "hop 1, to json, for a json hop [removed: ferry:source, notation]" in written

    desk.run("--through", "gamma", tool="alpha")
    desk.run("--through", "delta", tool="alpha")
    assert desk.json("rescore", "--all") == []
    desk("verify")
    grid = Path(desk("view").stdout.strip()).read_text("utf-8").replace("`", "")
    cells = ("loss 0.071 over 1", "1 invalid", "1 refused")
    assert "| alpha@1 |" + "".join(f" 0 of 1 passed, {cell} |" for cell in cells) in grid
    desk.run(tool="alpha")
    for form in ("markdown", "html"):
        own = desk("view", "--implementation", "alpha", "--format", form).stdout.strip()
        assert not re.search("beta@|gamma|delta", Path(own).read_text("utf-8"))


def test_a_bundle_tells_of_no_change_on_a_route_through_another_tool(desk, ferries, add, tmp_path):
    ferries(alpha="", beta="")
    add(confirmed=True)
    desk.run(tool="alpha")
    desk.run("--through", "beta", tool="alpha")
    second = tmp_path / "second.py"
    second.write_text(Path(__file__).with_name("ferry.py").read_text() + "# Version 2.\n")
    desk.config.write_text(desk.config.read_text().replace('"alpha,"', '"alpha,refuses"'))
    desk("version", "pin", "--implementation", "alpha", "--label", "2", "--binary", second)
    version = ("--version", "2", "--binary", second)
    desk.run(*version, tool="alpha")
    desk.run(*version, "--through", "beta", tool="alpha")
    run = ("--testcase", "quay", "--implementation", "alpha", "--version", "2")
    desk("testrun", "bundle", *run, "--out", tmp_path / "bundle")
    issue = (tmp_path / "bundle" / "ISSUE.md").read_text("utf-8")
    assert "At alpha 2 the answer changed" in issue
    assert "beta" not in issue


def test_a_vendors_copy_leaves_out_a_sealed_cycle_through_another_tool(
    desk, ferries, quay, tmp_path
):
    ferries(alpha="", beta="refuses")
    case = {"id": "quay", "intent": "values", "method": "interchange-cycle", "expected": "lossless"}
    file = desk.case_file(case | {"files": {"model.sysml": quay.read_text()}})
    for verb, *words in [
        ("add", file, "--by", REVIEWER),
        ("confirm", "--id", "quay", "--by", REVIEWER),
        ("run", "--all", "--implementation", "alpha", "--through", "beta"),
    ]:
        desk("sealed", verb, "--folder", tmp_path / "private", *words)
    whole, own = (desk("view", *more).stdout.strip() for more in ([], ["--implementation=alpha"]))
    assert "beta@1" in Path(whole).read_text("utf-8")
    assert "beta" not in Path(own).read_text("utf-8")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"via": "xmi"}, "use one of: text, json"),
        ({"expected": "clean"}, "use one of: lossless"),
        ({"facts": ["Quay::cranes"]}, "SUBJECT ASPECT VALUE"),
        ({"facts": ["Quay::cranes colour red"]}, "'colour' is not an aspect"),
        ({"files": {"model.json": "[]"}}, "model.json is neither"),
    ],
)
def test_a_case_that_no_tool_could_pass_is_refused(desk, fields, words):
    case = {"id": "bad", "intent": "values", "method": "interchange-cycle", "expected": "lossless"}
    assert words in desk("testcase", "import", desk.case_file(case | fields), exits=2).stderr
