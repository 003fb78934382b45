"""Claims on rules: what their digests cover, and how their runs are made and stored."""

import base64
import gzip
import json
import re

import pytest

from desk import REVIEWER
from review_support import page as review_page
from review_support import screen, sitting_at
from rule_support import (
    BAD,
    CANNED,
    FEATURE,
    GOOD,
    MEMBER,
    MEMBERSHIP,
    RULES,
    add_cases,
    model,
    package,
    rule_cases,
)
from svt.methods.reference import Unavailable
from svt.ocl import errata
from svt.ocl.oracle import Oracle
from svt.running.reference import reference


def outcomes(rows):
    return {row["testcase"]: row["outcome"] for row in rows}


def test_each_model_is_exported_once_for_all_rules_and_again_for_a_repeat(
    desk, witnesses, tmp_path
):
    witnesses(good=model(GOOD, f"// log {(log := tmp_path / 'log')}"), bad=model(BAD))
    desk.tool("canned", "none", CANNED)
    member, membership, feature = add_cases(desk, *RULES)
    rows = desk.run(tool="canned", verb="try")
    assert outcomes(rows) == {member: "failed", membership: "passed", feature: "cantTell"}
    assert log.read_text().count("exported") == 1
    desk.run("--repeat", 2, tool="canned", verb="try")
    assert log.read_text().count("exported") == 3


@pytest.mark.parametrize("trouble", [b"// decline", b"// crash"])
def test_a_model_that_gives_no_export_is_no_evidence_and_the_pass_says_so(desk, witnesses, trouble):
    witnesses(a=model(GOOD), b=trouble, c=model(GOOD))
    desk.tool("canned", "none", CANNED)
    add_cases(desk, MEMBER, MEMBERSHIP)
    rows = desk.run(tool="canned", verb="try")
    marks = [(row["outcome"], row["unchecked"]) for row in rows]
    assert marks == [("passed", ["1 model with no usable export"])] * 2


def test_a_tool_that_claims_a_detail_and_lacks_it_fails_its_control(desk, witnesses):
    witnesses(good=model(GOOD))
    desk.tool("canned", "implied,lying", CANNED)
    add_cases(desk, MEMBER)
    refused = desk("try", "--all", "--implementation", "canned", exits=2)
    assert "holds no implied relationship" in refused.stderr


def test_a_tool_that_exports_nothing_is_inapplicable(desk, oracle):
    add_cases(desk, MEMBER)
    assert [row["outcome"] for row in desk.run(verb="try")] == ["inapplicable"]


def test_a_recorded_run_keeps_one_compressed_export_its_model_and_its_library(
    desk, witnesses, real_build, oracle
):
    real_build("opensysml", "0.11.0")
    text = b"package Kiln { part def Door { attribute width; } }\n"
    witnesses(kiln=text)
    desk.confirm(*add_cases(desk, *RULES))
    assert set(outcomes(desk.run(tool="opensysml")).values()) == {"passed"}
    blobs = [path.read_bytes() for path in (desk.root / "ledger" / "blobs").glob("*/*")]
    (packed,) = (blob for blob in blobs if blob.startswith(b"\x1f\x8b"))
    assert "Door" in [
        element.get("declaredName") for element in json.loads(gzip.decompress(packed))
    ]
    assert text in blobs
    records = b"".join(path.read_bytes() for path in desk.segments())
    assert b"@type" not in records + b"".join(set(blobs) - {packed})
    assert records.count(oracle.library_digest.encode()) == len(RULES)
    desk("verify")
    assert "0 new verdicts" in desk("rescore").stderr

    desk.run("--save", saved := desk.root / "trials.jsonl", tool="opensysml", verb="try")
    assert saved.read_text().count('"saved"') == 1
    shown = desk.json("rules", "show", MEMBER.lower())["results"]
    assert [(row["outcome"], row["trial"]) for row in shown] == [
        ("passed", False),
        ("passed", True),
    ]


def test_a_cluster_gives_the_outcomes_and_the_exports_of_a_serial_run(desk, oracle, real_build):
    from distributed import LocalCluster

    real_build("opensysml", "0.11.0")
    # More than one chunk of tasks.
    rules = [name for name in oracle.rulebook.metamodel.rules if name.startswith("deriveType")]
    rules += [name for name in oracle.rulebook.metamodel.rules if name.startswith("deriveElem")]
    desk.confirm(*add_cases(desk, *rules))
    serial = outcomes(desk.run(tool="opensysml", verb="try"))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "env": desk.environment()}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        rows = desk.run("--scheduler", cluster.scheduler_address, tool="opensysml")
    assert (outcomes(rows), "passed" in serial.values()) == (serial, True)
    blobs = [path.read_bytes() for path in (desk.root / "ledger" / "blobs").glob("*/*")]
    assert 0 < sum(blob.startswith(b"\x1f\x8b") for blob in blobs) <= len(reference().witnesses)
    desk("verify")


def test_a_sealed_rule_is_scored_again_from_its_export_when_it_is_revealed(
    desk, witnesses, tmp_path
):
    witnesses(good=model(GOOD), bad=model(BAD))
    desk.tool("canned", "none", CANNED)
    private = ("--folder", tmp_path / "private")
    desk("sealed", "add", *private, desk.case_file(*rule_cases(desk, MEMBER)), "--by", REVIEWER)
    desk("sealed", "confirm", *private, "--id", MEMBER.lower(), "--by", REVIEWER)
    desk("sealed", "run", *private, "--all", "--implementation", "canned")
    desk("sealed", "reveal", *private, "--all")
    (seal,) = desk.json("sealed", "list")
    (run,) = desk.json("sealed", "show", "--id", seal["id"])["runs"]
    assert (run["attested"], run["scored_again"]) == ("failed", "failed")
    desk("verify")


def rests_on(rule, repairs):
    oracle = Oracle(reference().metamodel(), repairs, lambda: None)
    return oracle.rests_on(oracle.rulebook.rule(rule))


def test_a_claim_rests_on_the_repairs_of_operations_that_it_reaches_and_no_others(oracle):
    repairs, operation = reference().repairs, "Type::inheritableMemberships"
    reworded = [r._replace(note="Other.") if r.of == operation else r for r in repairs]
    through_two_calls = "deriveTypeInheritedMembership"
    assert rests_on(through_two_calls, reworded) != rests_on(through_two_calls, repairs)
    assert operation not in oracle.rests_on(oracle.rulebook.rule(MEMBER))


def test_a_change_of_reading_makes_a_claim_cant_tell_until_it_is_confirmed_anew(
    desk, witnesses, monkeypatch
):
    witnesses(good=model(GOOD))
    desk.tool("canned", "none", CANNED)
    desk.confirm(*add_cases(desk, MEMBER))
    monkeypatch.setitem(errata.READINGS, "closure", "A closure leaves out its source.")
    (row,) = desk.run(tool="canned")
    assert (row["outcome"], "readings" in row["reason"]) == ("cantTell", True)
    add_cases(desk, MEMBER)
    assert (
        "no confirmed claim" in desk("run", "--all", "--implementation", "canned", exits=2).stderr
    )


def test_a_claim_is_judged_with_its_own_repairs(desk, witnesses):
    witnesses(good=model(GOOD))
    desk.tool("canned", "none", CANNED)
    repair = {"fragment": "OwningMembership", "replacement": "FeatureMembership"}
    repair |= {"kind": "meaning", "support": "Made up."}
    add_cases(desk, MEMBER, edit=lambda case: case.update(repairs=[repair]))
    assert [row["outcome"] for row in desk.run(tool="canned", verb="try")] == ["failed"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rests_on": None}, "needs its rests_on"),
        ({"rests_on": ["a"]}, "rests_on must be a mapping"),
        ({"rule": "two words"}, "the name of one rule"),
        ({"repairs": [{"fragment": "a"}]}, "a repair has a fragment"),
        ({"repairs": "none"}, "repairs must be a list"),
        ({"files": {"m.sysml": "package P;"}}, "takes no files"),
    ],
)
def test_a_malformed_claim_is_refused(desk, fields, message):
    case = {"id": "r", "method": "rule-check", "intent": "values", "expected": None, "files": None}
    case |= {"rule": MEMBER, "rests_on": {"readings": "0"}, **fields}
    assert message in desk("testcase", "import", desk.case_file(case), exits=2).stderr


def check(desk, tmp_path, *arguments, exits=0, **models):
    for name, text in models.items():
        (tmp_path / f"{name}.sysml").write_bytes(text)
    paths = [tmp_path / f"{name}.sysml" for name in models]
    return desk("rules", "check", *paths, *arguments, exits=exits)


def test_check_gives_a_line_for_each_rule_and_flags_what_no_tool_satisfies(desk, oracle, tmp_path):
    tools = []
    for name in ("one", "two"):
        desk.declare(name, "none", CANNED)
        tools += ["--implementation", name]
    printed = check(desk, tmp_path, *tools, "--format", "json", exits=1, bad=model(BAD)).stdout
    rows = [json.loads(line) for line in printed.splitlines()]
    assert len({(row["rule"], row["implementation"], row["version"]) for row in rows}) == 2 * 623
    assert {row["rule"] for row in rows if row["outcome"] == "failed"} == {MEMBER}
    assert {row["rule"] for row in rows if row["suspect"]} == {MEMBER}
    both = check(desk, tmp_path, *tools, exits=1, bad=model(BAD), good=model(GOOD)).stdout
    assert f"Package P ({tmp_path / 'bad.sysml'})" in both
    assert "Suspect" not in both


def test_check_groups_the_rules_that_one_missing_relationship_breaks(desk, oracle, tmp_path):
    desk.declare("one", "implied", CANNED)
    bare = model(package(D="PartDefinition"))
    printed = check(desk, tmp_path, "--implementation", "one", exits=1, bare=bare).stdout
    assert printed.count("the rule gives false") == 1
    assert "with 4 more rules" in printed


def test_check_exits_0_if_nothing_fails_and_2_on_bad_input(desk, oracle, tmp_path):
    desk.declare("one", "none", CANNED)
    tool = ("--implementation", "one")
    assert "passed" in check(desk, tmp_path, *tool, "--rule", MEMBER, good=model(GOOD)).stdout
    assert "did you mean" in check(desk, tmp_path, *tool, "--rule", "ownedMember", exits=2).stderr
    assert "cannot read" in check(desk, tmp_path, *tool, "absent.sysml", exits=2).stderr
    (tmp_path / "empty").mkdir()
    assert "has 0" in check(desk, tmp_path, *tool, tmp_path / "empty", exits=2).stderr


def test_the_errata_document_has_every_repair_with_its_place(desk, oracle):
    document, data = desk("rules", "errata").stdout, desk.json("rules", "errata")
    assert document.count("```diff") == len(reference().repairs)
    assert "### `deriveDefinitionOwnedInterface` (SysML 8.3.6.2, page " in document
    assert all(entry["printed"] != entry["repaired"] for entry in data["errata"])


def test_a_withdrawn_repair_of_an_operation_is_noticed(desk, witnesses):
    witnesses(good=model(GOOD))
    desk.tool("canned", "none", CANNED)
    add_cases(desk, MEMBER, edit=lambda case: case["rests_on"].update({"Type::supertypes": "0"}))
    (row,) = desk.run(tool="canned", verb="try")
    assert (row["outcome"], "Type::supertypes" in row["reason"]) == ("cantTell", True)


def test_a_claim_rests_on_what_an_association_end_or_a_library_name_needs(oracle):
    def rests(rule):
        return oracle.rests_on(oracle.rulebook.rule(rule))

    assert "deriveTransitionUsageSource" in rests("validateStateUsageParallelSubactions")
    assert "deriveTypeOwnedSpecialization" in rests("deriveInstantiationExpressionInstantiatedType")


def test_without_the_metamodel_nothing_is_judged_and_no_verdict_is_replaced(
    desk, witnesses, monkeypatch
):
    def unavailable():
        raise Unavailable("the rules cannot be loaded")

    witnesses(good=model(GOOD))
    desk.tool("canned", "none", CANNED)
    desk.confirm(*add_cases(desk, MEMBER))
    desk.run(tool="canned")
    before = desk.files()
    monkeypatch.setattr(reference(), "oracle", unavailable)
    for command in (["rescore"], ["run", "--all", "--implementation", "canned"]):
        assert "cannot be loaded" in desk(*command, exits=2).stderr
    assert desk.files() == before
    desk.add("other")
    tried = desk("try", "--all", "--implementation", "canned")
    assert "skipped: 1 run with no result" in tried.stderr


def test_a_witness_that_spoils_the_tool_is_given_up_once_for_all_rules(desk, witnesses, tmp_path):
    witnesses(a=model(GOOD), b=model(GOOD, "// spoil", f"// log {(log := tmp_path / 'log')}"))
    desk.tool("canned", "none", CANNED)
    add_cases(desk, MEMBER, MEMBERSHIP, "deriveNamespaceOwnedImport", FEATURE, "deriveElementOwner")
    assert outcomes(desk.run(tool="canned", verb="try"))[MEMBERSHIP.lower()] == "passed"
    assert log.read_text().count("exported") <= 5


def test_an_external_adapters_export_is_stored_once(desk, witnesses, tmp_path):
    witnesses(good=model(GOOD | {"a": {"@type": "Comment", "body": "Unmistakable"}}))
    desk.tool("canned", "none", CANNED)
    add_cases(desk, MEMBER, MEMBERSHIP)
    desk.run("--save", saved := tmp_path / "trials.jsonl", tool="canned", verb="try")
    shared, *trials = map(json.loads, saved.read_text().splitlines())
    del shared["witness"]
    assert "Unmistakable" not in str([shared, trials])
    assert b"Unmistakable" in gzip.decompress(base64.b64decode(shared["saved"]))


@pytest.mark.parametrize("text", [b"// decline", b'// export [{"@id":'])
def test_check_fails_and_says_why_if_a_model_gave_no_usable_export(desk, oracle, tmp_path, text):
    desk.declare("one", "none", CANNED)
    done = check(desk, tmp_path, "--implementation", "one", exits=1, good=model(GOOD), odd=text)
    assert re.search("no usable export of .*odd.sysml: .*(errors|not a JSON array)", done.stderr)


def test_check_and_show_leave_nothing_in_a_folder_with_no_ledger(
    desk, oracle, tmp_path, monkeypatch
):
    desk.declare("one", "none", CANNED)
    desk.env["SVT_ROOT"] = None
    (empty := tmp_path / "empty").mkdir()
    monkeypatch.chdir(empty)
    check(desk, tmp_path, "--implementation", "one", good=model(GOOD))
    assert desk.json("rules", "show", "Type::directionOf")["repairs"]
    assert desk.json("rules", "show", MEMBER)["results"] == []
    assert list(empty.iterdir()) == []


def test_the_review_shows_the_ocl_and_how_a_confirmed_repair_was_changed(desk, oracle):
    rule = "deriveTypeOwnedSpecialization"
    desk.confirm(*add_cases(desk, rule))
    add_cases(desk, rule, edit=lambda case: case["repairs"][0].update(replacement="general"))
    page = " ".join(review_page(desk, rule.lower(), 100).split())
    assert "ownedRelationship->selectByKind(Specialization)" in page
    assert re.search(r"- .*=> \S*specific.*\+ .*=> general", page)


def test_readings_and_shared_repairs_are_shown_once_in_a_sitting(desk, oracle):
    add_cases(desk, "deriveTypeOwnedSpecialization", "deriveUsageNestedUsage")
    with sitting_at(desk) as sitting:
        first = sitting.row(0)
        assert all(
            text in " ".join(screen(sitting, first, 2000).split()) for text in oracle.readings
        )
        sitting.confirm(first)
        assert "closure" not in screen(sitting, sitting.row(1))
        assert "closure" in screen(sitting, sitting.row(1), whole=True)


def test_a_blind_reviewer_judges_the_ocl_as_it_is_printed(desk, oracle):
    add_cases(desk, "deriveTypeOwnedSpecialization")
    with sitting_at(desk, blind=True) as sitting:
        asked = screen(sitting, row := sitting.row(0))
        assert "s.special =" in asked and "s.specific" not in asked
        sitting.answer_blind(row, "yes")
        assert "yes: the claim disagrees" in screen(sitting, sitting.row(0))
