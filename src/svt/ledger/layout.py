"""Finding a ledger, and the files around its records."""

import os
from pathlib import Path

from svt import atomic
from svt.errors import Refusal
from svt.ledger.segments import FOLDER

STATE = ".svt"

_GIT_RULES = {
    ".gitattributes": ("/ledger/** -text", "/sources/sources.ttl -text merge=union"),
    ".gitignore": ("/.svt/", "/reports/", "/sources/local/"),
}


def find_root(given: str | None = None) -> Path | None:
    """`given`, else SVT_ROOT, else the nearest folder upward that has `ledger/`."""
    if named := given or os.environ.get("SVT_ROOT"):
        root = Path(named).expanduser().resolve()
        if not (root / "ledger").is_dir():
            raise Refusal(f"{named} holds no ledger", f"start one: svt init {named}")
        return root
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if _is_root(folder)), None)


def _is_root(folder: Path) -> bool:
    # A ledger whose own folder is called `ledger` does not make its parent one.
    return (folder / "ledger").is_dir() and not (folder / "ledger" / FOLDER).is_dir()


def legacy_files(root: Path) -> list[Path]:
    """The files of a sysmlv2-testing ledger, except its register, whose path we also use."""
    return sorted([*root.glob("ledger/*.ttl"), *root.glob("ledger/runs/*.ttl")])


def is_unmigrated(root: Path) -> bool:
    if any((root / FOLDER).glob("*.ttl")):
        return False
    register = root / "sources" / "sources.ttl"
    return bool(legacy_files(root)) or (
        register.is_file() and b"svtx:" not in register.read_bytes()
    )


def add_git_rules(root: Path) -> None:
    """Keep git from changing line ends, and from committing caches and PDFs."""
    for name, wanted in _GIT_RULES.items():
        path = root / name
        present = path.read_bytes() if path.is_file() else b""
        missing = [line for line in wanted if line.encode() not in present.splitlines()]
        if missing:
            gap = b"\n" if present and not present.endswith(b"\n") else b""
            atomic.write(path, present + gap + "".join(f"{line}\n" for line in missing).encode())
