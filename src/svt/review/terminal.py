"""Read the keyboard one key at a time, and distinguish typed keys from pasted text."""

import codecs
import contextlib
import os
import re
import signal
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import Console

from svt.errors import Refusal

if sys.platform == "win32":
    import msvcrt
else:
    import select
    import termios

ENTER, ESCAPE, ERASE, CLEAR, END_OF_INPUT = "\n", "\x1b", "\x7f", "\x15", "\x04"
UP, DOWN, PAGE_UP, PAGE_DOWN, HOME, END = "up", "down", "page up", "page down", "home", "end"

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_MARK_PASTES, _STOP_MARKING = "\x1b[?2004h", "\x1b[?2004l"
_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.|[^\x1b])|\r\n|.", re.DOTALL)
_NAMES = {
    "\r": ENTER,
    "\r\n": ENTER,
    "\b": ERASE,
    "\x1b[5~": PAGE_UP,
    "\x1b[6~": PAGE_DOWN,
    "\x1b[1~": HOME,
    "\x1b[7~": HOME,
    "\x1b[4~": END,
    "\x1b[8~": END,
    **{
        f"\x1b{mode}{letter}": name
        for mode in "[O"
        for letter, name in zip("ABHF", (UP, DOWN, HOME, END), strict=True)
    },
}
_REPEAT = 0.15
"""Seconds. A key that is held down repeats faster than this."""


class KeyInput(NamedTuple):
    """What arrived at one time. `is_lone` is a single key, with a pause before it."""

    keys: list[str]
    is_pasted: bool = False
    is_lone: bool = False


def require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        problem = "svt review needs a terminal: a person reads each claim, and answers with a key"
    elif os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        problem = "svt review needs a terminal that can move its cursor, and this TERM cannot"
    else:
        return
    raise Refusal(
        problem,
        "without one, use a browser: svt review --web"
        "\nor read a claim with: svt testcase show --id ID"
        "\nand answer with: svt testcase confirm --id ID --by NAME",
    )


class Keyboard:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("ignore")
        self._last = 0.0
        self._in_paste = False

    def read(self, seconds: float) -> KeyInput:
        """Wait up to `seconds` for input. `keys` is empty on a timeout."""
        text = self._read_text(seconds)
        if not text:
            self._in_paste = False
            return KeyInput([])
        # A slow line can split the bytes of one key.
        while re.search(r"\x1b(\[[0-?]*|O)?\Z", text[-16:]) and (rest := self._read_text(0.05)):
            text += rest
        is_pasted = self._in_paste or _PASTE_START in text
        self._in_paste = is_pasted and text.rfind(_PASTE_END) <= text.rfind(_PASTE_START)
        keys = _KEY.findall(text.replace(_PASTE_START, "").replace(_PASTE_END, ""))
        pause, self._last = time.monotonic() - self._last, time.monotonic()
        is_lone = len(keys) == 1 and not is_pasted and pause > _REPEAT
        return KeyInput([_NAMES.get(key, key) for key in keys], is_pasted, is_lone)

    def was_released(self) -> bool:
        """Whether the last key was released. Any input that arrives meanwhile is discarded."""
        return not self.read(_REPEAT).keys

    def discard(self) -> None:
        """Discard keys that were typed ahead."""
        while (keys := self.read(0).keys) and END_OF_INPUT not in keys:
            pass

    if sys.platform == "win32":

        def _read_text(self, seconds: float) -> str:
            special = {"H": "A", "P": "B", "G": "H", "O": "F", "I": "5~", "Q": "6~"}
            deadline, text = time.monotonic() + seconds, ""
            while not msvcrt.kbhit() and time.monotonic() < deadline:
                time.sleep(0.01)
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                if key in "\x00\xe0" and msvcrt.kbhit():
                    key = "\x1b[" + special.get(msvcrt.getwch(), "~")
                text += key
            return text

    else:

        def _read_text(self, seconds: float) -> str:
            if not select.select([sys.stdin], [], [], seconds)[0]:
                return ""
            try:
                data = os.read(sys.stdin.fileno(), 65536)
            except OSError:
                data = b""
            return self._decoder.decode(data) if data else END_OF_INPUT


if sys.platform == "win32":

    @contextlib.contextmanager
    def single_keys() -> Iterator[Keyboard]:
        yield Keyboard()

    def whole_lines(*, echo: bool = False) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

else:

    @contextlib.contextmanager
    def single_keys() -> Iterator[Keyboard]:
        """Read single keys. The terminal is restored afterwards, even on SIGTERM."""
        handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with _mode(by_line=False):
                yield Keyboard()
        finally:
            signal.signal(signal.SIGTERM, handler)

    def whole_lines(*, echo: bool = False) -> contextlib.AbstractContextManager[None]:
        """Switch to line input, so that another program can use the keyboard."""
        return _mode(by_line=True, echo=echo)

    @contextlib.contextmanager
    def _mode(*, by_line: bool, echo: bool = False) -> Iterator[None]:
        before, mode = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        mode[3] &= ~(termios.ECHO | termios.ICANON)
        if by_line:
            mode[3] |= termios.ICANON | (termios.ECHO if echo else 0)
        else:
            mode[6][termios.VMIN], mode[6][termios.VTIME] = 1, 0
        # Disable Ctrl-Z: suspending would leave the shell in our screen and keyboard mode.
        mode[6][termios.VSUSP] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, mode)
        print(_STOP_MARKING if by_line else _MARK_PASTES, end="", flush=True)
        try:
            yield
        finally:
            with contextlib.suppress(OSError, termios.error):
                # Flushing keeps what was typed ahead from reaching the shell.
                termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
                print(_MARK_PASTES if by_line else _STOP_MARKING, end="", flush=True)


@contextlib.contextmanager
def as_found(console: Console) -> Iterator[None]:
    """Give the screen and the keyboard to another program, such as an editor."""
    console.set_alt_screen(False)
    console.show_cursor(True)
    try:
        with whole_lines(echo=True):
            yield
    finally:
        console.set_alt_screen(True)
        console.show_cursor(False)
