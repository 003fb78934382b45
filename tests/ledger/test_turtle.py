"""What is written is what is read: by us, and by two RDF parsers."""

import pytest
import rdflib
from hypothesis import example, given
from hypothesis import strategies as st

from samples import HEX, samples
from svt.errors import Refusal
from svt.ledger import turtle
from svt.ledger.terms import NAMESPACES, PREFIXES, parsed
from svt.records.policy import Policy
from svt.records.runs import Invocation

STDOUT = NAMESPACES["svt"] + "stdout"
AWKWARD = st.sampled_from(
    ['"', "\\", '"""', "\n", "\r", "\0", " ;\n    ", "\\u0041", "\u2028", " ."]
)


def invocation(text):
    return Invocation(
        order=0, role="model", setup="setup-0", request="{}", input_digest=HEX,
        command="check", exit_code=0, stdout=text,
    )  # fmt: skip


@given(st.lists(st.text() | AWKWARD).map("".join))
@example('ends in a backslash and a quote\n\\"')
@example("1.23456789012e0")
@example("\ufeff\x1b[31m\x7f\x85\uffff\U0001f600")
def test_any_output_round_trips_through_both_parsers_and_our_reader(text):
    record = invocation(text)
    block = turtle.write(record)
    assert turtle.read(block) == record
    document = (PREFIXES + block).encode()
    assert [t.object.value for t in parsed(document) if t.predicate.value == STDOUT] == [text]
    graph = rdflib.Graph().parse(data=document, format="turtle")
    assert [str(each) for each in graph.objects(None, rdflib.URIRef(STDOUT))] == [text]
    assert len(graph) == len(parsed(document)) == 9


@pytest.mark.parametrize("record", samples(), ids=lambda record: record.KIND)
def test_every_kind_round_trips(record):
    assert turtle.read(turtle.write(record)) == record


def test_text_that_is_not_unicode_is_refused_and_not_replaced():
    with pytest.raises(Refusal, match="not valid Unicode"):
        turtle.write(invocation("\udcff"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"hello"', '"hullo"', "not the name that its content gives it"),
        ("a svt:Invocation", "a svt:Invokation", "known type"),
        ('"hello"', '"hello" ; svt:stderr "x"', "malformed svt:stdout"),
        ('"hello"', '"hello"@en', "malformed svt:stdout"),
        ('"hello"', '"hello" ;\n    svt:stdout "hello"', "a second svt:stdout"),
        ('"hello"', '"hello" ;\n    svt:quote "x"', "may not have svt:quote"),
        ('svt:command "check" ;\n    ', "", "lacks its command"),
        ('exitCode "0"', 'exitCode "1_0"', "malformed svt:exitCode"),
    ],
)
def test_the_reader_refuses_all_but_canonical_records(old, new, message):
    with pytest.raises(ValueError, match=message):
        turtle.read(turtle.write(invocation("hello")).replace(old, new))


@pytest.mark.parametrize("record", samples(), ids=lambda record: record.KIND)
def test_the_reader_names_a_record_as_the_writer_does_in_any_order_of_its_lines(record):
    first, *lines = turtle.write(record).removesuffix(" .").split(" ;\n    ")
    assert turtle.read(" ;\n    ".join([first, *reversed(lines)]) + " .").key == record.key


def test_a_default_that_is_left_out_is_still_part_of_the_name():
    policy = Policy(time="2026-01-02T03:04:05.678Z")
    block, stated = turtle.write(policy), ' ;\n    svtx:reviewersRequired "1"^^xsd:integer'
    assert stated in block
    assert turtle.read(block.replace(stated, "")).key == policy.key


@pytest.mark.parametrize("length", [1, 1000])
def test_a_line_that_was_sound_in_one_record_cannot_be_moved_to_another(length):
    ours, theirs = (turtle.write(invocation(letter * length)) for letter in "xy")
    assert turtle.read(ours) != turtle.read(theirs)
    with pytest.raises(ValueError, match="not the name that its content gives it"):
        turtle.read(ours.replace(f'"{"x" * length}"', f'"{"y" * length}"'))


@given(st.data())
def test_a_damaged_block_is_refused_or_means_the_same(data):
    record = data.draw(st.sampled_from(samples()))
    block = turtle.write(record)
    start = data.draw(st.integers(0, len(block)))
    damaged = block[:start] + data.draw(st.text(max_size=2) | AWKWARD) + block[start + 1 :]
    try:
        assert turtle.read(damaged) == record
    except ValueError:
        assert damaged != block
