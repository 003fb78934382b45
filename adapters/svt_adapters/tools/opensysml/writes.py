"""Finding features whose value depends on an action that has not run.

The kernel has no query for assignments and flows, so they are read from the printed model. Its
trace gives simple names only, so all features of one name are treated alike.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from svt_adapters import unanswerable
from svt_adapters.protocol import Inconclusive
from svt_adapters.tools.opensysml import notation

WORDS = re.compile(rb"\b(?:action|assign|flow)\b")
"""A model without these has no writes."""
_CALCULATIONS = frozenset({"analysis", "calc", "constraint", "verification"})
_BEHAVIORS = _CALCULATIONS | {"action", "case", "exhibit", "perform", "state"}
_READ = re.compile(r"\[trace\] +eval (?:feature|chain) (.+?) -> ")
_ASSIGNED = re.compile(r"\[trace\] +stmt assign (.+)")
_FINISHED = re.compile(r"\[trace\] step \d+: no active tokens")


@dataclass(frozen=True)
class Write:
    """An assignment or a flow. `behavior` is the heading of the outermost behavior around it."""

    target: str
    behavior: tuple[str, ...]

    @property
    def is_by_an_action_usage(self) -> bool:
        return "action" in self.behavior and "def" not in self.behavior


def writes_in(model: str) -> list[Write]:
    """Those inside a calculation are left out, since evaluating it runs them."""
    writes: list[Write] = []
    headings: list[tuple[str, ...]] = []
    words: list[str] = []
    for token in notation.tokens(model):
        if token not in ("{", "}", ";"):
            words.append(token)
            continue
        if targets := list(_targets(words)):
            enclosing = [*headings, tuple(words)]
            behavior = next((heading for heading in enclosing if _BEHAVIORS & set(heading)), ())
            if _CALCULATIONS.isdisjoint(behavior):
                writes += [Write(notation.simple_name(target), behavior) for target in targets]
        if token == "{":
            headings.append(tuple(words))
        elif token == "}":
            del headings[-1:]
        words = []
    return writes


def _targets(words: Sequence[str]) -> Iterator[str]:
    for position, word in enumerate(words[1:-1], 1):
        if word == ":=" and "assign" in words[:position]:
            yield words[position - 1]
        elif word == "to" and "flow" in words[:position]:
            yield words[position + 1]


def in_evaluation(
    writes: Sequence[Write], trace: Sequence[str], named: Sequence[str]
) -> Inconclusive | None:
    """Why the value is not final, if it is not. `named` are the names that the expression reads.

    Making an object runs the actions that it performs. So a value stands if its only writer is
    one of those, and they all ran to their end.
    """
    started = sum(line.startswith("[trace] start: performed action ") for line in trace)
    finished = started == sum(1 for line in trace if _FINISHED.fullmatch(line))
    # A qualified name reads the declaration, not the object on which the action ran.
    declarations = {notation.simple_name(n) for n in named if "::" in notation.chain(n)[-1]}
    assigned = _names(_ASSIGNED, trace) - declarations
    for name in sorted(_names(_READ, trace) | set(map(notation.simple_name, named))):
        behaviors = {write.behavior for write in writes if write.target == name}
        performed = len(behaviors) == 1 and all("perform" in behavior for behavior in behaviors)
        if behaviors and not (performed and finished and name in assigned):
            return unanswerable.not_run(name)
    return None


def in_state_run(writes: Sequence[Write], trace: Sequence[str]) -> Inconclusive | None:
    """Why the run is not final, if the machine read what an action outside it would have set."""
    waiting = _names(_READ, trace) - _names(_ASSIGNED, trace)
    for write in writes:
        if write.target in waiting and write.is_by_an_action_usage:
            return unanswerable.not_run(write.target)
    return None


def _names(pattern: re.Pattern[str], trace: Sequence[str]) -> set[str]:
    return {notation.simple_name(match[1]) for line in trace if (match := pattern.match(line))}
