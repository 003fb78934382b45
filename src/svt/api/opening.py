"""Finding and opening the ledger."""

import contextlib
import os
from pathlib import Path

from svt.errors import Refusal
from svt.ledger import database, layout
from svt.ledger.ledger import Ledger
from svt.progress import Progress, quietly
from svt.records.base import sha256
from svt.resources import shipped
from svt.toolchain.cache import cache_folder

_NO_LEDGER = "there is no ledger here"
_START_ONE = "start one with svt init, or name one with --root"
_READ_TRIALS = "the results of svt try need none: svt report --trial"


class StarterSuite(Ledger):
    """The ledger that ships with svt, read where there is no other. It is never written."""

    def require_writable(self) -> None:
        raise Refusal(_NO_LEDGER, _START_ONE)

    def _index_path(self) -> Path:
        """The index holds no trials, so every working folder shares one, if the cache allows."""
        with contextlib.suppress(OSError):
            database.make_private_folder(self.state)
        if os.access(shared := _shared_state(), os.W_OK):
            return database.shared_path(shared, self.source.names())
        return super()._index_path()


def _shared_state() -> Path:
    folder = cache_folder() / "starter-suite" / sha256(str(shipped()))[:12]
    # Without a folder for it, the index is built in memory.
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def open_ledger(
    root: str | None,
    progress: Progress = quietly,
    *,
    or_starter: bool = False,
    with_trials: bool = True,
) -> Ledger:
    """The ledger at `root`, or the nearest. Where there is none, the starter suite may serve.

    Its trials are kept in the working folder. Without them, that folder is left untouched.
    """
    if found := layout.find_root(root):
        return Ledger(found, progress)
    state = Path.cwd() / layout.STATE
    if not or_starter:
        trials = f"\n{_READ_TRIALS}" if (state / "trials").is_dir() else ""
        raise Refusal(_NO_LEDGER, _START_ONE + trials)
    if not (with_trials or state.is_dir()):
        state = _shared_state()
    return StarterSuite(shipped(), progress, state=state)


def has_ledger_or_trials(root: str | None) -> bool:
    return bool(layout.find_root(root)) or (Path.cwd() / layout.STATE).is_dir()
