"""A program that answers each JSON line with one, by calling a tool's bridge. It judges nothing.

It runs as a script in the tool's own environment. A bridge is a file with two functions:
`greet()` returns the tool's `version`, and `answer(question)` what the tool said. It may import
those modules of `svt_adapters` that need only the standard library.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def _reply(call: Callable[..., Json], *arguments: object) -> Json:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            reply = call(*arguments)
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in a Rust extension is not an `Exception`.
    except BaseException as error:
        reply = {"raised": {"type": type(error).__name__, "message": str(error)}}
    return {**reply, "printed": printed.getvalue()} if printed.getvalue() else reply


def _offer_adapters() -> None:
    """Putting their folder on the path would also offer the tool all that svt has installed."""
    package = sys.modules["svt_adapters"] = types.ModuleType("svt_adapters")
    package.__path__ = [str(Path(__file__).parents[1])]


def main(bridge: str, *settings: str) -> None:
    _offer_adapters()
    home, replies = Path.cwd(), os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    functions = runpy.run_path(bridge)
    print(json.dumps(_reply(functions["greet"], *settings)), file=replies, flush=True)
    for line in sys.stdin.buffer:
        question = json.loads(line)
        os.chdir(question.pop("folder"))
        reply = _reply(functions["answer"], question)
        os.chdir(home)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
