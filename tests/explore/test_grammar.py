"""Reading a grammar, its sentences, and the parser that checks them."""

from random import Random

import pytest

from desk import VALID
from slowness import slow
from svt.errors import Refusal
from svt.explore.grammar.parsing import GrammarParser
from svt.explore.grammar.reading import read_grammars
from svt.explore.grammar.sentences import SentenceMaker


@pytest.fixture
def small(grammar_folder):
    return read_grammars(grammar_folder, repaired=False)


@pytest.fixture(scope="module")
def published(shared):
    return read_grammars(shared / "grammar")


def texts(grammar, named):
    return {" ".join(s.text.split()) for s in SentenceMaker(grammar, named=named).systematic()}


def test_every_choice_has_a_bare_and_a_named_sentence(small):
    assert {"class;", "class specializes a;", "class :> a::b;", "feature a = 1 + 1;"} <= texts(
        small[".kerml"], False
    )
    assert {"class a;", "class a specializes b;", "class a { }"} <= texts(small[".kerml"], True)
    assert small[".kerml"].unreachable == ["Orphan"]
    assert small[".sysml"].productions["Sum"][:2] == ("KerML", "1.2")


@pytest.mark.parametrize(
    ("text", "used"),
    [
        ("", set()),
        ("feature f = 1 + 2 + 3 + 4; // note", {"Member", "Sum", "Operand"}),
        ("class 'a b' { class :> a; }", {"Member", "Body", "SPECIALIZES", "QualifiedName"}),
        ("feature f = 1 + ;", None),
        ("class class;", None),
        ("class NAME NAME;", None),
        ("class a {" * 2000, None),
    ],
)
def test_the_parser_names_the_productions_of_a_sentence_and_refuses_the_rest(small, text, used):
    found = GrammarParser(small[".kerml"]).productions_in(text.encode())
    assert (found and set(found[1:])) == used


def test_a_grammar_saved_on_windows_reads_the_same(small, grammar_folder):
    for path in (grammar_folder / "bnf").iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
        path.rename(path.with_name(path.name.lower()))
    assert (
        read_grammars(grammar_folder / "bnf", repaired=False)[".sysml"].productions
        == small[".sysml"].productions
    )


@pytest.mark.parametrize(
    ("text", "cause"), [("Hello", "not a grammar"), ("RootNamespace = ( 'a'", "RootNamespace")]
)
def test_a_broken_grammar_is_refused_by_name(grammar_folder, text, cause):
    (grammar_folder / "bnf" / "SysML-textual-bnf.kebnf").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_grammars(grammar_folder, repaired=False)


def test_coverage_shows_each_production_with_its_cases(desk, grammar_folder):
    desk.add("valid", "part door { part; }")
    desk.add("invalid", "part x = 1 + 1 : Missing;", expected="violated")
    desk.add("outside", VALID)
    rows = desk.json("coverage", "--grammar", grammar_folder)["productions"]
    states = {(r["notation"], r["production"]): (r["state"], r["cases"]) for r in rows}
    assert states["SysML", "Part"] == ("unconfirmed", ["valid"])
    assert (states["SysML", "Sum"], states["KerML", "Orphan"]) == (
        ("untested", []),
        ("unreachable", []),
    )
    assert (
        "SysML: 4 productions with a sentence (2 with cases)"
        in desk("coverage", "--grammar", grammar_folder).stdout
    )


def test_every_repair_fits_the_published_grammars_and_leaves_nothing_undefined(shared, caplog):
    grammars = read_grammars(shared / "grammar")
    assert not caplog.records
    assert all(grammar.bodies.keys() <= grammar.productions.keys() for grammar in grammars.values())
    assert (len(grammars[".kerml"].unreachable), grammars[".sysml"].unreachable) == (3, [])


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("suffix", [".kerml", ".sysml"])
def test_every_reachable_production_has_a_sentence_that_parses(published, suffix, named):
    maker, parser = SentenceMaker(published[suffix], named=named), GrammarParser(published[suffix])
    sentences, chance = list(maker.systematic()), Random(1)
    assert {sentence.production for sentence in sentences} == published[suffix].bodies.keys()
    sentences += (maker.random(chance) for _ in range(100))
    assert [
        text for text in {s.text for s in sentences} if not parser.productions_in(text.encode())
    ] == []


@slow
def test_the_repaired_grammars_derive_all_but_two_of_the_omg_examples(published, shared):
    parsers = {suffix: GrammarParser(grammar) for suffix, grammar in published.items()}
    paths = sorted((shared / "omg-examples").rglob("*.*ml"))
    refused = [
        path.name for path in paths if not parsers[path.suffix].productions_in(path.read_bytes())
    ]
    assert (len(paths), refused) == (309, ["JohnIndividualExample.kerml", "MetadataTest.sysml"])
