"""The kernel route: one warm `sysml-jupyter-kernel`, driven by its `%` commands."""

import contextlib
import dataclasses
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from svt_adapters.child import OUTPUT_CAP, OVER_THE_CAP, out_of_time
from svt_adapters.model.tokens import decode, encode
from svt_adapters.model.values import STRING
from svt_adapters.paths import scrub
from svt_adapters.protocol import (
    ACTION_EXECUTION,
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    REQUIREMENT_VERDICT,
    STATE_EXECUTION,
    STATE_SIMULATION,
    STRUCTURAL_CHECK,
    Abilities,
    Died,
    Format,
    Inconclusive,
    Input,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Phase,
    Request,
    Tool,
    ToolUnavailable,
    Unsupported,
    ValueKind,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.saved import with_saved
from svt_adapters.tools.opensysml import (
    actions,
    evaluation,
    loading,
    resolution,
    states,
    transcript,
    verdicts,
)
from svt_adapters.tools.opensysml.options import OPTIONS
from svt_adapters.tools.opensysml.transcript import CLEAR, Concluded, Kernel, Replay, Reply

_COMMAND = "sysml-jupyter-kernel -connection-file kernel.json"
_START_LIMIT = 60.0
_QUOTED = re.compile(STRING)
_OPERATIONS: Mapping[str, Callable[[Kernel, Request], Observation]] = {
    STRUCTURAL_CHECK: loading.check,
    CONSTRAINT_EVAL: evaluation.evaluate,
    STATE_EXECUTION: states.run,
    STATE_SIMULATION: states.simulate,
    ACTION_EXECUTION: actions.run,
    REQUIREMENT_VERDICT: verdicts.decide,
    REFERENCE_RESOLUTION: resolution.resolve,
    CONVERT: loading.convert,
}


def _converse(kernel: Kernel, request: Request) -> Observation:
    if request.method not in _OPERATIONS:
        return Unsupported(f"the kernel does not offer {request.method}")
    return _OPERATIONS[request.method](kernel, request)


class KernelAdapter:
    route = "kernel"
    version = "6"
    options = OPTIONS

    def start(self, tool: Tool, sandbox: Sandbox) -> "KernelWorker":
        return KernelWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            replay = Replay(output.stdout, output.saved)
            if [(reply.command, reply.ok) for reply in replay.replies[-1:]] != [(CLEAR, True)]:
                return Inconclusive("the transcript stops before the end of the request")
            return _converse(replay, request)
        except Concluded as concluded:
            return concluded.observation


class KernelWorker:
    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        from svt_adapters.tools.opensysml.channel import Channel, NoReply, TimedOut

        try:
            self._channel = Channel(tool.binary, sandbox)
        except OSError as error:
            raise ToolUnavailable(f"cannot start the OpenSysML kernel: {error.strerror}") from error
        self._sandbox = sandbox
        self._folder = sandbox.home
        self._files: tuple[str, ...] = ()
        self._transcript = bytearray()
        self._deadline = time.monotonic() + _START_LIMIT
        self._timeout = _START_LIMIT
        chosen = {name: tool.options.get(name, values[0]) for name, values in OPTIONS.items()}
        commands = [f"%{name} {value}" for name, value in chosen.items()]
        try:
            info = self._channel.greet(self._deadline)
            replies = self._channel.execute(commands, self._deadline)
        except NoReply as failure:
            code, printed = self._channel.stop()
            self.close()
            late = isinstance(failure, TimedOut)
            how = out_of_time(_START_LIMIT) if late else f"exit code {code}"
            last = self._scrub(printed.decode(errors="replace")).strip()[-500:]
            raise ToolUnavailable(
                f"the OpenSysML kernel did not start ({how}){': ' if last else ''}{last}",
                "check that the binary is a sysml-jupyter-kernel built for this machine",
            ) from None
        if [reply.lines for reply in replies] != [[f"{k}: {v}"] for k, v in chosen.items()]:
            self.close()
            raise ToolUnavailable(f"the kernel did not accept {' and '.join(commands)}")
        settings = ", ".join(f"{name} {value}" for name, value in chosen.items())
        self.runtime = f"OpenSysML kernel {info.get('implementation_version')}; {settings}"
        # 0.10 would parse an archive's bytes as notation.
        older = str(info.get("implementation_version")).removeprefix("v").startswith("0.10.")
        self.abilities = Abilities(
            methods=frozenset(_OPERATIONS),
            phases=frozenset(Phase),
            exports=frozenset(Format),
            imports=frozenset(Format),
            inputs=frozenset({Input.JSON} if older else Input),
            warnings=True,
            values=frozenset(ValueKind),
        )
        self._changed_settings = [
            f"%{name} {value}" for name, value in chosen.items() if value != OPTIONS[name][0]
        ]

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        self._folder, self._files, self._transcript = folder, request.files, bytearray()
        self._deadline, self._timeout = time.monotonic() + timeout, timeout
        # These are set already. Repeating them records the user's choice in the transcript.
        self.say(*self._changed_settings)
        with contextlib.suppress(Concluded):
            _converse(self, request)
        # Last, not first: `%clear` names what it drops, which belongs to this request.
        reset = ["%trace off", CLEAR] if b"\n> %trace on\n" in self._transcript else [CLEAR]
        if not all(reply.ok for reply in self.say(*reset)):
            raise self._interrupted(Died, "the kernel could not be reset")
        output = self._output(0, self._channel.take_log())
        return with_saved(output, self._channel.folder / transcript.LARGE_EXPORT)

    def say(self, *commands: str) -> list[Reply]:
        from svt_adapters.tools.opensysml.channel import NoReply, OutputTooLarge, TimedOut

        try:
            replies = self._channel.execute(list(map(self._absolute, commands)), self._deadline)
        except NoReply as failure:
            for command, reply in zip(commands, failure.replies, strict=False):
                self._record(command, reply)
            if isinstance(failure, TimedOut):
                raise self._interrupted(LimitReached, out_of_time(self._timeout)) from None
            if isinstance(failure, OutputTooLarge):
                raise self._interrupted(LimitReached, OVER_THE_CAP) from None
            raise self._interrupted(Died, None) from None
        replies = [self._record(*pair) for pair in zip(commands, replies, strict=True)]
        if len(self._transcript) > OUTPUT_CAP:
            raise self._interrupted(LimitReached, OVER_THE_CAP)
        return replies

    def has(self, command: str) -> bool:
        return Input.KPAR in self.abilities.inputs or not command.endswith('.kpar"')

    def model_if_it_has(self, words: re.Pattern[bytes]) -> str | None:
        needed = any(words.search((self._folder / name).read_bytes()) for name in self._files)
        return transcript.say_ok(self, transcript.PRINT_MODEL).printed if needed else None

    def large_export(self) -> bytes:
        """Nothing more is asked after it is saved, so only `observe` needs to read it."""
        return b""

    def close(self) -> None:
        self._channel.close()

    def _absolute(self, command: str) -> str:
        """A `%load` argument that is not a path on disk would be looked up on an API server."""
        folders = {"%load": self._folder, "%save": self._channel.folder}
        if folder := folders.get(command.partition(" ")[0]):
            prefix = loading.quote(f"{folder.as_posix()}/")[:-1]
            return _QUOTED.sub(lambda name: prefix + name[0][1:], command)
        return command

    def _scrub(self, text: str) -> str:
        return scrub(text, {self._folder: "", self._channel.folder: "", self._sandbox.folder: ""})

    def _record(self, command: str, reply: Reply) -> Reply:
        printed, error = self._scrub(reply.printed), self._scrub(reply.error)
        reply = Reply(command, printed, error, status=reply.status)
        if command.startswith("%save ") and reply.ok and transcript.LARGE_EXPORT not in command:
            path = self._channel.folder / command.split('"')[1]
            with contextlib.suppress(OSError):
                with path.open("rb") as file:
                    saved = file.read(OUTPUT_CAP).decode(errors="replace")
                path.unlink()
                reply = dataclasses.replace(reply, saved=saved)
        self._transcript += transcript.write(reply)
        return reply

    def _interrupted(self, kind: type[Interrupted], reason: str | None) -> Interrupted:
        code, log = self._channel.stop()
        return kind(reason or f"the process ended with exit code {code}", self._output(code, log))

    def _output(self, exit_code: int, log: bytes) -> Output:
        stdout = bytes(self._transcript[:OUTPUT_CAP])
        stderr = encode(self._scrub(decode(log)))[: OUTPUT_CAP - len(stdout)]
        return Output(_COMMAND, exit_code, stdout, stderr)
