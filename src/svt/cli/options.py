"""What commands share: the ledger, common options, and the `list` and `show` commands."""

import functools
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import click

from svt.api import opening
from svt.api.shapes import Data
from svt.cli.output import format_option, print_fields, print_rows
from svt.cli.progress import progress_bars
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note
from svt.records.claims import Apart
from svt.records.review import Manner

Command: TypeAlias = Callable[..., Any]

PATH = click.Path(path_type=Path)
FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
EXISTING_FOLDER = click.Path(path_type=Path, file_okay=False, exists=True)

id_option = click.option("--id", "id_", required=True, help="Its id.")
by_option = click.option("--by", required=True, help="The person's name.")
sign_option = click.option(
    "--sign", "key_file", type=FILE, envvar="SVT_SIGNING_KEY", help="Sign with this SSH key."
)
trial_option = click.option(
    "--trial", is_flag=True, help="Use the results of svt try, not recorded runs."
)
implementation_option = click.option("--implementation", help="Only this implementation.")
stable_only_option = click.option(
    "--stable-only", is_flag=True, help="Only each implementation's stable version."
)


def include_options(
    help_text: str = "Count {} cases in --fail-on and JUnit.",
) -> Callable[[Command], Command]:
    """A flag for each kind of case that is counted apart. They are passed on as `included`."""

    def option(kind: Apart) -> Callable[[Command], Command]:
        def include(context: click.Context, _: click.Parameter, is_given: bool) -> None:
            included = context.params.get("included", frozenset())
            context.params["included"] = included | {kind} if is_given else included

        return click.option(
            f"--include-{kind}",
            is_flag=True,
            expose_value=False,
            callback=include,
            help=help_text.format(kind),
        )

    return combined(*map(option, Apart))


def root_given() -> str | None:
    root: str | None = click.get_current_context().find_root().params["root"]
    return root


def current_manner() -> Manner:
    return Manner.TERMINAL if sys.stdin and sys.stdin.isatty() else Manner.SCRIPTED


def open_ledger(*, or_starter: bool = False, with_trials: bool = True) -> Ledger:
    """Opens the ledger for as long as the command runs."""
    context = click.get_current_context()
    progress = context.with_resource(progress_bars())
    return context.with_resource(
        opening.open_ledger(root_given(), progress, or_starter=or_starter, with_trials=with_trials)
    )


def open_ledger_or_starter(*, trial: bool = False, writes_here: bool = False) -> Ledger:
    """For a command that only reads a ledger. Outside one, it says that it reads the starter suite.

    Reports go beside a ledger's state, so a command that `writes_here` keeps that here too.
    """
    ledger = open_ledger(or_starter=True, with_trials=trial or writes_here)
    if isinstance(ledger, opening.StarterSuite) and not trial:
        note("there is no ledger here, so this reads the starter suite")
    return ledger


def _passing(opener: Callable[[], Ledger]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_ledger(**options: Any) -> Any:
            return command(opener(), **options)

        return with_ledger

    return decorate


pass_ledger = _passing(open_ledger)
pass_ledger_or_starter = _passing(open_ledger_or_starter)


def combined(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda f, d: d(f), reversed(decorators), command)


def selection_options(command: Command) -> Command:
    """Adds the filters on claims, and passes them on as one `selection`."""

    @combined(
        click.option("--testcase", "cases", multiple=True, help="An id, or a pattern. Repeatable."),
        click.option("--intent", help="Only the cases of this intent."),
        click.option("--suite", help="Only the claims of this suite."),
        click.option("--category", help="Only the cases of this category."),
    )
    @functools.wraps(command)
    def with_selection(*arguments: Any, **options: Any) -> Any:
        filters = [options.pop(name) for name in ("cases", "intent", "suite", "category")]
        return command(*arguments, selection=Selection(*filters), **options)

    return with_selection


def _pairs(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    if any("=" not in pair for pair in given):
        raise click.BadParameter("write NAME=VALUE")
    return dict(sorted(pair.split("=", 1) for pair in given))


all_tools_option = click.option(
    "--all-tools", is_flag=True, help="Also use longeron, mercurio, sysmlpy and syster."
)
tool_options_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="Set a tool option. Its results are reported separately. Repeatable.",
)


def _shard(_context: click.Context, _parameter: click.Parameter, text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip(), re.ASCII)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


shard_option = click.option(
    "--shard", default="1/1", metavar="I/N", callback=_shard, help="Take only part I of N."
)


def add_list_command(
    group: click.Group,
    summary: str,
    rows: Callable[..., Iterable[Data]],
    columns: Sequence[str],
    *options: Callable[[Command], Command],
    or_starter: bool = False,
) -> None:
    """Adds `list`, which prints `rows(ledger, **options)`."""

    @group.command("list", help=summary)
    @combined(*options, format_option, pass_ledger_or_starter if or_starter else pass_ledger)
    def list_(ledger: Ledger, as_json: bool, **filters: Any) -> None:
        print_rows(rows(ledger, **filters), columns, as_json)


def add_show_command(
    group: click.Group,
    summary: str,
    fields: Callable[[Ledger, str], Data],
    option: Callable[[Command], Command] = id_option,
    *,
    or_starter: bool = False,
) -> None:
    """Adds `show`, which prints `fields(ledger, id)`."""

    @group.command(help=summary)
    @combined(option, format_option, pass_ledger_or_starter if or_starter else pass_ledger)
    def show(ledger: Ledger, id_: str, as_json: bool) -> None:
        print_fields(fields(ledger, id_), as_json)
