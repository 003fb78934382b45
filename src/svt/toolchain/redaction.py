"""Redacts secrets, such as licence keys, from a tool's output."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from svt.errors import Refusal
from svt.text import read_bytes
from svt_adapters.protocol import (
    Adapter,
    Checked,
    Exchanged,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Request,
    Tool,
    ToolUnavailable,
    Worker,
)
from svt_adapters.rest.transcript import CLEAN_UP
from svt_adapters.sandbox import Sandbox

_SHORTEST_VALUE = 4
_SHORTEST_LINE = 12
_LARGEST_SEARCHED_FILE = 1 << 15


class Secrets:
    """Finds each value as it is, escaped as JSON, or percent-encoded.

    An adapter shortens paths under `roots` first, so what follows a root is a secret by itself.
    """

    def __init__(
        self, variables: Mapping[str, str], files: Mapping[str, Path], roots: Sequence[Path] = ()
    ) -> None:
        names = {
            form: name
            for value, name in _secrets(variables, files)
            for form in (value, *(value.removeprefix(f"{root}{os.sep}") for root in roots))
            if len(form) >= _SHORTEST_VALUE
        }
        self._patterns = [
            (re.compile(b"".join(map(_spellings, value))), f"<{names[value]}>".encode())
            for value in sorted(names, key=len, reverse=True)
        ]

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def hide(self, content: bytes) -> bytes:
        for pattern, name in self._patterns:
            content = name.join(pattern.split(content))
        return content

    def hide_in_text(self, text: str) -> str:
        return self.hide(text.encode(errors="surrogateescape")).decode(errors="replace")

    def hide_in_output(self, output: Output) -> Output:
        command = self.hide_in_text(output.command)
        streams = map(self.hide, (output.stdout, output.stderr, output.saved))
        return Output(command, output.exit_code, *streams)


def _secrets(variables: Mapping[str, str], files: Mapping[str, Path]) -> Iterator[tuple[str, str]]:
    for place, file in files.items():
        if file.stat().st_size <= _LARGEST_SEARCHED_FILE:
            text = read_bytes(file, 1, "the file").decode("utf-8-sig", "surrogateescape")
            yield from ((part, place) for part in _parts(text))
    for name, value in variables.items():
        if 0 < len(value.strip()) < _SHORTEST_VALUE:
            raise Refusal(
                f"the value of {name} is too short to be kept out of the tool's output",
                "if it is not a secret, set it under `environment` instead of `variables`",
            )
        yield from ((part, name) for part in _parts(value))


def _parts(text: str) -> Iterator[str]:
    """A tool may quote one line of a longer secret."""
    yield text.strip()
    yield from (line for line in map(str.strip, text.splitlines()) if len(line) >= _SHORTEST_LINE)


def _spellings(character: str) -> bytes:
    plain = character.encode(errors="surrogateescape")
    if plain.isalnum():
        return plain
    escaped = {
        json.dumps(character)[1:-1].encode(),
        b"".join(b"%%%02x" % byte for byte in plain),
        b"\\u%04x" % ord(character),
        b"\\" + plain,
    }
    return b"(?i:%b)" % b"|".join(map(re.escape, [*sorted(escaped), plain]))


class RedactingAdapter:
    """Wraps an adapter so that no secret reaches its output or errors."""

    def __init__(self, adapter: Adapter, secrets: Secrets) -> None:
        self._adapter, self._secrets = adapter, secrets
        self.route, self.version, self.options = adapter.route, adapter.version, adapter.options

    def start(self, tool: Tool, sandbox: Sandbox) -> Worker:
        try:
            worker = self._adapter.start(tool, sandbox)
            return _RedactingWorker(self._adapter, worker, self._secrets)
        except ToolUnavailable as error:
            hide = self._secrets.hide_in_text
            raise ToolUnavailable(hide(error.message), error.hint and hide(error.hint)) from None

    def observe(self, request: Request, output: Output) -> Observation:
        return self._adapter.observe(request, output)


class _RedactingWorker:
    def __init__(self, adapter: Adapter, worker: Worker, secrets: Secrets) -> None:
        self._observe, self._worker, self._secrets = adapter.observe, worker, secrets
        self.abilities = worker.abilities
        self.runtime = secrets.hide_in_text(worker.runtime)

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        try:
            raw = self._worker.ask(request, folder, timeout)
        except Interrupted as error:
            reason = self._secrets.hide_in_text(error.reason)
            raise type(error)(reason, self._secrets.hide_in_output(error.output)) from None
        output = self._secrets.hide_in_output(raw)
        if output != raw and (
            _answer(self._observe(request, output)) != _answer(self._observe(request, raw))
        ):
            # What is left is not the tool's answer, and must not be scored as if it were.
            raise LimitReached("the answer holds a value that must stay out of records", output)
        return output

    def close(self) -> None:
        self._worker.close()


def _answer(observation: Observation) -> object:
    """The part of an observation that decides an outcome."""
    if isinstance(observation, Checked):
        return [replace(d, message="", code=None) for d in observation.diagnostics]
    if isinstance(observation, Exchanged):
        kept = tuple(exchange for exchange in observation.exchanges if exchange.call != CLEAN_UP)
        return replace(observation, exchanges=kept)
    return type(observation) if hasattr(observation, "reason") else observation
