"""Locate the data files that ship with svt."""

from pathlib import Path

_PACKED = Path(__file__).parent / "shipped"


def shipped(*parts: str) -> Path:
    """A shipped file or folder, by its path in the repository.

    A wheel carries these inside the package; an editable install reads them where they are.
    """
    root = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2]
    return root.joinpath(*parts)
