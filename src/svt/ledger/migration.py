"""Adopting a sysmlv2-testing ledger on disk."""

import contextlib
import shutil

from svt import atomic
from svt.errors import Refusal
from svt.ledger import layout, segments, shapes
from svt.ledger.adoption import Adopted, adopt, statements_in
from svt.ledger.faults import VIOLATION, Violations
from svt.ledger.ledger import Ledger
from svt.ledger.verify import verify
from svt.ledger.verify_files import OldStatements


def checked_adoption(ledger: Ledger) -> Adopted:
    """The segments that migrating would write, once they have passed the gate."""
    adopted = adopt(ledger.root, ledger.progress)
    source = segments.Unwritten(adopted.segments)
    reported = verify(ledger.root, source, shapes.with_pyshacl, ledger.progress)
    if faults := [fault for fault in reported if fault.severity == VIOLATION]:
        raise Violations("the ledger is not valid as it is, and nothing was changed", faults)
    return adopted


def migrate(ledger: Ledger) -> Adopted | None:
    """All segments arrive in one rename. If it is interrupted, running it again finishes."""
    root, adopted = ledger.root, None
    with ledger.locked():
        if layout.is_unmigrated(root):
            adopted = checked_adoption(ledger)
            layout.add_git_rules(root)
            staging = ledger.state / "migration"
            shutil.rmtree(staging, ignore_errors=True)
            for name, content in adopted.segments.items():
                atomic.write(staging / name, content)
            staging.replace(root / segments.FOLDER)
            atomic.sync_folder(root / "ledger")
        with Ledger(root, ledger.progress) as migrated:
            _remove_adopted_files(migrated)
            migrated.renew_register()
    return adopted


def _remove_adopted_files(ledger: Ledger) -> None:
    names = [name for name in ledger.source.names() if "-inherited-" in name]
    for path in layout.legacy_files(ledger.root):
        name = ledger.contents.relative(path)
        if OldStatements(ledger.source, names).lacking(set(statements_in(name, path.read_bytes()))):
            raise Refusal(
                f"this ledger is already migrated, but {name} has statements that it lacks",
                "move the file away, and record what it adds with svt's own commands",
            )
        path.unlink()
    with contextlib.suppress(OSError):
        (ledger.root / "ledger" / "runs").rmdir()
