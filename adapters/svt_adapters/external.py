"""The adapter for any program that speaks JSON lines, as `external.schema.json` defines them."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from svt_adapters import wire
from svt_adapters.child import OUTPUT_CAP, OVER_THE_CAP, Child, out_of_time
from svt_adapters.environment import SITE, isolated_python
from svt_adapters.paths import scrub, scrubbed
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    API_CALL,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Completed,
    Decided,
    Diagnostic,
    Evaluated,
    Exported,
    Inconclusive,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Request,
    Resolved,
    Simulated,
    Tool,
    ToolUnavailable,
    Visited,
)
from svt_adapters.sandbox import Sandbox

PROTOCOL = 1

_START_TIMEOUT = 120.0
_HINT = "docs/adapters.md describes the protocol"
_ANSWERS = {
    STRUCTURAL_CHECK: Checked,
    CONSTRAINT_EVAL: Evaluated,
    STATE_EXECUTION: Visited,
    STATE_SIMULATION: Simulated,
    ACTION_EXECUTION: Completed,
    REQUIREMENT_VERDICT: Decided,
    REFERENCE_RESOLUTION: Resolved,
    CONVERT: Exported,
}


class ExternalAdapter:
    """Runs `command`, or by default the tool's binary."""

    route = "jsonl"
    version = "2"
    options: Mapping[str, tuple[str, ...]] = {}

    def __init__(self, command: Sequence[str] = ()) -> None:
        self._command = tuple(command)

    def start(self, tool: Tool, sandbox: Sandbox) -> "ExternalWorker":
        command = self._command or (str(tool.binary),)
        if SITE in tool.support:
            command = (str(isolated_python(sandbox, tool.support[SITE])), *command[1:])
        return ExternalWorker(command, tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            observation = _reply(output)
        except ValueError as error:
            return Inconclusive(f"the reply is unreadable: {error}")
        kind = type(observation)
        if kind in _ANSWERS.values() and kind is not _ANSWERS.get(request.method, kind):
            return Inconclusive(f"{kind.__name__.lower()!r} is no answer to {request.method}")
        if isinstance(observation, Resolved) and len(observation.targets) != len(request.lookups):
            return Inconclusive("the reply does not have one entry for each lookup")
        if isinstance(observation, Checked):
            return Checked(tuple(_within_case(d, request) for d in observation.diagnostics))
        return observation


class ExternalWorker:
    """A program that writes an unrequested line is dropped, so replies cannot get out of step."""

    def __init__(self, command: Sequence[str], tool: Tool, sandbox: Sandbox) -> None:
        self._command, self._tool, self._sandbox = command, tool, sandbox
        self._child, self.abilities, version = self._start(_START_TIMEOUT)
        # The pin does not cover the arguments, so the record shows them.
        shown = " ".join(scrub(word, self._places) for word in command[1:])
        self.runtime = f"{version} ({f'{Path(command[0]).name} {shown}'.strip()})"

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        is_detailed = request.details is not None
        # A program that declares no details may be older than the field.
        if not self.abilities.details:
            request = replace(request, details=None)
        message = {**wire.request_to_json(request), "id": _request_id(request, folder)}
        command = wire.dumps(message)
        if (stray := self._child.take_output(command)).stdout.strip():
            reason = "the program wrote a line that answers no request"
            raise Interrupted(reason, self._scrubbed(stray, folder))
        try:
            line = wire.dumps({**message, "folder": str(folder)})
            output = self._scrubbed(_exchange(self._child, line, timeout, command), folder)
        except Interrupted as error:
            raise type(error)(error.reason, self._scrubbed(error.output, folder)) from None
        try:
            answer = _reply(output)
        except ValueError as error:
            raise Interrupted(f"the reply is unreadable: {error}", output) from None
        return _saving(answer, output) if is_detailed and isinstance(answer, Exported) else output

    def close(self) -> None:
        """The sandbox ends the process."""

    def _start(self, timeout: float) -> tuple[Child, Abilities, str]:
        # Bytecode written beside a pinned Python program would change its folder's digest.
        child = self._sandbox.spawn(self._command, env={"PYTHONDONTWRITEBYTECODE": "1"})
        library = self._tool.library and str(self._tool.library)
        line = wire.dumps({"protocol": PROTOCOL, "library": library})
        try:
            output = _exchange(child, line, timeout, "hello")
            return child, *_hello(wire.loads(output.stdout))
        except Interrupted as error:
            problem, printed = f"sent no hello: {error.reason}", error.output.stderr
        except ValueError as error:
            child.stop("hello")
            problem, printed = f"sent a hello that svt cannot use: {error}", output.stdout
        last = scrub(printed.decode(errors="replace"), self._places).strip().rpartition("\n")[2]
        detail = f"; it said: {last}" if 0 < len(last) < 1000 else ""
        raise ToolUnavailable(f"{self._tool.binary.name} {problem}{detail}", _HINT)

    def _scrubbed(self, output: Output, folder: Path) -> Output:
        return scrubbed(output, {**self._places, folder: ""})

    @property
    def _places(self) -> dict[Path, str]:
        own = {path: path.name for path in (self._tool.binary, self._tool.library) if path}
        own |= {path: name for name, path in self._tool.support.items()}
        # The bare home is left alone: a model's own string, such as "/root", could equal it.
        home = {Path.home(): "~/"} if len(Path.home().parts) > 1 else {}
        return {**home, self._sandbox.folder: "sandbox", self._sandbox.home: "~", **own}


def _request_id(request: Request, folder: Path) -> str:
    """A hash of the request, not a counter, so that output does not depend on case order."""
    digest = hashlib.sha256(wire.dumps(wire.request_to_json(request)).encode())
    for name in request.files:
        digest.update(hashlib.sha256((folder / name).read_bytes()).digest())
    return digest.hexdigest()[:16]


def _exchange(child: Child, line: str, timeout: float, command: str) -> Output:
    """Send a line and read the next that is not blank, all within one time limit and one cap."""
    deadline = time.monotonic() + timeout
    output = child.exchange(line.encode(), timeout, command)
    stderr, size = bytearray(), 0
    while not output.stdout.strip():
        stderr += output.stderr
        size += len(output.stdout) + len(output.stderr)
        left = deadline - time.monotonic()
        if size > OUTPUT_CAP or left <= 0:
            reason = out_of_time(timeout) if left <= 0 else OVER_THE_CAP
            raise LimitReached(reason, child.stop(command))
        output = child.read_line(left, command)
    return replace(output, stderr=bytes(stderr) + output.stderr)


def _hello(data: wire.Json) -> tuple[Abilities, str]:
    protocol, version, declared = (data.get(key) for key in ("protocol", "version", "abilities"))
    if protocol != PROTOCOL or type(protocol) is not int:
        raise ValueError(f"it speaks protocol {protocol}, and svt speaks {PROTOCOL}")
    if not isinstance(version, str) or not version.strip():
        raise ValueError("it has no 'version'")
    if not isinstance(declared, dict) or not {"methods", "phases"} <= declared.keys():
        raise ValueError("it has no 'abilities' with 'methods' and 'phases'")
    abilities = wire.abilities_from_json(declared)
    if API_CALL in abilities.methods:
        raise ValueError(
            f"svt sends {API_CALL} over HTTP itself; declare the server with url or serve"
        )
    if not abilities.methods:
        raise ValueError("it declares no method")
    # With no phase there is no known-bad control, and a tool that accepts all would get through.
    if STRUCTURAL_CHECK in abilities.methods and not abilities.phases:
        raise ValueError(f"{STRUCTURAL_CHECK} needs at least one phase")
    return abilities, version.strip()


def _reply(output: Output) -> Observation:
    if output.exit_code:
        raise ValueError(f"the program ended with exit code {output.exit_code}")
    try:
        data = wire.loads(output.stdout.decode("utf-8-sig"))
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise ValueError("it is not a line of JSON in UTF-8") from None
    if "id" not in data or data["id"] != wire.loads(output.command).get("id"):
        raise ValueError("it does not carry the request's id")
    return wire.observation_from_json(
        {**data, "content": output.saved.decode()} if output.saved else data
    )


def _saving(answer: Exported, output: Output) -> Output:
    """Moves the export out of the reply, so that it is stored once."""
    reply = {**json.loads(output.stdout.decode("utf-8-sig")), "content": ""}
    saved = answer.content.encode(errors="backslashreplace")
    return replace(output, stdout=f"{wire.dumps(reply)}\n".encode(), saved=saved)


def _within_case(diagnostic: Diagnostic, request: Request) -> Diagnostic:
    """Drops a position that is outside the case's files, such as one in the library."""
    if diagnostic.file not in request.files:
        return replace(diagnostic, file=None, line=None)
    return diagnostic if (diagnostic.line or 0) > 0 else replace(diagnostic, line=None)
