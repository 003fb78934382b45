"""When a study is confirmatory, and when it is not."""

from xml.etree import ElementTree

from desk import MINIATURE
from forgery import forge, stored
from svt.records.runs import Verdict
from svt.records.studies import Registration


def register(desk, *more, treatment="aided", control="bare", suite="quiz", exits=0):
    return desk(
        *("study", "register", "--id", "aid", "--hypothesis", "Search helps."),
        *("--direction", "greater", "--treatment", treatment, "--control", control),
        *("--suite", suite, *more),
        exits=exits,
    )


def answer_all(quiz):
    aided = [(case, "aided", 1, 1) for case in quiz.cases]
    quiz.answer(*aided, *((case, "bare", 1, 0.5 * (case < "q3")) for case in quiz.cases))


def analyse(desk):
    return desk.json("study", "analyse", "--id", "aid")


def deviate(desk, *change, exits=0):
    return desk("study", "deviate", "--id", "aid", "--reason", "It had to.", *change, exits=exits)


def test_a_study_that_went_as_registered_is_confirmatory(quiz):
    register(quiz)
    assert "nothing can be tested" in quiz("study", "analyse", "--id", "aid").stdout
    answer_all(quiz)
    found = analyse(quiz)
    assert (found["status"], found["significant"]) == ("confirmatory", True)
    assert (found["overall"]["p"], found["overall"]["difference"]) == (1 / 64, 5 / 6)
    assert [(e["category"], e["p"]) for e in found["categories"]] == [
        ("early", 1 / 16),
        ("late", 1 / 4),
    ]
    assert len(ElementTree.parse(found["plot"]).findall("{*}circle")) == 3
    text = quiz("study", "analyse", "--id", "aid").stdout
    assert "no trial was seen" in text and "when imported answers were made" in text
    assert quiz.json("study", "list") == [quiz.json("study", "show", "--id", "aid")]
    quiz("verify")


def test_a_registration_after_the_scores_is_exploratory(quiz):
    answer_all(quiz)
    assert "so it is exploratory" in register(quiz).stderr
    deviate(quiz, "--change", "We registered late.")
    found = analyse(quiz)
    assert found["status"] == "exploratory"
    assert found["why_exploratory"] == [
        "the registration is not an ancestor of 12 of its 12 results"
    ]


def test_order_is_ancestry_and_not_the_clock(quiz):
    other = quiz.clone("other")
    register(quiz)
    answer_all(other)
    quiz.merge(other)
    assert "not an ancestor" in analyse(quiz)["why_exploratory"][0]


def test_a_frozen_thing_may_change_only_with_a_deviation(quiz):
    register(quiz)
    answer_all(quiz)
    quiz("testcase", "set-description", "--id", "q6", "--description", "An easier question?")
    quiz.answer(("q1", "aided", 2, 1))
    revised, repeated = analyse(quiz)["why_exploratory"]
    assert "q6: revised" in revised and "(q1)" in repeated
    deviate(quiz, "--exclude", "q6", "--accept", "repetitions")
    found = analyse(quiz)
    assert (found["status"], found["overall"]["pairs"]) == ("confirmatory", 5)
    assert [(e["reason"], e["results_before_it"]) for e in found["deviations"]] == [
        ("It had to.", 11)
    ]


def test_the_question_may_change_before_the_scores_and_not_after(quiz):
    register(quiz)
    deviate(quiz, "--alpha", "0.01")
    answer_all(quiz)
    found = analyse(quiz)
    assert (found["status"], found["significant"]) == ("confirmatory", False)
    deviate(quiz, "--alpha", "0.05")
    assert analyse(quiz)["why_exploratory"] == [
        "a deviation changed the alpha after scores existed"
    ]


def test_missing_data_is_counted_and_never_a_zero(quiz):
    register(quiz)
    rows = [(case, each, 1, 1) for case in quiz.cases[1:] for each in ("aided", "bare")]
    quiz.answer(*rows, ("q1", "aided", 1, 1), ("q1", "bare", 1, "provider down"))
    found = analyse(quiz)
    assert (found["status"], found["unpaired"]) == ("confirmatory", ["q1"])
    assert found["missing"] == {"treatment": {}, "control": {"harness error": 1}}
    assert found["overall"]["notes"][0] == "the two conditions score the same on every case"


def test_a_later_pin_and_a_changed_score_each_need_a_deviation(desk, tmp_path):
    desk.add("one", confirmed=True)
    desk("suite", "add", "--id", "one", "--all")
    register(desk, treatment="mini@1", control="mini", suite="one")
    (patched := tmp_path / "patched.py").write_text(MINIATURE.read_text() + "# patched\n")
    desk.config.write_text("")
    desk.declare("mini", program=patched)
    commit = desk.json("version", "list", "--implementation", "mini")[0]["commit"]
    desk("version", "pin", "--implementation", "mini", "--label", "1", "--commit", commit)
    desk.run()
    (verdict,) = stored(desk, Verdict)
    forge(desk, verdict.but(outcome="failed", supersedes=(verdict.key,)))
    pins, scoring = analyse(desk)["why_exploratory"]
    assert "pinned later" in pins and "another score" in scoring
    deviate(desk, "--accept", "pins", "--accept", "scoring")
    assert analyse(desk)["status"] == "confirmatory"


def test_a_plan_that_makes_no_sense_is_refused_and_a_registration_is_frozen(quiz):
    assert "between 0 and 0.5" in register(quiz, "--alpha", "nan", exits=2).stderr
    assert "unknown version" in register(quiz, treatment="mini@9", exits=2).stderr
    assert "unknown condition" in register(quiz, control="nobody", exits=2).stderr
    register(quiz)
    assert "already exists" in register(quiz, exits=2).stderr
    assert "changes nothing" in deviate(quiz, "--seed", "0", exits=2).stderr
    forge(quiz, stored(quiz, Registration)[0].but(direction="less"))
    assert "FrozenRule" in quiz("verify", exits=1).stdout


def test_a_real_study_compares_two_versions_of_a_real_tool(quiz, real_build):
    for label in ("0.10.0", "0.11.0"):
        real_build("opensysml", label)
    model = 'package Kiln {\n    attribute doors = 7 / 2;\n    attribute clay = "red";\n}\n'
    schema = {
        "doors": {"type": "Float", "expected": "3.5", "expression": "doors"},
        "few": {"type": "Bool", "expected": "false", "expression": "doors < 3"},
        "clay": {"type": "Str", "expected": "red", "expression": "clay"},
        "hues": {"type": "ListStr", "expected_set": ["tan", "red"], "expression": '(clay, "tan")'},
    }
    case = quiz.question("real", answer_schema=schema, subject="Kiln", files={"k.sysml": model})
    quiz("testcase", "import", quiz.case_file(case))
    quiz.confirm("real")
    quiz("suite", "add", "--id", "real", "--testcase", "real")
    new, old = "opensysml@0.11.0", "opensysml@0.10.0"
    register(quiz, "--repetitions", "2", treatment=new, control=old, suite="real")
    quiz("run", "--suite", "real", "--implementation", new, "--implementation", old, "--repeat", 2)
    found = analyse(quiz)
    assert found["status"] == "confirmatory"
    assert found["scores"] == [{"case": "real", "treatment": 1, "control": 1}]
    assert "0 new verdicts" in quiz("rescore").stderr
