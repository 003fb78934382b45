"""The user's own configuration: the only place that can name a program for svt to run."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import platformdirs

from svt.errors import Refusal
from svt.text import read_text

_KEYS = {
    "command": (list, 'command = ["{pin}/bin/tool", "--serve"]'),
    "serve": (list, 'serve = ["{pin}/bin/server", "--port", "{port}"]'),
    "url": (str, 'url = "https://example.org/api"'),
    "token_variable": (str, 'token_variable = "TOOL_TOKEN"'),
    "pin": (str, 'pin = "~/tool"'),
    "requirements": (str, 'requirements = "tool/requirements.txt"'),
    "library": (str, 'library = "~/tool/sysml.library"'),
    "variables": (list, 'variables = ["TOOL_LICENCE"]'),
    "environment": (dict, 'environment = { TOOL_QUIET = "1" }'),
    "files": (dict, 'files = { ".tool/licence" = "~/.tool/licence" }'),
    "network": (bool, "network = true"),
}
_SETTINGS = {"implementations": dict, "providers": dict, "mcp_servers": dict, "release_mirror": str}
_PATHS = ("pin", "requirements", "library")


@dataclass(frozen=True)
class Declaration:
    """One table under `implementations`. Its paths are absolute, except those in `command`.

    With `is_server`, the command is that of `serve`, and starts a server of the API.
    """

    command: tuple[str, ...] = ()
    is_server: bool = False
    url: str = ""
    token_variable: str = ""
    pin: Path | None = None
    requirements: Path | None = None
    library: Path | None = None
    variables: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, Path] = field(default_factory=dict)
    network: bool = False

    @property
    def names_a_program(self) -> bool:
        """Whether it says what to run or call, rather than adding settings to a known tool."""
        return bool(self.command or self.url)


def config_file() -> Path:
    named = os.environ.get("SVT_CONFIG")
    return absolute(named) if named else platformdirs.user_config_path("svt") / "config.toml"


def absolute(path: str | Path, base: Path | None = None) -> Path:
    """Links are kept, because a program may depend on the name that it is called by."""
    return Path(os.path.abspath((base or Path()) / os.path.expanduser(path)))  # noqa: PTH100, PTH111


def section_of(implementation: str) -> str:
    return f"[implementations.{implementation}] in {config_file()}"


def declared_names() -> tuple[str, ...]:
    return tuple(sorted(name.lower() for name in _read().get("implementations", {})))


def declaration(implementation: str) -> Declaration | None:
    tables = {name.lower(): table for name, table in _read().get("implementations", {}).items()}
    if implementation not in tables:
        return None
    table, folder = tables[implementation], config_file().parent
    _check(table, f"{config_file()}: [implementations.{implementation}]")
    paths = {key: absolute(table[key], folder) for key in _PATHS if table.get(key)}
    return Declaration(
        command=tuple(table.get("command", table.get("serve", ()))),
        is_server="serve" in table,
        url=table.get("url", ""),
        token_variable=table.get("token_variable", ""),
        pin=paths.get("pin"),
        requirements=paths.get("requirements"),
        library=paths.get("library"),
        variables=tuple(table.get("variables", ())),
        environment=table.get("environment", {}),
        files={place: absolute(file, folder) for place, file in table.get("files", {}).items()},
        network=table.get("network", False),
    )


def table(kind: str, name: str) -> object:
    """A table under `providers` or `mcp_servers`, unchecked, or None."""
    return {key.lower(): each for key, each in _read().get(kind, {}).items()}.get(name.lower())


def release_mirror() -> str | None:
    """The URL that replaces https://github.com when a release asset is downloaded."""
    mirror = os.environ.get("SVT_RELEASE_MIRROR") or _read().get("release_mirror")
    return mirror.rstrip("/") if mirror else None


def remember(implementation: str, version: str, binary: Path | None, library: Path | None) -> None:
    """Save the paths of the user's own build locally, since a ledger must never name a program."""
    from filelock import FileLock

    file = _own_builds_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        paths = [path and str(absolute(path)) for path in (binary, library)]
        builds = {**_own_builds(), f"{implementation}@{version}": paths}
        partial = file.with_suffix(".part")
        partial.write_text(json.dumps(builds, indent=2, sort_keys=True) + "\n")
        partial.replace(file)


def remembered(implementation: str, version: str) -> tuple[Path | None, Path | None]:
    """The binary and the library that `remember` was given."""
    binary, library = _own_builds().get(f"{implementation}@{version}", (None, None))
    return Path(binary) if binary else None, Path(library) if library else None


def _own_builds_file() -> Path:
    return config_file().with_suffix(".builds.json")


def _own_builds() -> dict[str, Any]:
    file = _own_builds_file()
    try:
        builds = json.loads(read_text(file, 10, "the list of builds")) if file.exists() else {}
        return {
            key: [path and os.fspath(path) for path in (binary, library)]
            for key, (binary, library) in builds.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise Refusal(f"{file} is damaged", "delete it, and pin your own builds again") from error


def _read() -> dict[str, Any]:
    file = config_file()
    if not file.exists():
        return {}
    try:
        settings = tomllib.loads(read_text(file, 1, "the configuration"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{file} is not valid TOML: {error}") from error
    for key, value in settings.items():
        if not isinstance(value, _SETTINGS.get(key, ())):
            tables = "[implementations.NAME], [providers.NAME] and [mcp_servers.NAME]"
            hint = f'it takes release_mirror = "URL", and the tables {tables}'
            raise Refusal(f"{file}: cannot use the setting {key!r}", hint)
    return settings


def _check(table: object, where: str) -> None:
    if not isinstance(table, dict):
        raise Refusal(f"{where} is not a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise Refusal(f"{where} has an unknown key {key!r}", f"it takes {', '.join(_KEYS)}")
        kind, example = _KEYS[key]
        texts = [*value, *value.values()] if isinstance(value, dict) else value
        if not isinstance(value, kind) or not all(
            isinstance(text, str) and "\0" not in text
            for text in (texts if isinstance(texts, list) else [str(texts)])
        ):
            raise Refusal(f"{where}: {key} has the wrong form", f"for example: {example}")
    _check_server(table, where)
    token = [table["token_variable"]] if "token_variable" in table else []
    for name in (*table.get("variables", ()), *table.get("environment", ()), *token):
        if not re.fullmatch(r"[A-Za-z_]\w*", name):
            # The entry is not shown, since it may be NAME=secret.
            raise Refusal(f"{where}: a variable's name may hold only letters, digits and _")
    for place in table.get("files", ()):
        parts = PurePosixPath(place).parts
        if not parts or {"/", "..", "~"} & {*parts} or {*place} & {*"\\:"}:
            hint = f"for example: {_KEYS['files'][1]}"
            raise Refusal(f"{where}: {place!r} is not a path under the tool's home", hint)


def _check_server(table: Mapping[str, Any], where: str) -> None:
    if "url" in table and (others := sorted({*table} - {"url", "token_variable"})):
        raise Refusal(f"{where} has a url, so it takes no {others[0]}", "it takes token_variable")
    if "token_variable" in table and not table.get("url"):
        raise Refusal(f"{where} has a token_variable, but no url")
    if "serve" in table and "command" in table:
        raise Refusal(f"{where} has both serve and command", "declare each under its own name")
    if "serve" in table and not any("{port}" in word for word in table["serve"]):
        hint = f"for example: {_KEYS['serve'][1]}"
        raise Refusal(f"{where}: serve does not tell the server its {{port}}", hint)
