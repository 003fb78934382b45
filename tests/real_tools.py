"""The real, pinned tools, for any test that needs one."""

import functools
import os

import pytest

from svt.toolchain.cache import cache_folder
from svt.toolchain.errors import Unobtainable
from svt.toolchain.locate import locate
from svt_adapters.plugin import BuildRequest

TOOL_VARIABLES = (
    "OPENSYSML_BINARY",
    "OPENSYSML_VERSION",
    "OPENSYSML_GRPC_VERSION",
    "PILOT_GLUE_CLASSPATH",
    "SYSML_LIBRARY_DIR",
    "SYSMLV2_BIN",
    "SYSMLV2_LIB_DIR",
    "EXPECTED_SHA256",
)


@pytest.fixture(scope="session")
def real_build(tmp_path_factory):
    """`real_build(implementation, label)` is that release's `Build`, installed if need be."""
    cache, no_config = cache_folder(), tmp_path_factory.mktemp("config") / "absent.toml"

    @functools.cache
    def attempt(implementation, label):
        with pytest.MonkeyPatch.context() as patch:
            # The developer's own builds must not stand in for the pinned ones.
            for name in TOOL_VARIABLES:
                patch.delenv(name, raising=False)
            patch.setenv("SVT_CONFIG", str(no_config))
            patch.setenv("SVT_CACHE", str(cache))
            try:
                return locate(BuildRequest(implementation, label))
            except Unobtainable as error:
                return error

    def build(implementation, label=None):
        found = attempt(implementation, label)
        if isinstance(found, Unobtainable):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(found.message)
        return found

    return build
