"""Starts the MCP servers of a condition, each on a throwaway copy of the corpus."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from fastmcp.client.transports import StdioTransport
from fastmcp.exceptions import McpError, ToolError
from mcp.types import INVALID_PARAMS
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.toolsets import AbstractToolset

from svt.assistants import server
from svt.assistants.corpus_index import ServedCorpus
from svt.assistants.settings import ConditionSettings, secrets_of, server_named
from svt.errors import Refusal
from svt.toolchain.commands import executable
from svt.toolchain.config import config_file

_START_LIMIT = 120


class StartedTools(NamedTuple):
    """`schemas` has the name, description and input schema of each tool that is offered."""

    toolsets: list[AbstractToolset[Any]]
    schemas: list[dict[str, Any]]


class _Program(NamedTuple):
    """With no `allow`, every tool is offered."""

    name: str
    command: Sequence[str]
    variables: Mapping[str, str]
    allow: Sequence[str] = ()


@contextlib.asynccontextmanager
async def started_tools(
    condition: ConditionSettings, corpus: ServedCorpus
) -> AsyncIterator[StartedTools]:
    tools = StartedTools([], [])
    async with contextlib.AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="svt-")))
        (copy := scratch / "corpus").mkdir()
        for path, text in corpus.files.items() if condition.servers else ():
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            (copy / path).write_text(text, "utf-8", "replace")
        programs = [_configured(name, copy) for name in condition.servers]
        if condition.tool_set != "none":
            (file := scratch / "corpus.json").write_bytes(msgspec.json.encode(corpus))
            command = [sys.executable, "-P", "-m", server.__name__, str(file), condition.tool_set]
            programs.insert(
                0, _Program("svt", command, {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))})
            )
        for program in programs:
            toolset = _toolset(program, condition, copy, log := scratch / "log")
            try:
                listed = await (await stack.enter_async_context(toolset)).list_tools()
            except Exception as error:  # Its errors share no narrower base.
                said = log.read_text("utf-8", "replace").strip() if log.exists() else ""
                cause = said.rpartition("\n")[2][:300] or error
                raise Refusal(f"the MCP server {program.name} did not start: {cause}") from None
            _offer(tools, program, toolset, listed)
        yield tools


def _configured(name: str, corpus: Path) -> _Program:
    settings = server_named(name)
    first, *arguments = (word.replace("{corpus}", str(corpus)) for word in settings.command)
    program = executable(first, f"the program of {name}", config_file().parent)
    return _Program(name, [str(program), *arguments], secrets_of(settings), settings.allow)


def _toolset(
    program: _Program, condition: ConditionSettings, folder: Path, log: Path
) -> MCPToolset[Any]:
    room = condition.limits.tool_output

    async def as_text(_context: Any, call: Any, name: str, arguments: dict[str, Any]) -> str:
        """A tool's own error is the model's to deal with. A server that fails ends the answer."""
        try:
            result = await call(name, arguments)
        except ToolError as error:
            result = str(error)
        except McpError as error:
            # Some servers refuse wrong arguments in the protocol, and not in a result.
            if error.code != INVALID_PARAMS:
                raise
            result = str(error)
        text = result if isinstance(result, str) else json.dumps(result, default=str)
        return text if len(text) <= room else f"{text[:room]}\n(cut at {room} characters)"

    command, *arguments = program.command
    transport = StdioTransport(command, arguments, dict(program.variables), str(folder), False, log)
    return MCPToolset(
        transport,
        tool_error_behavior="error",
        process_tool_call=as_text,
        max_retries=condition.limits.turns,
        init_timeout=_START_LIMIT,
        read_timeout=condition.limits.tool_seconds,
    )


def _offer(
    tools: StartedTools, program: _Program, toolset: MCPToolset[Any], listed: Sequence[Any]
) -> None:
    offered = {tool.name: tool for tool in listed}
    allowed = {*program.allow} or {*offered}
    if unknown := sorted(allowed - {*offered}):
        hint = f"it has: {', '.join(offered)}"
        raise Refusal(f"the MCP server {program.name} has no tool {unknown[0]!r}", hint)
    if taken := sorted(allowed & {schema["name"] for schema in tools.schemas}):
        raise Refusal(f"two MCP servers have a tool {taken[0]!r}", "allow it on only one")
    tools.toolsets.append(toolset.filtered(lambda _, tool: tool.name in allowed))
    tools.schemas.extend(
        {"name": name, "description": tool.description, "input": tool.input_schema}
        for name, tool in sorted(offered.items())
        if name in allowed
    )
