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
