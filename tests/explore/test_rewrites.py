"""Each rewrite changes what it says, and nothing that could alter the meaning."""

import pytest

from svt.explore.grammar.parsing import GrammarParser
from svt.explore.grammar.reading import read_grammars
from svt.explore.rewrites import REWRITES
from svt.explore.source import ModelText, suffix_of
from svt.running.reference import reference

BY_NAME = {rewrite.name: rewrite for rewrite in REWRITES}
LIBRARY = {"mass", "Real"}


def squeezed(files):
    return files and "|".join("".join(text.decode().split()) for text in files.values())


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "rename",
            "part def A { attribute mass : Real; } part a : 'A';",
            "part def A_r7q { attribute mass : Real; } part a_r7q : A_r7q;",
        ),
        ("rename", "part typed; metadata : M typed by M;", None),
        ("rename", 'part def W; private import P::*[Element::declaredName == "W"];', None),
        ("one file for each package", "package Real; package B;", None),
        ("rename", "port def P; port : P::'~P';", None),
        ("quote names", 'part a : B::c = "d";', "part 'a' : 'B'::'c' = \"d\";"),
        (
            "qualify names",
            "package P { part def A; part : A; part : P::A; }",
            "package P { part def A; part : P::A; part : P::A; }",
        ),
        (
            "qualify names globally",
            "package P { part def A; part : A; }",
            "package P { part def A; part : $::P::A; }",
        ),
        ("qualify names", "package P { private part def A; part : A; }", None),
        ("qualify names", "package P { part def A; part def B { part A; part : A; } }", None),
        ("qualify names", "package P { part def A; alias A for Q; part : A; }", None),
        ("qualify names", "package P { part def Real; part : Real; }", None),
        ("qualify names", "package P { part def A; part P; part : A; }", None),
        (
            "use symbols",
            "part def A specializes B { part defined by C redefines d; }",
            "part def A :> B { part : C :>> d; }",
        ),
        ("use symbols", "part conjugates;", None),
        (
            "use keywords",
            "part def A :> B { part : C :> d; @m : M; }",
            "part def A specializes B { part defined by C subsets d; @m : M; }",
        ),
        (
            "one file for each package",
            "package A; package B { part : A::x; }",
            "package A;|package B { part : A::x; }",
        ),
        ("one file for each package", "private import B::*; package A; package B;", None),
        ("one file for each package", "private package A; package B;", None),
        ("one file for each package", "package A; package A;", None),
    ],
)
def test_a_rewrite_applies_only_where_it_is_safe(name, before, after):
    rewritten = BY_NAME[name].of({"m.sysml": before.encode()}, LIBRARY)
    assert squeezed(rewritten) == (after and "".join(after.split()))


@pytest.mark.parametrize(
    "rewrite", [r for r in REWRITES if r.clause in ("KerML 8.2.2.1", "KerML 8.2.2.2")]
)
def test_a_new_layout_keeps_every_token_and_number(rewrite):
    files = {"m.sysml": b"attribute a : > b = 1.5e-3 * * 2 / /* c */ x . y::z;"}
    rewritten = rewrite.of(files, LIBRARY)
    assert [w.text for w in ModelText.of(rewritten).words] == [
        w.text for w in ModelText.of(files).words
    ]
    assert b"1.5e-3" in rewritten["m.sysml"]


def test_qualifying_a_name_adds_no_white_space():
    rewritten = BY_NAME["qualify names globally"].of({"m.sysml": b"part def A; part : A;"}, LIBRARY)
    assert rewritten == {"m.sysml": b"part def A; part : $::A;"}


def test_every_rewrite_of_a_witness_is_still_a_sentence(shared):
    parsers = {s: GrammarParser(g) for s, g in read_grammars(shared / "grammar").items()}

    def parses(files):
        return all(parsers[suffix_of(name)].productions_in(text) for name, text in files.items())

    models = list(filter(parses, reference().witnesses.values()))
    rewritten = [(r.name, after) for r in REWRITES for m in models if (after := r.of(m, LIBRARY))]
    assert len(rewritten) > 100
    assert [(name, *files) for name, files in rewritten if not parses(files)] == []
