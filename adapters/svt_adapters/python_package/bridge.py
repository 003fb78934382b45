"""A running Python package, asked through its bridge in a process of its own."""

import json
import platform
import sys
from pathlib import Path

from svt_adapters import wire
from svt_adapters.environment import SITE, isolated_python
from svt_adapters.paths import scrubbed, scrubbing
from svt_adapters.protocol import Interrupted, Output, Tool, ToolUnavailable
from svt_adapters.sandbox import Sandbox

_SERVER = Path(__file__).with_name("server.py")
_START_LIMIT = 900.0
# Bytecode would change the package's digest, and random hashes the order of its output.
VARIABLES = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1"}


def python_for(tool: Tool, sandbox: Sandbox) -> Path:
    """An interpreter that can import the package `tool.binary`, and its requirements."""
    return isolated_python(sandbox, *_sites(tool))


def _sites(tool: Tool) -> list[Path]:
    return [path for path in (tool.support.get(SITE), tool.binary.parent) if path]


class Bridge:
    """`script` is a bridge, as `server.py` describes, and its `greet` is given `settings`.

    Raises `ToolUnavailable`.
    """

    def __init__(self, script: Path, tool: Tool, sandbox: Sandbox, *settings: str) -> None:
        self._places = dict.fromkeys(_sites(tool), "site") | {
            Path(sys.base_prefix, "lib"): "python/",
            Path(__file__).parents[1]: "svt_adapters",
            sandbox.folder: ".",
        }
        python = python_for(tool, sandbox)
        self._child = sandbox.spawn([python, _SERVER, script, *settings], env=VARIABLES)
        try:
            output = scrubbed(self._child.read_line(_START_LIMIT, "start"), self._places)
        except Interrupted as stopped:
            lines = stopped.output.stderr.decode(errors="replace").strip().splitlines()
            raise ToolUnavailable(lines[-1] if lines else stopped.reason) from None
        self.greeting: wire.Json = json.loads(output.stdout)
        if raised := self.greeting.get("raised"):
            raise ToolUnavailable(f"{raised['type']}: {raised['message']}")
        release = ".".join(platform.python_version_tuple()[:2])
        self.runtime = f"{tool.binary.name} {self.greeting['version']} on Python {release}"

    def ask(self, question: wire.Json, folder: Path, timeout: float) -> Output:
        """The bridge answers with `folder` as its working directory. Raises `Interrupted`."""
        command, places = json.dumps(question, ensure_ascii=False), {folder: "", **self._places}
        line = json.dumps({**question, "folder": str(folder)}).encode()
        with scrubbing(places):
            return scrubbed(self._child.exchange(line, timeout, command), places)

    def close(self) -> None:
        self._child.stop("close")
