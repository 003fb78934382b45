"""Notes, warnings and errors that do not stop the work. They go to the `svt` logger."""

import logging

from svt.errors import SvtError
from svt.text import visible

LOGGER = logging.getLogger("svt")


def note(text: str) -> None:
    LOGGER.info(visible(text))


def warn(text: str) -> None:
    LOGGER.warning(f"warning: {visible(text)}")


def error_lines(error: SvtError, label: str = "error") -> list[str]:
    lines = [*error.details, f"{label}: {error.message}"]
    if error.hint:
        lines.append("hint:  " + error.hint.replace("\n", "\n       "))
    return lines


def report_error(error: SvtError, label: str = "error") -> None:
    """Log an error and its hint. Any other `label`, such as `skipped`, makes it a warning."""
    lines = [line for each in (error, *error.others) for line in error_lines(each, label)]
    LOGGER.log(logging.ERROR if label == "error" else logging.WARNING, visible("\n".join(lines)))
