"""Running a state machine in the kernel, and reading the states entered from its trace."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from svt_adapters.protocol import (
    Inconclusive,
    Observation,
    Request,
    Simulated,
    Unsupported,
    Visited,
)
from svt_adapters.tools.opensysml import notation, reflection, sending, writes
from svt_adapters.tools.opensysml.final_values import FinishedRun
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.transcript import (
    TRACE_ON,
    Concluded,
    Conversation,
    Kernel,
    Reply,
    inconclusive,
    say_ok,
    unreadable,
)

_STATES = ("StateDefinition", "StateUsage", "ExhibitStateUsage")
_ENTER = re.compile(r"\[trace\] +enter: (.+?)(?: \(entry action\))?")
_CURRENT = re.compile(r"Current state: (.+)")
_HIDDEN_FEATURE = re.compile(r"  (?P<owner>[^=]+)::([^=]+ = .*)")
_ALL_STATES = '%query oslc.where=rdf:type="StateUsage"'
_TELLING_WORDS = re.compile(rb"\b(?:assign|parallel)\b")
_READS_THE_CLOCK = re.compile(r"\[trace\] +eval (?:chain|feature) currentTime -> ")
_PARALLEL = re.compile(r"  Current state: .* \| |\[trace\] choice entering ")


class _Run(NamedTuple):
    """`holder` is the object that exhibits the machine, if any. `model` is empty unless needed."""

    path: tuple[str, ...]
    holder: tuple[str, ...]
    lines: list[str]
    last_step: list[str]
    model: str

    @property
    def written(self) -> list[writes.Write]:
        return writes.writes_in(self.model)

    @property
    def has_parallel(self) -> bool:
        return "parallel" in notation.tokens(self.model)

    @property
    def entered(self) -> tuple[str, ...]:
        matches = filter(None, map(_ENTER.fullmatch, self.lines))
        return tuple(notation.unescaped(match[1]) for match in matches)

    @property
    def was_parallel(self) -> bool:
        return any(map(_PARALLEL.match, self.lines))


def run(kernel: Kernel, request: Request) -> Observation:
    done = _run(kernel, request)
    if done.was_parallel or _untraced(kernel, done):
        return Inconclusive("a parallel state was entered, and the trace leaves out its regions")
    unfinished = _waiting_for_time(done.last_step) or writes.in_state_run(done.written, done.lines)
    return unfinished or Visited(done.entered)


def simulate(kernel: Kernel, request: Request) -> Observation:
    done = _run(kernel, request)
    if unfinished := writes.in_state_run(done.written, done.lines):
        return unfinished
    current = say_ok(kernel, "%current")
    if not (states := _CURRENT.fullmatch("".join(current.untraced[:1]))):
        raise unreadable(current)
    has_ended = "Execution state: Completed" in current.lines
    printed = (name for name in states[1].split(" | ") if not (has_ended and name == "done"))
    active = tuple(map(notation.unescaped, printed))
    data = list(dropwhile("State data:".__ne__, current.lines))
    _require_bindings_used(done, data)
    values = FinishedRun(done.path, done.holder, data, "  ").values(kernel, request)
    return Simulated(done.entered, active, values, tuple(sorted(_untraced(kernel, done))))


def _require_bindings_used(done: _Run, data: Sequence[str]) -> None:
    """Run alone on 0.11.0, a usage keeps its definition's parameter beside the one it binds."""
    for match in filter(None, map(_HIDDEN_FEATURE.fullmatch, data)):
        if not done.holder and match["owner"] not in done.entered and f"  {match[2]}" not in data:
            raise inconclusive("the tool ignores the bindings of a state usage that is run alone")


def _untraced(kernel: Kernel, done: _Run) -> set[str]:
    """The trace leaves out regions, and shows no sign of a parallel state that has only one."""
    if not done.was_parallel and not (done.has_parallel and kernel.has(_ALL_STATES)):
        return set()
    regions = _regions(kernel)
    siblings = Counter(path[:-1] for path in regions)
    names = {path[-1] for path in regions if done.was_parallel or siblings[path[:-1]] == 1}
    return names - set(done.entered)


def _regions(kernel: Conversation) -> list[tuple[str, ...]]:
    """The states directly in a parallel one."""
    lines = say_ok(kernel, _ALL_STATES).lines
    paths = [notation.printed_segments(line.rpartition("  ")[0]) for line in lines]
    if any(" | " in path[-1] for path in paths):
        raise inconclusive("a state has ` | ` in its name, so the active states cannot be read")
    owners = list(dict.fromkeys(path[:-1] for path in paths))
    questions = (f"%print {notation.quoted(owner)}" for owner in owners)
    parallel = {
        owner
        for owner, reply in zip(owners, kernel.say(*questions), strict=True)
        if not reply.ok or "parallel" in notation.heading(reply.printed)
    }
    return [path for path in paths if path[:-1] in parallel]


def _run(kernel: Kernel, request: Request) -> _Run:
    if not request.subject:
        raise Concluded(Unsupported("there is no state machine to run"))
    path = reflection.subject_segments(request.subject)
    sending.require_well_formed(request.events)
    load_valid(kernel, request)
    model = kernel.model_if_it_has(_TELLING_WORDS) or ""
    lineage = reflection.lineage(kernel, path)
    steps = sending.commands(kernel, path, request.events)

    # The first state is entered as the object is made, so tracing comes before that.
    say_ok(kernel, TRACE_ON)
    holder, replies = _start(kernel, path, lineage)
    replies += kernel.say(*steps)
    sending.require_delivered(replies)
    lines = [line for reply in replies for line in reply.lines]
    starts = ("[trace] start: exhibited state machine ", "✓ Started state machine ")
    if sum(line.startswith(starts) for line in lines) > 1:
        raise inconclusive("several machines ran, and the trace does not say whose a state is")
    return _Run(path, holder, lines, replies[-1].lines, model)


def _start(
    kernel: Conversation, path: tuple[str, ...], lineage: Sequence[reflection.ReflectedElement]
) -> tuple[tuple[str, ...], list[Reply]]:
    """The object that exhibits the machine, if any, and the replies."""
    subject, holder = "::".join(path), path[:0]
    if lineage[-1].is_package:
        raise inconclusive(f"{subject} is a package, not a state machine")
    if lineage[-1].kind not in _STATES:
        holder = path
        replies = kernel.say(reflection.instantiate(path, lineage), f"%state {subject}")
    elif len(lineage) > 1 and lineage[-1].is_feature and not lineage[-2].is_package:
        holder, owner = path[:-1], "::".join(path[:-1])
        replies = kernel.say(reflection.instantiate(path, lineage), f"%state {subject} {owner}")
    else:
        replies = kernel.say(f"%state {subject}")
        # A machine that some part exhibits runs only on an object. Its own adds no bindings.
        if replies[0].error.startswith("no object of this session exhibits "):
            replies = kernel.say(f"%instantiate {subject}", f"%state {subject} {subject}")
    for reply in replies:
        reflection.require_started(reply)
    if not any(text.startswith(("✓ Started ", "✓ Debugging ")) for text in replies[-1].lines):
        raise unreadable(replies[-1])
    return holder, replies


def _waiting_for_time(last: Sequence[str]) -> Inconclusive | None:
    """Only the last step counts: a timer whose state was left by then can no longer fire."""
    if any(line.startswith("✓ State machine completed") for line in last):
        return None
    for heading, timer in pairwise(last):
        if heading == "  Waiting on the clock:":
            return Inconclusive(
                f"a timer is pending, and the case lets no time pass ({timer.strip()})"
            )
    watching = any(line.lstrip().lower().startswith("waiting on change") for line in last)
    if watching and any(map(_READS_THE_CLOCK.match, last)):
        return Inconclusive("a change trigger reads the clock, and the case lets no time pass")
    return None
