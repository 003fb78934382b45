"""The limits on the number and total size of a case's files."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from svt.errors import Refusal
from svt.records.inputs import MAX_FILES, MAX_FIXTURE_MB, check_total


def check_paths(paths: Collection[Path]) -> None:
    """Refuse too many or too large files before any is read."""
    if len(paths) > MAX_FILES:
        raise Refusal(f"the case is over the limit of {MAX_FILES:,} files")
    total = 0
    for path in paths:
        # Reading says what is wrong with a file that is missing, or too large by itself.
        with contextlib.suppress(OSError, ValueError):
            total += min(path.stat().st_size, MAX_FIXTURE_MB * 2**20)
    check_total(total)
