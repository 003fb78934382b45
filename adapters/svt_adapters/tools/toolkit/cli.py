"""The toolkit's release program `sysmlv2`, run afresh for each step of a request."""

import json
import re
import shlex
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from svt_adapters import program, unsent, wire
from svt_adapters.child import out_of_time
from svt_adapters.model import names
from svt_adapters.protocol import (
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Checked,
    Crashed,
    Declined,
    Inconclusive,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Phase,
    Request,
    Resolved,
    Tool,
    ToolUnavailable,
)
from svt_adapters.sandbox import Sandbox
from svt_adapters.tools.toolkit import asking, findings
from svt_adapters.tools.toolkit.asking import Unsettled
from svt_adapters.tools.toolkit.compact import CompactModel
from svt_adapters.tools.toolkit.library_ids import LibraryIds

ABILITIES = Abilities(
    methods=frozenset({STRUCTURAL_CHECK, REFERENCE_RESOLUTION}),
    phases=frozenset(Phase),
    warnings=True,
)

_FIRST_WITH_JSON = (0, 9)
_START_LIMIT = 60.0
_NAMING = "(svt names the library's ids)"
_END_OF_STEP = re.compile(rb"\n\[exit code (-?\d{1,10})\]\n")


class CliAdapter:
    """Reads the findings: the exit code is 0 for an unresolved name and 1 for a missing file."""

    route = "cli"
    version = "4"
    options: Mapping[str, tuple[str, ...]] = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> "CliWorker":
        return CliWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        try:
            return asking.why_not_sent(request, ABILITIES) or _read(request, _steps(output))
        except Unsettled as error:
            return Inconclusive(str(error))
        except wire.UNREADABLE:
            return Inconclusive("the output of sysmlv2 is unreadable")


class CliWorker:
    """Holds no process. The program keeps its parsed library in the sandbox's home."""

    abilities = ABILITIES

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        if tool.library is None or not tool.library.is_dir():
            raise ToolUnavailable(
                "sysmlv2 comes without the standard library",
                "set SYSMLV2_LIB_DIR to a sysml.library folder",
            )
        self._binary, self._library, self._sandbox = tool.binary, tool.library, sandbox
        self._ids = LibraryIds(tool.library)
        try:
            version = self._run(["--version"], sandbox.home, _START_LIMIT)
        except Interrupted as stopped:
            raise ToolUnavailable(f"sysmlv2 did not start: {stopped.reason}") from None
        text = (version.stdout + version.stderr).decode(errors="replace").strip()
        match = re.match(r"sysmlv2 v?(\d+)\.(\d+)\S*", text)
        if version.exit_code or not match:
            raise ToolUnavailable(
                f"{tool.binary.name} --version did not give a version: {text[:200]}",
                "SYSMLV2_BIN must name the sysmlv2 program",
            )
        self.runtime = match[0]
        self._has_json = (int(match[1]), int(match[2])) >= _FIRST_WITH_JSON

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        if asking.why_not_sent(request, ABILITIES):
            return unsent.output(request)
        deadline = time.monotonic() + timeout
        steps: list[Output] = []

        def run(*arguments: str) -> None:
            try:
                steps.append(self._run(arguments, folder, max(deadline - time.monotonic(), 0)))
            except Interrupted as stopped:
                late = time.monotonic() >= deadline and isinstance(stopped, LimitReached)
                reason = out_of_time(timeout) if late else stopped.reason
                raise type(stopped)(reason, _joined([*steps, stopped.output])) from None

        # The prefix keeps a file's name from being read as a flag.
        files = [f"./{name}" for name in request.files]
        library = ("--lib", str(self._library))
        run("check", *(("--format", "json") if self._has_json else ()), *library, *files)
        try:
            diagnostics = findings.read(request.files, steps[0])
        except (Unsettled, *wire.UNREADABLE):
            return _joined(steps)
        if request.method == STRUCTURAL_CHECK:
            for name in findings.files_to_parse(diagnostics, steps[0]):
                run("parse", f"./{name}")
        elif not any(diagnostic.is_error for diagnostic in diagnostics):
            run("convert", *library, "--to", "compact-json", *files)
            steps.append(self._naming(steps[-1]))
        return _joined(steps)

    def close(self) -> None:
        """No process outlives a request."""

    def _run(self, arguments: Sequence[str], folder: Path, timeout: float) -> Output:
        places = {folder: ".", self._library: "library", self._sandbox.folder: "."}
        shown = ["library" if word == str(self._library) else word for word in arguments]
        cache = {"SYSMLV2_CACHE_DIR": str(self._sandbox.home / "cache")}
        words, command = [str(self._binary), *arguments], _command(shown)
        return program.run(
            self._sandbox, words, folder, timeout, command=command, places=places, env=cache
        )

    def _naming(self, export: Output) -> Output:
        """Stores the names of library elements, which an export gives only by id."""
        try:
            outside = CompactModel(export.stdout, {}).outside_targets()
        except (Unsettled, *wire.UNREADABLE):
            outside = []
        table = {id_: names.join(name) for id_ in outside if (name := self._ids.name(id_))}
        return Output(_NAMING, stdout=json.dumps(table).encode())


def _command(arguments: Sequence[str]) -> str:
    return shlex.join(["sysmlv2", *arguments]).replace("\n", "\\n")


def _joined(steps: Sequence[Output]) -> Output:
    """Several steps as one output: a line of command each, and a mark between them."""
    marks = [b"\n[exit code %d]\n" % step.exit_code for step in steps[:-1]] + [b""]
    return Output(
        "\n".join(step.command for step in steps),
        steps[-1].exit_code,
        b"".join(step.stdout + mark for step, mark in zip(steps, marks, strict=True)),
        b"".join(step.stderr + mark for step, mark in zip(steps, marks, strict=True)),
    )


def _steps(output: Output) -> list[Output]:
    stdout, stderr = _END_OF_STEP.split(output.stdout), _END_OF_STEP.split(output.stderr)
    codes = [*map(int, stdout[1::2]), output.exit_code]
    parts = zip(output.command.split("\n"), codes, stdout[::2], stderr[::2], strict=True)
    return [Output(*part) for part in parts]


def _read(request: Request, steps: Sequence[Output]) -> Observation:
    for step in steps:
        if program.has_crashed(step):
            return Crashed(f"exit code {step.exit_code}: {findings.excerpt(step)}")
    check, *rest = steps
    diagnostics = findings.read(request.files, check)
    if request.method == STRUCTURAL_CHECK:
        # A stored run may have parsed more files than are needed.
        parsed = {step.command: step for step in rest}
        needed = findings.files_to_parse(diagnostics, check)
        parses = {name: parsed[_command(["parse", f"./{name}"])] for name in needed}
        return Checked(findings.with_phases(diagnostics, parses))
    if error := next((diagnostic for diagnostic in diagnostics if diagnostic.is_error), None):
        return Declined(f"{error.file}:{error.line}: {error.message}")
    export, naming = rest
    if export.exit_code:
        return Inconclusive(f"sysmlv2 convert failed: {findings.excerpt(export)}")
    model = CompactModel(export.stdout, json.loads(naming.stdout))
    return Resolved(tuple(model.targets(lookup) for lookup in request.lookups))
