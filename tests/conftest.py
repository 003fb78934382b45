"""Fixtures that every test may use."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["real_tools", "desk", "rule_support"]

CHECKOUT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Public corpora and reference data, which are kept beside the checkout."""
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data is not in ../shared")
    return folder


@pytest.fixture(scope="session")
def spec_pdfs():
    """The folder of the specification PDFs, which may not be redistributed."""
    folder = os.environ.get("SVT_SPEC_DIR")
    if not folder:
        pytest.skip("set SVT_SPEC_DIR to a folder that holds the specification PDFs")
    return Path(folder)
