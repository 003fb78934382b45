"""Reports on rule-check cases. Miniature tools are asked about two models; a table judges."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from desk import REVIEWER, UNRESOLVED, VALID, Desk
from report_support import broken_links, contents, findings, section, shown, table
from svt.methods.base import bare_claim
from svt.methods.rules.method import RuleCheck
from svt.records.base import sha256
from svt.records.judgement import Judgement, Outcome
from svt.records.sources import CitationRevision, Cited, DocumentRevision
from svt.reports import markdown, rule_labels
from svt.reports.classes import class_of
from svt.specs.rules import catalogue, find_rule
from svt_adapters.protocol import Request

KERML, SYSML = "formal-2026-03-01", "formal-2026-03-02"
SAID, LIBRARY = "shared output", "1ab" * 21 + "c"
MODELS = {
    "kiln.sysml": f"{VALID}// say {SAID.encode().hex() * 100}\n".encode(),
    "mill.sysml": b"package Mill {\n    part wheel;\n}\n",
}
WHEEL, DOOR = "PartUsage Mill::wheel", "PartDefinition Kiln::Door"
OWNER, NAME, USAGE = "deriveElementOwner", "deriveElementName", "checkPartUsageSpecialization"
NEVER, IDLE = "checkPartDefinitionSpecialization", "validateElementIsImpliedIncluded"


def false_for(element, place="", never=""):
    reason = f"{element}{place}: the rule gives this; the tool exported that"
    return Judgement(Outcome.FAILED, f"{never}false for {element}", reason)


JUDGEMENTS = {
    OWNER: false_for(WHEEL, " (mill.sysml:2)"),
    NAME: false_for(WHEEL, " (mill.sysml:2)"),
    USAGE: false_for(WHEEL, " (mill.sysml:2)"),
    NEVER: false_for(DOOR, " (kiln.sysml)", never="never holds; "),
    IDLE: Judgement(Outcome.CANT_TELL, None, "it was not exercised"),
}


def grounds(name):
    rule = find_rule(name)
    place = {"document": rule.document, "section": rule.clause, "page": str(rule.page)}
    return [{"id": name.lower(), "rule": name, "quote": "A rule.", **place}]


def rule_case(name):
    repair = {"fragment": "ownr", "replacement": "owner", "kind": "name", "support": "Its owner."}
    return {
        "id": name.lower(),
        "intent": "values",
        "grounds": grounds(name),
        "method": "rule-check",
        "rule": name,
        "rests_on": {"metamodel": "0"},
        "repairs": [repair] if name == OWNER else None,
        "expected": None,
        "files": None,
    }


def perform(_, task, tools):
    asked = ((name, Request("structural-check", (name,)), {name: MODELS[name]}) for name in MODELS)
    return [step for question in asked for step in tools[0].ask_once(task.case, *question)]


def judge(method, claim, _):
    return replace(JUDGEMENTS[method.rules_checked(claim)[0]], library=LIBRARY)


@pytest.fixture(scope="module")
def ledger(_furnished, tmp_path_factory):
    """`mini 1` has recorded results and trials. `other 1` has the same trials."""
    folder = tmp_path_factory.mktemp("rules")
    desk = Desk(_furnished.copy(folder / "root").root, shutil.copy(_furnished.config, folder))
    desk.tool("other")
    reject = {"expected": "violated", "phase": "resolution", "places": ["model.sysml:3"]}
    reject |= {"files": {"model.sysml": UNRESOLVED}, "twin": {"model.sysml": VALID}}
    cases = [*map(rule_case, JUDGEMENTS), {"id": "rejected", "grounds": grounds(IDLE), **reject}]
    desk("testcase", "import", desk.case_file(*cases))
    desk.confirm(*(case["id"] for case in cases))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RuleCheck, "perform", perform)
        patch.setattr(RuleCheck, "judge", judge)
        desk.run()
        desk.run("--implementation", "other", verb="try")
    return desk


@pytest.fixture(autouse=True)
def _label(monkeypatch):
    label = rule_labels.Label("No subsetting", "tool", "mini@1", [USAGE], "It is left out.")
    monkeypatch.setattr(rule_labels, "labels", lambda: [label])


def view(desk, out, *arguments):
    return Path(desk("view", "--out", out, *arguments).stdout.strip()).read_text(encoding="utf-8")


def run_of(rule):
    return ("--testcase", rule.lower(), "--implementation", "mini")


@pytest.mark.parametrize(
    ("method", "document", "sections", "expected"),
    [
        ("structural-check", KERML, ["8.2.3.5.1"], "textual-notation"),
        ("structural-check", SYSML, ["2", "8.2.2.5"], "textual-notation"),
        ("structural-check", SYSML, ["8.2.3.6"], "graphical-notation"),
        ("structural-check", SYSML, ["7.6", "8.3.6.2"], "abstract-syntax"),
        ("structural-check", KERML, ["8.2.1", "10.3"], "model-interchange"),
        ("structural-check", SYSML, ["9.8.2"], "domain-libraries"),
        ("structural-check", KERML, ["9.4.1"], "semantics"),
        ("structural-check", KERML, ["7.2"], "none"),
        ("structural-check", "formal-2026-03-04", ["8.2"], "none"),
        ("constraint-eval", KERML, ["8.3.4.8"], "semantics"),
        ("interchange-cycle", KERML, ["8.3.2"], "model-interchange"),
    ],
)
def test_a_case_has_the_class_of_its_clause_unless_its_method_decides(
    method, document, sections, expected
):
    key = f"document-{document}"
    revision = DocumentRevision(of=key, number="1", title="", local_path="", sha256="")
    cited = (CitationRevision(of="", document=key, section=s, page="1", quote="") for s in sections)
    claim = replace(bare_claim(method), sources=tuple(Cited(each, revision) for each in cited))
    assert class_of(claim).id == expected


def test_coverage_gives_every_class_even_one_with_no_case(ledger):
    classes = {each["class"]: each for each in ledger.json("coverage")["classes"]}
    mandatory = [name for name, each in classes.items() if each["mandatory"]]
    assert mandatory == ["abstract-syntax", "model-interchange"]
    assert classes["model-interchange"]["cases"] == []
    tally = {"failed": 4, "cantTell": 1, "passed": 1}
    assert classes["abstract-syntax"]["outcomes"] == {"mini 1": tally}
    lines = [" ".join(line.split()) for line in ledger("coverage", "--classes").stdout.split("\n")]
    assert {"Model interchange (mandatory) none", "derive 235 2 0 0 2✗"} <= set(lines)
    assert "mandatory" not in ledger("coverage").stdout


def test_coverage_gives_every_rule_and_the_released_counts_only_must_reject_cases(ledger):
    coverage = ledger.json("coverage")
    assert (coverage["rules_total"], coverage["rules_with_cases"]) == (180, 1)
    rules = {row["rule"]: row for kind in coverage["kinds"] for row in kind["rules"]}
    assert rules.keys() == {rule.name for rule in catalogue()}
    idle = rules[IDLE]
    assert (idle["rule_check_cases"], idle["must_reject_cases"]) == ([IDLE.lower()], ["rejected"])
    assert [(r["outcome"], r["reason"]) for r in idle["results"]] == [
        ("cantTell", "it was not exercised")
    ]
    assert idle["must_reject_outcomes"] == {"mini 1": {"passed": 1}}
    text = ledger("coverage", "--all-rules").stdout
    assert sum(line.startswith("  rule-check: ") for line in text.split("\n")) == 623
    assert "  mini 1: cantTell: it was not exercised\n" in text


def test_failed_rules_are_grouped_by_label_on_its_build_and_otherwise_by_element(ledger, tmp_path):
    page = view(ledger, tmp_path, "--trial")
    found = findings(page)
    assert {title: list(each) for title, each in found.items()} == {
        "Possible tool faults": ["mini 1: No subsetting"],
        "Failures not yet judged": [f"other 1 exports {WHEEL}, for which {USAGE} is false"],
        "Contested claims": [f"mini 1 and other 1 export {DOOR}, for which {NEVER} is false"],
    }
    labelled, unlabelled, suspect = (shown(*each.values()) for each in found.values())
    assert "Cause (the tool's fault, model-labelled): It is left out." in labelled
    assert "in mill.sysml, at line 2. From line 1:\npackage Mill {\n    part wheel;" in labelled
    assert f"Other rules with this element: {NAME}, {OWNER}." in unlabelled
    assert "in kiln.sysml, which first names Door at line 2" in suspect
    assert broken_links(tmp_path) == []


def test_a_cause_labelled_as_the_specifications_blames_no_tool(ledger, tmp_path, monkeypatch):
    label = rule_labels.Label("The OCL is wrong", "specification", "mini@1", [NAME], "It is so.")
    monkeypatch.setattr(rule_labels, "labels", lambda: [label])
    page = view(ledger, tmp_path)
    found = findings(page)
    assert list(found) == ["Failures not yet judged", "Possible defects of the specification"]
    text = shown(found["Possible defects of the specification"]["The OCL is wrong"])
    assert "Cause on mini 1 (the specification's fault, model-labelled)" in text
    repair = table(section(page, "Repairs of the printed OCL"))[OWNER]
    assert (repair["Printed"], repair["Run as"]) == ("ownr", "owner")


@pytest.mark.parametrize(
    ("labelled", "found", "heading", "title"),
    [
        ("tool", "tool", "Tool faults", "mini 1: No subsetting"),
        ("tool", "specification", "Defects of the specification", None),
        ("tool", "harness", "Harness faults", None),
        ("specification", "tool", "Tool faults", None),
    ],
)
def test_a_label_that_a_person_contradicts_gives_no_title(
    ledger, tmp_path, monkeypatch, labelled, found, heading, title
):
    label = rule_labels.Label("No subsetting", labelled, "mini@1", [USAGE], "It is left out.")
    monkeypatch.setattr(rule_labels, "labels", lambda: [label])
    desk = ledger.copy(tmp_path / "root")
    finding = ("--by", REVIEWER, "--finding", found, "--comment", "Seen.")
    desk("testrun", "annotate", *run_of(USAGE), *finding)
    assert list(findings(view(desk, tmp_path / "out"))[heading]) == [
        title or f"mini 1 exports {WHEEL}, for which {USAGE} is false"
    ]


def test_no_shipped_cause_tells_a_vendor_about_another_tool(monkeypatch):
    monkeypatch.undo()
    labels = rule_labels.labels()
    assert len(labels) > 50
    for label in labels:
        named = re.findall("opensysml|pilot|toolkit", f"{label.title} {label.explanation}".lower())
        assert all(name in label.build for name in named), label.title


def test_a_rule_that_every_tool_fails_is_suspect_only_if_none_ever_satisfies_it(ledger, tmp_path):
    cases = table(section(view(ledger, tmp_path, "--trial"), "Cases"))
    assert [id_ for id_, row in cases.items() if "suspect" in row["Claim"]] == [NEVER.lower()]
    kinds = ledger.json("coverage", "--trial")["kinds"]
    assert [row["rule"] for kind in kinds for row in kind["rules"] if row["suspect"]] == [NEVER]
    kinds = ledger.json("coverage", "--trial", "--implementation", "mini")["kinds"]
    assert [row["rule"] for kind in kinds for row in kind["rules"] if row["suspect"]] == [NEVER]
    assert not ledger.json("testcase", "show", "--id", NEVER.lower())["suspect"]


def test_a_large_report_has_a_page_for_each_kind_of_rule(ledger, tmp_path, monkeypatch):
    monkeypatch.setattr(markdown, "_CASES_ON_ONE_PAGE", 1)
    view(ledger, tmp_path)
    pages = {name: text.decode() for name, text in contents(tmp_path / "all").items()}
    rules = table(pages["validate_rules.md"])
    assert len(rules) == 180
    assert rules[IDLE]["mini 1"] == "cantTell: it was not exercised; must-reject: 1 passed"
    assert broken_links(tmp_path) == []


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_vendors_copy_leaves_out_why_text_cannot_violate_a_rule(
    ledger, tmp_path, monkeypatch, form
):
    reason = SimpleNamespace(reason="The exports of other break it.")
    monkeypatch.setattr("svt.reports.coverage.exemptions", lambda _: {IDLE: reason})
    monkeypatch.setattr(markdown, "_CASES_ON_ONE_PAGE", 1)
    for name, only in (("all", ()), ("own", ("--implementation", "mini"))):
        view(ledger, tmp_path / name, "--format", form, *only)
        assert (b"of other break" in b"".join(contents(tmp_path / name).values())) == (not only)


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.parametrize("source", [(), ("--trial",)])
def test_a_report_names_the_models_and_library_and_leaves_out_their_shared_output(
    ledger, tmp_path, form, source
):
    page = view(ledger, tmp_path, "--format", form, *source)
    for text in ("kiln.sysml, mill.sysml", LIBRARY, "part wheel;", "ownr", "model-labelled"):
        assert text in page
    assert SAID not in page


def test_a_run_is_shown_with_its_models_and_their_output(ledger):
    run = ledger.json("testrun", "show", *run_of(OWNER))
    assert run["witnesses"] == {name: sha256(text) for name, text in MODELS.items()}
    assert (run["failing_model"], run["library_export"]) == ("mill.sysml", LIBRARY)
    assert [step["role"] for step in run["steps"]] == list(MODELS)
    assert run["steps"][0]["stderr"] == SAID * 100
    assert "(700 more characters" in ledger("testrun", "show", *run_of(OWNER)).stdout


@pytest.mark.parametrize(
    ("rule", "models"), [(OWNER, ["mill.sysml"]), (NEVER, ["kiln.sysml"]), (IDLE, list(MODELS))]
)
def test_a_bundle_holds_the_model_that_shows_the_failure(ledger, tmp_path, rule, models):
    ledger("testrun", "bundle", *run_of(rule), "--out", tmp_path)
    assert contents(tmp_path / "model") == {name: MODELS[name] for name in models}
    issue = shown((tmp_path / "ISSUE.md").read_text(encoding="utf-8"))
    assert f"Load {', '.join(models)}" in issue
    assert MODELS[models[0]].decode()[:30] in issue
    assert ("“ownr” becomes “owner”" in issue) == (rule == OWNER)
    facts = json.loads((tmp_path / "run.json").read_bytes())
    assert [step["role"] for step in facts["steps"]] == models
    assert (list(facts["witnesses"]), facts["library_export"]) == (list(MODELS), LIBRARY)


def test_earl_and_junit_name_the_models_and_library_once(ledger, tmp_path):
    ledger("export", "earl", "--out", tmp_path)
    graph = json.loads((tmp_path / "mini-1.jsonld").read_bytes())["@graph"]
    (models,) = (node for node in graph if "svtx:witnessFile" in node)
    assert (len(models["svtx:witnessFile"]), models["svtx:libraryExport"]) == (2, [LIBRARY])
    link = [{"@id": models["@id"]}]
    assert sum(node.get("prov:wasDerivedFrom") == link for node in graph) == len(JUDGEMENTS)
    ledger("export", "junit", "--out", tmp_path)
    found = ElementTree.parse(tmp_path / "junit.xml").iterfind(".//property")
    properties = {each.get("name"): each.get("value") for each in found}
    assert properties["library export sha256"] == LIBRARY
    assert f"{sha256(MODELS['mill.sysml'])}  mill.sysml" in properties["witness models"]


def test_a_data_card_names_the_models_and_library(ledger, tmp_path):
    ledger("export", "dataset", "--out", tmp_path)
    card = shown((tmp_path / "README.md").read_text(encoding="utf-8"))
    (line,) = (line for line in card.splitlines() if "Rules on mini 1" in line)
    assert all(text in line for text in (sha256(MODELS["mill.sysml"]), "kiln.sysml", LIBRARY))


def test_a_query_sees_each_shared_step_once(ledger):
    counts = "SELECT (COUNT(DISTINCT ?step) AS ?steps) (COUNT(DISTINCT ?run) AS ?runs)"
    where = "WHERE { ?run svt:hasInvocation ?step . ?step svtx:witnessFile ?file }"
    assert ledger.json("query", f"{counts} {where}") == [{"steps": 2, "runs": len(JUDGEMENTS)}]
