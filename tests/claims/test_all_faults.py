"""One run reports every fault of a case file: once, at its own line, with the allowed values."""

import re

import pytest

from desk import VALID
from tiny_pdf import write_pdf

PAGES = [
    "# 7 Description\n# 7.1 Doors\nIf a door is locked, then it is not open.",
    "# 8 Metamodel\n# 8.1 Kiln\nA kiln holds trays. A kiln must have one door.",
]


@pytest.fixture
def desk(desk, tmp_path):
    pdf = write_pdf(tmp_path / "oven.pdf", PAGES)
    desk("document", "add", "--id=oven", "--doc-number=1", "--title=Oven", "--local-path", pdf)
    return desk


def errors_in(stderr):
    """The line of each error, and its text with its hint."""
    found = re.findall(r"^error: \S+?yaml:(\d+): (.*(?:\n(?:hint:| {7}).*)*)", stderr, re.MULTILINE)
    return [(int(line), text) for line, text in found]


def check(desk, marked, *, command=("testcase", "import"), exits=2):
    """Each `<- WORDS` in the file marks one error on its line, which must hold those words."""
    lines = [line.split("  <- ") for line in marked.split("\n")]
    path = desk.config.with_name("given.yaml")
    path.write_text("\n".join(line for line, *_ in lines))
    before = desk.files()
    stderr = desk(*command, path, exits=exits).stderr
    wanted = [(number, words) for number, (_, *marks) in enumerate(lines, 1) for words in marks]
    found = errors_in(stderr)
    assert [line for line, _ in found] == [line for line, _ in wanted], stderr
    assert [
        (w, text) for (_, w), (_, text) in zip(wanted, found, strict=True) if w not in text
    ] == []
    assert desk.files() == before
    return stderr


def case(fields, id="one"):
    usual = {
        "id": id,
        "description": "A kiln must be accepted.",
        "intent": "doors",
        "method": "structural-check",
        "files": "{m.sysml: 'package Kiln;'}",
    }
    lines = [f"{key}: {value}" for key, value in usual.items() if f"\n{key}:" not in f"\n{fields}"]
    return "  - " + "\n    ".join([*lines, *fields.split("\n")]) + "\n"


EVERYWHERE = """\
written_by: Tess  <- person or model
intents:
  - id: bare  <- use one of: admissibility
    question: Is it so  <- question mark
cases:
  - id: a/b  <- must not look like a path
    descripton: A locked door.  <- did you mean description?
    intent:
      id: locks
      question: May it open?
      concerns: validity  <- posterior-state
    grounds:
      - id: locked
        document: oven
        section: 8.1  <- not in section "8.1"
        page: 2  <- not on page "2"
        quote: If a door is locked, then it is not open.
      - id: trays
        document: oven
        page: 1  <- they are on page 2
        quote: A kiln holds trays.
      - id: doors
        document: oven
        quote:  <- not found
          A kiln must have two doors.
      - id: unquoted  <- needs its quote
        document: stove  <- kiln, oven
      - nowhere  <- unknown citation
      - rule: validateNoSuchThing  <- no rule is named
    method: structural-chek  <- use one of: structural-check, constraint-eval
    expected: reject  <- use one of: accepted, rejected
    phase:
      - resolve  <- use one of: syntax, resolution, validation
      - syntax
      - parsing  <- 'parsing' is not a phase
    places:
      - m.sysml:9  <- past the end
      - n.sysml:1  <- use one of: m.sysml
      - 2  <- FILE:LINE
    optional: perhaps  <- true or false
    expression: 1  <- takes no expression
    contested:  <- needs its reference
      kind: dubious  <- prose-vs-ocl
    files:
      m.sysml: package Kiln;
    twin:
      t.sysml: package Kiln {}  <- not one of the case's files
  - id: two
    description: It cites what is faulty above, which is no fault of its own.
    intent: bare
    grounds: [locked, unquoted]
    method: structural-check
    method: constraint-eval  <- given twice
    files:
      - absent.sysml  <- No such file
      - gone.sysml  <- No such file
  - just text  <- must be a mapping
  - id: two  <- use one of: structural-check  <- needs its files  <- is repeated
    description: It lacks two fields.
    intent: dors  <- did you mean doors?
"""


@pytest.mark.parametrize("command", [("testcase", "import"), ("try",)], ids=" ".join)
def test_the_faults_of_intents_citations_quotes_and_cases_come_in_one_run(desk, command):
    # A trial has always run with these two, which only the ledger refuses.
    only_for_the_record = "  <- (question mark|posterior-state)" if command == ("try",) else "^$"
    stderr = check(desk, re.sub(only_for_the_record, "", EVERYWHERE), command=command)
    assert f"have {len(errors_in(stderr))} errors" in stderr
    assert "given.yaml:11: 'validity' is not" in stderr


@pytest.mark.parametrize(
    "fields",
    [
        """method: constraint-eval
expression: x
subject: 'A::'  <- not a qualified name
tolerance: -1  <- 0 or more
expected: yes  <- write true, false""",
        """method: state-execution
subject: A
expected: [A::b]  <- simple names
phase: syntax  <- it takes: expected, subject, events""",
        """method: reference-resolution
resolves:
  - subject: "A::"  <- not a qualified name
    relation: typed  <- use one of: redefinition, subsetting
    targets:
      - A::B
      - "::"  <- not a qualified name
  - subject: A::c  <- needs its targets""",
        """method: interchange-cycle
via: xmi  <- use one of: text, json
expected: same  <- use one of: lossless
facts:
  - nonsense  <- is not a fact
  - more nonsense  <- is not a fact""",
        """method: export-facts
subject: A
property: a b  <- one name from the metamodel
exactly:
  - (1, 2)  <- not one value
facts: nonsense  <- is not a fact""",
        """method: model-query
answer_schema:  <- is not usable
  n: {type: colour}""",
        """expected: accepted
phase: syntax  <- only a case that expects rejected
places: m.sysml:1  <- only a case that expects rejected""",
    ],
    ids=lambda fields: fields.split()[1],
)
def test_each_method_reports_all_the_faults_of_its_own_fields(desk, fields):
    check(desk, "cases:\n" + case(fields))


@pytest.mark.parametrize(
    "fields",
    [
        "expcted: rejected  <- did you mean expected?\nphase: syntax",
        "expected: {a: b}  <- must be text\nphase: syntax",
        "expected: rejected\nplaces: a.sysml:3\nfiles: [a.sysml]  <- No such file",
        "expected: rejected\nplaces: a.sysml:3\nfiles:  <- needs its files\ntwin: {a.sysml: x}",
        "method: export-fact  <- is not a method\nsubject: A\nproperty: type\nexactly: []",
        'files: ["a\\0b.sysml"]  <- cannot be a path',
        "method: guess  <- is not a method\nproperty: type",
        "intent:  <- needs its id\n  question: Why?\n  concerns: admissibility",
        "grounds:\n  - document: oven  <- needs an id\n    quote: A kiln holds trays.",
    ],
)
def test_one_fault_draws_one_error(desk, fields):
    check(desk, "cases:\n" + case(fields))


@pytest.mark.parametrize(
    "fields",
    [
        "method: constraint-eval\nexpression:  <- needs its\ntolerance: -1  <- 0 or more",
        "method: state-execution\nsubject:  <- needs its\nexpected: [A::b]  <- simple names",
        "method: structural  <- is not a method\nexpected: reject  <- accepted, rejected",
    ],
)
def test_a_missing_field_or_a_shortened_method_hides_no_other_fault(desk, fields):
    check(desk, "cases:\n" + case(fields))


def test_a_field_that_only_shares_a_stem_is_not_suggested(desk):
    stderr = check(desk, "cases:\n" + case("warnings: [x]  <- its fields are: id, description"))
    assert "did you mean" not in stderr
    assert "tolerance" not in stderr


def test_a_field_that_is_already_given_is_not_suggested(desk):
    check(desk, "cases:\n" + case("expected: accepted\nexpcted: accepted  <- its fields are"))


def test_misplaced_quotes_keep_their_exit_code(desk):
    quotes = "".join(
        f"  - id: q{page}\n    document: oven\n    page: {page}  <- misplaced\n    quote: {quote}\n"
        for page, quote in ((1, "A kiln holds trays."), (2, "If a door is locked"))
    )
    check(desk, f"citations:\n{quotes}cases:\n" + case("grounds: [q1, q2]"), exits=1)


def test_what_only_the_gate_refuses_gets_a_line_and_still_can_be_tried(desk):
    marked = "cases:\n" + case("intent: values\nmethod: structural-check  <- alone cannot show")
    check(desk, marked, exits=1)
    tried = desk("try", desk.config.with_name("given.yaml"), "--implementation", "mini")
    assert "given.yaml:6: the intent 'values' asks about a posterior state" in tried.stderr


def test_a_file_that_is_not_yaml_hides_no_fault_of_the_next(desk, tmp_path):
    (tmp_path / "a.yaml").write_text("intents:\n\t- id: lids\n")
    (tmp_path / "b.yaml").write_text("cases:\n" + case("intent: lids\nexpected: fine"))
    stderr = desk("testcase", "import", tmp_path / "a.yaml", tmp_path / "b.yaml", exits=2).stderr
    assert [text[:16] for _, text in errors_in(stderr)] == ["this is not YAML", "'fine' is not an"]


def test_a_flood_of_faults_is_cut_short_and_says_so(desk):
    file = desk.case_file(*({"id": f"c{n}", "expected": "fine"} for n in range(300)))
    stderr = desk("testcase", "import", file, exits=2).stderr
    assert (len(errors_in(stderr)), "over 200 errors" in stderr) == (200, True)


def test_adding_one_case_reports_all_its_faults_too(desk, tmp_path):
    (tmp_path / "m.sysml").write_text(VALID)
    words = ["--id=one", "--description=Doors.", "--method=structural-check", "--intent=dors"]
    words += [f"--input-file={tmp_path}/m.sysml", "--expected=rejected", "--phase=late"]
    stderr = desk("testcase", "add", *words, exits=2).stderr
    assert "'late' is not a phase" in stderr
    assert "unknown intent 'dors'" in stderr
