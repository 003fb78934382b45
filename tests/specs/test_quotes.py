import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.specs.folding import Folded, fold
from svt.specs.pdf import Spec
from svt.specs.quotes import QuoteStatus, check_quote
from tiny_pdf import write_pdf

LOCKED = "If a door is locked, then it is not open."
WET = "A tray must not be stacked while wet."
TWICE = "A kiln must have a door."


def test_a_found_quote_says_where_it_is_and_with_what_force(kiln):
    check = check_quote(kiln, WET)
    assert (check.status, check.page, check.section, check.title) == (
        "found",
        "3",
        "8.3.10",
        "Tray",
    )
    assert (check.normative, check.occurrences, check.warnings) == (True, 1, ())
    assert check_quote(kiln, LOCKED).normative is False


@pytest.mark.parametrize("quote", ["All rights reserved.", "Glaze, see colours."])
def test_text_outside_the_numbered_clauses_has_no_section_and_no_force(kiln, quote):
    check = check_quote(kiln, quote)
    assert (check.status, check.section, check.normative) == ("found", None, None)
    assert check_quote(kiln, quote, check.page).status == "found"


@pytest.mark.parametrize(
    "quote",
    [
        "\ufeffIf a  door\xa0is locked,\r\n\tthen it is not open. ",
        "The potter’s mark is “ﬁnal” -- that is, it stays.",
        "A shelf is a load-bearing part.",
        "A shelf is a loadbearing part.",
        "A shelf is a load\xadbearing part.",
        "A non‑ceramic tray must be cooled before it is stacked.",
        "• Flat trays (see 8.3.1).\n• Deep trays",
        "Flat trays (see 8.3.1). Deep trays",
        "trays : Tray [0..*] The trays of the kiln.",
        "If a door is locked […] it is not open.",
        "[...] then it is not open. [. . .] A shelf [...]",
        "A non- [...] must be cooled",
    ],
)
def test_what_typesetting_and_pasting_change_does_not_matter(kiln, quote):
    assert check_quote(kiln, quote).status is QuoteStatus.FOUND


@pytest.mark.parametrize(
    "quote",
    [
        "If a door is locked, then it is open.",
        "if a door is locked, then it is not open.",
        "If a door is locked.",
        "A kiln can",
        "ray must not be stacked",
        "Its rim is at least 2",
        "door->size() < 1",
        "door>size() <= 1",
        "-load = trays",
        "Tray [0..*] -- The trays",
        "A tray ... while wet.",
        "while wet. [...] A tray must",
        "A tray must not [...] A firing takes time.",
        "Kiln Language v1.0 2",
    ],
)
def test_any_other_change_is_refused(kiln, quote):
    check = check_quote(kiln, quote)
    assert (check.status, check.occurrences, check.context) == ("not-found", 0, ())


@pytest.mark.parametrize("quote", ["", " \n", "[...]", "[…] [...]", "•", ". [...] .", "(7.1, p.1)"])
def test_a_quote_without_words_is_not_found(kiln, quote):
    check = check_quote(kiln, quote, "4")
    assert (check.status, check.explanation) == ("not-found", "the quote has no words")


def test_a_quote_across_a_page_break_is_on_either_page(kiln):
    for page in (None, "1", "2", "1-2"):
        check = check_quote(kiln, "every firing ends with the door shut.", page)
        assert (check.status, check.page) == ("found", "1-2")


def test_a_page_that_an_elision_leaps_over_is_the_wrong_page(tmp_path):
    spec = Spec.open(write_pdf(tmp_path / "a.pdf", ["# 1 Scope\nAlpha.", "Beta.", "Gamma."]))
    statuses = [check_quote(spec, "Alpha. [...] Gamma.", page).status for page in "123"]
    assert statuses == ["found", "misplaced", "found"]


@pytest.mark.parametrize(
    "page", ["3", " p. 3 ", "p.3", "page 03", "pp. 2–3", "2 to 5", "1; 3", "1,3", "PDF page 5", ""]
)
def test_a_page_is_read_as_people_type_it(kiln, page):
    assert check_quote(kiln, WET, page).status is QuoteStatus.FOUND


@pytest.mark.parametrize("page", ["2", "5", "33", "1-2", "8.3", "2, table 3", "three", "9" * 5000])
def test_another_page_is_misplaced(kiln, page):
    check = check_quote(kiln, WET, page)
    assert (check.status, check.page) == ("misplaced", "3")
    assert check.explanation.endswith("they are on page 3 in 8.3.10 Tray")


@pytest.mark.parametrize(
    "section",
    ["8.3.10", "8.3.10 Tray", "§8.3.10.", "Clause 8", "8.3", "7.1 Doors; 8.3.10 Tray", "8.3.1-8.4"],
)
def test_a_section_is_read_as_people_type_it_and_a_parent_is_right(kiln, section):
    assert check_quote(kiln, WET, None, section).status is QuoteStatus.FOUND


@pytest.mark.parametrize("section", ["8.3.1", "8.3.10.1", "7", "7.1 Table 8", "Doors", "A", "?"])
def test_another_section_is_misplaced(kiln, section):
    check = check_quote(kiln, WET, None, section)
    assert (check.status, check.section) == ("misplaced", "8.3.10")


@pytest.mark.parametrize("section", ["A.1", "a.1", "Annex A", "A", "colours"])
def test_an_annex_or_a_title_may_name_the_section(kiln, section):
    assert check_quote(kiln, "Cobalt gives a blue glaze.", "5", section).status is QuoteStatus.FOUND


def test_of_several_occurrences_one_must_fit_both_page_and_section(kiln):
    check = check_quote(kiln, TWICE, "2")
    assert (check.status, check.section, check.occurrences) == ("found", "7.1", 2)
    assert check_quote(kiln, TWICE, "2", "1").status is QuoteStatus.MISPLACED


def test_a_page_without_text_is_unreadable_unless_the_words_are_elsewhere(kiln):
    assert check_quote(kiln, "Words in a picture.", "4").status is QuoteStatus.UNREADABLE
    assert check_quote(kiln, "Words in a picture.", "1-5").status is QuoteStatus.NOT_FOUND
    assert check_quote(kiln, "Words in a picture.", "99").status is QuoteStatus.NOT_FOUND
    assert check_quote(kiln, WET, "4").status is QuoteStatus.MISPLACED


def test_without_an_outline_the_section_is_said_to_be_unchecked(tmp_path):
    spec = Spec.open(write_pdf(tmp_path / "a.pdf", [f"# 1 Scope\n{WET}"], outline=False))
    check = check_quote(spec, WET, "1", "9.9")
    assert (check.status, check.section, check.normative) == ("found", None, None)
    assert "section was not checked" in check.warnings[0]


@pytest.mark.parametrize(
    "quote",
    [f"(7.1, p.1) {LOCKED} (8.3.10, p. 3) {WET}", f"{LOCKED} (7.1, p.1) {WET} (8.3.10, p.3)"],
)
def test_labelled_passages_are_checked_one_by_one(kiln, quote):
    check = check_quote(kiln, quote, "1; 3", "7.1 Doors; 8.3.10 Tray")
    assert (check.status, check.page, check.section) == ("found", "1; 3", "7.1; 8.3.10")
    assert check.normative is False
    assert [text for tag, text in check.context if tag == "quoted"] == [LOCKED, WET]
    assert check_quote(kiln, quote, "1").status is QuoteStatus.MISPLACED
    assert check_quote(kiln, quote.replace("p.1", "p.2")).status is QuoteStatus.MISPLACED
    wrong = check_quote(kiln, quote.replace("wet", "dry"))
    assert (wrong.status, wrong.explanation[:10]) == ("not-found", "passage 2:")


@pytest.mark.parametrize(
    ("quote", "difference"),
    [
        ("A tray must be stacked while wet.", 'the quote leaves out "not"'),
        ("A tray may not be stacked while wet.", 'has "may" where the document has "must"'),
        ("A tray must not ever be stacked while wet.", 'the quote adds "ever"'),
        ("a tray must not be stacked while wet.", 'has "a" where the document has "A"'),
    ],
)
def test_a_refusal_shows_the_nearest_passage_and_what_differs(kiln, quote, difference):
    _, passage, differs = check_quote(kiln, quote).explanation.splitlines()
    assert passage == f'the nearest passage is on page 3 in 8.3.10 Tray: "{WET}"'
    assert differs.endswith(difference)


def test_a_refusal_invents_no_likeness(kiln):
    assert "no passage is like" in check_quote(kiln, "Ships sail across oceans.").explanation


def test_a_refusal_cannot_steer_a_terminal(kiln):
    assert "\x1b" not in check_quote(kiln, WET.replace("not", "\x1b[2J not")).explanation
    assert "\x1b" not in check_quote(kiln, WET, "\x1b[9J", "\x1b[9J").explanation


@pytest.mark.parametrize(
    ("quote", "warning"),
    [
        ("A tray must [...] be stacked while wet.", 'an elision hides a negation: "not"'),
        ("ceramic tray must be cooled", 'the quote starts just after "non-"'),
        ("be stacked while wet.", 'the quote starts just after "not"'),
        ("A tray must", 'the quote ends just before "not"'),
        ("25 mm high. 8.4 Semantics", "the quote runs on into clause 8.4"),
    ],
)
def test_true_words_that_may_mislead_carry_a_warning(kiln, quote, warning):
    check = check_quote(kiln, quote)
    assert (check.status, check.warnings) == ("found", (warning,))


def test_the_reviewer_is_shown_what_is_around_and_what_is_elided(kiln):
    assert check_quote(kiln, "A tray must [...] stacked while wet.").context == (
        ("around", "8.3.10 Tray\n"),
        ("quoted", "A tray must"),
        ("elided", " not be "),
        ("quoted", "stacked while wet."),
        ("around", " Its rim is at least 25 mm high."),
    )


def _run_of_words(spec, data):
    words = spec.text.split()
    start = data.draw(st.integers(0, len(words) - 6))
    return words[start : start + data.draw(st.integers(6, 30))]


@given(data=st.data())
def test_any_run_of_words_is_found_and_again_at_the_place_reported(kiln, data):
    gaps = st.sampled_from([" ", "  ", "\n", "\r\n", "\xa0", "\t", " \u200b"])
    quote = "".join(word + data.draw(gaps) for word in _run_of_words(kiln, data))
    check = check_quote(kiln, quote)
    assert check.status is QuoteStatus.FOUND
    assert check_quote(kiln, quote, check.page, check.section) == check
    assert [fold(text) for tag, text in check.context if tag == "quoted"] == [fold(quote)]


@given(data=st.data())
def test_a_changed_letter_or_digit_is_never_found(kiln, data):
    quote = " ".join(_run_of_words(kiln, data))
    at = data.draw(st.sampled_from([char.start() for char in re.finditer(r"\w", quote)]))
    changed = quote[:at] + data.draw(st.sampled_from("QXж6")) + quote[at + 1 :]
    assert check_quote(kiln, changed).status is QuoteStatus.NOT_FOUND


_SCRAPS = st.lists(
    st.text(max_size=4)
    | st.sampled_from(
        ["[...]", "(7.1, p.1)", "A tray must", "door", "-", " ", "3", "pdf", "\ud800"]
    )
).map("".join)


@given(quote=_SCRAPS, page=st.none() | _SCRAPS, section=st.none() | _SCRAPS)
def test_any_input_gets_an_answer_that_is_explained(kiln, quote, page, section):
    check = check_quote(kiln, quote, page, section)
    assert check.explanation.encode()
    assert bool(check.occurrences) == (check.status in ("found", "misplaced"))


@given(st.text("ab1 \n-—ﬁ…é•.", min_size=100, max_size=400))
def test_every_folded_character_leads_back_to_its_origin(text):
    folded = Folded(text)
    assert folded.key == fold(text)
    for index, char in enumerate(folded.key):
        assert char in fold(text[folded.origin(index)])


@pytest.mark.parametrize(
    ("quote", "page"),
    [
        ("and every firing\nKiln Language v1.0 1\nends with the door shut.", "1-2"),
        ("and every firing\n\n1\n\nKiln Language v1.0\n\n\fends with the door shut.", "1-2"),
        ("A hinge [...] every firing Kiln Language v1.01 ends with [...] shut.", "1-2"),
        ("and every firing Kiln Language v1.0 1", "1"),
        ("Kiln Language v1.0 1 ends with the door shut.", "2"),
    ],
)
def test_a_quote_pasted_with_its_pages_footer_is_found(kiln, quote, page):
    check = check_quote(kiln, quote, page, "7.1")
    assert (check.status, check.page, check.occurrences) == ("found", page, 1)


@pytest.mark.parametrize(
    "quote",
    [
        "and every firing Kiln Language v1.0 2 ends with the door shut.",
        "and every Kiln Language v1.0 1 firing ends with the door shut.",
        "and every Kiln Language v1.0 1 ends with the door shut.",
        "and every firing Kiln Language v1.0 1 with the door shut.",
        "and no firing Kiln Language v1.0 1 ends with the door shut.",
        "and every firing Kiln Language v1.0 1 ends with the door open.",
        "and every firing Kiln Language v1.0 1 Kiln Language v1.0 2 The load of a Kiln",
        "and every firing 1 ends with the door shut.",
        "Kiln Language v1.0 ends with the door shut.",
        "and every firing Kiln Language v1.0 1 ends [...] A hinge",
        "Kiln Language v1.0 1",
    ],
)
def test_a_footer_excuses_nothing_but_itself_at_its_own_place(kiln, quote):
    assert check_quote(kiln, quote).status == "not-found"


@pytest.mark.parametrize("footer_first", [False, True])
def test_a_paste_of_several_pages_is_found_whatever_stands_beside_the_footers(
    tmp_path, footer_first
):
    pages = ["Kilns.\nThe number of doors is 2", "3 shelves are load-", "bearing.\nGlazes.", "End."]
    spec = Spec.open(write_pdf(tmp_path / "a.pdf", pages, footer_first=footer_first))
    quote = "doors is 2 Kiln Language v1.0 1 3 shelves are load- 2 Kiln Language v1.0 bearing."
    assert check_quote(spec, quote, "1-3").status == "found"
    assert check_quote(spec, quote.replace("3 shelves", "shelves")).status == "not-found"
