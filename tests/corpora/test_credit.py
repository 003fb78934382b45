"""A corpus's authors and licence go on its own files only."""

import pytest
import yaml

from svt.corpora import examples, xpect

EPL = "Eclipse Public License - v 2.0"
UNSTATED = "not stated in the checkout"
XT = "//* XPECT_SETUP a.B ResourceSet { ThisFile {} } END_SETUP */\n// XPECT noErrors\npackage P;\n"
KINDS = {
    "examples": (examples.CREDIT, "sysml/src/training/Theirs.sysml", ".sysml", "package P;"),
    "xpect": (xpect.CREDIT, "org.omg.sysml.xpect.tests/src/Theirs.sysml.xt", ".sysml.xt", XT),
}


def imported(desk, kind, folder):
    """What svt said and exports, and each case's authors and licence by its file's stem."""
    said = desk("corpus", "import", kind, folder).stderr
    exported = desk("testcase", "export", "--category", kind).stdout
    return said + exported, {
        case["id"].rpartition("-")[2]: (case.get("authors"), case["licence"])
        for case in yaml.safe_load(exported)["cases"]
    }


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("place", ["", "sysml/src/", "acme.xpect.tests/src/org/acme/"])
def test_a_folder_of_ones_own_is_credited_to_nobody_else(desk, write, kind, place):
    _, _, suffix, text = KINDS[kind]
    place = place.replace(".xpect.tests", "") if kind == "examples" else place
    root = write({f"own/{place}Mine{suffix}": text, "own/LICENSE": "Acme terms", "LICENSE": EPL})
    printed, found = imported(desk, kind, root / "own")
    assert found == {"mine": (None, "Acme terms")}
    assert not [word for word in ("Release", "Pilot", "published") if word in printed]


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_added_to_a_checkout_gets_neither_its_authors_nor_its_licence(desk, write, kind):
    credit, theirs, suffix, text = KINDS[kind]
    files = {theirs: text, f"sysml/src/acme/Mine{suffix}": text, "LICENSE": EPL}
    root = write({f"checkout/{name}": content for name, content in files.items()})
    _, found = imported(desk, kind, root / "checkout")
    assert found == {"theirs": ([credit], "EPL-2.0"), "mine": (None, UNSTATED)}


def test_a_model_that_needs_a_published_one_keeps_that_ones_credit(desk, write):
    root = write(
        {
            "checkout/sysml/src/examples/Theirs.sysml": "package P;",
            "checkout/sysml/src/acme/Mine.sysml": "package Q { private import P::*; }",
            "checkout/LICENSE": EPL,
        }
    )
    _, found = imported(desk, "examples", root / "checkout")
    assert found["mine"] == (None, f"{UNSTATED}; for the files by {examples.CREDIT}: EPL-2.0")
