"""Why a tool cannot be installed or found."""

import contextlib
import re
from collections.abc import Iterator

from svt.errors import Refusal
from svt_adapters.packages import Package
from svt_adapters.plugin import BadSetting
from svt_adapters.protocol import ToolUnavailable

NETWORK_HINT = "check the network, proxy and mirrors, or carry it here with `svt toolchain pack`"


class Unobtainable(Refusal):
    """A tool has no build, is not configured, or is not installed while svt is offline."""


class NotPublished(Unobtainable):
    """The registry answered, and has no such version for the platform."""


@contextlib.contextmanager
def asking_plugin() -> Iterator[None]:
    """Plug-ins know nothing of svt's errors, and raise `ToolUnavailable`."""
    try:
        yield
    except ToolUnavailable as error:
        kind = Refusal if isinstance(error, BadSetting) else Unobtainable
        raise kind(error.message, error.hint) from error


def cannot_download(package: Package, cause: str) -> Unobtainable:
    """Credentials in an address are removed from the cause."""
    cause = re.sub(r"(?<=://)[^/@\s]*@|(?<=/t/)[^/\s]+", "", cause)
    return Unobtainable(f"cannot download {package.title}: {cause}", NETWORK_HINT)
