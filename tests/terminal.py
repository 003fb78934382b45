"""`svt` in a real pseudo-terminal, read off an emulated screen once it has ended."""

import sys

import pytest


def on_terminal(desk, *arguments, exits=0, width=80):
    """The lines that are left on the screen, from both stdout and stderr."""
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminal for pexpect")
    import pexpect
    import pyte

    environment = desk.environment() | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
    for name in ("COLUMNS", "LINES", "NO_COLOR"):
        environment.pop(name, None)
    words, screen = ["-m", "svt", *map(str, arguments)], pyte.Screen(width, 500)
    options = {"dimensions": (24, width), "encoding": "utf-8", "timeout": 120}
    with pexpect.spawn(sys.executable, words, env=environment, **options) as child:
        pyte.Stream(screen).feed(child.read())
    text = "\n".join(line.rstrip() for line in screen.display).rstrip()
    assert child.exitstatus == exits, text
    return text.split("\n")
