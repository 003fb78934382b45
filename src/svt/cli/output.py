"""Printing. Results go to stdout; warnings, hints and progress go to stderr."""

import contextlib
import json
import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.messages import LOGGER, note
from svt.progress import Progress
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


@contextlib.contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, a line now and then in a log, and nothing for quick work."""
    if not sys.stderr.isatty():
        yield _Logged()
        return
    with contextlib.closing(_Bars()) as bars:
        yield bars


class _Logged:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if time.monotonic() - self._last > 10:
            self._last = time.monotonic()
            note(f"{task}: {done:,} of {total:,}")


class _Bars:
    """A bar is on the screen only while its task is unfinished."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bars: Any = None
        self._tasks: dict[str, int] = {}

    def __call__(self, task: str, done: int, total: int) -> None:
        with self._lock:
            if done >= total:
                if task in self._tasks:
                    self._bars.remove_task(self._tasks.pop(task))
                if not self._tasks:
                    self.close()
            elif task in self._tasks:
                self._bars.update(self._tasks[task], completed=done, total=total)
            else:
                self._bars = self._bars or self._started()
                self._tasks[task] = self._bars.add_task(one_line(task), completed=done, total=total)

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None

    @staticmethod
    def _started() -> Any:
        from rich import progress
        from rich.console import Console

        bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        bars.start()
        return bars
