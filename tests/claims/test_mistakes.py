"""A slip in a case is warned about or refused, with its line and cure. A sound case draws none."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desk import REVIEWER, UNRESOLVED, VALID
from review_support import page as review_page
from svt import plainyaml
from svt.claims.yaml_mistakes import mistakes_in_yaml
from svt.methods.file_mistakes import mistakes_in
from svt.methods.mistakes import _free_names

HEAD = "cases:\n  - id: one\n    grounds: [door]\n"
CHECK = "intent: doors\nmethod: structural-check\nexpected: clean\n"
REJECT = "intent: doors\nmethod: structural-check\nexpected: violated\n"
EVALUATE = "intent: values\nmethod: constraint-eval\n"
FILES = "files: {m.sysml: 'package Kiln { attribute trays = (4, 5); }'}"
WORDS = "description: A kiln must be accepted.\n"


def model(text):
    """A case whose model is given on line 9."""
    return f"{WORDS}{CHECK}files:\n  m.sysml:{text}"


def described(text):
    """A case whose description is on line 4."""
    return f"description:{text}\n{CHECK}{FILES}"


def evaluated(expression, expected="1"):
    """A case whose expression is on line 4, and whose expected value is on line 5."""
    return f"expression: {expression}\nexpected: {expected}\n{WORDS}{EVALUATE}{FILES}"


def imported(desk, *cases, exits=0, encode=str.encode):
    text = HEAD + "".join(f"    {line}\n" for line in cases[0].split("\n"))
    for number, case in enumerate(cases[1:]):
        text += f"  - id: more-{number}\n" + "".join(f"    {line}\n" for line in case.split("\n"))
    path = desk.config.with_name("given.yaml")
    path.write_bytes(encode(text))
    return desk("testcase", "import", path, exits=exits).stderr


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("", "empty"),
        ("\ufeff \r\n", "empty"),
        ("// kilns\n/* and doors */\n//* and\nlids */", "only-comments"),
        ("// kilns package Kiln { part def Door; }\n", "folded"),
        ("package Kiln; // doors part front : Missing;", "folded"),
        ("models/kiln.sysml", "path"),
        ("My Models\\Kiln.KERML\n", "path"),
        ("../models/kiln", "path"),
        (VALID, None),
        ("package Kiln; // a remark", None),
        ("// part old;\npackage Kiln;", None),
        ("//* part old; */ package Kiln;", None),
        ('package Kiln { attribute site = "http://kiln"; }', None),
        ("package Kiln { doc /* see http://kiln */ }", None),
        ("package Kiln; // see kiln.sysml", None),
        ("/* never closed", None),
    ],
)
def test_a_model_that_cannot_be_what_was_meant_is_told_from_one_that_can(text, kind):
    found = mistakes_in({"m.sysml": text.encode()}, {})
    assert [mistake.kind for mistake in found] == ([kind] if kind else [])


@pytest.mark.parametrize(
    ("text", "twin", "kind"),
    [
        (UNRESOLVED, "", "empty-twin"),
        (UNRESOLVED, "mended.sysml", "path-twin"),
        (UNRESOLVED, "package Boat { part def Hull; part keel : Hull; }", "unrelated-twin"),
        (UNRESOLVED, "package Boat; // Kiln Door front", "unrelated-twin"),
        (UNRESOLVED, VALID, None),
        ("package 9Kiln Kiln;", "package Oven;", None),
    ],
)
def test_a_twin_must_resemble_its_model_in_more_than_keywords(text, twin, kind):
    found = mistakes_in({"m.sysml": text.encode()}, {"m.sysml": twin.encode()})
    assert [mistake.kind for mistake in found] == ([kind] if kind else [])


@pytest.mark.parametrize("name", ["m.sysm", "m.sysml.txt", "m", "M.SYSML"])
def test_only_a_question_about_a_model_may_have_files_of_any_extension(name):
    files = {name: VALID.encode()}
    assert [(mistake.kind, mistake.file) for mistake in mistakes_in(files, {})] == [
        ("extension", name)
    ]
    assert mistakes_in(files, {}, any_file=True) == []


STATES = """intent: values
method: state-execution
files: {m.sysml: 'item def Open; state def Door { entry; then shut; state shut; }'}
subject: Door
"""
RESOLVES = f"{WORDS}intent: values\nmethod: reference-resolution\n{FILES}\nresolves: "


@pytest.mark.parametrize(
    ("case", "line", "words"),
    [
        (model(""), 9, "write `m.sysml: |`"),
        (model(" >\n    // kilns\n    package Kiln;"), 9, "write `m.sysml: |`"),
        (model("\n    package Kiln; // doors\n    part def Door;"), 9, "write `m.sysml: |`"),
        (model(" kiln.sysml"), 9, "write `m.sysml: {path: ...}`"),
        (f"{WORDS}{REJECT}{FILES}\nTwin:\n  m.sysml:", 10, "the twin of m.sysml is empty"),
        (
            f"{WORDS}{REJECT}places: m.sysml:1\nfiles:\n  m.sysml: >\n    part a;\n    part b",
            10,
            "its places count other lines",
        ),
        (described(" A kiln with # before its name"), 4, "put two spaces before it"),
        (evaluated("(1, true)", '["1", "true"]'), 5, """write '"1"' for a string"""),
        (evaluated("tarys == 3"), 4, "'tarys', in its expression, occurs nowhere"),
        (evaluated("1", "Kiln::rde"), 5, "'rde', in its expected, occurs nowhere"),
        (evaluated("4; 5"), 4, "is not one expression"),
        (evaluated("4 5"), 4, "is not one expression"),
        (f"subject: Klin\n{evaluated('1')}", 4, "'Klin', in its subject"),
        (f"{WORDS}{STATES}events: [Open, Opne(by=2)]", 9, "'Opne', in its events"),
        (f"{WORDS}{STATES}expected: [shtu]", 9, "'shtu', in its expected"),
        (RESOLVES + "{subject: 'Kiln::tray', targets: []}", 8, "'tray', in its resolves"),
        (RESOLVES + "{subject: 'Kiln::@0', targets: 'Kiln::tray'}", 8, "'tray', in its resolves"),
    ],
    ids=lambda each: "" if "\n" in str(each) else None,
)
def test_a_mistake_that_may_be_meant_is_imported_with_its_line_and_cure(desk, case, line, words):
    first = imported(desk, case).splitlines()[0]
    assert first.startswith("warning: ") and f"given.yaml:{line}: " in first and words in first


@pytest.mark.parametrize(
    ("case", "line", "words"),
    [
        (model(" package Kiln; #Hot part def Door"), 9, "'#Hot part def Door'"),
        (model(" package Kiln;  # Hot part door;"), 9, "'# Hot part door;'"),
        (model(" package Kiln; # Hot part def"), 9, "'# Hot part def'"),
        (model(" #Hot part def Door;"), 9, "'#Hot part def Door;'"),
        (model(" #Hot\n    part def Door;"), 9, "'#Hot'"),
        (model("\n    #Hot\n    part def Door;"), 10, "'#Hot'"),
        (model("\n    package Kiln;\n\n    #Hot part door;"), 12, "'#Hot part door;'"),
        (model(" |\n      package Kiln;\n    #Hot part door;"), 11, "'#Hot part door;'"),
        (model(" >\n    // kilns\n    package Kiln {\n      part a;\n    }"), 9, "`m.sysml: |`"),
        (model("\n    part a;\n\n    // doors\n    part b;"), 9, "`m.sysml: |`"),
        (described(" Größe 𝄞 marked #hot is allowed"), 4, "'#hot is allowed'"),
        (described(" A kiln marked # Hot is allowed."), 4, "'# Hot is allowed.'"),
        (described(" It is so. #hot is allowed."), 4, "'#hot is allowed.'"),
        (described(" #hot is allowed."), 4, "'#hot is allowed.'"),
        (f"origin: report #12\n{described(' So.')}", 4, "'#12'"),
        (evaluated("trays #(2)"), 4, "'#(2)'"),
        (evaluated("trays  # (2)"), 4, "'# (2)'"),
        (evaluated('1 + "bay # 2"'), 4, """'# 2"'"""),
        (evaluated("(4, 5)", "[4, ~, 5]"), 5, "would be left out"),
        (f"{WORDS}{REJECT}places: m.sysml:3\nfiles: {{m.sysml: a.sysml}}", 8, "{path: ...}"),
    ],
    ids=lambda each: "" if "\n" in str(each) else None,
)
def test_text_that_yaml_would_lose_is_refused_with_its_line(desk, case, line, words):
    before = desk.files()
    told = imported(desk, case, exits=2)
    assert f"given.yaml:{line}: " in told and words in told and "hint:" in told
    assert desk.files() == before


@pytest.mark.parametrize(
    "encode",
    [lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")],
    ids=["windows", "utf-16"],
)
def test_a_cut_is_found_however_the_file_was_saved(desk, encode):
    told = imported(desk, described(" Größe #hot."), exits=2, encode=encode)
    assert "given.yaml:4: YAML takes '#hot.'" in told


def test_a_cut_is_found_in_every_kind_of_text_that_is_read(desk):
    path = desk.config.with_name("given.yaml")
    path.write_text(
        "intents:\n- id: a\n  concerns: admissibility\n  question: Is #a so?\n"
        "citations:\n- id: b\n  quote: The symbol #b\n  rationale: As #c\n---\n"
        "tasks:\n- id: T\n  description: unread #d\n  question: Which has #e\n"
        "  answer_schema:\n    bay:\n      type: string\n      expected: Bay #f\n"
    )
    told = desk("testcase", "import", path, exits=2).stderr
    assert re.findall(r"YAML takes '#(\w)", told) == list("abcef")


SOUND = [
    model(" package Kiln;  # the smallest model"),
    model(" |  # a remark\n    #Hot part def Door;\n  # old.sysml: package Old;\n# a remark"),
    model(" |\n    package Kiln;\n    #Hot part def Door;"),
    model(" '#Hot part def Door;' #quoted"),
    model(" >\n    package Kiln {\n    part def Door; }"),
    described(" It is so.  # a remark"),
    described(" It is so. # A remark."),
    described(" It is so.  #todo"),
    described(" It is so  # a remark\n#category: old"),
    described(" A kiln marked '#hot', or trays#(2)."),
    evaluated("Kiln::trays#(1) # the first", "4 #why"),
    evaluated("'trays #(1)'", """['"1"', '2']"""),
    evaluated("trays->collect { in t; t * 2 }"),
    evaluated("if size(trays) > 1.5e3 ? RealFunctions::abs(x = 1) else self.trays"),
    RESOLVES + "{subject: 'Kiln::trays', targets: 'Base::things'}",
    f"{WORDS}{STATES}events: Open(by=2)\nexpected: shut,done",
]


def test_comments_and_sound_cases_draw_no_warning(desk):
    assert imported(desk, *SOUND).startswith(f"{len(SOUND)} cases added")


def test_the_starter_suite_and_the_manual_draw_no_warning(starter_reimported, tmp_path):
    reimported, _, told = starter_reimported
    assert "suite.yaml:" not in told
    desk, example = reimported.copy(tmp_path / "root"), tmp_path / "example.yaml"
    manual = (Path(__file__).parents[2] / "docs/cases.md").read_text(encoding="utf-8")
    example.write_text(manual.split("```yaml")[1].split("```")[0])
    assert "example.yaml:" not in desk("testcase", "import", "--update", example).stderr


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["#a", "# ", " ", "\n", "// ", "part p;", "word " * 25, "'"])))
def test_an_export_never_has_a_mistake_of_yaml(tmp_path_factory, pieces):
    text, path = "".join(pieces), tmp_path_factory.getbasetemp() / "exported.yaml"
    case = {"description": text, "expression": text, "places": ["m"], "files": {"m.sysml": text}}
    path.write_text(plainyaml.dump({"cases": [case]}))
    assert list(mistakes_in_yaml(plainyaml.load(path, "the file")[0])) == []


def test_one_attempt_lists_every_error_and_warning(desk):
    cases = (evaluated("trays #(2)"), model(""), f"colour: red\n{model('')}", evaluated("1", "yes"))
    told = imported(desk, *cases, exits=2)
    for words in ("'#(2)'", "m.sysml is empty", "no field 'colour'", "'yes' is not", "3 errors"):
        assert words in told


def test_a_mistake_is_told_on_add_on_sealing_and_in_review(desk, tmp_path):
    (tmp_path / "m.sysml").touch()
    options = ("--description=So.", "--intent=doors", "--method=structural-check", "--grounds=door")
    added = desk("testcase", "add", "--id=one", *options, "--input-file", tmp_path / "m.sysml")
    assert "warning: test case one: the model m.sysml is empty" in added.stderr
    file = desk.case_file({"id": "two", "files": {"m.sysml": ""}})
    sealed = desk("sealed", "add", file, "--folder", tmp_path / "private", "--by", REVIEWER)
    assert "test case two: the model m.sysml is empty" in sealed.stderr
    assert "Warning  the model m.sysml is empty" in review_page(desk, "one")


def test_the_collected_mistakes_are_all_found_and_the_reported_cases_have_none(
    shared, starter, tmp_path
):
    desk = starter.copy(tmp_path / "root")
    for name, errors, warnings in (("mistakes", 2, 19), ("model-hash", 1, 0), ("desc-hash", 1, 0)):
        told = desk("testcase", "import", shared / f"slips/{name}.yaml", exits=2).stderr
        words = re.findall(rf"^(\w+): .*{name}\.yaml:\d+: ", told, re.MULTILINE)
        assert words == ["warning"] * warnings + ["error"] * errors
    for path in shared.glob("reports/*/case.yaml"):
        assert "case.yaml:" not in desk("testcase", "import", "--update", path).stderr


def test_a_function_after_an_arrow_is_not_taken_for_a_name_of_the_model():
    assert list(_free_names("xs->reduce F::'+' == total and f(a = b)")) == ["xs", "total", "b"]
