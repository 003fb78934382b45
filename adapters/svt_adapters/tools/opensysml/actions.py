"""Running an action in the kernel.

`%action` takes no arguments and ignores a usage's own bindings, and `%send` needs an object. So
svt declares a package of its own, with a part to receive events and a step that binds the inputs.
"""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import dropwhile

from svt_adapters.model.events import seconds_in
from svt_adapters.protocol import Completed, Declined, Observation, Request, Unsupported
from svt_adapters.tools.opensysml import bindings, notation, reflection, sending
from svt_adapters.tools.opensysml.final_values import FinishedRun
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.reflection import ReflectedElement
from svt_adapters.tools.opensysml.transcript import (
    Concluded,
    Kernel,
    Reply,
    inconclusive,
    say_ok,
)

_OWN = "'svt run'"
_PART, _IDLE, _CALLER = ((_OWN, f"'svt {name}'") for name in ("part", "idle", "caller"))
_STEP = "svtStep"
_COMPLETED = "  State: Completed"
_PERFORMED = re.compile(r"  (.+): performed action, (\w+).*")
_UNFIT_INPUT = re.compile(rf"action node {_STEP}: declaration of (.+)")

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
        body = " ".join(bindings.declarations(kernel, path, inputs))
        step = f"action {_STEP} : {reflection.from_root(path)} {{ {body} }}"
        _declare(kernel, path, f"action {_CALLER[-1]} {{ first start; then {step} then done; }}")
        listing = _run_session(kernel, events, path, _CALLER, receiver)
        return FinishedRun(path, (), listing, f"    {_STEP}.")
    if inputs:
        raise Concluded(Unsupported("the tool can be given inputs only for an action definition"))
    if subject.kind == "ActionUsage" and bindings.are_ignored(kernel, path):
        if is_owned:
            raise inconclusive("the tool ignores the bindings of a part's action that is run alone")
        return _run_with_own_bindings(kernel, events, path)
    _declare(kernel, path)
    if subject.kind in reflection.ACTIONS and not is_owned:
        return FinishedRun(path, (), _run_session(kernel, events, path, path, receiver), "    ")
    _start(kernel, reflection.instantiate(path, line))
    if subject.kind in reflection.ACTIONS and not _is_performed(kernel, subject):
        listing = _run_session(kernel, events, path, path, path[:-1])
        return FinishedRun(path, path[:-1], listing, "    ")
    _run_performed(kernel, events, path, is_action="Action" in subject.kind)
    return FinishedRun(path, path)


def _declare(kernel: Kernel, path: Path, members: str = "", part: str = "") -> None:
    """An input may name whatever the subject's package can."""
    imports = f"private import all {reflection.from_root(path[:1])}::*; " if members else ""
    inner = f"{imports}part {_PART[-1]} {{{part}}} action {_IDLE[-1]}; {members}"
    declaration = f"package {_OWN} {{ {inner}}}"
    for reply in kernel.say(declaration, f"%instantiate {'::'.join(_PART)}"):
        if not reply.ok:
            detail = re.sub(r"\A\d+:\d+: ", "", reply.error.partition("\n")[0])
            raise inconclusive(f"the tool refuses the way that svt calls the action: {detail}")


def _start(kernel: Kernel, command: str) -> Reply:
    (reply,) = kernel.say(command)
    reflection.require_started(reply)
    return reply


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


def _is_performed(kernel: Kernel, action: ReflectedElement) -> bool:
    """The tool reflects `perform action` as a plain action."""
    return "perform" in reflection.heading(kernel, action)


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
    for reply in replies:
        if match := _UNFIT_INPUT.search(reply.error):
            raise inconclusive(f"the tool refuses {match[1]}; check the case's inputs")
    sending.require_delivered(replies)
    for reply in replies:
        if listing := list(dropwhile("✓ Action completed".__ne__, reply.lines)):
            return listing
    raise _unfinished(replies)


def _run_performed(kernel: Kernel, events: Sequence[str], path: Path, is_action: bool) -> None:
    """Making an object starts the actions that it performs.

    Time passes only in a session, and before 0.11.0 one on such an action would run it twice.
    """
    performer = path[:-1] if is_action else path
    steps = sending.commands(kernel, path, events, "::".join(performer))
    _start(kernel, _session(_IDLE, ()))
    replies = kernel.say(*steps)
    sending.require_delivered(replies)
    lines = say_ok(kernel, f"%features {'::'.join(performer)} depth 0").lines
    matches = filter(None, map(_PERFORMED.fullmatch, lines))
    progress = {notation.simple_name(match[1]): match[2] for match in matches}
    if is_action and (name := notation.simple_name(path[-1])) in progress:
        progress = {name: progress[name]}
    if not progress:
        raise inconclusive(f"{'::'.join(path)} is no action, and performs none")
    if set(progress.values()) != {"completed"}:
        raise _unfinished(replies)


def _unfinished(replies: Sequence[Reply]) -> Concluded:
    if "  Waiting on the clock:" in replies[-1].lines:
        return inconclusive("the action waits for more time than the case's events let pass")
    if not all(reply.ok for reply in replies):
        return inconclusive("the action still waits, and the tool would not queue an earlier event")
    return Concluded(Declined("the action did not complete"))
