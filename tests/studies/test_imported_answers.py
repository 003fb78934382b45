"""Task files, answer files, and questions that tools answer."""

import json

import pytest

from desk import Desk
from forgery import forge, stored
from svt.records.answers import Answer

TASKS = """\
tasks:
  - id: K1
    name: Doors
    type: counting
    difficulty: easy
    question: Which doors has the kiln, and is it hot?
    mcp_files: [old/kiln.sysml, new/kiln.sysml, absent.sysml, ../outside.sysml]
    answer_schema:
      doors: {type: ListStr, expected_set: [Front, Rückwand]}
      hot: {type: Bool, expected: false}
  - id: K2
    question: How wide is it?
    mcp_files: []
    answer_schema:
      width: {type: Float, expected: 2.5}
"""
CSV = """\
case,condition,repetition,answer,error
K1,aided,1,"{""doors"": [""kiln::front"", ""rückwand""]}",
K2,aided,1,"{""width"": 2.55}",
K2,aided,2,,"timed out, twice"
"""
JSONL = """\
{"case": "K1", "condition": "aided", "repetition": 1, "answer": {"doors": ["front", "Rückwand"]}}
{"case": "K2", "condition": "aided", "repetition": 1, "answer": {"width": 2.55}, "error": null}
{"case": "K2", "condition": "aided", "repetition": 2, "error": "timed out, twice"}
"""
SEMICOLONS = CSV.replace(", ", "\0").replace(",", ";").replace("\0", ", ")


@pytest.fixture
def score(tmp_path):
    (tmp_path / "tasks.yaml").write_text(TASKS, encoding="utf-8")

    def call(content, exits=0):
        path = tmp_path / "answers.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        nowhere = Desk(tmp_path / "no-ledger", tmp_path / "no-config")
        arguments = ("answers", "score", tmp_path / "tasks.yaml", path, "--format", "json")
        return nowhere(*arguments, exits=exits)

    return call


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        JSONL,
        json.dumps([json.loads(line) for line in JSONL.splitlines()], indent=2),
        JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        f"sep=;\n{SEMICOLONS}".replace(";1;", ";1,0;"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "Answers of Tuesday,,,,\n,,,,\n" + CSV.replace("case,", " Case ,") + ",,,,\n",
        CSV.replace('",\n', '",NA\n').replace(",,", ",NA,"),
    ],
    ids=range(9),
)
def test_answers_score_the_same_however_they_were_saved(score, content):
    result = score(content)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(e["case"], e["repetition"], e["score"], e["error"]) for e in lines] == [
        ("K1", 1, 0.5, None),
        ("K2", 1, 1, None),
        ("K2", 2, None, "timed out, twice"),
    ]
    assert "mean 0.750 over 2 cases; 2 scored, 1 missing" in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CSV.encode("cp1252"), ":2: the answer file is not UTF-8"),
        (CSV.replace('""width""', "“width”"), ":3: the answer cannot be read"),
        (CSV.replace('"timed out, twice"', "timed out, twice"), ":4: the row has more cells"),
        (CSV.replace('"timed out, twice"', ""), ":4: it has neither an answer nor an error"),
        (CSV.replace('twice"', "twice") + "K2,aided,3,{},\n", ":4: a quote in this row is never"),
        (CSV.replace(",2,", ",2 Jan,"), ":4: the repetition '2 Jan' is not a whole number"),
        (CSV.replace("case,", "task,"), "no header names the columns"),
        (CSV.replace("K2", "K9"), "has no task 'K9'"),
        (JSONL.replace("null", '"late"'), ":2: it has both an answer and an error"),
        (JSONL[:-9], ":3: this is not JSON"),
        (JSONL.replace("2.55", "[" * 99 + "]" * 99), "nested past the limit"),
        ("\n", "no header"),
    ],
    ids=range(12),
)
def test_an_unreadable_answer_file_gets_its_cause_and_no_score(score, content, cause):
    result = score(content, exits=2)
    assert cause in result.stderr
    assert not result.stdout


def test_a_task_file_imports_as_drafts_with_the_models_beside_it(desk, tmp_path):
    (tmp_path / "outside.sysml").write_text("private")
    for age in ("old", "new"):
        (tmp_path / "tasks" / age).mkdir(parents=True)
        (tmp_path / "tasks" / age / "kiln.sysml").write_text(f"package {age};")
    (tasks := tmp_path / "tasks" / "tasks.yaml").write_text(TASKS, encoding="utf-8")
    assert "absent.sysml, ../outside.sysml" in desk("testcase", "import", tasks).stderr
    cases = desk.json("testcase", "list")
    assert [(e["id"], e["status"], e["category"]) for e in cases] == [
        ("k1", "draft", "counting"),
        ("k2", "draft", None),
    ]
    files = {path.name for path in (desk.root / "ledger/fixtures/k1").iterdir()}
    assert files == {"old--kiln.sysml", "new--kiln.sysml"}
    desk("testcase", "export", "--out", tmp_path / "again.yaml")
    assert "2 unchanged" in desk("testcase", "import", tmp_path / "again.yaml").stderr


def test_a_harness_failure_is_recorded_and_counted_but_in_no_mean_or_census(quiz):
    outcome_counts = quiz.json("report")
    rows = [("q1", "aided", 1, 1), ("q1", "aided", 2, 0), ("q2", "aided", 1, 1)]
    quiz.answer(*rows, ("q2", "aided", 2, "rate limit"))
    listed = quiz.json("answers", "list", "--condition", "aided")
    assert [each["score"] for each in listed] == [1, 0, 1, None]
    assert quiz.json("answers", "show", "--id", listed[0]["id"])["fields"]["hot"] is True
    assert quiz.json("answers", "condition", "show", "--id", "aided")["tools"] == ["search"]
    quiz("view")
    page = (quiz.root / "reports" / "all.md").read_text(encoding="utf-8")
    assert "| aided | Fictional Assistant 1 | search | 0.750 | 2 | 3 | 1 |" in page
    assert quiz.json("report") == outcome_counts
    quiz("verify")


def test_an_import_is_whole_or_nothing_and_replaces_no_answer(quiz):
    quiz.answer(("q1", "aided", 1, "timeout"))
    quiz("testcase", "set-description", "--id", "q6", "--description", "Another question?")
    before = quiz.files()
    assert "0 answers imported" in quiz.answer(("Q1", "aided", 1, "timeout")).stderr
    for row, cause in (
        (("q1", "aided", 1, 1), "already given"),
        (("q2", "aided", 1, 0), "already given"),
        (("q1", "stranger", 1, 1), "unknown condition"),
        (("q6", "aided", 1, 1), "changed after"),
    ):
        assert cause in quiz.answer(("q2", "aided", 1, 1), row, exits=2).stderr
    assert quiz.files() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"repetition": 2, "score": "1"}, "not what its answer earns"),
        ({"repetition": 2, "content": None, "error": "timeout", "score": "0"}, "missing data"),
        ({"content": "{}", "score": "0"}, "RepetitionRule"),
    ],
)
def test_verify_finds_a_forged_answer(quiz, changes, cause):
    quiz.answer(("q1", "aided", 1, 0.5))
    forge(quiz, stored(quiz, Answer)[0].but(**changes))
    assert cause in quiz("verify", exits=1).stdout


MODEL = "package Kiln {\n    attribute doors = 1;\n    attribute vents = 4;\n}\n"
DOORS = {"type": "Float", "expected": "1", "expression": "doors"}
PROSE = {"type": "Str", "expected": "brick"}


def test_a_tool_answers_the_fields_that_are_expressions_and_no_others(quiz):
    schemas = {
        "right": {
            "a": DOORS,
            "b": {"type": "Bool", "expected": "y", "expression": "doors < vents"},
        },
        "half": {"a": DOORS, "b": DOORS | {"expression": "vents"}},
        "mistyped": {"a": {"type": "Bool", "expected": "true", "expression": "doors"}},
        "mixed": {"a": DOORS, "b": PROSE},
        "prose": {"b": PROSE},
        "unread": {"a": DOORS},
    }
    cases = [
        quiz.question(
            id,
            answer_schema=schema,
            subject="Kiln",
            files={"model.sysml": MODEL + "// garbage" * (id == "unread")},
        )
        for id, schema in schemas.items()
    ]
    found = quiz.lines("try", quiz.case_file(*cases), "--implementation", "mini")
    assert {e["testcase"]: (e["outcome"], e["score"], e["unchecked"]) for e in found} == {
        "right": ("passed", 1, []),
        "half": ("failed", 0.5, []),
        "mistyped": ("failed", 0, []),
        "mixed": ("passed", 1, ["field b"]),
        "prose": ("inapplicable", None, []),
        "unread": ("cantTell", None, []),
    }
