"""From a search to a case file that only needs filling in."""

import re
from pathlib import Path

import pytest
import yaml

from desk import UNRESOLVED, VALID
from svt.methods import METHODS
from terminal import on_terminal
from tiny_pdf import write_pdf

LOCKED = "If a door is locked, then it is not open."
PAGES = [
    f"# 7 Description\n(Informative)\n# 7.1 Doors\nKilns get hot. {LOCKED} A tray: it is #1.",
    "# 8 Metamodel\n# 8.1 Kiln\nA kiln holds trays. A kiln must have one door. Kilns get hot.",
]


@pytest.fixture
def desk(desk, tmp_path, monkeypatch):
    pdf = write_pdf(tmp_path / "oven.pdf", PAGES)
    desk("document", "add", "--id=oven", "--doc-number=1", "--title=Oven", "--local-path", pdf)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return desk


def new(desk, *words, exits=0):
    return desk("testcase", "new", "--id", "one", *words, exits=exits)


def written(path="one.yaml"):
    (case,) = yaml.safe_load(Path(path).read_text(encoding="utf-8"))["cases"]
    return case


def fill_in(path="one.yaml", model=VALID, **values):
    """Type each value after its key, as an author would."""
    usual = {"description": "A kiln must be accepted.", "question": "Is a kiln valid?"}
    text = Path(path).read_text(encoding="utf-8")
    for key, value in (usual | values).items():
        text = re.sub(rf"(?m)^([ -]*{key}):( <fill in>)?$", rf"\1: {value}", text)
    text = re.sub(
        r"(?m)^ {8}<fill in>\n", "".join(f"{' ' * 8}{s}\n" for s in model.splitlines()), text
    )
    Path(path).write_text(text, encoding="utf-8")
    return path


def cite(desk, id_, quote, *place):
    desk("citation", "add", "--id", id_, "--document", "oven", "--quote", quote, *place)


def test_a_few_words_of_a_sentence_become_a_case_that_passes_once_filled_in(desk):
    before = desk.files()
    assert new(desk, "--quote", "DOOR is locked").stdout == "one.yaml\n"
    assert desk.files() == before
    place = {"document": "oven", "section": "7.1", "page": "1"}
    assert written()["grounds"] == [{"id": "one", **place, "quote": LOCKED}]
    twin = f'{{model.sysml: "{UNRESOLVED.replace("Missing", "Door")}"}}'.replace("\n", " ")
    fill_in(
        model=UNRESOLVED, expected="rejected", phase="resolution", places="model.sysml:3", twin=twin
    )
    (result,) = desk.lines("try", "one.yaml", "--implementation", "mini")
    assert (result["outcome"], result["unchecked"]) == ("passed", [])
    assert desk("testcase", "import", "one.yaml").stderr == "1 case added, 0 revised, 0 unchanged\n"


@pytest.mark.parametrize("method", [name for name, m in METHODS.items() if not m.generated_by])
@pytest.mark.parametrize("command", [("testcase", "import"), ("try",)], ids=" ".join)
def test_exactly_the_unfilled_lines_are_refused(desk, method, command):
    new(desk, "--method", method)
    lines = enumerate(Path("one.yaml").read_text().split("\n"), 1)
    unfilled = [n for n, line in lines if "<fill in>" in line and not line.startswith("#")]
    stderr = desk(*command, "one.yaml", exits=2).stderr
    assert list(map(int, re.findall(r"error: one.yaml:(\d+)", stderr))) == unfilled
    assert stderr.count("replace <fill in>") == len(unfilled)
    assert "warning" not in stderr


@pytest.mark.parametrize(
    ("method", "values"),
    [
        ("structural-check", {"expected": "accepted"}),
        ("constraint-eval", {"expression": "1 + 1", "expected": "2"}),
        ("state-execution", {"subject": "Kiln::Door", "expected": "[Door]"}),
        ("reference-resolution", {"subject": "Kiln::Door", "relation": "typing", "targets": "[]"}),
        ("interchange-cycle", {"expected": "lossless"}),
        ("model-query", {"answer_schema": "{doors: {type: Float, expected: 1}}"}),
        ("export-facts", {"subject": "Kiln::Door", "property": "isAbstract", "exactly": "false"}),
        ("api-call", {"calls": "result = get_projects()", "checks": "result includes projects"}),
    ],
)
def test_no_expectation_is_written_and_filling_in_the_blanks_is_enough(desk, method, values):
    new(desk, "--method", method, "--quote", "must have one door")
    for field in METHODS[method].fields:
        stated = written().get(field)
        assert stated in (None, "<fill in>") or set(stated[0].values()) == {"<fill in>"}
    assert "warning" not in desk("testcase", "import", fill_in(**values)).stderr
    assert "none" not in desk.json("testcase", "show", "--id", "one")["expectation"]


def test_an_unfilled_field_names_its_allowed_values(desk):
    new(desk)
    stderr = desk("testcase", "import", "one.yaml", exits=2).stderr
    assert re.search(r"in expected\nhint: +use one of: accepted, rejected", stderr)
    assert re.search(r"in document\nhint: +use one of: .*kiln, oven", stderr)


def test_a_model_is_named_by_its_path_from_the_case_file_and_keeps_its_bytes(desk):
    content = VALID.replace("\n", "\r\n").encode("utf-8-sig")
    Path("my kiln #1.sysml").write_bytes(content)
    new(desk, "my kiln #1.sysml", "--grounds", "door", "--intent", "doors", "--out", "a/b.yaml")
    desk("testcase", "import", fill_in("a/b.yaml", expected="accepted"))
    assert (desk.root / "ledger/fixtures/one/my kiln #1.sysml").read_bytes() == content
    case = desk.json("testcase", "show", "--id", "one")
    assert (case["intent"], case["citations"][0]["id"]) == ("doors", "door")


@pytest.mark.parametrize(
    ("words", "quote"),
    [
        (["a tray"], "A tray: it is #1."),
        (["get hot", "--page", "2"], "Kilns get hot."),
        (["get hot", "--section", "7"], "Kilns get hot."),
        (["holds trays. A kiln must"], "holds trays. A kiln must"),
        (["If a door [...] not open."], "If a door [...] not open."),
    ],
)
def test_the_quote_that_is_written_is_found_on_import(desk, words, quote):
    new(desk, "--quote", *words)
    desk("testcase", "import", fill_in(expected="accepted"))
    (citation,) = desk.json("testcase", "show", "--id", "one")["citations"]
    assert (citation["quote"], citation["check"][:5]) == (quote, "found")


def test_a_sentence_that_is_already_cited_keeps_its_citation(desk):
    cite(desk, "locked", LOCKED)
    new(desk, "--quote", "door is locked")
    desk("testcase", "import", fill_in(expected="accepted"))
    assert desk.json("citation", "show", "--id", "locked")["testcases"] == ["one"]


def test_new_ids_never_take_over_an_existing_intent_or_citation(desk):
    cite(desk, "doors", "A kiln holds trays.")
    desk("testcase", "new", "--id", "doors", "--quote", "door is locked")
    case = written("doors.yaml")
    assert (case["intent"]["id"], case["grounds"][0]["id"]) == ("doors-2", "doors-2")


def test_without_its_pdf_a_rule_leaves_only_its_quote_to_fill_in(desk):
    new(desk, "--rule", "validateOccurrenceUsageIndividualDefinition")
    (citation,) = written()["grounds"]
    assert (citation["section"], citation["quote"]) == ("8.3.9.4", "<fill in>")


def test_the_sentence_of_a_published_rule_is_cited_with_its_rule(desk, spec_pdfs):
    desk.env["SVT_SPEC_DIR"] = str(spec_pdfs)
    new(desk, "--quote", "at most one occurrenceDefinition with", "--document=formal-2026-03-02")
    (citation,) = written()["grounds"]
    assert citation["rule"] == "validateOccurrenceUsageIndividualDefinition"
    desk("testcase", "import", fill_in(expected="accepted"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--quote", "get hot"], "oven, 8.1, page 2: Kilns get hot."),
        (["--quote", "door is unlocked"], "no sentence holds exactly"),
        (["--quote", "door is locked", "--page", "2"], "oven, 7.1, page 1"),
        (["--quote", " "], "no sentence holds"),
        (["--quote", "door", "--document", "kiln"], "the PDF of kiln is not here"),
        (["--page", "2"], "where to look for --quote"),
        (["--grounds", "dor"], "did you mean door"),
        (["--intent", "dors"], "did you mean doors"),
        (["--method", "guess"], "use one of: structural-check"),
        (["--method", "rule-check"], "svt rules cases"),
        (["absent.sysml"], "No such file"),
        (["--id", "../x"], "must not look like a path"),
        (["--id", "TAKEN"], "'taken' already exists"),
    ],
    ids=str,
)
def test_a_bad_request_says_why_and_writes_nothing(desk, words, message):
    desk.add("taken")
    assert message in new(desk, *words, exits=2).stderr
    assert list(Path().iterdir()) == []


def test_no_file_is_overwritten_not_even_through_a_broken_link(desk):
    Path("one.yaml").write_text("mine")
    Path("link.yaml").symlink_to("elsewhere.yaml")
    for out in ("one.yaml", "link.yaml"):
        assert "already exists" in new(desk, "--out", out, exits=2).stderr
    assert (Path("one.yaml").read_text(), Path("elsewhere.yaml").exists()) == ("mine", False)


def test_search_marks_the_very_words_that_are_cited(desk):
    cite(desk, "hot", "Kilns get hot.", "--page", "2")
    cite(desk, "both", "trays. A kiln must")
    cite(desk, "revised", LOCKED)
    desk("citation", "set-quote", "--id", "revised", "--quote", "it is #1")
    rows = desk.json("citation", "search", "kiln door tray")
    assert {(row["page"], row["text"]): row["cited_by"] for row in rows} == {
        ("1", "Kilns get hot."): [],
        ("1", LOCKED): [],
        ("1", "A tray: it is #1."): ["revised"],
        ("2", "A kiln holds trays."): ["both"],
        ("2", "A kiln must have one door."): ["both"],
        ("2", "Kilns get hot."): ["hot"],
        ("2", "8.1 Kiln"): [],
        ("1", "7.1 Doors"): [],
    }


def test_a_piped_search_keeps_its_five_columns_and_a_terminal_shows_the_mark(desk):
    cite(desk, "locked", LOCKED)
    piped = desk("citation", "search", "locked")
    assert piped.stdout == f"oven\t7.1\t1\tinformative\t{LOCKED}\n"
    assert piped.stderr == "row 1 is cited by locked\n"
    shown = on_terminal(desk, "citation", "search", "locked")
    assert shown[:3] == [
        "oven, 7.1 Doors, page 1, informative",
        f"  {LOCKED}",
        "  cited by: locked",
    ]
