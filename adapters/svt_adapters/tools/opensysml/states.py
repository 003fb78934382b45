"""Running a state machine in the kernel, and reading the states entered from its trace."""

import re
from collections.abc import Sequence
from itertools import pairwise

from svt_adapters import unanswerable
from svt_adapters.protocol import Inconclusive, Observation, Request, Unsupported, Visited
from svt_adapters.tools.opensysml import mistakes, notation, reflection, writes
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.transcript import (
    TRACE_ON,
    Conversation,
    Kernel,
    Reply,
    inconclusive,
    say_ok,
    unreadable,
)

_ADVANCE = "%advance 0"
_STATES = ("StateDefinition", "StateUsage", "ExhibitStateUsage")
_ENTER = re.compile(r"\[trace\] +enter: (.+?)(?: \(entry action\))?")
_DISCARDED = re.compile(r" accepts no signal .* now| would fire no transition on ")
_ASSIGNS = re.compile(rb"\bassign\b")
_READS_THE_CLOCK = re.compile(r"\[trace\] +eval (?:chain|feature) currentTime -> ")
_PARALLEL = re.compile(r"  Current state: .* \| |\[trace\] choice entering ")


def run(kernel: Kernel, request: Request) -> Observation:
    if not request.subject:
        return Unsupported("there is no state machine to run")
    path = reflection.subject_segments(request.subject)
    try:
        events = [notation.event(event) for event in request.events]
    except ValueError as error:
        return Inconclusive(f"{error}; check the case's events")
    load_valid(kernel, request)
    written = writes.writes_in(kernel.model_if_it_has(_ASSIGNS) or "")
    lineage = reflection.lineage(kernel, path)
    signals = _signals(kernel, path, events)

    # The first state is entered as the object is made, so tracing comes before that.
    say_ok(kernel, TRACE_ON)
    replies = _start(kernel, path, lineage)
    # A send only queues, and is judged against the state of that moment.
    steps = [step for signal in signals for step in (f"%send {signal}", _ADVANCE)]
    return _visited(replies + kernel.say(_ADVANCE, *steps), written)


def _signals(
    kernel: Conversation, path: Sequence[str], events: Sequence[tuple[str, str]]
) -> list[str]:
    """Each event under the name that the machine's scope gives it; `%send` searches everywhere."""
    distinct = list(dict.fromkeys(name for name, _ in events))
    scope = "::".join(path)
    commands = (f"%eval in {scope} : {name} meta $::KerML::Element" for name in distinct)
    replies = kernel.say(*commands)
    qualified = {
        name: notation.quoted(notation.printed_segments(element.printed))
        for name, reply in zip(distinct, replies, strict=True)
        if (element := reflection.element(reply)) and notation.one_line(element.printed)
    }
    return [qualified.get(name, name) + arguments for name, arguments in events]


def _start(
    kernel: Conversation, path: Sequence[str], lineage: Sequence[reflection.ReflectedElement]
) -> list[Reply]:
    subject = "::".join(path)
    if lineage[-1].is_package:
        raise inconclusive(f"{subject} is a package, not a state machine")
    if lineage[-1].kind not in _STATES:
        replies = kernel.say(reflection.instantiate(path, lineage), f"%state {subject}")
    elif len(lineage) > 1 and lineage[-1].is_feature and not lineage[-2].is_package:
        owner = "::".join(path[:-1])
        replies = kernel.say(reflection.instantiate(path, lineage), f"%state {subject} {owner}")
    else:
        replies = kernel.say(f"%state {subject}")
        # A machine that some part exhibits runs only on an object. Its own adds no bindings.
        if replies[0].error.startswith("no object of this session exhibits "):
            replies = kernel.say(f"%instantiate {subject}", f"%state {subject} {subject}")
    for reply in replies:
        if not reply.ok:
            ran = reply.error.startswith(("failed to create executor", "instantiation failed"))
            raise reflection.refusal(reply) if ran else unreadable(reply)
    if not any(text.startswith(("✓ Started ", "✓ Debugging ")) for text in replies[-1].lines):
        raise unreadable(replies[-1])
    return replies


def _visited(replies: Sequence[Reply], written: Sequence[writes.Write]) -> Observation:
    for reply in replies:
        if reply.command.startswith("%send ") and (name := mistakes.unresolved(reply.error)):
            return unanswerable.unknown(name, "events")
    for reply in replies:
        if reply.ok:
            continue
        if reply.command == _ADVANCE or " cannot decide " in reply.error:
            raise reflection.refusal(reply)
        # The tool refuses to send an event that would fire nothing, which equals discarding it.
        if not _DISCARDED.search(reply.error):
            raise unreadable(reply)
    lines = [line for reply in replies for line in reply.lines]
    starts = ("[trace] start: exhibited state machine ", "✓ Started state machine ")
    if sum(line.startswith(starts) for line in lines) > 1:
        return Inconclusive("several machines ran, and the trace does not say whose a state is")
    if any(_PARALLEL.match(line) for line in lines):
        return Inconclusive("a parallel state was entered, and the trace leaves out its regions")
    if stopped := next((line for line in lines if re.match(r"\W*Stopped at ", line)), None):
        return Inconclusive(stopped.strip())
    if unfinished := _waiting_for_time(replies[-1].lines) or writes.in_state_run(written, lines):
        return unfinished
    entered = (match[1] for line in lines if (match := _ENTER.fullmatch(line)))
    return Visited(tuple(map(notation.unescaped, entered)))


def _waiting_for_time(last: Sequence[str]) -> Inconclusive | None:
    """Only the last step counts: a timer whose state was left by then can no longer fire."""
    if any(line.startswith("✓ State machine completed") for line in last):
        return None
    for heading, timer in pairwise(last):
        if heading == "  Waiting on the clock:":
            return Inconclusive(f"a timer is pending, and svt lets no time pass ({timer.strip()})")
    watching = any(line.lstrip().lower().startswith("waiting on change") for line in last)
    if watching and any(map(_READS_THE_CLOCK.match, last)):
        return Inconclusive("a change trigger reads the clock, and svt lets no time pass")
    return None
