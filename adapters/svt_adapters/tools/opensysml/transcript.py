"""The readable transcript of a conversation with OpenSysML, which is stored as its output.

Every line has a prefix, so no output can pass for a command: `>` a command, `|` what the tool
printed, `!` its error, `<` a file that it wrote, and `=` the status: `ok` or the error's name.
"""

import re
from collections import deque
from dataclasses import dataclass
from itertools import dropwhile
from typing import Protocol

from svt_adapters.protocol import Inconclusive, Observation

CLEAR = "%clear"
LARGE_EXPORT = "large-export.json"
OK = "ok"
PRINT_MODEL = "%print"
TRACE = "[trace] "
TRACE_ON = "%trace on"

_EXCHANGE = re.compile(r"> (.*)\n((?:\| .*\n)*)((?:! .*\n)*)((?:< .*\n)*)= (.+)\n")


@dataclass(frozen=True)
class Reply:
    """One command and its results. `status` is empty if the tool never finished."""

    command: str
    printed: str = ""
    error: str = ""
    saved: str = ""
    status: str = ""

    @property
    def ok(self) -> bool:
        return self.status == OK

    @property
    def lines(self) -> list[str]:
        return _lines(self.printed)

    @property
    def untraced(self) -> list[str]:
        """The lines after the trace, which is printed first."""
        return list(dropwhile(lambda line: line.startswith(TRACE), self.lines))


class Conversation(Protocol):
    """The live tool or its transcript, so that one function both asks and reads."""

    def say(self, *commands: str) -> list[Reply]:
        """The replies to these one-line commands, which are sent together."""


class Kernel(Conversation, Protocol):
    """A conversation in which some questions are optional, as a stored run may lack them."""

    def has(self, command: str) -> bool:
        """Whether a reply to this command is available."""

    def model_if_it_has(self, words: re.Pattern[bytes]) -> str | None:
        """The model as the tool prints it. Most runs need none, and keep their output short."""

    def large_export(self) -> bytes:
        """The file saved as `LARGE_EXPORT`, which is kept out of the transcript."""


class Concluded(Exception):
    """Ends a conversation early, with its observation."""

    def __init__(self, observation: Observation) -> None:
        super().__init__(observation)
        self.observation = observation


def inconclusive(reason: str) -> Concluded:
    return Concluded(Inconclusive(reason))


def unreadable(reply: Reply) -> Concluded:
    detail = reply.error.partition("\n")[0] or "its output is not understood"
    return inconclusive(f"{reply.command}: {detail}")


def say_ok(kernel: Conversation, command: str) -> Reply:
    """The reply to a command that has no reason to fail. Raises `Concluded` if it does."""
    (reply,) = kernel.say(command)
    if not reply.ok:
        raise unreadable(reply)
    return reply


def write(reply: Reply) -> bytes:
    lines = [f"> {reply.command}"]
    lines += [f"| {line}" for line in reply.lines]
    lines += [f"! {line}" for line in _lines(reply.error)]
    lines += [f"< {line}" for line in reply.saved.split("\n")] if reply.saved else []
    lines += [f"= {reply.status}"] if reply.status else []
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def read(transcript: bytes) -> list[Reply]:
    """Raises ValueError unless it is a series of complete exchanges."""
    text, position = transcript.decode(), 0
    replies = []
    while match := _EXCHANGE.match(text, position):
        printed, error, saved = ([line[2:] for line in _lines(match[n])] for n in (2, 3, 4))
        whole = "".join(f"{line}\n" for line in printed)
        replies.append(Reply(match[1], whole, "\n".join(error), "\n".join(saved), match[5]))
        position = match.end()
    if position != len(text):
        raise ValueError("an exchange is incomplete")
    return replies


def _lines(text: str) -> list[str]:
    # Not splitlines(): an echoed source line may hold a form feed or a lone carriage return.
    return text.removesuffix("\n").split("\n") if text else []


class Replay:
    """Answers from a transcript. Raises `Concluded` if it is cut short, or lacks a reply."""

    def __init__(self, transcript: bytes, saved: bytes = b"") -> None:
        self._saved = saved
        try:
            self.replies = read(transcript)
        except ValueError:
            raise inconclusive("the output is not a complete transcript") from None
        self._unread = deque(self.replies)

    def say(self, *commands: str) -> list[Reply]:
        return [self._next(command) for command in commands]

    def has(self, command: str) -> bool:
        return any(reply.command == command for reply in self._unread)

    def model_if_it_has(self, words: re.Pattern[bytes]) -> str | None:
        return say_ok(self, PRINT_MODEL).printed if self.has(PRINT_MODEL) else None

    def large_export(self) -> bytes:
        return self._saved

    def _next(self, command: str) -> Reply:
        while self._unread:
            if (reply := self._unread.popleft()).command == command:
                return reply
        raise inconclusive(f"the transcript has no reply to {command}")
