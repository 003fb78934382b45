"""The reducer, and the reading of text that it rests on, with no tool."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svt.explore.answers import Complaint
from svt.explore.reducing.reducer import Reducer
from svt.explore.source import ModelText
from svt_adapters.protocol import Diagnostic, Phase

PIECES = "part def a b 'c d' { } ; : :: :> = ( ) [ ] . , 1 1e-3 * ** => / /*c*/ //n\n \"s\" \n"
soup = st.lists(st.sampled_from([*PIECES.split(" "), " ", " "]), max_size=30).map("".join)


def words(files):
    return " ".join(word.text for word in ModelText.of(files).words)


def reduced(predicate, places=(), **texts):
    calls = []

    def holds(files):
        calls.append(files)
        return predicate(b"\n".join(files.values()).decode())

    files = {f"{name}.sysml": text.encode() for name, text in texts.items()}
    return Reducer(files, holds).run(places), calls


@given(soup)
def test_any_text_is_written_back_as_it_was_and_tidied_to_the_same_words(text):
    source = ModelText.of(files := {"m.sysml": text.encode()})
    assert source.files() == (files if source.words else {})
    # On a new line, a stray quote may pair with another.
    if "'" not in source.texts(range(len(source))):
        assert words(source.tidied().files()).rstrip() == words(files).rstrip()
    assert sorted(i for m in source.members for i in m.head + m.braces) == list(range(len(source)))


@settings(max_examples=60)
@given(soup, soup)
def test_the_result_always_satisfies_the_predicate_and_never_grows(before, after):
    text = f"{before}\nneedle\n{after}"
    best, calls = reduced(lambda text: "needle" in text, m=text)
    assert b"needle" in best["m.sysml"]
    assert len(ModelText.of(best)) <= len(ModelText.of({"m.sysml": text.encode()}))
    assert len(calls) == len({repr(call) for call in calls})


def test_files_owners_members_clauses_and_names_all_go():
    def holds(text):
        return any(
            re.search(rf"part def {name}\b", text)
            for name in re.findall(r"ordered : (?:\w+::)?(\w+)", text)
        )

    best, _ = reduced(
        holds,
        one="package Lib { abstract part def Wheel :> B { attribute r = 1 + 2; } part def B; }",
        two="package Use { doc /* d */ part car { private ref part w[4] ordered : Lib::Wheel; } }",
        three="package Unused;",
    )
    assert (len(best), words(best)) == (1, "part def A ; ordered : A ;")


def test_a_place_brings_a_large_model_down_in_few_calls():
    text = "".join(f"part def D{n} {{ part p{n} : D{n // 2}; }}\n" for n in range(1000))
    best, calls = reduced(lambda text: "p700 : D350" in text, [("m.sysml", 701)], m=text)
    assert (words(best), len(calls) < 25) == ("p700 : D350 ;", True)


def test_a_note_stays_only_if_it_matters():
    text = "part a; // one\npart b; // two\npart c;"
    assert b"//" not in reduced(lambda text: "b" in text, m=text)[0]["m.sysml"]
    kept = reduced(lambda text: "// two" in text, m=text)[0]["m.sysml"]
    assert (b"// two" in kept, b"one" in kept) == (True, False)


@pytest.mark.parametrize(
    ("message", "phase", "is_same"),
    [
        ("unresolved reference: a - did you mean b?", Phase.RESOLUTION, True),
        ("unresolved reference: B::a", Phase.RESOLUTION, True),
        ("ambiguous reference: a", Phase.RESOLUTION, False),
        ("unresolved reference: a", Phase.SYNTAX, False),
    ],
)
def test_a_diagnostic_is_recognised_whatever_its_names_and_advice(message, phase, is_same):
    first = Diagnostic(True, "unresolved reference: Lib::wheel", Phase.RESOLUTION)
    complaint = Complaint(first, {"m.sysml": b"part p :> Lib::wheel;"})
    assert (
        complaint.is_among([Diagnostic(True, message, phase)], {"m.sysml": b"part :> B::a;"})
        == is_same
    )
