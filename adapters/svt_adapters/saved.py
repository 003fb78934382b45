"""A file that a tool writes because it is too large for a pipe."""

from dataclasses import replace
from pathlib import Path

from svt_adapters.protocol import LimitReached, Output

SAVED_CAP = 512 * 1024 * 1024


def with_saved(output: Output, path: Path) -> Output:
    """The output with the file's content, if there is one. Removes it. Raises `LimitReached`."""
    try:
        if path.stat().st_size > SAVED_CAP:
            raise LimitReached(f"the export passed the cap of {SAVED_CAP // 2**20} MB", output)
        return replace(output, saved=path.read_bytes())
    except FileNotFoundError:
        return output
    finally:
        path.unlink(missing_ok=True)


def saved_text(output: Output, size: object) -> str:
    """Raises ValueError unless the file is UTF-8, and of the size that the tool reported."""
    if not output.saved or len(output.saved) != size:
        raise ValueError("the saved file is missing or incomplete")
    return output.saved.decode()
