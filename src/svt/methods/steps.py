"""What a tool is asked and what it answers, before anything is judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from svt.methods.inputs import input_of
from svt.methods.reference import Models
from svt.records.base import Key, sha256
from svt.records.runs import Setup
from svt_adapters import wire
from svt_adapters.protocol import STRUCTURAL_CHECK, Abilities, Observation, Output, Phase, Request

MODEL, TWIN, FIRST_ATTEMPT = "model", "twin", " (first attempt)"


UNSUPPORTED = "(unsupported)"


@dataclass(frozen=True)
class Task:
    """What a worker needs to run a claim. It never includes the expected value."""

    case: Key
    method: str
    phases: tuple[Phase, ...]
    requests: Mapping[str, Request]
    """By role."""
    files: Mapping[str, bytes]
    twin: Mapping[str, bytes]
    witnesses: Models = field(default_factory=dict)
    """Models that are evidence for the claim, and no part of it."""
    also_needs: frozenset[str] = frozenset()
    """Operations to verify that its requests do not show."""

    @property
    def operations(self) -> frozenset[str]:
        return self.also_needs.union(map(operation_of, self.requests.values()))


def operation_of(request: Request) -> str:
    """What a request needs to be verified for. A slow control runs only where it is needed."""
    if request.method != STRUCTURAL_CHECK and request.details is None:
        return request.method
    details = "" if request.details is None else " with details"
    kind = input_of(request.files)
    return request.method + details + (f" of {kind}" if kind else "")


@dataclass
class Verification:
    """Shared by the answers that one process gives between two runs of its controls."""

    passed: bool = False


@dataclass(frozen=True)
class Step:
    """One request to a running tool, and its answer."""

    role: str
    setup: Setup
    request: Request
    input_digest: str
    output: Output
    observation: Observation
    interrupted: bool = False
    """If set, svt made the observation itself; it was not parsed from the output."""
    verification: Verification | None = field(default=None, compare=False)
    """None where there is no answer to verify, as after a time limit."""
    witness: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """The request's files, if they are no part of the claim. Many runs then share this step."""

    @cached_property
    def output_digests(self) -> tuple[str, ...]:
        output = self.output
        return tuple(map(sha256, (output.stdout, output.stderr, *filter(None, [output.saved]))))

    @property
    def is_verified(self) -> bool:
        """Whether the process that gave the answer passed its controls afterwards."""
        return self.verification is None or self.verification.passed

    @property
    def abilities(self) -> Abilities:
        return wire.abilities_from_json(wire.loads(self.setup.abilities))


def input_digest(files: Mapping[str, bytes]) -> str:
    """Hash the contents in name order, without the names, as sysmlv2-testing does."""
    return sha256(b"".join(files[name] for name in sorted(files)))


class Asker(Protocol):
    """A started tool, as a method sees it."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        """The answer is the last step."""

    def ask_once(
        self, case: Key, role: str, request: Request, files: Mapping[str, bytes]
    ) -> list[Step]:
        """As `ask`, but other cases get the same answer. A case that comes again gets a new one."""

    def why_unverifiable(self, operation: str) -> str | None:
        """The advisory control of this operation that the tool has failed, if any."""

    def not_asked(self, role: str, request: Request, files: Mapping[str, bytes], why: str) -> Step:
        """A step that records why the request was not sent."""
