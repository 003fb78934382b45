"""Finding and opening the ledger."""

from pathlib import Path

from svt.errors import Refusal
from svt.ledger import layout
from svt.ledger.ledger import Ledger
from svt.progress import Progress, quietly
from svt.resources import shipped


def open_ledger(
    root: str | None, progress: Progress = quietly, *, or_starter: bool = False
) -> Ledger:
    """The ledger at `root`, or the nearest. Where there is none, the starter suite may serve."""
    if found := layout.find_root(root):
        return Ledger(found, progress)
    if not or_starter:
        raise Refusal("there is no ledger here", "start one with svt init, or name one with --root")
    return Ledger(shipped(), progress, state=Path.cwd() / layout.STATE)


def has_ledger_or_trials(root: str | None) -> bool:
    return bool(layout.find_root(root)) or (Path.cwd() / layout.STATE).is_dir()
