"""What every test method provides, with defaults for one that makes a single request."""

import copy
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from svt.errors import Refusal
from svt.methods.controls import CONTROL_FILE, Control
from svt.methods.inputs import cannot_read, check_archives
from svt.methods.outcomes import WRONG_KIND, optional_declined, without_answer
from svt.methods.reference import NoReference, Reference
from svt.methods.steps import MODEL, TWIN, Asker, Step, Task
from svt.records.base import id_in
from svt.records.claims import CaseRevision, Claim, Fixture, IntentRevision, ResolutionCheck
from svt.records.inputs import CaseInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names
from svt_adapters.protocol import (
    Abilities,
    Checked,
    Declined,
    Inconclusive,
    Observation,
    Phase,
    Request,
)


@dataclass(frozen=True)
class Observations:
    """What a tool answered about a case's model and, if it has one, its twin."""

    abilities: Abilities
    model: Observation
    twin: Observation | None = None


class BlindQuestion(NamedTuple):
    """What `svt review --blind` asks. With `choices`, `ours` is the one that the claim makes."""

    text: str
    choices: tuple[str, ...] = ()
    ours: str | None = None


class BlankField(NamedTuple):
    """A field for an author to fill in. `parts` are the fields of each item, if it is a list."""

    name: str
    comment: str = ""
    is_needed: bool = True
    parts: tuple["BlankField", ...] = ()


BLANK_TOLERANCE = BlankField(
    "tolerance", "The absolute error allowed in a number. Default: 0.", False
)


class Method:
    """Subclass it, and add an instance to `METHODS`. docs/add-a-method.md has an example."""

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    """Increment it whenever the same observations could be judged differently."""
    establishes: ClassVar[str] = "what its cases say"
    leaves_open: ClassVar[str] = "anything else"
    checks_meaning: ClassVar[bool] = False
    """Whether it checks what a valid model means: a value, a state, a target or a fact."""

    inputs: ClassVar[tuple[str, ...]] = ()
    """The method's own fields that tools are given. A case stores them as one JSON object."""
    expectation: ClassVar[tuple[str, ...]] = ()
    """Its own fields that only `compare` may see, stored in the same way."""
    takes: ClassVar[tuple[str, ...]] = ()
    """The fields of `CaseRevision` that it uses, such as `expected` or `subject`."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The fields, of any of those three kinds, that a case must give."""

    goes_through_tools: ClassVar[bool] = False
    """Whether `--through` applies."""
    takes_any_file: ClassVar[bool] = False
    """Whether its files may be other than models in the textual notation."""
    takes_inputs: ClassVar[bool] = False
    """Whether its model may be one API JSON file or one .kpar archive."""
    has_files: ClassVar[bool] = True
    instead_of_files: ClassVar[str | None] = None
    """The hint for an author who gives files to a method that has none."""
    generated_by: ClassVar[str | None] = None
    """The command that writes its cases, if people do not."""

    reference: Reference = NoReference()
    """Set for `task`, `judge`, and the wording that only the review uses."""

    def using(self, reference: Reference) -> Self:
        method = copy.copy(self)
        method.reference = reference
        return method

    # Authoring

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields of a case file that depend on the method."""
        return (*self.takes, *self.inputs, *self.expectation)

    def blank_fields(self, file: str) -> list[BlankField]:
        """Its own fields as `svt testcase new` writes them, for a model with this file name."""
        return [BlankField(name, is_needed=name in self.needs) for name in self.fields]

    def validate(self, case: CaseInput) -> CaseInput:
        """The case in its normal form, or a `Refusal`. Collect several faults with `Errors`."""
        return case

    def expected_from_yaml(self, value: str | tuple[str, ...]) -> str | None:
        if isinstance(value, tuple):
            return ",".join(value)
        return None if value.lower() == "null" else value

    def expected_names(self, claim: Claim) -> Iterable[tuple[str, str]]:
        """The model's names that the expectation uses, each with its field, to find typos."""
        return ()

    def caveat(self, claim: Claim) -> str | None:
        """A weakness of the claim that its author and its reviewer should know of."""
        return None

    # Asking

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        """By role. No request may hold the expectation."""
        case = claim.case
        files = tuple(fixture.name for fixture in case.fixtures)
        events = names.split_list(case.events or "")
        request = Request(
            case.method, files, case.subject, case.expression, events, arguments=case.inputs
        )
        return {MODEL: request}

    def task(self, claim: Claim, files: Mapping[str, bytes], twin: Mapping[str, bytes]) -> Task:
        """Raises `Refusal` for an unsafe archive, which a ledger from elsewhere may hold."""
        case = claim.case
        try:
            check_archives(files, twin, case.expected)
        except Refusal as error:
            raise Refusal(f"in test case {id_in(claim.key)!r}, {error}", error.hint) from None
        return Task(claim.key, case.method, case.phases, self.requests(claim), files, twin)

    def perform(self, task: Task, tools: Sequence[Asker]) -> list[Step]:
        """`tools` are the one under test, and then those of `--through`."""
        tool, steps = tools[0], []
        for role, request in task.requests.items():
            files = {**task.files, **task.twin} if role == TWIN else task.files
            if why := self._cannot_ask(request, task.phases, tool.abilities):
                return [tool.not_asked(role, request, files, why)]
            steps += tool.ask(role, request, files)
        return steps

    def _cannot_ask(
        self, request: Request, phases: Sequence[Phase], abilities: Abilities
    ) -> str | None:
        if request.method not in abilities.methods:
            return f"the tool does not offer {request.method}"
        if phases and abilities.phases.isdisjoint(phases):
            return f"the tool cannot observe the {' or '.join(phases)} phase"
        return cannot_read(request.files, abilities) if self.takes_inputs else None

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        """Known-good and known-bad cases for this method's operations, if the tool has them.

        No constant answer may pass them all.
        """
        yield from ()

    def control(
        self, name: str, model: str | bytes, file: str = CONTROL_FILE, /, **stated: Any
    ) -> Control:
        """A control that is an ordinary case of this method, with these fields.

        It is slow unless its file is the usual one, in notation.
        """
        claim = bare_claim(self.name, file, **stated)

        def fault(abilities: Abilities, answer: Observation) -> str | None:
            judgement = self.judge_observations(claim, Observations(abilities, answer))
            return None if judgement.outcome is Outcome.PASSED else judgement.reason

        files = {file: model.encode() if isinstance(model, str) else model}
        return Control(name, self.requests(claim)[MODEL], files, fault, file != CONTROL_FILE)

    # Judging

    def judge(self, claim: Claim, steps: Sequence[Step]) -> Judgement:
        by_role = {step.role: step.observation for step in steps}
        observations = Observations(steps[-1].abilities, by_role[MODEL], by_role.get(TWIN))
        return self.judge_observations(claim, observations)

    def judge_observations(self, claim: Claim, observations: Observations) -> Judgement:
        """The rows of the outcome table that methods share. The first that applies decides."""
        case = claim.case
        request = self.requests(claim)[MODEL]
        abilities = observations.abilities
        lacking = self._cannot_ask(request, case.phases, abilities)
        if reason := lacking or self.cannot_report(claim, abilities):
            return Judgement(Outcome.INAPPLICABLE, None, reason)
        if isinstance(observations.twin, Inconclusive) and isinstance(observations.model, Checked):
            return Judgement(Outcome.CANT_TELL, None, f"on the twin: {observations.twin.reason}")
        judgement = without_answer(observations.model) or self.compare(claim, observations)
        if case.optional and isinstance(observations.model, Declined):
            return optional_declined(judgement)
        if not self.has_expectation(claim) and judgement.actual is not None:
            return Judgement(Outcome.CANT_TELL, judgement.actual, "the claim has no expected value")
        return judgement

    def cannot_report(self, claim: Claim, abilities: Abilities) -> str | None:
        """Why a tool that can be asked could still never give the expected kind of answer."""
        return None

    def has_expectation(self, claim: Claim) -> bool:
        return bool(claim.case.expected or claim.case.expectation)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        """The outcome where the tool did give an answer."""
        return WRONG_KIND

    def rules_tested(self, claim: Claim) -> Collection[str]:
        """The specification's constraints that a model of this claim breaks, for coverage."""
        return ()

    def rules_checked(self, claim: Claim) -> Collection[str]:
        """The constraints that this claim evaluates on exports, for coverage."""
        return ()

    # Wording

    def inputs_in_words(self, claim: Claim) -> dict[str, str]:
        """What the method is given besides the files."""
        case = claim.case
        given = {name: getattr(case, name) for name in _INPUTS} | _in_words(case.inputs)
        return {name.replace("_", " "): value for name, value in given.items() if value}

    def expectation_in_words(self, claim: Claim) -> str:
        case = claim.case
        own = (f"{name}: {value}" for name, value in _in_words(case.expectation).items())
        return ", ".join(filter(None, [case.expected, *own]))

    def expectation_in_full(self, claim: Claim) -> str:
        """Two expectations that differ at all must differ in this text."""
        return self.expectation_in_words(claim)

    def expectation_for_review(self, claim: Claim) -> str:
        """The expectation as the review screen shows it. It may span several lines."""
        return self.expectation_in_words(claim)

    def premises(self, claim: Claim) -> list[tuple[str, str]]:
        """What else the digest stands for, as labels and texts. A reviewer reads each once."""
        return []

    def blind_question(self, claim: Claim) -> BlindQuestion:
        """It must not hint at the expectation."""
        return BlindQuestion("What must the result be?")

    def answer_in_words(self, actual: str) -> str:
        """A verdict's actual value, as people are shown it."""
        return actual

    def instructions(self, claim: Claim) -> str:
        """How a tool's maintainer repeats the run, once the model is loaded."""
        given = "".join(f"; {name}: {value}" for name, value in self.inputs_in_words(claim).items())
        return f"Carry out the method {claim.case.method}{given}."


_INPUTS = ("prior_state", "subject", "expression", "events", "via")


def _in_words(own_fields: str | None) -> dict[str, str]:
    values = json.loads(own_fields or "{}").items()
    return {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in values}


def bare_claim(
    method: str, *files: str, checks: Sequence[ResolutionCheck] = (), **stated: Any
) -> Claim:
    """A claim with no intent and no citation. It can be judged, but never recorded."""
    fixtures = tuple(str(Fixture(name, "")) for name in files)
    stated = {"description": "", **stated}
    case = CaseRevision(of="", intent="", method=method, files=fixtures, **stated)
    return Claim(case, IntentRevision(of="", question="", concerns=""), (), tuple(checks))
