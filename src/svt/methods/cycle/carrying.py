"""Passing a model from tool to tool, and reading the steps back as a route."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from svt.methods.cycle.stripping import Stripped, strip
from svt.methods.cycle.trips import Invalid, Stop
from svt.methods.steps import FIRST_ATTEMPT, MODEL, Step
from svt_adapters.model.elements import Unreadable
from svt_adapters.protocol import CONVERT, Abilities, Declined, Exported, Format, Request

RENAMED, ECHOED = "ids made UUIDs", "the text is the writer's own input"
_ROLE = re.compile(rf"(?:{MODEL}|hop (\d+)), to (?:json|text)(?:, for a (json|text) hop)?")


class Converter(Protocol):
    @property
    def abilities(self) -> Abilities: ...

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]: ...


class _HopInput(NamedTuple):
    """A tool's input. `notes` say how it differs from `export`, the previous tool's output."""

    files: Mapping[str, bytes]
    notes: tuple[str, ...] = ()
    export: str | None = None


def can_start(abilities: Abilities) -> bool:
    """Facts are taken from JSON, so a cycle starts and ends at a tool that writes it."""
    return Format.TEXT in abilities.imports and Format.JSON in abilities.exports


def carry(
    files: Mapping[str, bytes], route: Sequence[Converter], forms: Sequence[Format]
) -> list[Step]:
    """Pass the model along the route until a tool fails. A cycle's route ends with its first tool.

    Each tool also writes JSON where the next hop is text, which shows where a fact was lost.
    """
    steps: list[Step] = []
    hop_input = _HopInput(files)
    for hop, (tool, form) in enumerate(zip(route, [*forms, None], strict=True)):
        asked = [Format.JSON] if Format.JSON in tool.abilities.exports else []
        for export in [*asked, Format.TEXT] if form is Format.TEXT else asked:
            role = f"{f'hop {hop}' if hop else MODEL}, to {export}"
            role += f", for a {form} hop" if form else ""
            steps += _ask(tool, role, export, hop_input)
            if renamed := _with_uuids(hop_input, steps[-1]):
                hop_input = renamed
                steps += _ask(tool, role, export, hop_input)
            answer = steps[-1].observation
            if Invalid.of(answer) or not (hop or isinstance(answer, Exported)):
                return steps
        answer = steps[-1].observation
        if form is None or not isinstance(answer, Exported):
            break
        try:
            hop_input = _next_input(answer.content, form, hop_input)
        except Unreadable:
            break
    return steps


def _ask(tool: Converter, role: str, export: Format, hop_input: _HopInput) -> list[Step]:
    notes = f" [{'; '.join(hop_input.notes)}]" if hop_input.notes else ""
    request = Request(CONVERT, tuple(hop_input.files), export=export)
    return tool.ask(role + notes, request, hop_input.files)


def _next_input(export: str, form: Format, given: _HopInput) -> _HopInput:
    if form is Format.JSON:
        return _as_json(export, _stripped(export))
    content = export.encode(errors="replace")
    echoed = b"".join(content.split()) == b"".join(b"".join(given.files.values()).split())
    is_kerml = all(name.endswith(".kerml") for name in given.files)
    name = "model.kerml" if is_kerml else "model.sysml"
    return _HopInput({name: content}, (ECHOED,) if echoed else ())


# One export is handed to many readers, and a large one takes as long to strip as to read.
_stripped = functools.lru_cache(maxsize=8)(strip)


def _as_json(export: str, stripped: Stripped) -> _HopInput:
    # Keys come from the tool, so they are sanitised: one must not be parsed as a note of ours.
    keys = (re.sub(r"[^\w:@. -]", "?", key[:80], flags=re.ASCII) for key in stripped.removed)
    notes = [f"removed: {', '.join(keys)}"] if stripped.removed else []
    notes += [RENAMED] if stripped.renamed else []
    return _HopInput({"model.json": stripped.content.encode()}, tuple(notes), export)


def _with_uuids(hop_input: _HopInput, step: Step) -> _HopInput | None:
    """Retry with UUIDs only if the tool asks for them: other tools read names from the ids."""
    answer = step.observation
    asks = isinstance(answer, Declined) and "UUID" in answer.reason
    if not asks or hop_input.export is None or RENAMED in hop_input.notes:
        return None
    stripped = _stripped(hop_input.export, uuids=True)
    return _as_json(hop_input.export, stripped) if stripped.renamed else None


def notes_of(step: Step) -> list[str]:
    """The notes on the step's input, such as which keys were removed."""
    notes = step.role.removesuffix(FIRST_ATTEMPT).partition(" [")[2].removesuffix("]")
    return notes.split("; ") if notes else []


def hop_of(step: Step) -> int:
    match = _ROLE.match(step.role)
    return int(match[1] or 0) if match else 0


def stops_of(steps: Sequence[Step]) -> list[Stop]:
    """Where a request was made again, the last answer counts."""
    stops = []
    for _, group in itertools.groupby(steps, hop_of):
        last = {step.request.export: step for step in group}
        step = next(iter(last.values()))
        form = match[2] if (match := _ROLE.match(step.role)) else None
        answers = (last[e].observation if e in last else None for e in (Format.JSON, Format.TEXT))
        passes, got_echo = Format(form) if form else None, ECHOED in notes_of(step)
        stops.append(Stop(step.setup.version, passes, next(answers), next(answers), got_echo))
    return stops
