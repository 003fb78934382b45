"""Known-good and known-bad models, which a tool must get right before any result of its counts.

Each ability has a pair, so that no constant answer passes, and each model uses the standard
library, so that a tool without one is stopped here.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from svt.methods.comparators import Seen, judge
from svt.records.judgement import CLEAN, VIOLATED, Expectation, Outcome, Place
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    CONVERT,
    REFERENCE_RESOLUTION,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Abilities,
    Exported,
    Format,
    Lookup,
    Observation,
    Phase,
    Relation,
    Request,
)

_FILE = "control.sysml"
_MODEL = """\
package SvtControl {{
    private import ScalarValues::Real;
    part def Crate {{
        attribute mass : Real default 10.0;
        attribute limit : Real = 20.0;
    }}
    part light : Crate;
    part heavy : Crate {{
        attribute :>> mass = 30.0;
    }}
    {extra}
}}
"""
_EXTRA_LINE = 11
_FAULTS = {
    Phase.SYNTAX: "part def Lid } {;",
    Phase.RESOLUTION: "attribute width : ScalarValues::Missing;",
    Phase.VALIDATION: "requirement def Fits { subject first1 : Crate; subject second1 : Crate; }",
}
_MACHINE = (
    "item def Lift; state def Lid { entry; then shut; state shut; state ajar;"
    " transition first shut accept Lift then ajar; }"
)


@dataclass(frozen=True)
class Control:
    """A request whose right answer is beyond doubt."""

    name: str
    request: Request
    expectation: Expectation
    extra: str = ""

    @property
    def files(self) -> Mapping[str, bytes]:
        return {_FILE: _MODEL.format(extra=self.extra).encode()}

    def fault(self, abilities: Abilities, observation: Observation) -> str | None:
        """What is wrong with the tool's answer, if anything."""
        if self.request.method == CONVERT:
            if isinstance(observation, Exported) and "Crate" in observation.content:
                return None
            return getattr(observation, "reason", "the export does not hold the model")
        judgement = judge(self.request.method, self.expectation, Seen(abilities, observation))
        return None if judgement.outcome is Outcome.PASSED else judgement.reason


def controls_for(abilities: Abilities, methods: frozenset[str] | None = None) -> list[Control]:
    """The controls of every declared ability. Exports, which are slow, only if `methods` asks.

    Raises ValueError for a kind of request that has none: its answers could never be verified.
    """
    every = list(_all(abilities))
    if unknown := (methods or frozenset()) - {CONVERT, *(each.request.method for each in every)}:
        raise ValueError(f"there is no control for {min(unknown)} requests")
    if STRUCTURAL_CHECK in abilities.methods and not abilities.phases:
        raise ValueError(f"{STRUCTURAL_CHECK} is declared with no phase, so it has no control")
    controls = [control for control in every if control.request.method in abilities.methods]
    if methods is None or CONVERT in methods:
        controls += [_export(form) for form in sorted(abilities.exports)]
    return controls


def _export(form: Format) -> Control:
    return Control(f"exports {form}", Request(CONVERT, (_FILE,), export=form), Expectation())


def _all(abilities: Abilities) -> Iterator[Control]:
    check = Request(STRUCTURAL_CHECK, (_FILE,))
    yield Control("accepts a valid model that uses the library", check, Expectation(CLEAN))
    place = Place(_FILE, _EXTRA_LINE, _EXTRA_LINE)
    for phase in Phase:
        if phase in abilities.phases:
            expectation = Expectation(VIOLATED, phases=(phase,), places=(place,))
            yield Control(f"rejects a {phase} fault", check, expectation, _FAULTS[phase])

    for name, usage, expected in (
        ("evaluates a default value", "light", "true"),
        ("evaluates a usage's own value, not the default", "heavy", "false"),
    ):
        request = Request(CONSTRAINT_EVAL, (_FILE,), f"SvtControl::{usage}", "mass < limit")
        yield Control(name, request, Expectation(expected))

    for name, events, expected in (
        ("stays in the first state without an event", (), "shut"),
        ("takes a transition on its event", ("Lift",), "shut,ajar"),
    ):
        request = Request(STATE_EXECUTION, (_FILE,), "SvtControl::Lid", events=events)
        yield Control(name, request, Expectation(expected), _MACHINE)

    targets = (
        (Lookup("SvtControl::heavy::@0"), ("SvtControl::Crate::mass",)),
        (Lookup("SvtControl::Crate::mass", Relation.TYPING), ("ScalarValues::Real",)),
        (Lookup("SvtControl::Crate::limit"), ()),
    )
    request = Request(REFERENCE_RESOLUTION, (_FILE,), lookups=tuple(each for each, _ in targets))
    yield Control("resolves to the right target, or to none", request, Expectation(targets=targets))
