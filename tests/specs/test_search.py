import re

import pytest

from svt.specs.quotes import check_quote
from svt.specs.search import SearchHit, search


def test_the_sentence_with_all_the_words_comes_first(kiln):
    best = SearchHit("A tray must not be stacked while wet.", "3", "8.3.10", "Tray", True)
    assert search(kiln, "WET trays stacked", 5)[0] == best


def test_the_name_of_a_rule_finds_its_sentence(kiln):
    assert search(kiln, "deriveKilnLoad", 1)[0].text == "The load of a Kiln is its trays."


def test_every_passage_can_be_cited_as_it_is(kiln):
    passages = search(kiln, "a the door tray kiln glaze", 100)
    assert len(passages) > 15
    for passage in passages:
        assert check_quote(kiln, passage.text, passage.page, passage.section).status == "found"


@pytest.mark.parametrize(
    ("words", "limit", "count"),
    [("door", 2, 2), ("door", 0, 0), ("", 5, 0), (".*(", 5, 0), ("zeppelin", 5, 0)],
)
def test_there_are_no_more_passages_than_match_or_are_asked_for(kiln, words, limit, count):
    assert len(search(kiln, words, limit)) == count


@pytest.mark.parametrize("words", ["door size", "specializesFromLibrary", "load trays", "isHot"])
def test_the_ocl_of_a_rule_is_no_passage(kiln, words):
    ocl = ("->", "specializesFromLibrary", "load =", "implies")
    assert [hit for hit in search(kiln, words, 100) if any(o in hit.text for o in ocl)] == []


@pytest.mark.parametrize(
    "words", ["ownedSpecialization selectByKind", "let endif oclAsType", "isEnd implies", "exists"]
)
def test_no_line_of_published_ocl_is_ranked(published, words):
    ocl = re.compile(r"->\w|\bendif\b|\bocl[AI]s\w+\(|^(let|body:) ")
    hits = [hit.text for spec in published.values() for hit in search(spec, words, 50)]
    assert hits
    assert [text for text in hits if ocl.search(text)] == []


def test_the_prose_between_operations_is_still_found(published):
    words = "Return the public, protected and inherited Memberships of this Type."
    assert search(published["formal-2026-03-01"], words, 1)[0].text == words
