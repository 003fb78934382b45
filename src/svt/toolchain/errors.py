"""Why a tool cannot be installed or found."""

import contextlib
from collections.abc import Iterator

from svt.errors import Refusal
from svt_adapters.plugin import BadSetting
from svt_adapters.protocol import ToolUnavailable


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
