"""Use cases on a ledger as a whole."""

import os
from pathlib import Path

from svt.api.shapes import Data
from svt.claims.registering import initialise
from svt.errors import Refusal
from svt.ledger import layout, register, segments
from svt.ledger.append_only import losses_since
from svt.ledger.faults import VIOLATION, Fault, Violations
from svt.ledger.gate import linked
from svt.ledger.ledger import Ledger
from svt.ledger.shapes import engine_named
from svt.ledger.verify import verify as faults_of
from svt.messages import note
from svt.progress import Progress
from svt.records.base import ID_NAMESPACE, KINDS, Record, id_in
from svt.records.inherited import Inherited
from svt.records.tools import versions
from svt.running.targets import how_to_run
from svt.text import plural


def init(
    folder: Path | None, root: str | None, progress: Progress, *, empty: bool, update: bool
) -> Path:
    folder = folder or (layout.find_root(root) if update else None)
    folder = (folder or Path(root or os.environ.get("SVT_ROOT") or ".")).resolve()
    note(f"{plural(initialise(folder, progress, empty=empty, update=update), 'record')} added")
    if not update and not empty:
        note("no claim is confirmed yet; next: svt review --by NAME, or svt try --all")
    return folder


def verify(ledger: Ledger, since: str | None, engine: str | None) -> tuple[bool, list[Fault]]:
    """Whether it passes, and its faults. Warnings alone do not fail it."""
    faults: list[Fault] = []
    try:
        if since is not None:
            faults += losses_since(ledger.root, ledger.source, since)
        faults += faults_of(ledger.root, ledger.source, engine_named(engine), ledger.progress)
    except Violations as error:
        faults += error.faults
    return all(fault.severity != VIOLATION for fault in faults), faults


def migrate(ledger: Ledger, dry_run: bool) -> list[tuple[str, str]]:
    """What is done, or would be, and to what."""
    from svt.ledger import migration

    old_files = layout.legacy_files(ledger.root)
    if not ledger.is_unmigrated and not old_files:
        note("there is nothing to migrate")
        return []
    if not dry_run:
        adopted = migration.migrate(ledger)
    else:
        adopted = migration.checked_adoption(ledger) if ledger.is_unmigrated else None
    changes = [("remove", ledger.contents.relative(path)) for path in old_files]
    if adopted:
        changes += [
            *(("add", segments.path_of(name)) for name in adopted.segments),
            *(("rewrite", register.PATH), ("extend", ".gitattributes"), ("extend", ".gitignore")),
            ("keep", f"{plural(adopted.statements, 'statement')}, unchanged"),
            *(
                ("uncounted", f"{run}: its inputs or expectation are not the claim's")
                for run in adopted.uncounted
            ),
            *(
                ("version", f"{version}: {how_to_run(version)}")
                for version in versions(adopted.index())
            ),
        ]
    note("nothing was changed" if dry_run else "migrated; next: svt verify, and commit")
    return changes


def count_records(ledger: Ledger) -> list[Data]:
    rows = ledger.store.rows("select kind, count(*) from records group by kind")
    return [{"kind": kind, "count": count} for kind, count in rows]


def list_records(ledger: Ledger, kind: str) -> list[Data]:
    kinds = {each.KIND: each for each in KINDS.values()} | {Inherited.KIND: Inherited}
    if kind.lower() not in kinds:
        raise Refusal(f"unknown kind of record {kind!r}", f"known: {', '.join(sorted(kinds))}")
    return [_fields(record) for record in ledger.store.every(kinds[kind.lower()])]


def show_record(ledger: Ledger, id_: str) -> tuple[Data, str]:
    """Its fields, and its Turtle."""
    store, key = ledger.store, id_.removeprefix(ID_NAMESPACE).removeprefix("svtid:")
    found = linked(store, key) if key.isprintable() else None
    if not found:
        raise Refusal(f"unknown record {id_!r}", "list some: svt record list")
    return _fields(found) | {"segment": store.segment_of(found.key)}, str(store.text_of(found.key))


def _fields(found: Record) -> dict[str, object]:
    if isinstance(found, Inherited):
        return {**found.values, "id": id_in(found.key)}
    stated = {field.name: getattr(found, field.name) for field in found.FIELDS}
    return {"type": found.TYPE, **stated, "id": found.key}
