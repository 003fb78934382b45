"""The data set loads, and one with a defect is never written."""

import json

import jsonschema
import pyarrow.json
import pytest

from desk import REVIEWER, VALID
from forgery import forge, stored
from svt.records.claims import CaseRevision
from svt.studies import dataset


def test_a_good_export_loads_and_fits_its_schema(quiz, tmp_path):
    large = VALID + "// padding\n" * 120_000
    more = [
        {"id": "large", "files": {"model.sysml": large}},
        {"id": "open", "expected": None},
        {"id": "small", "caution": "a | b"},
    ]
    quiz("testcase", "import", quiz.case_file(*more))
    quiz.confirm("small")
    quiz.run()
    quiz.answer(("q1", "aided", 1, 1), ("q1", "aided", 2, 0.5), ("q2", "bare", 1, "timeout"))
    hidden = quiz.case_file({"id": "zebra", "description": "A zebra."})
    quiz("sealed", "add", hidden, "--folder", tmp_path / "private", "--by", REVIEWER)
    out = tmp_path / "out"
    quiz("export", "dataset", "--out", out)

    schema = json.loads((out / "schema.json").read_text())
    tables = {name: pyarrow.json.read_json(out / f"{name}.jsonl") for name in schema["$defs"]}
    for name, table in tables.items():
        jsonschema.validate(table.to_pylist(), {"items": schema["$defs"][name]})
    cases = {row["id"]: row for row in tables["cases"].to_pylist()}
    assert set(cases) == {*quiz.cases, "large", "small"}
    assert (out / "files" / cases["large"]["files"][0]["sha256"]).read_text() == large
    results = tables["results"].to_pylist()
    assert tables["results"].schema.field("score").type == pyarrow.float64()
    assert [row["score"] for row in results if row["imported"]] in ([1, 0.5, None], [0.5, 1, None])
    assert {(row["case"], row["kind"]) for row in tables["defects"].to_pylist()} == {
        ("large", "not confirmed"),
        ("open", "left out"),
        ("small", "caution"),
        ("q2", "missing data"),
        (None, "left out"),
    }
    assert "confirmed (7), unconfirmed (1)" in (out / "README.md").read_text()
    assert not any(b"zebra" in path.read_bytes().lower() for path in out.glob("*.*"))


def empty_key(quiz, _monkeypatch):
    first = stored(quiz, CaseRevision)[0]
    forge(quiz, first.but(answer_schema='{"doors": {"type": "Str"}}', parents=(first.key,)))


def colliding_id(quiz, _monkeypatch):
    other = quiz.clone("other")
    quiz.add("new", description="One case.")
    other.add("new", description="Another case.")
    quiz.merge(other)


def duplicate_row(quiz, _monkeypatch):
    quiz("testcase", "import", quiz.case_file(quiz.question("q1") | {"id": "again"}))


def mixed_types(quiz, monkeypatch):
    quiz.run("--testcase", "q1")
    quiz.answer(("q1", "aided", 1, 1))
    sound = dataset._tool_result
    monkeypatch.setattr(dataset, "_tool_result", lambda *given: sound(*given) | {"score": "n/a"})


@pytest.mark.parametrize(
    ("plant", "rule"),
    [
        (empty_key, "EmptyAnswerKeyRule"),
        (colliding_id, "CollidingIdRule"),
        (duplicate_row, "DuplicateRowRule"),
        (mixed_types, "ColumnTypeRule"),
    ],
)
def test_a_planted_defect_is_refused_and_nothing_is_written(
    quiz, tmp_path, monkeypatch, plant, rule
):
    plant(quiz, monkeypatch)
    refusal = quiz("export", "dataset", "--out", tmp_path / "out", exits=1).stderr
    assert [line.split("\t")[1] for line in refusal.splitlines() if "\t" in line] == [rule]
    assert not (tmp_path / "out").exists()


def test_a_readme_of_another_kind_is_not_replaced(quiz, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    quiz("export", "dataset", "--out", tmp_path, exits=2)
    assert (tmp_path / "README.md").read_text() == "Mine."
