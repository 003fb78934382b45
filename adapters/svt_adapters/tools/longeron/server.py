"""longeron's API server, `longeron serve`, on a throwaway copy of a small model."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from svt_adapters.protocol import Tool, ToolUnavailable
from svt_adapters.python_package.bridge import python_for
from svt_adapters.rest.started import MODELS, PORT, StartedAdapter
from svt_adapters.sandbox import Sandbox


class LongeronServerAdapter(StartedAdapter):
    def command(self, tool: Tool, sandbox: Sandbox) -> Sequence[str]:
        if not (git := shutil.which("git")):
            raise ToolUnavailable("longeron's server needs git", "install git")
        script = Path(__file__).with_name("serve.py")
        return [
            str(python_for(tool, sandbox)),
            "-P",
            str(script),
            str(Path(git).resolve().parent),
            MODELS,
            PORT,
        ]
