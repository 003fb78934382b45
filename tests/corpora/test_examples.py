import pytest

from svt.corpora import examples
from svt.errors import Refusal

TRAINING = "release/sysml/src/training"


def files_by_name(corpus):
    return {case.origin.rpartition("/")[2]: list(case.files) for case in corpus.cases}


def test_an_example_is_an_accept_case_with_its_bytes_untouched(write):
    content = b"\xef\xbb\xbfpackage Bread;\r\n"
    files = {f"{TRAINING}/01. Ovens/Bread Basics.SysML": content, "release/LICENSE": "Mine"}
    corpus = examples.read(write(files))
    [case] = corpus.cases
    assert case.id == "example-sysml-training-01-ovens-bread-basics"
    assert case.origin == "sysml/src/training/01. Ovens/Bread Basics.SysML"
    assert (case.method, case.expected) == ("structural-check", "clean")
    assert (case.files, corpus.licence) == ({"Bread-Basics.sysml": content}, "Mine")


def test_dependencies_are_followed_across_folders_and_round_a_cycle(write):
    root = write(
        {
            f"{TRAINING}/1/A.sysml": "package A { private import 'The B'::*; } // import D::*;",
            f"{TRAINING}/2/B.sysml": "package 'The B' { part b : $::C::Part; }",
            f"{TRAINING}/3/C.sysml": "library package <C> Cee { private import A; }",
            f"{TRAINING}/4/D.sysml": "package D { package A; part d : A::X, Other::C::Y; }",
        }
    )
    cycle = ["A.sysml", "B.sysml", "C.sysml"]
    assert files_by_name(examples.read(root)) == {
        **dict.fromkeys(cycle, cycle),
        "D.sysml": ["D.sysml"],
    }
    assert examples.read(root / TRAINING / "1").cases == examples.read(root).cases[:1]


def test_a_root_declared_twice_comes_from_the_nearest_file_that_has_what_is_used(write):
    root = write(
        {
            f"{TRAINING}/1/Far.sysml": "package Ovens { part def Stone; }",
            f"{TRAINING}/2/Gas.sysml": "package Ovens { part def Gas; }",
            f"{TRAINING}/2/Stone.sysml": "package Ovens { part def Stone; }",
            f"{TRAINING}/2/User.sysml": "package User { part oven : Ovens::Stone; }",
        }
    )
    assert files_by_name(examples.read(root))["User.sysml"] == ["Stone.sysml", "User.sysml"]


def test_a_name_that_stands_alone_is_supplied_only_by_a_neighbour(write):
    root = write(
        {
            f"{TRAINING}/1/Oven.sysml": "part def Oven;",
            f"{TRAINING}/1/Near.sysml": "part near : Oven;",
            f"{TRAINING}/2/Far.sysml": "part far : Oven;",
        }
    )
    files = files_by_name(examples.read(root))
    assert (files["Near.sysml"], files["Far.sysml"]) == (
        ["Near.sysml", "Oven.sysml"],
        ["Far.sysml"],
    )


def test_file_names_are_distinct_and_allowed_on_every_system(write):
    root = write(
        {
            f"{TRAINING}/1/Oven.sysml": "package A { import B::*; import C::*; import D::*; }",
            f"{TRAINING}/2/oven.sysml": "package B;",
            f"{TRAINING}/3/aux oven.sysml": "package C;",
            f"{TRAINING}/4/窯.sysml": "package D;",
        }
    )
    names = ["Oven.sysml", "aux-oven.sysml", "model.sysml", "oven-2.sysml"]
    assert files_by_name(examples.read(root))["Oven.sysml"] == names


def test_the_library_and_unreadable_files_are_skipped_with_a_reason(write):
    root = write(
        {
            f"{TRAINING}/Bread.sysml": "package Bread { import Parts::*; }",
            f"{TRAINING}/._Bread.sysml": b"\0\5",
            f"{TRAINING}/Wide.sysml": "package Wide;".encode("utf-16"),
            f"{TRAINING}/Huge.sysml": b" " * (20 * 2**20 + 1),
            "release/sysml.library/Parts.sysml": "standard library package Parts;",
        }
    )
    corpus = examples.read(root / "release")
    assert files_by_name(corpus) == {"Bread.sysml": ["Bread.sysml"]}
    assert dict(corpus.skipped) == {
        "sysml.library": "it holds models that are not among the examples",
        "sysml/src/training/Huge.sysml": "it is over the limit of 20 MB",
        "sysml/src/training/Wide.sysml": "it is not UTF-8 text",
    }


def test_a_plain_folder_of_models_is_one_collection(write):
    root = write({"bakery/A.kerml": "package A { import B::*; }", "bakery/B.kerml": "package B;"})
    for folder in (root, root / "bakery"):
        cases = examples.read(folder).cases
        assert [(case.id, len(case.files)) for case in cases] == [
            ("example-bakery-a", 2),
            ("example-bakery-b", 1),
        ]


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no example model"):
        examples.read(tmp_path)
