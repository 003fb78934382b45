"""A tool that is a program, run afresh for each question."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from svt_adapters.paths import scrubbed, scrubbing
from svt_adapters.protocol import Died, Output, ToolUnavailable
from svt_adapters.sandbox import Sandbox

# 2 is bad usage, and 126 and 127 mean that the program never ran.
_NO_CRASH = (0, 1, 2, 126, 127)


def run(
    sandbox: Sandbox,
    arguments: Sequence[str],
    folder: Path,
    timeout: float,
    *,
    command: str,
    places: Mapping[Path, str],
    env: Mapping[str, str] | None = None,
) -> Output:
    """Run it to its end in `folder`. `command` describes the run. Raises `Interrupted`."""
    try:
        child = sandbox.spawn(arguments, env=env, cwd=folder)
    except ToolUnavailable as error:
        raise Died(error.message, Output(command)) from None
    with scrubbing(places):
        output = scrubbed(child.finish(timeout, command), places)
    if output.exit_code < 0:
        raise Died(f"the process ended with exit code {output.exit_code}", output)
    return output


def has_crashed(output: Output) -> bool:
    return output.exit_code not in _NO_CRASH
