"""The command that examines the tools."""

import click

from svt.cli.options import open_ledger
from svt.cli.output import format_option, say, say_json, tell
from svt.running.examination import Examination, examine
from svt.running.targets import Wish, targets_for
from svt.text import one_line


@click.command()
@click.option(
    "--implementation",
    "implementations",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="Repeatable. Default: the stable version of each.",
)
@click.option("--version", "versions", multiple=True, help="A version, or all. Repeatable.")
@format_option
def doctor(implementations: tuple[str, ...], versions: tuple[str, ...], as_json: bool) -> None:
    """Check each tool's pins, abilities and controls. It installs nothing; a problem exits 1."""
    ledger = open_ledger(or_starter=True)
    wish = Wish(implementations=implementations, versions=versions, offline=True, trial=True)
    findings = []
    for target in targets_for(ledger.store, wish, tell):
        findings.append(examine(target))
        if not as_json:
            _say(findings[-1])
    if as_json:
        say_json([vars(each) for each in findings])
    click.get_current_context().exit(int(any(each.problems for each in findings)))


def _say(found: Examination) -> None:
    say(f"{found.implementation} {found.version}: {'has problems' if found.problems else 'ok'}")
    for name, text in found.facts.items():
        say(f"  {name:9} {one_line(text)}")
    if found.controls:
        say(f"  controls  {sum(found.controls.values())} of {len(found.controls)} pass")
    for problem in found.problems:
        say(f"  problem   {one_line(problem['problem'])}")
        for line in problem["remedy"].split("\n"):
            say(f"  remedy    {line}")
