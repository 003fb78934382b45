"""Printing. Results go to stdout; warnings and hints go to stderr."""

import contextlib
import json
import logging
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.messages import LOGGER
from svt.text import one_line, visible

format_option = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    callback=lambda _context, _parameter, value: value == "json",
    help="Print text or JSON.",
)


def print_result(*lines: object) -> None:
    for line in lines:
        click.echo(visible(str(line)), file=sys.stdout)


def terminal_width() -> int:
    """Within what is comfortable to read."""
    return max(40, min(shutil.get_terminal_size().columns, 120))


def print_wrapped(
    text: str, indent: int = 0, *, label: str = "", lines: int | None = None, **style: Any
) -> None:
    """A paragraph for a terminal, with a `label` in its margin, and cut short at so many `lines`.

    `style` is as for `click.style`.
    """
    wrapped = textwrap.fill(
        one_line(text),
        max(terminal_width(), indent + 30),
        initial_indent=label.ljust(indent),
        subsequent_indent=" " * indent,
        break_on_hyphens=False,
        break_long_words=lines is not None,
        max_lines=lines,
        placeholder=" ...",
    )
    is_plain = not style or os.environ.get("NO_COLOR")
    click.echo(wrapped if is_plain else click.style(wrapped, **style), file=sys.stdout)


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), file=sys.stderr)


@contextlib.contextmanager
def printing_messages() -> Iterator[None]:
    """Sends the notes, warnings and errors of `svt.messages` to stderr."""
    level = LOGGER.level
    LOGGER.setLevel(logging.INFO)
    LOGGER.addHandler(handler := _Stderr())
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)


def print_path(written: Path) -> None:
    """Nothing is printed if the output went to a stream, which may be stdout itself."""
    if not atomic.is_stream(written):
        print_result(written)


def exit_with(code: int) -> None:
    click.get_current_context().exit(code)


def print_json(data: object) -> None:
    """One line of JSON."""
    click.echo(json.dumps(data), file=sys.stdout)


def print_rows(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], as_json: bool) -> None:
    """A list: one JSON array of whole rows, or the chosen columns, a row a line.

    A terminal gets a heading and aligned columns; a pipe gets tabs.
    """
    if as_json:
        print_json(list(rows))
        return
    lines = [[one_line(_plain(row.get(column))) for column in columns] for row in rows]
    if sys.stdout.isatty() and lines:
        print_aligned([[column.upper() for column in columns], *lines])
    elif lines:
        click.echo("\n".join("\t".join(line) for line in lines))


def print_aligned(lines: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print_result("  ".join(map(str.ljust, line, widths)).rstrip())


def print_fields(data: Mapping[str, Any], as_json: bool) -> None:
    """One thing: a JSON object, or an indented outline without the empty fields."""
    if as_json:
        print_json(data)
    else:
        print_result("\n".join(_outline(data)))


def _outline(data: Mapping[str, Any]) -> Iterator[str]:
    for key, value in data.items():
        if value is None or value in ("", [], (), {}):
            continue
        if isinstance(value, Mapping):
            below = list(_outline(value))
        elif isinstance(value, list | tuple) and isinstance(value[0], Mapping):
            below = [
                ("  " if number else "- ") + line
                for item in value
                for number, line in enumerate(_outline(item))
            ]
        elif "\n" in _plain(value):
            below = _plain(value).rstrip("\n").split("\n")
        else:
            yield f"{key}: {_plain(value)}"
            continue
        yield f"{key}:"
        yield from (f"  {line}" for line in below)


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(_plain, value))
    return "" if value is None else str(value)
