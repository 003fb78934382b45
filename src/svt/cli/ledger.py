"""Commands on the ledger as a whole."""

import os
from pathlib import Path

import click

from svt.cli.options import FOLDER, id_option, pass_ledger, root_given
from svt.cli.output import (
    format_option,
    progress_bars,
    say,
    say_json,
    say_rows,
    tell,
)
from svt.errors import Refusal
from svt.ledger.faults import VIOLATION, Fault, Violations
from svt.ledger.ledger import Ledger
from svt.records.base import ID_NAMESPACE, Record, id_in
from svt.records.inherited import Inherited, inherited_key
from svt.records.kinds import KINDS
from svt.text import plural


@click.command()
@click.argument("folder", type=FOLDER, required=False, metavar="[DIR]")
@click.option("--empty", is_flag=True, help="Leave out the starter suite.")
@click.option("--update", is_flag=True, help="Bring what is newer into an existing ledger.")
def init(folder: Path | None, empty: bool, update: bool) -> None:
    """Start a ledger, with the known documents, tools and versions, and the starter suite."""
    from svt.claims.registering import initialise
    from svt.ledger.layout import find_root

    folder = folder or (find_root(root_given()) if update else None)
    root = folder or Path(root_given() or os.environ.get("SVT_ROOT") or ".")
    with progress_bars() as progress:
        count = initialise(root.resolve(), progress, empty=empty, update=update)
    say(str(root.resolve()))
    tell(f"{plural(count, 'record')} added")
    if not update and not empty:
        tell("no claim is confirmed yet; next: svt review --by NAME, or svt try --all")


@click.command()
@click.option("--since", metavar="GIT_REV", help="Also prove that the ledger only grew since then.")
@click.option(
    "--engine",
    type=click.Choice(["native", "pyshacl"]),
    help="The SHACL engine. Default: native, where it is installed.",
)
@format_option
@pass_ledger
def verify(ledger: Ledger, since: str | None, engine: str | None, as_json: bool) -> None:
    """Check shapes, rules, links, signatures, hashes and the register, from the files alone."""
    from svt.ledger.shapes import engine_named
    from svt.ledger.verify import verify as faults_of

    faults: list[Fault] = []
    try:
        if since is not None:
            from svt.ledger.growth import losses_since

            faults += losses_since(ledger.root, ledger.source, since)
        faults += faults_of(ledger.root, ledger.source, engine_named(engine), ledger.progress)
    except Violations as error:
        faults += error.faults
    failed = any(fault.severity == VIOLATION for fault in faults)
    verdict = "FAIL" if failed else "PASS"
    if as_json:
        say_json({"verdict": verdict, "faults": [fault._asdict() for fault in faults]})
    else:
        for fault in faults:
            say(str(fault))
        (tell if failed else say)(f"VERDICT: {verdict}")
    click.get_current_context().exit(int(failed))


@click.command()
@click.option("--dry-run", is_flag=True, help="Only list what would change.")
@pass_ledger
def migrate(ledger: Ledger, dry_run: bool) -> None:
    """Adopt a sysmlv2-testing ledger, keeping every statement."""
    from svt.ledger import layout, migration, register, segments
    from svt.records.tools import versions
    from svt.running.targets import how_to_run

    old_files = layout.legacy_files(ledger.root)
    if not ledger.is_unmigrated and not old_files:
        tell("there is nothing to migrate")
        return
    if not dry_run:
        adopted = migration.migrate(ledger)
    else:
        adopted = migration.checked_adoption(ledger) if ledger.is_unmigrated else None
    for path in old_files:
        say(f"remove\t{ledger.contents.relative(path)}")
    if adopted:
        for name in adopted.segments:
            say(f"add\t{segments.path_of(name)}")
        say(f"rewrite\t{register.PATH}\nextend\t.gitattributes\nextend\t.gitignore")
        say(f"keep\t{plural(adopted.statements, 'statement')}, unchanged")
        for run in adopted.uncounted:
            say(f"uncounted\t{run}: its inputs or expectation are not the claim's")
        for version in versions(adopted.index()):
            say(f"version\t{version}: {how_to_run(version)}")
    tell("nothing was changed" if dry_run else "migrated; next: svt verify, and commit")


@click.group()
def record() -> None:
    """List and show records of any kind, as the ledger holds them."""


@record.command("list")
@click.option("--kind", help="Such as validation, dispute or verdict. Without it: the counts.")
@format_option
@pass_ledger
def list_records(ledger: Ledger, kind: str | None, as_json: bool) -> None:
    """List the records of one kind, in ledger order."""
    if kind is None:
        rows = ledger.store.rows("select kind, count(*) from records group by kind")
        say_rows(({"kind": k, "count": n} for k, n in rows), ("kind", "count"), as_json)
        return
    kinds = {each.KIND: each for each in KINDS.values()} | {Inherited.KIND: Inherited}
    if kind.lower() not in kinds:
        raise Refusal(f"unknown kind of record {kind!r}", f"known: {', '.join(sorted(kinds))}")
    found = ledger.store.every(kinds[kind.lower()])
    columns = ("id", "time", "case", "of")
    say_rows((_fields(each) for each in found), columns, as_json)


@record.command("show")
@id_option
@format_option
@pass_ledger
def show_record(ledger: Ledger, id_: str, as_json: bool) -> None:
    """Print one record as Turtle. Its id is its IRI, or the last part of that."""
    store, key = ledger.store, id_.removeprefix(ID_NAMESPACE).removeprefix("svtid:")
    found = key.isprintable() and (store.find(key) or store.find(inherited_key(key)))
    if not found:
        raise Refusal(f"unknown record {id_!r}", "list some: svt record list")
    if as_json:
        say_json(_fields(found) | {"segment": store.segment_of(found.key)})
    else:
        say(f"# in {store.segment_of(found.key)}\n{store.text_of(found.key)}")


def _fields(found: Record) -> dict[str, object]:
    if isinstance(found, Inherited):
        return {**found.values, "id": id_in(found.key)}
    stated = {field.name: getattr(found, field.name) for field in found.FIELDS}
    return {"type": found.TYPE, **stated, "id": found.key}
