"""The command of a configured tool, and the rule that its pin covers the program that runs."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from svt.errors import Refusal
from svt.toolchain.config import absolute, config_file
from svt.toolchain.errors import Unobtainable
from svt.toolchain.requirements import require_wheels_only

_INTERPRETER = re.compile(
    r"(python|pypy|py|node|bun|java|dotnet|mono|ruby|perl|php|lua|julia|sh|bash|dash|zsh|pwsh)"
    r"[\d.]*(\.exe)?",
    re.IGNORECASE,
)


def command_and_pin(
    name: str, words: Sequence[str], pin: Path | None, library: Path | None
) -> tuple[tuple[str, ...], Path]:
    """The command with absolute paths, and what the pin covers: by default, the program."""
    folder = config_file().parent
    command = list(words or ["{pin}"])
    for key, value in {"pin": pin, "library": library, "python": sys.executable}.items():
        if value is None and any(f"{{{key}}}" in word for word in command):
            raise Refusal(f"{name} has no {key} for its command", f"set it in {config_file()}")
        command = [word.replace(f"{{{key}}}", str(value)) for word in command]

    command[0] = str(executable(command[0], f"the program of {name}", folder))
    programs = [Path(command[0])]
    if _INTERPRETER.fullmatch(programs[0].name):
        at = next((i for i, word in enumerate(command) if i and not word.startswith("-")), None)
        # Java's class path is a list.
        parts = [] if at is None else command[at].split(os.pathsep)
        programs = [absolute(part, folder) for part in parts]
        if at is None or not all(os.path.exists(program) for program in programs):  # noqa: PTH110
            raise Unobtainable(
                f"the command of {name} gives {Path(command[0]).name} no file that exists",
                "the first argument that is not an option must be the script or the jar",
            )
        command[at] = os.pathsep.join(map(str, programs))

    pin = pin or programs[0]
    for program in programs:
        if not _covers(pin, program):
            raise Refusal(
                f"the pin of {name}, {pin}, does not cover the program that is run, {program}",
                f"in {config_file()}, pin that program or its folder; {{pin}} in the command"
                " stands for the pinned path",
            )
    return tuple(command), pin


def require_pinned_requirements(name: str, file: Path, command: Sequence[str], pin: Path) -> None:
    """The file holds the packages' hashes, so a pin that covers it identifies them too."""
    if not file.is_file():
        raise Unobtainable(f"the requirements of {name} are not a file: {file}")
    if not _covers(pin, file):
        hint = f"in {config_file()}, pin a folder that holds both it and the glue"
        raise Refusal(f"the pin of {name}, {pin}, does not cover its requirements, {file}", hint)
    require_wheels_only(file)
    if command[0] != str(absolute(sys.executable)):
        hint = f"in {config_file()}, start the command with {{python}}"
        raise Refusal(f"the command of {name} would not see its requirements", hint)


def _covers(pin: Path, file: Path) -> bool:
    return file.is_relative_to(pin) or file.resolve().is_relative_to(pin.resolve())


def on_path(name: str) -> Path | None:
    """Never from the working folder, which Windows would search, and which may be a ledger."""
    path = shutil.which(name)
    return Path(path) if path and Path(path).is_absolute() else None


def executable(word: str | Path, what: str, folder: Path | None = None) -> Path:
    """A program by its path, or by its name on PATH."""
    path = absolute(word, folder)
    if isinstance(word, str) and Path(word).name == word and (located := on_path(word)):
        path = located
    if not path.is_file():
        raise Unobtainable(f"{what} is not a file: {path}")
    if not os.access(path, os.X_OK):
        raise Unobtainable(f"{what} is not executable: {path}", "chmod +x it")
    return path
