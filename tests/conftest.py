"""Fixtures that every test may use."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from adapters.pilot_toolkit_support import Bench

pytest_plugins = ["real_tools", "desk", "rule_support", "starter_support"]

CHECKOUT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Each worker makes its own fixtures, so the tests that share a costly one go to one worker.
GROUP_OF_FIXTURE = {
    "starter": "starter",
    "visit": "page",
    "two_tools": "page",
    "report": "page",
    "releases": "reports",
    "hostile": "reports",
    "_history": "reports",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        group = next(filter(None, map(GROUP_OF_FIXTURE.get, item.fixturenames)), None)
        if group and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    # As in svt's own `main`, which commands that run in this process do not pass through.
    gc.set_threshold(100_000, 50, 50)
    gc.freeze()


@pytest.fixture(scope="session")
def warm_pilot(real_build):
    """One Pilot for the tests of the group `pilot`, since it takes many seconds to warm up."""
    build = real_build("pilot-implementation", "0.57.0")
    with build.sandbox() as sandbox:
        yield Bench(build.adapter, build.tool, sandbox)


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
