"""The conditions file, and the providers and MCP servers in the user's own configuration.

A conditions file may come from anyone, so it only refers to those by name.
"""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from svt.errors import Refusal
from svt.records.ids import checked_id
from svt.text import read_text
from svt.toolchain import config

T = TypeVar("T")
Count = Annotated[int, Meta(ge=1, le=10**9)]
Text = Annotated[str, Meta(min_length=1, pattern=r"^[^\0]*$")]
Variable = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]

TOOL_SETS = ("search", "graph", "outline", "full")
"""Each has the tools of those before it."""
GRAPH_TOOL = "sysml-toolkit-sdk"
"""The default, since it resolves what it can of an invalid model."""
_PROMPT = (
    "You answer questions about a SysML v2 model. Use the tools to find the answer in the model,"
    " and do not guess. Give names exactly as the model writes them."
)


class AnswerLimits(Struct, frozen=True, forbid_unknown_fields=True):
    """Those of one answer. `tool_output` is in characters, and `retries` is for each request."""

    turns: Count = 15
    reply_tokens: Count = 2048
    tool_output: Count = 8192
    tool_seconds: Count = 60
    seconds: Count = 900
    retries: Annotated[int, Meta(ge=0, le=20)] = 5


class ConditionSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """In the file `prompt` is a path, and once it is read, that file's text."""

    provider: Text
    model: Text
    corpus: Text
    prompt: str = ""
    temperature: Annotated[float, Meta(ge=0)] | Literal["default"] = 0.0
    tool_set: Literal["none", "search", "graph", "outline", "full"] = "none"
    implementation: Text = GRAPH_TOOL
    servers: tuple[str, ...] = ()
    limits: AnswerLimits = AnswerLimits()

    @property
    def needs_graph(self) -> bool:
        return self.tool_set in TOOL_SETS[1:]


class ProviderSettings(Struct, frozen=True, forbid_unknown_fields=True):
    url: Annotated[str, Meta(pattern=r"^https?://[^\s/@]+(/\S*)?$")]
    api: Literal["openai", "anthropic"] = "openai"
    key_variable: Variable | None = None

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.key_variable,) if self.key_variable else ()


class McpServerSettings(Struct, frozen=True, forbid_unknown_fields=True):
    command: Annotated[tuple[Text, ...], Meta(min_length=1)]
    allow: Annotated[tuple[Text, ...], Meta(min_length=1)]
    variables: tuple[Variable, ...] = ()


def read_conditions(path: Path, chosen: tuple[str, ...] = ()) -> dict[str, ConditionSettings]:
    """By id. What stands above the first condition is the default for each."""
    try:
        defaults = tomllib.loads(read_text(path, 1, "the conditions file"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{path} is not valid TOML: {error}") from None
    tables = _convert(
        defaults.pop("conditions", {}), dict[str, dict[str, Any]], f"{path}: conditions"
    )
    if not tables:
        raise Refusal(f"{path} has no condition", 'add one: [conditions.NAME], tool_set = "search"')
    conditions = {}
    for name, own in tables.items():
        where, id_ = f"{path}: [conditions.{name}]", checked_id(name, "condition")
        limits = [
            _convert(e.get("limits", {}), dict[str, Any], f"{where}: limits")
            for e in (defaults, own)
        ]
        merged = {**defaults, **own, "limits": limits[0] | limits[1]}
        settings = _convert(merged, ConditionSettings, where)
        if id_ in conditions:
            raise Refusal(f"{where}: another condition has the id {id_!r}")
        prompt = settings.prompt and read_text(
            config.absolute(settings.prompt, path.parent), 1, "the prompt"
        )
        corpus = str(config.absolute(settings.corpus, path.parent))
        conditions[id_] = msgspec.structs.replace(
            settings, prompt=prompt.strip() or _PROMPT, corpus=corpus
        )
    wanted = [checked_id(name, "condition") for name in chosen] or conditions
    if unknown := [name for name in wanted if name not in conditions]:
        raise Refusal(f"{path} has no condition {unknown[0]!r}", f"it has: {', '.join(conditions)}")
    return {name: conditions[name] for name in wanted}


def provider_named(name: str) -> ProviderSettings:
    return _configured("providers", name, ProviderSettings, 'url = "http://127.0.0.1:8080/v1"')


def server_named(name: str) -> McpServerSettings:
    return _configured(
        "mcp_servers", name, McpServerSettings, 'command = ["PROGRAM"], allow = ["TOOL"]'
    )


def secrets_of(settings: ProviderSettings | McpServerSettings) -> dict[str, str]:
    """The values of the environment variables that it names."""
    values = {name: os.environ.get(name, "").strip() for name in settings.variables}
    for name, value in values.items():
        if not value:
            raise Refusal(f"{name} is not set", f"{config.config_file()} names it")
        if isinstance(settings, ProviderSettings) and not (value.isascii() and value.isprintable()):
            raise Refusal(f"{name} holds a character that no key has")
    return values


def _configured(kind: str, name: str, type_: type[T], example: str) -> T:
    where = f"[{kind}.{name}] in {config.config_file()}"
    if (table := config.table(kind, name)) is None:
        raise Refusal(
            f"there is no {where}, so nothing was sent or started", f"add it, with: {example}"
        )
    return _convert(table, type_, where)


def _convert(data: object, type_: type[T], where: str) -> T:
    try:
        return msgspec.convert(data, type_)
    except msgspec.ValidationError as error:
        raise Refusal(f"{where}: {error}".replace("`$.", "`"), "see docs/assistants.md") from None
