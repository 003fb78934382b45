"""Commands on public test corpora."""

from importlib import import_module
from pathlib import Path

import click

from svt.cli.editing import authoring
from svt.cli.options import pass_ledger
from svt.cli.output import format_option, say, say_json, tell
from svt.corpora.drafts import add_drafts
from svt.ledger.ledger import Ledger
from svt.text import one_line, plural


@click.group()
def corpus() -> None:
    """Public test corpora. Their expectations are their authors', not the specification's."""


@corpus.command("import")
@click.argument("kind", type=click.Choice(["xpect", "examples"], case_sensitive=False))
@click.argument(
    "folder", type=click.Path(path_type=Path, exists=True, file_okay=False), metavar="DIR"
)
@format_option
@pass_ledger
def import_(ledger: Ledger, kind: str, folder: Path, as_json: bool) -> None:
    """Import the Pilot's Xpect tests, or the OMG example models, from your checkout as drafts."""
    ledger.require_writable()
    found = import_module(f"svt.corpora.{kind}").read(folder)
    with authoring(ledger, "corpus") as author:
        added, present, skipped = add_drafts(author, found, kind)
    if as_json:
        reasons = [{"path": path, "reason": reason} for path, reason in skipped]
        say_json({"added": added, "present": present, "skipped": reasons})
    else:
        for id_ in added:
            say(f"added\t{id_}")
        for path, reason in skipped:
            say(f"skipped\t{one_line(path)}\t{one_line(reason)}")
    tell(
        f"{plural(len(added), 'draft')} added, {len(present)} already there, {len(skipped)} skipped"
    )
    foreign = sum(case.origin in found.foreign for case in found.cases)
    if foreign < len(found.cases):
        tell(f"{found.name}, by {found.credit}; licence: {found.licence}")
    if foreign:
        tell(f"no author is recorded for {plural(foreign, 'case')} from outside the public corpus")
    tell(f"try them: svt try --category {kind}")
