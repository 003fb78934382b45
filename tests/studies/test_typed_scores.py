"""What each type of field accepts."""

import itertools
import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svt.records import answer_schema
from svt.records import scoring as answers

OMITTED = object()


def score(field, value):
    schema = answer_schema.parse(json.dumps({"x": field}))
    text = json.dumps({} if value is OMITTED else {"x": value})
    return answers.score(schema, answers.decoder().decode(text))[0]


@pytest.mark.parametrize(
    ("kind", "key", "options", "right", "wrong"),
    [
        ("Bool", "false", {}, [False, "No", " off ", 0], [OMITTED, None, "", [], "maybe", True]),
        ("Bool", "true", {}, [True, "Y", "on", 1], ["maybe", "I cannot say", 2, [True], {"a": 1}]),
        ("Float", "1", {}, [1.05, 0.95, "1e0"], [1.051, True, "1 kg", float("nan"), "1e99999"]),
        ("Float", "0", {"tolerance": "0"}, [0, "-0.0"], [OMITTED, False, "", 1e-300]),
        ("Str", "B::c d", {}, ["A::B::c  d", " c d"], ["b::c d", "AB::c d", "d", "", ["c d"]]),
        ("Str", "Door", {"fold_case": "yes"}, ["KILN::door"], ["doors", "kiln:door"]),
        ("Str", "3.1", {}, [3.1], ["3.10"]),
        ("StrContains", "null door", {}, ["a null\ndoor", ["x", "null door"]], ["Null door", 1]),
        ("StrContains", "null", {}, ["null"], [None, [None], {"null": 1}]),
        ("Enum", ["a", "b"], {}, ["a", "b "], ["A", "X::a", ["a"]]),
        ("ListStr", ["a", "b", "c"], {}, [["P::a", "b"], ["c", "b", "a", "a"]], [["a"], [], "a"]),
        ("ListStr", ["A::x", "B::x", "C::x"], {}, [["x", "A::x"]], [["x"]]),
        ("ListStr", ["x"], {}, ["x"], [["A::x", "B::x", "C::x"]]),
        ("ListStr", ["a", "b"], {"f1_threshold": "0.5"}, [["a", "z"]], [["a", "y", "z"]]),
        ("ListStr", [], {}, [[]], [OMITTED, None, ["a"]]),
    ],
)
def test_a_field_scores_one_only_for_a_right_value(kind, key, options, right, wrong):
    name = {"Enum": "allowed", "ListStr": "expected_set"}.get(kind, "expected")
    field = {"type": kind, name: key, **options}
    assert [score(field, each) for each in right + wrong] == [1] * len(right) + [0] * len(wrong)


def test_a_dict_is_the_mean_of_its_children_and_a_task_the_mean_of_its_fields():
    yes = {"type": "Bool", "expected": "true"}
    inner = {"type": "Dict", "schema": dict.fromkeys("abc", yes)}
    schema = answer_schema.parse(json.dumps({"top": yes, "inner": inner}))
    total, marks = answers.score(schema, {"top": True, "inner": {"a": True, "b": False}})
    assert total == Fraction(1, 2) + Fraction(1, 6)
    assert marks == {"top": True, "inner.a": True, "inner.b": False, "inner.c": False}
    assert answers.from_decimal(answers.as_decimal(total)) == total
    assert answers.score(schema, {"inner": True})[0] == 0


NAMES = st.sets(st.lists(st.sampled_from("ab"), min_size=1, max_size=3).map("::".join), max_size=4)


@given(NAMES, NAMES.filter(bool))
def test_lists_are_paired_as_well_as_any_one_to_one_pairing(given_, expected):
    def alike(a, b):
        return all(x == y for x, y in zip(a.split("::")[::-1], b.split("::")[::-1], strict=False))

    fewer, more = sorted((given_, expected), key=len)
    best = max(sum(map(alike, fewer, order)) for order in itertools.permutations(more))
    assert answers.f1(given_, expected) == Fraction(2 * best, len(given_) + len(expected))


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"type": "Str"}, "empty answer key"),
        ({"type": "StrContains", "expected": " "}, "empty"),
        ({"type": "Enum", "allowed": []}, "empty answer key"),
        ({"type": "Dict", "schema": {}}, "at least one"),
        ({"type": "Int", "expected": "1"}, "needs a type"),
        ({"type": "Bool", "expected": "maybe"}, "neither true nor false"),
        ({"type": "Float", "expected": "1,5"}, "not a number"),
        ({"type": "Float", "expected": "1", "tolerence": "1"}, "takes no tolerence"),
        ({"type": "Float", "expected": "1", "tolerance": "-1"}, "negative"),
        ({"type": "ListStr", "expected_set": ["a"], "f1_threshold": "0"}, "above 0"),
    ],
)
def test_a_field_that_could_not_judge_is_refused(field, cause):
    with pytest.raises(ValueError, match=cause):
        answer_schema.parse(json.dumps({"x": field}))
