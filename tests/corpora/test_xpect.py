import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.corpora import links, xpect
from svt.corpora.corpus import Unusable
from svt.corpora.declarations import statements
from svt.corpora.directives import XpectTest
from svt.errors import Refusal
from svt.records.judgement import Place
from svt_adapters.model import names
from svt_adapters.model.tokens import LINE_BREAK, tokens

PROJECT = "pilot/org.omg.kerml.xpect.tests"
TESTS = f"{PROJECT}/src/org/omg/kerml/xpect/tests"
ACCEPT = '// XPECT noErrors ---> ""\n'


def xt(body, *files):
    """A test whose setup takes its first line."""
    listed = "ThisFile {} " + " ".join(files)
    setup = f"ResourceSet {{ {listed} }} Workspace {{ JavaProject {{ SrcFolder {{ {listed} }} }} }}"
    return f"//* XPECT_SETUP a.Test {setup} END_SETUP */\n{body}"


@pytest.fixture
def read(write):
    """The corpus of one test."""

    def read(content, name="Quay.kerml.xt", others=None):
        return xpect.read(write({f"{TESTS}/harbour/{name}": content, **(others or {})}))

    return read


def reasons(corpus):
    return "\n".join(reason for _, reason in corpus.skipped)


def test_no_errors_gives_an_accept_case_with_its_directives_blanked(read):
    [case] = read(xt(ACCEPT + "package P; // a note\n/* a comment */")).cases
    assert (case.id, case.method) == ("xpect-kerml-harbour-quay", "structural-check")
    assert (case.expected, case.places, case.targets) == ("clean", (), ())
    assert case.origin == f"{TESTS}/harbour/Quay.kerml.xt".removeprefix("pilot/")
    assert case.files == {"Quay.kerml": b" \n \npackage P; // a note\n/* a comment */"}


REJECT = """// XPECT noErrors ---> ""
package P {
    // XPECT errors --> "No such type." at "Nope"
    //* XPECT warnings ---
        "Odd." at "a"
    --- */

    feature a : Nope;
    /* XPECT errors ---
        "Too few ends." at "assoc A { end b; }"
        "Bad name." at "A"
    --- */
    assoc A {
        end b;
    }
    class C;
}"""


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_errors_give_a_reject_case_placed_on_the_code_that_follows(read, start, line_end):
    corpus = read(start + xt(REJECT).replace("\n", line_end))
    [case] = corpus.cases
    assert case.expected == "violated"
    assert case.places == (Place("Quay.kerml", 9, 9), Place("Quay.kerml", 14, 16))
    assert '"No such type" and 2 more' in case.description
    assert case.files["Quay.kerml"].decode().split(line_end)[8] == "    feature a : Nope;"
    assert "1 warnings directive" in reasons(corpus)


def test_bytes_that_are_not_utf_8_reach_the_tool_untouched(read):
    [case] = read(xt(ACCEPT).encode() + b"package P { doc /* caf\xe9 */ }").cases
    assert case.files["Quay.kerml"].endswith(b"/* caf\xe9 */ }")


def test_a_directive_inside_a_string_is_the_models_own_text(read):
    line = 'feature s = "// XPECT errors --> x";'
    [case] = read(xt(ACCEPT + line)).cases
    assert case.expected == "clean"
    assert case.files["Quay.kerml"].endswith(line.encode())


def test_supporting_models_come_along_and_the_library_does_not(read):
    files = [
        'File {from ="/library/Base.kerml"}',
        'File {from = "/library.systems/Parts.sysml"}',
        'File {from ="/src/Boats.kerml"}',
        'File "quay.kerml" {}',
        '\n// File {from ="/src/Gone.kerml"}\n',
    ]
    others = {f"{PROJECT}/src/Boats.kerml": "package B;", f"{TESTS}/harbour/quay.kerml": "class Q;"}
    [case] = read(xt(ACCEPT, *files), others=others).cases
    assert list(case.files) == ["Boats.kerml", "Quay.kerml", "quay-2.kerml"]
    assert case.files["quay-2.kerml"] == b"class Q;"


def test_of_two_roots_with_one_name_the_setups_first_is_loaded_last(read):
    others = {f"{PROJECT}/src/{name}.kerml": "package Same;" for name in "AZ"}
    files = (f'File {{from="/src/{name}.kerml"}}' for name in "AZ")
    [case] = read(xt(ACCEPT, *files), others=others).cases
    assert sorted(case.files) == ["1-Z.kerml", "2-A.kerml", "3-Quay.kerml"]
    assert "hide those of its name" in case.description


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (ACCEPT, "no XPECT_SETUP"),
        ("//* XPECT_SETUP a.Test */" + ACCEPT, "no END_SETUP"),
        (xt(ACCEPT).encode("utf-16"), "not UTF-8"),
        (xt(ACCEPT, 'File {from="/src/Gone.kerml"}'), "needs /src/Gone.kerml, which is missing"),
        (xt(ACCEPT, 'File {from="/../Outside.kerml"}'), "leads outside"),
        (xt(ACCEPT, 'File {from="/notes.txt"}'), "not a .kerml or .sysml file"),
        (xt(ACCEPT, 'File { to = "x" }'), "cannot read"),
        (xt("package P;"), "does not say whether"),
        (xt('// XPECT errors --> ""\npackage P;'), "does not say whether"),
        (xt('package P;\n// XPECT errors --> "Bad." at "P"'), "no code follows"),
        (xt(ACCEPT + '// XPECT FIXME errors --> "Bad." at "P"\npackage P;'), "switched off"),
        (xt(ACCEPT + '// XPECT ! errors --> "Bad." at "P"\npackage P;'), "switched off"),
        (xt('// (later) XPECT noErrors --> ""\npackage P;'), "only mentioned"),
        (xt("//* XPECT scope at P --- P, Q --- */\npackage P;"), "1 scope directive"),
        (xt("// XPECT formatted --> x\npackage P;"), "does not know this kind"),
    ],
)
def test_whatever_gives_no_case_is_listed_with_its_reason(read, content, reason):
    corpus = read(content, others={"pilot/Outside.kerml": "package Outside;"})
    assert corpus.cases == ()
    assert reason in reasons(corpus)
    assert all(path.endswith("harbour/Quay.kerml.xt") for path, _ in corpus.skipped)


def lookups(corpus):
    return {
        (lookup.subject, lookup.relation): targets
        for case in corpus.cases
        for lookup, targets in case.targets
    }


def test_linked_names_give_a_case_of_their_own(read):
    body = """package P {
        doc /* Boats. */
        class A { feature x; feature 'y.z'; }
        class '$';
        // XPECT linkedName at A --> P.A
        // XPECT linkedName at '$'--> P.$
        abstract class <b> 'Big Boat' :> $::P::A, '$' {
            // XPECT linkedName at Real --> ScalarValues.Real
            // XPECT linkedName at x --> P.A.x
            //* XPECT scope at x --- x, Real --- */
            private part [0..*] : ScalarValues::Real redefines A::x = 1;
            // XPECT linkedName at y --> P.A.y.z
            feature y :> 'y.z' : A;
        }
    }"""
    corpus = read(xt(ACCEPT + body))
    verdict, case = corpus.cases
    assert (case.id, case.method) == ("xpect-links-kerml-harbour-quay", "reference-resolution")
    assert (case.expected, case.files) == (None, verdict.files)
    assert lookups(corpus) == {
        ("P::'Big Boat'", "specialization"): ("P::'$'", "P::A"),
        ("P::'Big Boat'::part", "typing"): ("ScalarValues::Real",),
        ("P::'Big Boat'::part", "redefinition"): ("P::A::x",),
        ("P::'Big Boat'::y", "subsetting"): ("P::A::'y.z'",),
    }


def test_in_sysml_a_definition_specializes_and_a_usage_subsets(read):
    body = """part def A; part class;
        // XPECT linkedName at A --> A
        part def B :> A;
        // XPECT linkedName at class --> class
        part b :> class;"""
    assert lookups(read(xt(body), "Quay.sysml.xt")) == {
        ("B", "specialization"): ("A",),
        ("b", "subsetting"): ("class",),
    }


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("class B specializes A, C;", "another specialization whose target is not stated"),
        ("alias Z for A; class B specializes A;", "plain declaration"),
        ("feature : A;", "plain declaration"),
        ("feature f subsets A.x;", "plain declaration"),
        ("feature f ~ A;", "plain declaration"),
        ("feature f = A; feature g : A;", "plain declaration"),
        ("class B specializes A; class B;", "no qualified name that is its alone"),
        ("feature redefines x { feature f : A; }", "no qualified name that is its alone"),
        ("class B specializes A; subclassifier B specializes C;", "apart from their elements"),
        ("class B specializes A; class A;", "exactly one element"),
        ("class B specializes C;", "does not follow it"),
        ('class B specializes A;\n// XPECT errors --> "Bad." at "D"\nclass D;', "has errors"),
    ],
)
def test_a_linked_name_that_settles_less_than_a_lookup_asks_is_skipped(read, code, reason):
    corpus = read(
        xt(f"package P {{ class A; class C;\n// XPECT linkedName at A --> P.A\n{code} }}")
    )
    assert lookups(corpus) == {}
    assert reason in reasons(corpus)


def test_ids_are_short_unique_and_the_same_from_any_folder(write):
    long = "AVeryLongName" * 10
    paths = ["a/b/Quay", "a/b_Quay", f"a/b/{long}1", f"a/b/{long}2", "a/b/港", "a/b/湾"]
    root = write({f"{TESTS}/{path}.kerml.xt": xt(ACCEPT) for path in paths})
    ids = {case.origin: case.id for case in xpect.read(root).cases}
    assert len(set(ids.values())) == len(paths)
    assert all(re.fullmatch(r"xpect(-[a-z0-9]+)+", id_) and len(id_) <= 100 for id_ in ids.values())
    for folder, count in [("pilot", 6), (PROJECT, 6), (f"{TESTS}/a/b", 5), (f"{TESTS}/a/b/..", 6)]:
        cases = xpect.read(root / folder).cases
        assert [ids[case.origin] for case in cases] == [case.id for case in cases]
        assert len(cases) == count


def test_copies_in_build_output_or_a_second_checkout_are_skipped(write):
    copies = [TESTS, f"{PROJECT}/target/classes", f"second-{TESTS}"]
    corpus = xpect.read(write({f"{folder}/Quay.kerml.xt": xt(ACCEPT) for folder in copies}))
    assert (len(corpus.cases), len(corpus.skipped)) == (1, 2)


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("Eclipse Public License - v 2.0\n...", "EPL-2.0"),
        ("\ufeff  GNU LESSER GENERAL PUBLIC LICENSE\r\n     Version 3, 29 June 2007", "LGPL-3.0"),
        ("\nThe Harbour Licence\nDo as you like.", "The Harbour Licence"),
        ("", "not stated in the checkout"),
    ],
)
def test_the_licence_is_what_the_checkout_states(write, text, licence):
    root = write({f"{TESTS}/Quay.kerml.xt": xt(ACCEPT), "pilot/LICENSE": text})
    assert xpect.read(root).licence == xpect.read(root / TESTS).licence == licence


@pytest.mark.parametrize(
    ("name", "words"), [("gone", "cannot read"), ("a.txt", "cannot read"), (".", "no Xpect test")]
)
def test_a_folder_without_tests_is_refused(write, name, words):
    with pytest.raises(Refusal, match=words):
        xpect.read(write({"a.txt": ""}) / name)


_WORDS = """
    // //* /* */ XPECT XPECT_SETUP END_SETUP File errors linkedName at --> --- ! FIXME
    { } ; : :> :: , [ ] < > = $ ' " \\ . package class feature alias for doc A B
"""
_SCRAPS = [
    *_WORDS.split(),
    *["\n", "\r", "\r\n", "\n// XPECT linkedName at A --> A\n", "class A;", "class B :> A {"],
    *['\n// XPECT errors --> "Bad." at "A ;"\n', xt(""), "\udce9"],
]


@given(st.lists(st.sampled_from(_SCRAPS) | st.text(max_size=3), min_size=5, max_size=60))
def test_any_text_keeps_its_lines_and_its_code_and_gives_only_real_places(scraps):
    text = " ".join(scraps)
    test = XpectTest(text)
    assert LINE_BREAK.findall(test.model) == LINE_BREAK.findall(text)
    assert [t.text for t in tokens(test.model) if t.is_code] == [
        t.text for t in tokens(text) if t.is_code
    ]
    assert XpectTest(test.model).directives == []
    with suppress(Unusable):
        assert None in test.setup_files()
    for directive in test.directives:
        with suppress(Unusable):
            for first, last in test.lines_meant(directive):
                assert directive.line <= first <= last <= len(LINE_BREAK.split(text))
    found, left = links.lookups(test.directives, statements(text, ".kerml"), [])
    assert len(found) + len(left) <= len(test.directives)
    assert all(names.split(lookup.subject) for lookup in found)
