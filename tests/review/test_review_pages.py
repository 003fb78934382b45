"""Who is asked to read what, and what each page holds."""

import pytest

from desk import REVIEWER, UNRESOLVED, VALID
from review_support import page
from svt.api.person import Reviewer
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.records.judgement import Place
from svt.review import listing, pages
from svt.review.queue import queue_for
from svt.review.syntax import coloured

TESS, OTTO = "person-tess-fictional", "person-otto-fictional"


def queue(desk, person=TESS, **filters):
    with Ledger(desk.root) as ledger:
        claims, others = queue_for(Reviewer(ledger, "", person, None), Selection(**filters))
    return [each.id for each in claims], dict(others)


def test_the_queue_is_what_this_person_still_has_to_do_under_the_policy(desk):
    cases = [{"id": id_, "authors": ["Ada Fictional"]} for id_ in ("done", "half", "new", "wrong")]
    cases += [{"id": "own", "authors": [REVIEWER]}, {"id": "unowned"}, {"id": "d", "grounds": None}]
    desk("testcase", "import", desk.case_file(*cases))
    desk.confirm("done", "half")
    desk.confirm("done", by="Otto Fictional")
    desk("testcase", "dispute", "--id", "wrong", "--by", REVIEWER, "--reason", "No.")
    assert queue(desk)[0] == ["new", "own", "unowned"]
    desk("policy", "set", "--reviewers", 2, "--not-author")
    ids, others = queue(desk)
    assert ids == ["new"] and len(others) == 6
    assert others["written by you"] == others["waiting for another reviewer"] == 1
    assert queue(desk, OTTO)[0] == ["half", "new", "own"]


def test_a_signature_policy_puts_unsigned_confirmations_back_in_the_queue(desk, keys):
    desk.add("one", confirmed=True)
    assert queue(desk) == ([], {"confirmed": 1})
    desk("policy", "set", "--signer", f"{REVIEWER}={keys / 'tess.pub'}")
    assert queue(desk) == (["one"], {})


def test_the_queue_of_a_suite_leaves_out_what_was_revised_since(desk):
    desk("testcase", "import", desk.case_file({"id": "a"}, {"id": "b"}, {"id": "c"}))
    desk("suite", "add", "--id", "pair", "--testcase", "[ab]")
    desk.add("b", description="Revised.")
    assert queue(desk, suite="pair") == (["a"], {"revised since the suite was frozen": 1})


def test_elided_words_informative_text_and_weak_grounds_are_shown(shelved):
    for id_, quote in (
        ("elided", "If a door is locked, then it is [...] open."),
        ("weak", "checkKilnSpecialization A Kiln must specialize Oven."),
    ):
        shelved("citation", "add", "--id", id_, "--document", "oven", "--quote", quote)
        shelved.add(id_, UNRESOLVED, expected="violated", grounds=[id_])
    shown = page(shelved, "elided")
    assert "«If a door is locked, then it is» [left out: not] «open.»" in shown
    assert "hides a negation" in shown and "informative" in shown
    assert "rests only on checkKilnSpecialization" in page(shelved, "weak")


def test_a_quote_that_the_pdf_lacks_is_flagged(shelved, oven_pdf):
    (shelved.root / "sources/local/oven.pdf").unlink()
    place = ("--document", "oven", "--section", "8.1", "--page", "2")
    shelved("citation", "add", "--id", "false", *place, "--quote", "A kiln may have one door.")
    shelved.add("one", grounds=["false"])
    shelved("document", "attach", oven_pdf)
    assert "not found: the words are not in the document" in page(shelved, "one")


def test_after_a_revision_the_changes_and_the_settled_dispute_are_shown(desk):
    desk.add("one", confirmed=True)
    desk("testcase", "dispute", "--id", "one", "--by", "Otto Fictional", "--reason", "Too lax.")
    desk.add("one", UNRESOLVED, expected="violated")
    desk("citation", "set-page", "--id", "door", "--page", "9")
    desk("testcase", "settle", "--id", "one", "--by", REVIEWER, "--note", "Mended.")
    changes = page(desk, "one", 79)
    for words in (
        *("Changed since you confirmed it", "- accepted", "+ rejected", "+ test/1 1.1, p. 9"),
        *("+3     part front : Missing;", "Otto Fictional: Too lax.", "Mended."),
    ):
        assert words in changes


@pytest.mark.parametrize("width", [39, 79, 119])
def test_wide_letters_long_words_and_other_bytes_are_wrapped_and_none_is_lost(desk, width):
    desk.add("one", f"package '{'窯' * 90}' {{\n\tpart {'z' * 300};\n}}", description="語" * 70)
    shown = page(desk, "one", width)
    assert (shown.count("窯"), shown.count("z"), shown.count("語")) == (90, 300, 70)
    assert r"\xff" in next(listing.listings({"a.sysml": b"part \xff;"}, ())).lines[0].text.plain


def test_of_a_huge_model_the_fault_is_shown_and_what_is_left_out_is_told():
    model = "".join(f"part p{n};\n" for n in range(1, 50_001)).encode()
    lines = [
        e.plain
        for e in pages.block_lines(listing.listings({"m": model}, [Place("m", 40_000, 40_000)]), 79)
    ]
    assert "▶40000 part p40000;" in lines and len(lines) < listing.MOST_LINES + 30
    assert "… 37,989 lines not shown; read the file itself" in lines
    twin = difference(model, model.replace(b"p40000", b"q"))
    assert twin == ["-40000 part p40000;", "+40000 part q;"]


def difference(before, after):
    return [f"{e.label}{e.number} {e.text.plain}" for e in listing.difference("m", before, after)]


def test_a_twin_that_only_moves_a_line_is_shown_with_the_lines_around_it():
    moved = difference(b"a {\ndoc;\nexpr;\n}\nz\n", b"a {\nexpr;\ndoc;\n}\nz\n")
    assert moved == [" 1 a {", "+2 expr;", " 2 doc;", "-3 expr;", " 4 }"]


def test_each_language_colours_its_own_reserved_words_and_loses_no_text():
    def keywords(name, text):
        (line,) = coloured(name, text)
        assert line.plain == text
        return [text[span.start : span.end] for span in line.spans if "blue" in span.style]

    text = 'part feature parts \'part\' "part" /* part */ in "open'
    assert keywords("a.sysml", text) == ["part", "in"]
    assert keywords("A.KERML", text) == ["feature", "in"]
    assert [line.plain for line in coloured("a.sysml", VALID)] == VALID.split("\n")


@pytest.mark.parametrize(
    "command",
    [
        ("review",),
        ("policy", "set", "--reviewers", 2),
        *(
            ("testcase", verb, "--id", "one")
            for verb in ("confirm", "settle", "withdraw", "retire")
        ),
        ("testcase", "dispute", "--id", "one", "--reason", "No."),
    ],
    ids=lambda command: command[:2][-1],
)
def test_no_command_takes_an_empty_name_or_a_models(desk, command):
    desk.add("one")
    before = desk.files()
    for name in ("", " ", "Claude Code", "ChatGPT", "gpt-5", "CI bot"):
        assert "only a person may" in desk(*command, "--by", name, exits=2).stderr
    assert desk.files() == before


def test_people_confirm_and_sign_under_names_in_any_script(desk, keys):
    names = ["Claude Martin", "Ai Tanaka", "测试者", "Тест Вымышленный", "مختبر خيالي", "परीक्षक"]
    desk.add("one")
    desk("policy", "set", "--reviewers", len(names))
    for name in names:
        desk("testcase", "confirm", "--id", "one", "--by", name, "--sign", keys / "tess")
    assert desk.json("testcase", "show", "--id", "one")["status"] == "confirmed"
    desk(
        "policy",
        "set",
        "--signer",
        f"测试者={keys / 'tess.pub'}",
        "--reviewers",
        1,
        "--by",
        "测试者",
    )
    assert desk.json("policy", "show")["waiting"][0]["signers"][0]["name"] == "测试者"
    desk("verify")
