"""What commands share: the ledger, and the options that mean the same everywhere."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

from svt.cli.output import progress_bars
from svt.errors import Refusal
from svt.ledger import layout
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection

Command: TypeAlias = Callable[..., Any]

FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)

id_option = click.option("--id", "id_", required=True, help="Its id.")
by_option = click.option("--by", required=True, help="The person's name.")
trial_option = click.option("--trial", is_flag=True, help="Read trial results, not recorded ones.")
include_contested_option = click.option(
    "--include-contested", is_flag=True, help="Let contested cases fail --fail-on and JUnit too."
)


def root_given() -> str | None:
    root: str | None = click.get_current_context().find_root().params["root"]
    return root


def open_ledger(*, or_starter: bool = False) -> Ledger:
    """The ledger, for as long as the command runs. Where there is none, the starter may serve."""
    context = click.get_current_context()
    progress = context.with_resource(progress_bars())
    if root := layout.find_root(root_given()):
        return context.with_resource(Ledger(root, progress))
    if not or_starter:
        raise Refusal("there is no ledger here", "start one with svt init, or name one with --root")
    from svt.resources import shipped

    return context.with_resource(Ledger(shipped(), progress, state=Path.cwd() / layout.STATE))


def pass_ledger(command: Command) -> Command:
    @functools.wraps(command)
    def with_ledger(**options: Any) -> Any:
        return command(open_ledger(), **options)

    return with_ledger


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
    if any("=" not in each for each in given):
        raise click.BadParameter("write NAME=VALUE")
    return dict(sorted(each.split("=", 1) for each in given))


tool_options_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="A departure from the tool's defaults, which has a column of its own. Repeatable.",
)


def option_words(options: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in options.items())
