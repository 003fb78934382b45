"""What running produces before anything is judged: tasks, steps, and their digests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from svt.records.base import Key, sha256
from svt.records.claims import Claim
from svt.records.results import Column, Result
from svt.records.runs import Setup, Verdict
from svt.records.tools import PinnedVersion
from svt_adapters import wire
from svt_adapters.protocol import Abilities, Observation, Output, Phase, Request

MODEL, TWIN, FIRST_ATTEMPT = "model", "twin", " (first attempt)"
UNSUPPORTED = "(unsupported)"


@dataclass(frozen=True)
class Target:
    """A build to run on. `through` are the further builds that a model is carried through."""

    version: PinnedVersion
    options: Mapping[str, str] = field(default_factory=dict)
    binary: Path | None = None
    library: Path | None = None
    through: tuple["Target", ...] = ()

    @property
    def option_words(self) -> tuple[str, ...]:
        """What sets this target's column apart from its version's own."""
        words = [f"{name}={value}" for name, value in self.options.items()]
        stops = [f"{e.version.implementation}@{e.version.short.split()[0]}" for e in self.through]
        return tuple(sorted(words + [f"through={','.join(stops)}"] * bool(stops)))

    @property
    def column(self) -> Column:
        return Column.of(self.version.key, self.option_words)

    def __str__(self) -> str:
        return " ".join([str(self.version), *self.option_words])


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


@dataclass(frozen=True)
class Performance:
    """The raw result of a task. `machine` is set where another machine did the work."""

    case: Key
    target: Target
    time: str
    steps: tuple[Step, ...]
    machine: str | None = None

    @property
    def output_digest(self) -> str:
        parts = [
            (
                s.role,
                s.interrupted,
                s.output.exit_code,
                *map(sha256, (s.output.stdout, s.output.stderr)),
            )
            for s in self.steps
        ]
        return sha256(wire.dumps(parts))


def input_digest(files: Mapping[str, bytes]) -> str:
    """As sysmlv2-testing has it: the bytes alone, in the order of the names."""
    return sha256(b"".join(files[name] for name in sorted(files)))


@dataclass(frozen=True)
class Finding:
    """A judged performance. `result` is what it became, if it was recorded."""

    claim: Claim
    performance: Performance
    verdict: Verdict
    result: Result | None = None
