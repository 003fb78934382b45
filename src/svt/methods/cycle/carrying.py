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
from svt_adapters.protocol import (
    CONVERT,
    Abilities,
    Declined,
    Exported,
    Format,
    Request,
)

RENAMED, ECHOED = "ids made UUIDs", "the text is the writer's own input"
_ROLE = re.compile(rf"(?:{MODEL}|hop (\d+)), to (?:json|text)(?:, for a (json|text) hop)?")


class Converter(Protocol):
    @property
    def abilities(self) -> Abilities: ...

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]: ...


class _Parcel(NamedTuple):
    """What a tool is handed. `notes` say how that differs from `export`, which is what the last
    tool wrote."""

    files: Mapping[str, bytes]
    notes: tuple[str, ...] = ()
    export: str | None = None


def can_start(abilities: Abilities) -> bool:
    """Facts are taken from JSON, so a cycle starts and ends at a tool that writes it."""
    return Format.TEXT in abilities.imports and Format.JSON in abilities.exports


def carry(
    files: Mapping[str, bytes], route: Sequence[Converter], forms: Sequence[Format]
) -> list[Step]:
    """Along the route, for as far as the model gets. A cycle names its first tool again last.

    Each tool also writes JSON where the next hop is text, which shows where a fact was lost.
    """
    steps: list[Step] = []
    parcel = _Parcel(files)
    for hop, (tool, form) in enumerate(zip(route, [*forms, None], strict=True)):
        asked = [Format.JSON] if Format.JSON in tool.abilities.exports else []
        for export in [*asked, Format.TEXT] if form is Format.TEXT else asked:
            role = f"{f'hop {hop}' if hop else MODEL}, to {export}"
            role += f", for a {form} hop" if form else ""
            steps += _ask(tool, role, export, parcel)
            if renamed := _with_uuids(parcel, steps[-1]):
                parcel = renamed
                steps += _ask(tool, role, export, parcel)
            answer = steps[-1].observation
            if Invalid.of(answer) or not (hop or isinstance(answer, Exported)):
                return steps
        answer = steps[-1].observation
        if form is None or not isinstance(answer, Exported):
            break
        try:
            parcel = _packed(answer.content, form, parcel)
        except Unreadable:
            break
    return steps


def _ask(tool: Converter, role: str, export: Format, parcel: _Parcel) -> list[Step]:
    notes = f" [{'; '.join(parcel.notes)}]" if parcel.notes else ""
    request = Request(CONVERT, tuple(parcel.files), export=export)
    return tool.ask(role + notes, request, parcel.files)


def _packed(export: str, form: Format, given: _Parcel) -> _Parcel:
    if form is Format.JSON:
        return _as_json(export, _stripped(export))
    content = export.encode(errors="replace")
    echoed = b"".join(content.split()) == b"".join(b"".join(given.files.values()).split())
    is_kerml = all(name.endswith(".kerml") for name in given.files)
    return _Parcel(
        {"model.kerml" if is_kerml else "model.sysml": content}, ((ECHOED,) if echoed else ())
    )


# One export is handed to many readers, and a large one takes as long to strip as to read.
_stripped = functools.lru_cache(maxsize=8)(strip)


def _as_json(export: str, stripped: Stripped) -> _Parcel:
    # A key is the tool's own text, and must not pass for a note of ours.
    keys = (re.sub(r"[^\w:@. -]", "?", key[:80], flags=re.ASCII) for key in stripped.removed)
    notes = [f"removed: {', '.join(keys)}"] if stripped.removed else []
    notes += [RENAMED] if stripped.renamed else []
    return _Parcel({"model.json": stripped.content.encode()}, tuple(notes), export)


def _with_uuids(parcel: _Parcel, step: Step) -> _Parcel | None:
    """Ids go as they were written, since some tools read names from them. Only a tool that asks
    for UUIDs is then given UUIDs."""
    answer = step.observation
    asks = isinstance(answer, Declined) and "UUID" in answer.reason
    if not asks or parcel.export is None or RENAMED in parcel.notes:
        return None
    stripped = _stripped(parcel.export, uuids=True)
    return _as_json(parcel.export, stripped) if stripped.renamed else None


def notes_of(step: Step) -> list[str]:
    """What was changed in the step's input, or is to be known of it."""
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
        stops.append(Stop(step.setup.version, Format(form) if form else None, *answers))
    return stops
