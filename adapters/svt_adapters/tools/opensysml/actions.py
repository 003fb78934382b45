"""Running an action in the kernel.

`%action` takes no arguments and ignores a usage's own bindings, and `%send` needs an object. So
svt declares a package of its own, with a part to receive events and a step that binds the inputs.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile

from svt_adapters import unanswerable
from svt_adapters.model.events import seconds_in
from svt_adapters.protocol import Completed, Declined, Observation, Request, Unsupported
from svt_adapters.tools.opensysml import notation, reflection, sending
from svt_adapters.tools.opensysml.final_values import FinishedRun
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.reflection import ReflectedElement
from svt_adapters.tools.opensysml.transcript import (
    Concluded,
    Kernel,
    Reply,
    inconclusive,
    say_ok,
    unreadable,
)

_OWN = ("'svt run'", "scope")
_PART, _IDLE, _CALLER = ((*_OWN, f"'svt {name}'") for name in ("part", "idle", "caller"))
_STEP = "svtStep"
_COMPLETED = "  State: Completed"
_PERFORMED = re.compile(r"  .+: performed action, (\w+).*")
_ACTIONS = ("ActionDefinition", "ActionUsage")

Path = tuple[str, ...]
Inputs = Mapping[str, str]


def run(kernel: Kernel, request: Request) -> Observation:
    if not request.subject:
        return Unsupported("there is no action to run")
    path = reflection.subject_segments(request.subject)
    sending.require_well_formed(request.events)
    inputs = json.loads(request.arguments or "{}").get("inputs", {})
    if not notation.one_line("".join([*inputs, *inputs.values()])):
        raise inconclusive("the kernel cannot be given these inputs")
    load_valid(kernel, request)
    lineage = reflection.lineage(kernel, path)
    finished = _finish(kernel, request.events, path, lineage, inputs)
    return Completed(finished.values(kernel, request))


def _finish(
    kernel: Kernel, events: Sequence[str], path: Path, line: list[ReflectedElement], inputs: Inputs
) -> FinishedRun:
    """Runs the subject in whichever way its kind needs."""
    subject = line[-1]
    is_owned = subject.is_feature and len(path) > 1 and not line[-2].is_package
    receiver = _PART if any(seconds_in(event) is None for event in events) else ()
    if subject.is_package:
        raise inconclusive(f"{'::'.join(path)} is a package, not an action")
    if subject.kind == "ActionDefinition" and inputs:
        bindings = " ".join(_bindings(kernel, path, inputs))
        step = f"action {_STEP} : {reflection.from_root(path)} {{ {bindings} }}"
        _declare(kernel, path, f"action {_CALLER[-1]} {{ first start; then {step} then done; }}")
        listing = _run_session(kernel, events, path, _CALLER, receiver)
        return FinishedRun(path, (), listing, f"    {_STEP}.")
    if inputs:
        raise Concluded(Unsupported("the tool can be given inputs only for an action definition"))
    if subject.kind == "ActionUsage" and _binds_inputs(kernel, path):
        if is_owned:
            raise inconclusive("the tool ignores the bindings of a part's action that is run alone")
        return _run_with_own_bindings(kernel, events, path)
    _declare(kernel, path)
    if subject.kind in _ACTIONS and not is_owned:
        return FinishedRun(path, (), _run_session(kernel, events, path, path, receiver), "    ")
    _start(kernel, reflection.instantiate(path, line))
    if subject.kind in _ACTIONS:
        listing = _run_session(kernel, events, path, path, path[:-1])
        return FinishedRun(path, path[:-1], listing, "    ")
    _run_performed(kernel, events, path, path[:-1] if "Action" in subject.kind else path)
    return FinishedRun(path, path)


def _bindings(kernel: Kernel, path: Path, inputs: Inputs) -> Iterator[str]:
    """Every parameter, since a step's own redefine its definition's by position."""
    (definition,) = reflection.locate(kernel, path)
    assert definition, "its lineage is known"
    question = definition.ask(f"{definition.meta('Behavior')}.parameter")
    listed, directions = kernel.say(question, f"{question}.direction")
    names = [notation.printed_segments(p.printed)[-1] for p in reflection.elements(listed)]
    words = re.findall(r"\w+", reflection.printed_value(directions))
    if len(words) != len(names):
        raise unreadable(directions)
    takes = {name for name, word in zip(names, words, strict=True) if word != "out"}
    if unknown := sorted(inputs.keys() - takes):
        raise Concluded(unanswerable.unknown(unknown[0], "inputs"))
    for name, direction in zip(names, words, strict=True):
        # `=` would hold for all time, so that the action could not change it.
        value = f" {':=' if direction == 'inout' else '='} {inputs[name]}" if name in inputs else ""
        yield f"{direction} :>> {notation.quoted([name])}{value};"


def _declare(kernel: Kernel, path: Path, members: str = "", part: str = "") -> None:
    """An input may name whatever the subject's package can, and otherwise a unit of SI."""
    imports = f"private import all {reflection.from_root(path[:1])}::*; " if members else ""
    units = "private import $::SI::*; " if "[" in members else ""
    inner = f"{imports}part {_PART[-1]} {{{part}}} action {_IDLE[-1]}; {members}"
    declaration = f"package {_OWN[0]} {{ {units}package {_OWN[1]} {{ {inner}}} }}"
    for reply in kernel.say(declaration, f"%instantiate {'::'.join(_PART)}"):
        if not reply.ok:
            detail = re.sub(r"\A\d+:\d+: ", "", reply.error.partition("\n")[0])
            raise inconclusive(f"the tool refuses the way that svt calls the action: {detail}")


def _start(kernel: Kernel, command: str) -> Reply:
    (reply,) = kernel.say(command)
    reflection.require_started(reply)
    return reply


def _binds_inputs(kernel: Kernel, path: Path) -> bool:
    """Whether it is a usage of a definition, and binds that one's parameters."""
    (usage,) = reflection.locate(kernel, path)
    assert usage, "its lineage is known"
    questions = (f"{usage.meta('Feature')}.{name}" for name in ("ownedTyping", "ownedFeature"))
    typings, owned = kernel.say(*map(usage.ask, questions))
    if reflection.printed_value(typings) in ("[]", "null"):
        return False
    features = reflection.elements(owned)
    parameters = [feature for feature in features if feature.kind == "ReferenceUsage"]
    binds = any(notation.gives_a_value(reflection.heading(kernel, p)) for p in parameters)
    if binds and parameters != features:
        raise inconclusive("the tool cannot run a usage with both bindings and steps of its own")
    return binds


def _run_with_own_bindings(kernel: Kernel, events: Sequence[str], path: Path) -> FinishedRun:
    """A performed action that subsets the usage inherits its bindings, from 0.11.0.

    That is also the first version in which a session joins a performance that has started.
    """
    step = (*_PART, _STEP)
    _declare(kernel, path, part=f"perform action {_STEP} :> {reflection.from_root(path)};")
    joined = _start(kernel, _session(step, _PART))
    if not joined.printed.startswith("✓ Debugging "):
        raise inconclusive("this version ignores a usage's own bindings, however it is run")
    if _COMPLETED not in joined.lines:
        _run_session(kernel, events, path, step, _PART)
    return FinishedRun(step, step)


def _session(action: Path, performer: Path) -> str:
    return f"%action {'::'.join(action)} {'::'.join(performer)}".rstrip()


def _run_session(
    kernel: Kernel, events: Sequence[str], path: Path, action: Path, performer: Path
) -> list[str]:
    """The lines that list the results."""
    steps = sending.commands(kernel, path, events, "::".join(performer))
    if _COMPLETED in _start(kernel, _session(action, performer)).lines:
        raise inconclusive("the action has no steps, and the tool lists no results for it")
    replies = kernel.say(*steps)
    sending.require_delivered(replies)
    for reply in replies:
        if listing := list(dropwhile("✓ Action completed".__ne__, reply.lines)):
            return listing
    raise _unfinished(replies)


def _run_performed(kernel: Kernel, events: Sequence[str], path: Path, performer: Path) -> None:
    """Making an object starts the actions that it performs.

    Time passes only in a session, and before 0.11.0 one on such an action would run it twice.
    """
    steps = sending.commands(kernel, path, events, "::".join(performer))
    _start(kernel, _session(_IDLE, ()))
    replies = kernel.say(*steps)
    sending.require_delivered(replies)
    lines = say_ok(kernel, f"%features {'::'.join(performer)} depth 0").lines
    progress = {match[1] for line in lines if (match := _PERFORMED.fullmatch(line))}
    if not progress:
        raise inconclusive(f"{'::'.join(path)} is no action, and performs none")
    if progress != {"completed"}:
        raise _unfinished(replies)


def _unfinished(replies: Sequence[Reply]) -> Concluded:
    if "  Waiting on the clock:" in replies[-1].lines:
        return inconclusive("the action waits for more time than the case's events let pass")
    if not all(reply.ok for reply in replies):
        return inconclusive("the action still waits, and the tool would not queue an earlier event")
    return Concluded(Declined("the action did not complete"))
