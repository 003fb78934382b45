"""Studies: a comparison as it was registered, and each deviation from it."""

from dataclasses import dataclass
from typing import Annotated, Any

from svt.records.base import Form, Key, Named, Revision, Term, Time, link, record

GREATER, LESS = "greater", "less"
REPETITIONS, PINS, SCORING, SNAPSHOT = "repetitions", "pins", "scoring", "snapshot"


@record("study", "svtx:Study")
class Study(Named):
    NOUN = "study"


@dataclass(frozen=True, kw_only=True)
class Plan(Revision):
    """A study's frozen settings. An arm is a version with its options, or a condition's pin."""

    hypothesis: Annotated[str, Term("svtx:hypothesis")]
    direction: Annotated[str, Term("svtx:direction")]
    treatment: Annotated[Key, link("svtx:treatment")]
    treatment_options: Annotated[tuple[str, ...], Term("svtx:treatmentOption")] = ()
    control: Annotated[Key, link("svtx:control")]
    control_options: Annotated[tuple[str, ...], Term("svtx:controlOption")] = ()
    suite: Annotated[Key, link("svtx:frozenSuite")]
    repetitions: Annotated[int, Term("svtx:repetitions", Form.INTEGER)]
    alpha: Annotated[str, Term("svtx:alpha")]
    seed: Annotated[int, Term("svtx:seed", Form.INTEGER)]
    draws: Annotated[int, Term("svtx:draws", Form.INTEGER)]
    analysis: Annotated[str, Term("svtx:analysisVersion")]
    time: Time

    @property
    def frozen(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FROZEN}


_FROZEN = (
    *("hypothesis", "direction", "treatment", "treatment_options", "control", "control_options"),
    *("suite", "repetitions", "alpha", "seed", "draws", "analysis"),
)


@record("registration", "svtx:Registration")
class Registration(Plan):
    pass


@record("deviation", "svtx:Deviation")
class Deviation(Plan):
    """A revised plan, with the reason for the change."""

    reason: Annotated[str, Term("svtx:reason")]
    note: Annotated[str | None, Term("svt:note")] = None
    excluded: Annotated[tuple[Key, ...], link("svtx:excludes")] = ()
    accepted: Annotated[tuple[str, ...], Term("svtx:accepts")] = ()
