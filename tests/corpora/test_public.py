"""The public corpora themselves."""

import re
from collections import Counter

import pytest

from svt.corpora import examples, xpect


@pytest.fixture(scope="module")
def pilot_tests(shared):
    return xpect.read(shared / "xpect")


@pytest.fixture(scope="module")
def release(shared):
    return examples.read(shared / "omg-examples")


def test_the_xpect_tests_give_390_verdicts_and_their_lookups(pilot_tests):
    expected = Counter(case.expected for case in pilot_tests.cases)
    assert (expected["clean"], expected["violated"]) == (263, 127)
    assert sum(len(case.targets) for case in pilot_tests.cases) >= 170


def test_every_xpect_test_is_a_case_or_is_listed_as_skipped(pilot_tests, shared):
    root = shared / "xpect"
    seen = {case.origin for case in pilot_tests.cases} | {path for path, _ in pilot_tests.skipped}
    assert seen == {path.relative_to(root).as_posix() for path in root.rglob("*.xt")}


def test_every_reject_case_has_places_that_hold_code(pilot_tests):
    for case in pilot_tests.cases:
        assert bool(case.places) == (case.expected == "violated")
        for place in case.places:
            assert case.files[place.file].splitlines()[place.first - 1].strip()


def test_all_309_examples_are_cases_and_70_need_other_files(release):
    assert (len(release.cases), release.skipped) == (309, ())
    assert sum(len(case.files) > 1 for case in release.cases) == 70


def test_ids_and_file_names_are_fit_for_a_ledger(pilot_tests, release):
    cases = pilot_tests.cases + release.cases
    assert pilot_tests.licence == release.licence == "EPL-2.0"
    assert not pilot_tests.foreign
    assert not release.foreign
    assert len({case.id for case in cases}) == len(cases)
    for case in cases:
        assert re.fullmatch(r"(xpect|example)(-[a-z0-9]+)+", case.id) and len(case.id) <= 100
        assert len({name.lower() for name in case.files}) == len(case.files)
        assert all(re.fullmatch(r"[\w.-]+\.(sysml|kerml)", name) for name in case.files)
        assert not any(b"XPECT" in content for content in case.files.values())


def test_a_folder_inside_gives_the_same_cases(pilot_tests, release, shared):
    inside = xpect.read(shared / "xpect/org.omg.kerml.xpect.tests/src/org").cases
    assert inside == tuple(case for case in pilot_tests.cases if ".kerml." in case.origin)
    inside = examples.read(shared / "omg-examples/sysml/src/training/13. Flows").cases
    assert inside == tuple(case for case in release.cases if "13. Flows" in case.origin)
