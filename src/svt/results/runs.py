"""One run of a claim on a build: as the tool answered it, and as it was judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from svt.methods.steps import Step
from svt.records.base import Key, sha256
from svt.records.claims import Claim
from svt.records.results import Column, Result
from svt.records.runs import Verdict
from svt.records.tools import PinnedVersion
from svt_adapters import wire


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
        stops = [e.version.as_word for e in self.through]
        return tuple(sorted(words + ([f"through={','.join(stops)}"] if stops else [])))

    @property
    def column(self) -> Column:
        return Column.of(self.version.key, self.option_words)

    def __str__(self) -> str:
        return " ".join([str(self.version), *self.option_words])


@dataclass(frozen=True)
class RawRun:
    """The raw result of a task. `machine` is set where another machine did the work."""

    case: Key
    target: Target
    time: str
    steps: tuple[Step, ...]
    machine: str | None = None

    @property
    def output_digest(self) -> str:
        parts = [(s.role, s.interrupted, s.output.exit_code, *s.output_digests) for s in self.steps]
        return sha256(wire.dumps(parts))


@dataclass(frozen=True)
class JudgedRun:
    """A run with its verdict. `result` is what it became, if it was recorded."""

    claim: Claim
    raw: RawRun
    verdict: Verdict
    result: Result | None = None

    def as_result(self, key: Key, kind: str) -> Result:
        claim, run = self.claim, self.raw
        return Result(
            key, kind, claim.key, claim.digest, run.target.column, run.time, (self.verdict,)
        )
