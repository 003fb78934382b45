"""Gives the models that answers hold to a pinned tool, and reads what it made of them."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from svt.errors import Refusal
from svt.methods.steps import Step
from svt.records import answer_schema, scoring
from svt.records.store import Store
from svt.running.session import DEFAULT_TIMEOUT, ToolSession
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt_adapters.protocol import STRUCTURAL_CHECK, Checked, Observation, Phase, Request

CHECKER = "opensysml"
"""The default, since it starts quickly and tells a syntax error from any other."""
_FILE = "answer.sysml"


class ModelChecks(NamedTuple):
    """`accepted` names the fields whose models are right. With `why_unknown` there is no score."""

    steps: Sequence[Step] = ()
    accepted: tuple[str, ...] = ()
    why_unknown: str | None = None

    @classmethod
    def of(cls, schema: answer_schema.Schema, steps: Sequence[Step]) -> "ModelChecks":
        wanted = {
            name: field.expected[0]
            for name, field, _ in answer_schema.leaves(schema)
            if field.type == answer_schema.MODEL
        }
        verdicts = {
            step.role: _is_right(wanted[step.role], step.observation)
            for step in steps
            if step.role in wanted
        }
        unknown = next(
            (f"{name}: {why}" for name, why in verdicts.items() if isinstance(why, str)), None
        )
        return cls(
            steps, tuple(sorted(name for name in verdicts if verdicts[name] is True)), unknown
        )


def _is_right(wanted: str, observation: Observation) -> bool | str:
    """Or why that is unknown. A tool's crash says nothing of the answer."""
    if not isinstance(observation, Checked):
        return f"the tool did not check the model: {getattr(observation, 'reason', 'no reason')}"
    phases = {diagnostic.phase for diagnostic in observation.diagnostics if diagnostic.is_error}
    if wanted == answer_schema.ACCEPTED or Phase.SYNTAX in phases:
        return not phases
    is_unclear = None in phases and Phase.RESOLUTION not in phases
    return "the tool found an error that may be of the syntax" if is_unclear else True


Checker = Callable[[answer_schema.Schema, Mapping[str, object] | None], ModelChecks]


@contextlib.contextmanager
def model_checker(store: Store, implementation: str | None, *, trial: bool) -> Iterator[Checker]:
    """The tool is started only if an answer holds a model."""
    stack = contextlib.ExitStack()

    @functools.cache
    def session() -> ToolSession:
        tools = ToolSelection(implementations=[implementation or CHECKER], trial=trial)
        (target, builds), *others = with_builds(targets_for(store, tools), tools)
        if others:
            raise Refusal(f"{implementation!r} names several builds", "give one version")
        started = ToolSession(
            target, builds[target.version.key], DEFAULT_TIMEOUT, frozenset({STRUCTURAL_CHECK})
        )
        started.verifies_each_answer = started.runs_only_needed_controls = True
        return stack.enter_context(contextlib.closing(started))

    @functools.cache
    def steps_for(text: str) -> list[Step]:
        files = {_FILE: text.encode(errors="replace")}
        return session().ask("", Request(STRUCTURAL_CHECK, (_FILE,)), files)

    def check(schema: answer_schema.Schema, answer: Mapping[str, object] | None) -> ModelChecks:
        steps = []
        for name, (field, text) in scoring.written_models(schema, answer).items():
            needed = {Phase.SYNTAX} if field.expected[0] == answer_schema.PARSES else {*Phase}
            if lacking := sorted(needed - session().abilities.phases):
                message = (
                    f"{session().target} does no {' or '.join(lacking)} checks, which {name} needs"
                )
                raise Refusal(message, "name another tool with --implementation")
            steps += [replace(step, role=name + step.role) for step in steps_for(text)]
        return ModelChecks.of(schema, steps)

    with stack:
        yield check
