"""Cases as YAML: as people really save it, all or nothing, and within limits."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desk import VALID
from svt import plainyaml

FILE = """\
written_by: model
cases:
  - id: lid
    description: A lid is a door.
    intent:
      id: lids
      question: What is a lid?
      concerns: posterior-state
    grounds:
      - id: lid
        document: kiln
        section: 3.10
        page: 007
        quote: no
    method: constraint-eval
    subject: Kiln
    expression: on
    expected: true
    files:
      model.sysml: |
        package Kiln {
            attribute on = true;
        }
"""


def imported(desk, content, *options, exits=0):
    path = desk.config.with_name("given.yaml")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return desk("testcase", "import", *options, path, exits=exits)


def test_one_file_brings_a_case_its_intent_and_its_citation_as_they_were_typed(desk):
    imported(desk, FILE)
    case = desk.json("testcase", "show", "--id", "lid")
    (citation,) = case["citations"]
    assert (case["expected"], case["expression"], case["written_by"]) == ("true", "on", "model")
    assert (citation["section"], citation["page"], citation["quote"]) == ("3.10", "007", "no")


@pytest.mark.parametrize(
    "variant",
    [
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        f"\n\n# Lids\n---\n{FILE}\n\n---\n",
        FILE.replace("method: constraint-eval", "Method:   Constraint-Eval  ").replace(
            "cases", "CASES"
        ),
        FILE.replace("written_by", "Written-By").replace("id: lid\n", "id: LID\n"),
        FILE.replace("    subject: Kiln\n", "    <<: {subject: Kiln}\n    tolerance:\n"),
        FILE.replace("is a", "is\xa0a"),
    ],
    ids=["windows", "utf-16", "blank lines", "letter case", "ids", "merge", "no-break spaces"],
)
def test_an_ordinary_variant_reads_the_same(desk, variant):
    imported(desk, FILE)
    assert "0 cases added, 0 revised, 1 unchanged" in imported(desk, variant).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("- a list", "must be a mapping"),
        (FILE.replace("    method", "\tmethod"), "given.yaml:15: this is not YAML"),
        (FILE.replace("- id: lid\n    desc", "- id:\xa0lid\n    desc"), "line 3 has a no-break"),
        (FILE.replace("A lid is a door.", "<Fill\xa0in>"), "given.yaml:4: replace <fill in>"),
        (FILE.replace("expected", "expcted"), "did you mean expected?"),
        (FILE.replace("    subject: Kiln\n", "    expected: false\n"), "'expected' is given twice"),
        (FILE.replace("    description: A lid is a door.\n", ""), "needs its description"),
        (FILE + FILE.partition("cases:\n")[2], "the id 'lid' is repeated"),
        (FILE.replace("expected: true", "expected: yes"), "given.yaml:18: 'yes' is not an"),
        (FILE.replace("quote: no", "quote: !!python/name:os.system"), "YAML tag"),
        (FILE.replace("model.sysml", "../model.sysml"), "cannot be the name of an input file"),
        (FILE.replace("door", "döör").encode("cp1252"), "given.yaml:4: the case file is not UTF-8"),
        ("cases: &loop [*loop]", "names nothing that is complete"),
    ],
    ids=lambda each: "" if len(each) > 50 else None,
)
def test_a_bad_file_gets_its_line_and_cause_and_nothing_is_imported(desk, content, message):
    before = desk.files()
    assert message in imported(desk, content, exits=2).stderr
    assert desk.files() == before


def test_one_bad_case_keeps_the_good_ones_out(desk):
    before = desk.files()
    file = desk.case_file({"id": "good"}, {"id": "bad", "intent": "values"})
    desk("testcase", "import", file, exits=1)
    assert desk.files() == before


def test_a_changed_case_is_revised_only_with_update(desk):
    imported(desk, FILE)
    changed = FILE.replace("on = true", "on = not false")
    assert "--update" in imported(desk, changed, exits=2).stderr
    assert "1 revised" in imported(desk, changed, "--update").stderr
    assert "not false" in desk.json("testcase", "show", "--id", "lid")["files"]["model.sysml"]
    assert "on = true" in (desk.root / "ledger/fixtures/lid/model.sysml").read_text()
    desk("verify")


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfa\r\n\tb  \r\n",
        b"\xff\x00",
        b"",
        b"  indented\n\n\n",
        b"~",
        b"x" * (2**20 + 1),
    ],
    ids=lambda content: ascii(content[:9]),
)
def test_a_fixture_keeps_its_bytes_through_import_export_and_import(desk, content):
    desk.config.with_name("raw.sysml").write_bytes(content)
    desk("testcase", "import", desk.case_file({"id": "one", "files": ["raw.sysml"]}))
    assert (desk.root / "ledger/fixtures/one/raw.sysml").read_bytes() == content
    before = desk.files()
    imported(desk, desk("testcase", "export").stdout_bytes, "--update")
    assert desk.files() == before


@given(st.text())
def test_any_text_survives_being_dumped_and_loaded(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "dumped.yaml"
    path.write_bytes(plainyaml.dump({"key": text}).encode())
    assert plainyaml.load(path, "the file")[0].value["key"].value == text


def sparse(path, megabytes):
    path.touch()
    os.truncate(path, megabytes * 2**20 + 1)
    return path


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(45))
CAPPED = (
    "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**28,) * 2); import svt.__main__"
)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory limit that the system enforces")
@pytest.mark.parametrize(
    "limit",
    [
        *("aliases", "depth", "case file", "fixture", "files", "pdf"),
        *("total listed", "total named", "total of a twin", "total of a task", "total of options"),
    ],
)
def test_each_limit_is_refused_under_a_memory_cap(desk, tmp_path, limit):
    file, words = tmp_path / "cases.yaml", ["testcase", "import"]
    large = [sparse(tmp_path / f"{n}.sysml", 19) for n in range(200)] if "total" in limit else []
    match limit:
        case "total listed":
            desk.case_file({"id": "one", "files": [path.name for path in large]})
        case "total named":
            desk.case_file({"id": "one", "files": {p.name: {"path": p.name} for p in large}})
        case "total of a twin":
            names = [path.name for path in large[:3]]
            desk.case_file({"id": "one", "expected": "violated", "files": names, "twin": names})
        case "total of a task":
            task = {"id": "T", "question": "Which?", "answer_schema": {"n": {"type": "number"}}}
            file.write_text(
                plainyaml.dump({"tasks": [task | {"mcp_files": [path.name for path in large]}]})
            )
        case "total of options":
            words = ["testcase", "add", "--id=one", "--description=Big.", "--intent=doors"]
            words += ["--method=structural-check", *(f"--input-file={path}" for path in large)]
            file = "--expected=clean"
        case "aliases":
            file.write_text(BOMB)
        case "depth":
            file.write_text("cases: " + "[" * 100_000)
        case "case file":
            sparse(file, 2000)
        case "fixture":
            desk.case_file({"id": "one", "files": [sparse(tmp_path / "big.sysml", 2000).name]})
        case "files":
            desk.case_file({"id": "one", "files": {f"{n}.sysml": VALID for n in range(1001)}})
        case "pdf":
            file, words = sparse(tmp_path / "big.pdf", 2000), ["document", "attach"]
    command = [sys.executable, "-c", CAPPED, *words, file]
    done = subprocess.run(command, env=desk.environment(), capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert "the limit of" in done.stderr
