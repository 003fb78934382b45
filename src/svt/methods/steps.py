"""What a tool is asked and what it answers, before anything is judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from svt.records.base import Key, sha256
from svt.records.runs import Setup
from svt_adapters import wire
from svt_adapters.protocol import Abilities, Observation, Output, Phase, Request

MODEL, TWIN, FIRST_ATTEMPT = "model", "twin", " (first attempt)"


UNSUPPORTED = "(unsupported)"


@dataclass(frozen=True)
class Task:
    """All that a worker is told of a claim, which never includes the expected value."""

    case: Key
    method: str
    phases: tuple[Phase, ...]
    requests: Mapping[str, Request]
    """By role."""
    files: Mapping[str, bytes]
    twin: Mapping[str, bytes]


@dataclass
class Verification:
    """Shared by the answers that one process gives between two runs of its controls."""

    passed: bool = False


@dataclass(frozen=True)
class Step:
    """One request put to one started tool."""

    role: str
    setup: Setup
    request: Request
    input_digest: str
    output: Output
    observation: Observation
    interrupted: bool = False
    """Then the observation is ours, and not a reading of the output."""
    verification: Verification | None = field(default=None, compare=False)
    """None where there is no answer to verify, as after a time limit."""

    @property
    def is_verified(self) -> bool:
        """Whether the very process that gave the answer has passed its controls since."""
        return self.verification is None or self.verification.passed

    @property
    def abilities(self) -> Abilities:
        return wire.abilities_from_json(wire.loads(self.setup.abilities))


def input_digest(files: Mapping[str, bytes]) -> str:
    """As sysmlv2-testing has it: the bytes alone, in the order of the names."""
    return sha256(b"".join(files[name] for name in sorted(files)))


class Asker(Protocol):
    """A started tool, as a method sees it."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        """The answer is the last step."""

    def not_asked(self, role: str, request: Request, files: Mapping[str, bytes], why: str) -> Step:
        """A step that records why the request was not sent."""
