"""The Pilot's jar in one warm Java process, behind the glue in `glue/`."""

import json
import os
import time
from collections.abc import Mapping
from pathlib import Path

from svt_adapters import wire
from svt_adapters.child import Child
from svt_adapters.model import names
from svt_adapters.paths import scrubbed, scrubbing
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    CONVERT,
    EXPORT_LIBRARY,
    REFERENCE_RESOLUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Detail,
    Format,
    Inconclusive,
    Input,
    Interrupted,
    Lookup,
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
from svt_adapters.saved import SAVED_CAP, with_saved
from svt_adapters.tools.pilot import replies

ABILITIES = Abilities(
    methods=frozenset({STRUCTURAL_CHECK, CONSTRAINT_EVAL, REFERENCE_RESOLUTION, CONVERT}),
    phases=frozenset(Phase),
    exports=frozenset({Format.JSON}),
    imports=frozenset({Format.TEXT, Format.JSON}),
    details=frozenset(Detail),
    inputs=frozenset({Input.JSON}),
    warnings=True,
    values=frozenset({ValueKind.QUANTITY, ValueKind.ELEMENT}),
)

_GLUE = Path(__file__).with_name("glue")
_COMPILER = "org.eclipse.jdt.internal.compiler.batch.Main"
_START_LIMIT = 600.0
# These can decide an answer, so they are the same on every machine and are recorded.
_LIMITS = ("-Xmx2g", "-Xss2m")
# The optimising compiler takes a second core for longer than most batches last.
_QUICK_COMPILER = "-XX:TieredStopAtLevel=1"
_SETTINGS = (
    # The jar was hashed a moment ago, so its classes need no second check.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:-PrintWarnings",
    "-XX:+UseSerialGC",
    "-Xms256m",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Djava.awt.headless=true",
    "-Duser.language=en",
    "-Duser.country=US",
)


class PilotAdapter:
    """Asks the classes behind the Pilot's Jupyter kernel, without the kernel's text commands."""

    route = "jar"
    version = "5"
    options: Mapping[str, tuple[str, ...]] = {}

    def start(self, tool: Tool, sandbox: Sandbox) -> "PilotWorker":
        return PilotWorker(tool, sandbox)

    def observe(self, request: Request, output: Output) -> Observation:
        return _why_not_sent(request) or replies.read(request, output)


class PilotWorker:
    """A Java process that has the standard library loaded."""

    abilities = ABILITIES

    def __init__(self, tool: Tool, sandbox: Sandbox) -> None:
        if "java" not in tool.support or tool.library is None:
            raise ToolUnavailable(
                "the Pilot needs a Java runtime and its standard library",
                "run: svt toolchain install pilot-implementation",
            )
        self._tool, self._sandbox = tool, sandbox
        self._saved = sandbox.folder / "export.json"
        self._places = {
            tool.library: tool.library.name,
            tool.binary: tool.binary.name,
            sandbox.folder: ".",
        }
        try:
            _compile(tool, sandbox)
            self._child = _launch(tool, sandbox, _QUICK_COMPILER)
            greeting = json.loads(self._child.read_line(_START_LIMIT, "start").stdout)
        except Interrupted as stopped:
            stderr = stopped.output.stderr.decode(errors="replace").strip()
            raise ToolUnavailable(f"the Pilot did not start: {stderr or stopped.reason}") from None
        except ValueError:
            raise ToolUnavailable("the Pilot's Java runtime printed something unexpected") from None
        if "thrown" in greeting:
            raise ToolUnavailable(f"the Pilot did not start: {replies.summary(greeting['thrown'])}")
        # Without a library it rejects every model, and says nothing of the cause.
        if not greeting["library"]:
            raise ToolUnavailable(
                f"the Pilot found no standard library in {tool.library}",
                "SYSML_LIBRARY_DIR must name the folder that holds 'Kernel Libraries'",
            )
        self.runtime = " ".join(["Java", greeting["java"], *_LIMITS])

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        command = json.dumps(wire.request_to_json(request), ensure_ascii=False)
        if _why_not_sent(request):
            return Output(f"(not sent) {command}")
        paths = {"folder": str(folder), "save": str(self._saved)}
        line = json.dumps({**_message(request), **paths, "cap": SAVED_CAP}).encode()
        places = {folder: ".", **self._places}
        exchange = (
            self._export_library if request.method == EXPORT_LIBRARY else self._child.exchange
        )
        with scrubbing(places):
            output = scrubbed(exchange(line, timeout, command), places)
        output = with_saved(output, self._saved)
        # A new workspace cannot verify the old one's answers, so it counts as a new process.
        observation = replies.read(request, output) if replies.threw(output) else None
        if isinstance(observation, Inconclusive):
            raise Interrupted(observation.reason, output)
        return output

    def close(self) -> None:
        self._child.stop("close")

    def _export_library(self, line: bytes, timeout: float, command: str) -> Output:
        """In a new process: it changes the library, and the optimising compiler halves its time."""
        child, deadline = _launch(self._tool, self._sandbox), time.monotonic() + timeout
        try:
            child.read_line(timeout, command)
            return child.exchange(line, round(deadline - time.monotonic()), command)
        finally:
            child.stop("close")


def _java(tool: Tool, sandbox: Sandbox) -> list[str]:
    return [
        str(tool.support["java"]),
        *_SETTINGS,
        f"-Duser.home={sandbox.home}",
        f"-Djava.io.tmpdir={sandbox.home / 'tmp'}",
    ]


def _compile(tool: Tool, sandbox: Sandbox) -> None:
    """The runtime has no compiler, but the Pilot's jar holds Eclipse's."""
    java = [*_java(tool, sandbox), _QUICK_COMPILER]
    jar, classes = str(tool.binary), str(sandbox.folder / "glue")
    flags = ["-21", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-cp", jar, "-d", classes]
    compiler = sandbox.spawn([*java, "-cp", jar, _COMPILER, *flags, _GLUE])
    compiled = compiler.finish(_START_LIMIT, "compile")
    if compiled.exit_code:
        printed = (compiled.stderr + compiled.stdout).decode(errors="replace").strip()
        raise ToolUnavailable(
            f"cannot compile the glue for {tool.binary.name}: {printed[:600]}",
            "the Pilot needs Java 21 or later, and the all-in-one jar of its Jupyter kernel",
        )


def _launch(tool: Tool, sandbox: Sandbox, *settings: str) -> Child:
    java = [*_java(tool, sandbox), *settings, *_LIMITS]
    path = os.pathsep.join([str(sandbox.folder / "glue"), str(tool.binary)])
    return sandbox.spawn([*java, "-cp", path, "svt.glue.Main", str(tool.library)])


def _why_not_sent(request: Request) -> Unsupported | Inconclusive | None:
    """None if the Pilot can be sent this request."""
    if request.method == EXPORT_LIBRARY:
        return None
    if request.method not in ABILITIES.methods:
        return Unsupported(f"the Pilot does not offer {request.method}")
    if request.method == CONVERT and request.export is not Format.JSON:
        return Unsupported("the Pilot writes only JSON")
    if request.method == CONSTRAINT_EVAL and not (request.expression or "").strip():
        return Unsupported("there is no expression to evaluate")
    if not request.files:
        return Inconclusive("there is no file to read")
    if any(name.endswith(".kpar") for name in request.files):
        return Unsupported("the Pilot reads no .kpar archive")
    imports_json = request.method in (CONVERT, STRUCTURAL_CHECK) and len(request.files) == 1
    suffixes = (".sysml", ".kerml", ".json") if imports_json else (".sysml", ".kerml")
    for name in request.files:
        if not name.endswith(suffixes):
            return Inconclusive(f"the Pilot reads .sysml and .kerml files, and {name!r} is neither")
    try:
        _message(request)
    except ValueError as error:
        return Inconclusive(str(error))
    return None


def _message(request: Request) -> wire.Json:
    """Names travel as lists of segments, so the Pilot never has to split them."""
    return {
        "method": request.method,
        "files": request.files,
        "subject": names.split(request.subject) if request.subject else (),
        "expression": request.expression,
        "lookups": [_lookup(lookup) for lookup in request.lookups],
        "details": request.details,
    }


def _lookup(lookup: Lookup) -> wire.Json:
    owner, position = names.positional(lookup.subject) or (lookup.subject, None)
    return {"subject": names.split(owner), "position": position, "relation": lookup.relation}
