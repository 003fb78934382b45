"""Keys that can be trusted: drafted from two tools, grounded in a corpus, or judged by a tool."""

import json

import pytest
import yaml

from assistants.conftest import write_corpus
from review_support import page
from svt.corpus_files import ModelCorpus
from svt.methods.cycle.facts import Fact, Facts
from svt.progress import quietly
from svt.records import answers, scoring
from svt.studies import importing
from svt.studies.drafting import TaskDrafter

GENERATIVE = """\
tasks:
  - id: G1
    type: generative
    question: Write a definition of a lid.
    answer_schema:
      parses: {type: Bool, expected: true}
      names_it: {type: StrContains, expected: part def Lid}
"""


def drafted(lab, *options):
    lab("answers", "tasks", lab.corpus, "--out", lab.tasks, *options)
    keys = {}
    for task in yaml.safe_load(lab.tasks.read_text())["tasks"]:
        (field,) = task["answer_schema"].values()
        subject = next(word for word in task["question"].rstrip("?").split() if "::" in word)
        keys[task["type"], subject] = field.get("expected_set") or field["expected"]
    return keys


def test_a_drafted_key_is_the_whole_answer_across_files(lab, exporters):
    write_corpus(
        lab.corpus,
        {"alone.sysml": "package Alone { part def A { part b; } part def C :> A { part :>> b; } }"},
    )
    assert drafted(lab) == {
        ("members", "Kilns::Kiln"): ["Kilns::Kiln::door", "Kilns::Kiln::width"],
        ("members", "Kilns::Oven"): ["Kilns::Oven::heat"],
        ("members", "Alone::A"): ["Alone::A::b"],
        ("typing", "Kilns::Door"): ["Kilns::Kiln::door", "Yard::spare"],
        ("specialization", "Kilns::Oven"): ["Kilns::Kiln"],
        ("specialization", "Alone::A"): ["Alone::C"],
        ("value", "Kilns::Kiln::width"): "2.5",
        ("value", "Kilns::Oven::heat"): "900.5",
    }
    assert "name its folder with --corpus" in lab("testcase", "import", lab.tasks, exits=2).stderr
    (lab.corpus / "alone.sysml").unlink()
    assert (
        "another corpus"
        in lab("testcase", "import", lab.tasks, "--corpus", lab.corpus, exits=2).stderr
    )


def test_an_invalid_file_costs_only_the_keys_that_it_could_change(lab, exporters):
    write_corpus(
        lab.corpus, {"shed.sysml": "package Shed { part a : Missing; part b : Kilns::Door; }"}
    )
    assert {kind for kind, _ in drafted(lab)} == {"members", "value"}


def test_no_task_is_drafted_whose_answer_a_careful_reader_could_give_otherwise(lab, exporters):
    model = """package P {
        port def Plug; port a : Plug; port b : ~Plug;
        part def In { attribute x; attribute y; }
        part def Out { part inner : In; }
        part def Out2 :> Out { attribute x2 :>> inner.x; }
        part def In2 :> In { attribute x3 :>> x; attribute y3 :>> y; }
        attribute short = 0.1; attribute long = 0.12345678901234567890123;
    }"""
    lab.corpus = write_corpus(lab.folder / "unclear", {"p.sysml": model})
    assert {key for key in drafted(lab) if key[0] not in ("members", "specialization")} == {
        ("typing", "P::In"),
        ("redefinition", "P::In::y"),
        ("value", "P::short"),
    }
    assert "qualified" in lab.tasks.read_text()


def test_a_named_relationship_is_not_taken_for_the_type_that_it_relates():
    lines = ("P::C specialization P::A", "P::Gen specialization P::A", "P::Gen source P::B")
    lineage = dict.fromkeys(("P::A", "P::B", "P::C"), ("P", "Classifier"))
    facts = Facts(frozenset(Fact(*line.split()) for line in lines), lineage)
    drafter = TaskDrafter(ModelCorpus({"p.kerml": "package P;"}), {"p.kerml": ["P"]})
    drafter.read(lambda _: [facts, facts], quietly)
    assert drafter.sample(10, 0) == []


def test_two_lists_that_only_overlap_give_no_key():
    def facts(*typed):
        lineage = dict.fromkeys(("P::T", *typed), ("P", "PartUsage"))
        return Facts(frozenset(Fact(name, "typing", "P::T") for name in typed), lineage)

    drafter = TaskDrafter(ModelCorpus({"p.sysml": "package P;"}), {"p.sysml": ["P"]})
    drafter.read(lambda _: [facts("P::a", "P::b"), facts("P::a")], quietly)
    assert (drafter.sample(10, 0), drafter.disagreed) == ([], {("typing", "P::T")})


def test_one_tool_is_not_enough_for_a_key(lab, exporters):
    words = ("answers", "tasks", lab.corpus, "--out", lab.tasks, "--implementation=opensysml")
    assert "two independent tools" in lab(*words, exits=2).stderr


def answers_file(lab, *given):
    rows = (
        {"case": "G1", "condition": "a", "repetition": n, "answer": e} for n, e in enumerate(given)
    )
    lab.out.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return lab.out


@pytest.fixture
def generative(lab):
    lab.tasks.write_text(GENERATIVE)
    lab("testcase", "import", lab.tasks, "--corpus", lab.corpus)
    lab("answers", "condition", "add", "--id=a", "--subject=Example Assistant")
    return lab


def test_a_corpus_grounds_a_task_and_a_person_must_still_confirm_it(generative):
    lab, file = generative, answers_file(generative, {})
    assert "is not confirmed" in lab("answers", "import", file, exits=2).stderr
    lab.confirm("G1")
    lab("answers", "import", file)
    (lab.corpus / "more.sysml").write_text("package More;")
    assert (
        "voids" in lab("testcase", "import", "--update", lab.tasks, "--corpus", lab.corpus).stderr
    )


def revise(lab, category, text=GENERATIVE, **options):
    lab.tasks.write_text(text.replace("generative", category))
    command = ("testcase", "import", "--update", lab.tasks, "--corpus", lab.corpus)
    return lab(*command, **options).stderr


@pytest.mark.parametrize(("first", "other"), [("generative", "layer"), ("layer", "generative")])
def test_a_change_of_category_cannot_change_a_key(lab, first, other):
    revise(lab, first)
    assert "would change its answer key" in revise(lab, other, exits=2)
    assert "1 unchanged" in revise(lab, first)
    # Other fields are another claim, but the first ones would revive its confirmations.
    assert "1 revised" in revise(lab, other, GENERATIVE.replace("def Lid", "def Cover"))
    assert "would change its answer key" in revise(lab, other, exits=2)
    assert "1 revised" in revise(lab, first)


def test_a_task_may_change_category_if_its_key_stays(lab):
    text = GENERATIVE.replace("parses", "is_round")
    revise(lab, "generative", text)
    assert "1 revised" in revise(lab, "layer", text)


def test_a_task_that_an_earlier_svt_moved_still_imports(lab, monkeypatch):
    revise(lab, "layer")
    with monkeypatch.context() as patch:
        patch.setattr("svt.claims.authoring.changes_key_by_category", lambda *_: False)
        revise(lab, "generative")
    assert "1 unchanged" in revise(lab, "generative")
    assert "would change its answer key" in revise(lab, "layer", exits=2)


def test_a_reviewer_reads_each_key_with_all_that_decides_its_score(generative):
    generative.tasks.write_text("""\
tasks:
  - id: keys
    question: What is a kiln?
    answer_schema:
      hot: {type: Bool, expected: yes}
      lid: {type: StrContains, expected: Lid, in: model}
      model: {type: Model, expected: accepted}
      name: {type: Str, expected: "a\\nb", fold_case: no}
      parts: {type: ListStr, expected_set: [door, "flue, inner"]}
      shape: {type: Enum, allowed: [box, dome], fold_case: no}
      size:
        type: Dict
        schema:
          depth: {type: Float, expected: 1}
          width: {type: Float, expected: 2.5, expression: door.width}
""")
    generative("testcase", "import", generative.tasks, "--corpus", generative.corpus)
    shown = page(generative, "keys")
    for line in (
        '"hot" (weight 1/7): true',
        ': contains "Lid"; in any letter case; read from the field "model"',
        ': a model, of which a tool says "accepted"',
        ': the name "a\\nb"',
        ': the set of names ["door", "flue, inner"], with an F1 of at least 0.8; in any letter',
        ': one of "box", "dome"',
        '"size.width" (weight 1/14): 2.5 ± 0.05; a tool evaluates "door.width"',
    ):
        assert line in shown


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("a: {type: Float, expected: 1}, b: {type: Enum, allowed: [x]}", []),
        ("a: {type: Str, expected: x}", ["`::` suffix"]),
        ("a: {type: ListStr, expected_set: [x]}", ["`::` suffix"]),
        ("a: {type: Float, expected: 1, expression: x}", []),
        (
            "a: {type: Float, expected: 1, expression: x}, b: {type: Float, expected: 1}",
            ["scored only on"],
        ),
    ],
)
def test_a_reviewer_is_told_only_the_scoring_rules_that_apply(lab, fields, expected):
    lab.tasks.write_text(f"tasks: [{{id: key, question: Which, answer_schema: {{{fields}}}}}]")
    lab("testcase", "import", lab.tasks, "--corpus", lab.corpus)
    shown = page(lab, "key")
    assert [e for e in ("(weight", "`::` suffix", "scored only on") if e in shown] == expected


def test_a_reviewer_reads_a_generative_key_as_it_is_scored(lab):
    more = """\
      other: {type: StrContains, expected: Hinge, in: notes}
      more: {type: Dict, schema: {nested: {type: StrContains, expected: Seal}}}
"""
    lab.tasks.write_text(GENERATIVE + more)
    lab("testcase", "import", lab.tasks, "--corpus", lab.corpus)
    lines = page(lab, "g1").splitlines()
    from_model = [line for line in lines if 'read from the field "model"' in line]
    assert len(from_model) == 3
    for key in ('a tool says "parses"', 'contains "part def Lid"', 'contains "Hinge"'):
        assert any(key in line for line in from_model)
    assert any('contains "Seal"' in line for line in lines)


def test_a_written_model_is_judged_by_a_tool_and_never_on_its_own_word(generative, exporters):
    expected = {
        "part def Lid :> Unknown;": 1,
        "Here it is:\n```sysml\npart def Lid;\n```": 1,
        "part def Lid {": 0.5,
        "```\npart def Lid;\n```\nIt is cut short:\n```\npart def {": 0.5,
        "package P; // part def Lid": 0.5,
        "/* part def Lid */": 0,
        "": 0,
    }
    claimed = {"parses": True, "names_it": "part def Lid"}
    file = answers_file(generative, *({**claimed, "model": text} for text in expected))
    generative.confirm("G1")
    for words in (("score", generative.tasks), ("import",)):
        assert [row["score"] for row in generative.lines("answers", *words, file)] == [
            *expected.values()
        ]
    assert generative.json("rescore") == []
    generative("verify")


def test_a_model_that_must_be_accepted_needs_a_tool_with_every_phase(lab, exporters):
    lab.tasks.write_text(
        "tasks: [{id: G1, question: Go., answer_schema: "
        "{model: {type: Model, expected: accepted}}}]"
    )
    file = answers_file(lab, {"model": "part def Lid;"}, {"model": "part def Lid :> Unknown;"})
    assert [row["score"] for row in lab.lines("answers", "score", lab.tasks, file)] == [1, 0]
    said = lab(
        "answers", "score", lab.tasks, file, "--implementation=sysml-toolkit-sdk", exits=2
    ).stderr
    assert "does no validation checks" in said


def test_an_answer_that_was_taken_on_its_word_is_corrected_by_rescore(generative, monkeypatch):
    lab = generative
    lab.confirm("G1")
    with monkeypatch.context() as released:
        released.setattr(scoring, "VERSION", "1")
        released.setattr(
            importing, "schema_of", lambda case: answers.answer_schema.parse(case.answer_schema)
        )
        lab("answers", "import", answers_file(lab, {"parses": True, "names_it": "part def Lid"}))
    assert "see: svt rescore" in lab("answers", "import", lab.out).stderr
    assert [row["score"] for row in lab.json("answers", "list")] == [1]
    assert [(row["before"], row["outcome"]) for row in lab.json("rescore")] == [
        ("score 1", "score 0")
    ]
    assert lab.json("rescore") == []
    assert "rescore" not in lab("answers", "import", lab.out).stderr
    assert [row["score"] for row in lab.json("answers", "list")] == [0]
    assert [row["score"] for row in lab.json("query", "answers")] == ["0"]
    lab("verify")


def test_tasks_of_one_id_in_two_files_are_both_imported(lab):
    (other := lab.folder / "vehicle_tasks.yaml").write_text(
        lab.tasks.read_text().replace("2.5", "3")
    )
    lab("testcase", "import", lab.tasks, other)
    lab("testcase", "import", other, "--id-prefix=again-")
    assert {case["id"] for case in lab.json("testcase", "list")} == {
        "width",
        "vehicle-tasks-width",
        "again-width",
    }
