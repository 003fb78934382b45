"""The starter suite, read once for all the tests that are about it, and a sample for the rest."""

import shutil
from pathlib import Path

import pytest

from desk import Desk

CHECKOUT = Path(__file__).parents[1]
ONE_OF_EACH_METHOD = (
    "root-short-name",
    "integer-division",
    "unnamed-transition-ends",
    "same-name-redefinition",
)
SAMPLE = (*ONE_OF_EACH_METHOD, "import-without-visibility", "case-def-two-subjects-rejected")


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """A copy of the shipped ledger. A test may add trials to it, and no records."""
    root = tmp_path_factory.mktemp("starter")
    shutil.copytree(CHECKOUT / "ledger", root / "ledger")
    shutil.copytree(CHECKOUT / "sources", root / "sources", ignore=shutil.ignore_patterns("local"))
    return Desk(root, root / "none.toml")


@pytest.fixture(scope="session")
def starter_export(starter, tmp_path_factory):
    """The whole suite as a case file."""
    path = tmp_path_factory.mktemp("export") / "suite.yaml"
    starter("testcase", "export", "--out", path)
    return path


@pytest.fixture(scope="session")
def starter_reimported(starter, starter_export, tmp_path_factory):
    """A copy that has imported its own export, its files before that, and what `svt` said."""
    desk = starter.copy(tmp_path_factory.mktemp("reimported") / "root")
    before = desk.files()
    return desk, before, desk("testcase", "import", "--update", starter_export).stderr


@pytest.fixture(scope="session")
def starter_sample(tmp_path_factory):
    """A ledger with only the cases of `SAMPLE`, whatever the size of the suite."""
    folder = tmp_path_factory.mktemp("sample")
    nowhere = Desk(folder, folder / "none.toml")
    nowhere.env["SVT_ROOT"] = None
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        nowhere("testcase", "export", *(f"--id={case}" for case in SAMPLE), "--out", "cases.yaml")
    desk = Desk(folder / "root", nowhere.config)
    desk("init", "--empty")
    desk("testcase", "import", folder / "cases.yaml")
    return desk
