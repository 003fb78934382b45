"""Send models around every fundamental cycle of a set of tools, as a trial."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from svt.errors import Refusal
from svt.interchange.graph import Cycle, Edge, edges_of, fundamental_cycles
from svt.methods.cycle.carrying import can_start, carry, hop_of, notes_of, stops_of
from svt.methods.cycle.facts import Facts
from svt.methods.cycle.loss import ToolBaseline
from svt.methods.cycle.trips import Arrival, Halt, Import, Reader, follow, imported
from svt.methods.steps import FIRST_ATTEMPT, MODEL, Step, input_digest
from svt.progress import Progress
from svt.records.base import Key
from svt.records.runs import Setup
from svt.results.runs import Target
from svt.running.session import ControlFailed, ToolSession, verifying_each_answer
from svt.toolchain.build import Build
from svt.waiting import map_in, result_of
from svt_adapters.protocol import CONVERT, Abilities, Format, Observation, Request


class Model(NamedTuple):
    name: str
    files: Mapping[str, bytes]


class Trip(NamedTuple):
    """One model's trip around a cycle. `notes` list, by hop, svt's changes to what it passed on."""

    model: str
    cycle: Cycle
    result: Arrival | Halt
    notes: Mapping[int, Sequence[str]]


@dataclass(frozen=True)
class Surveyed:
    """One model's results. `readings` has each tool's facts for the text, or why there are none."""

    model: Model
    readings: Mapping[str, Facts | Observation]
    trips: Sequence[Trip]
    imports: Mapping[Edge, Import]


class StartedTool(NamedTuple):
    """A snapshot of a tool for the report, since its session may fail later."""

    target: Target
    setup: Setup
    abilities: Abilities


class _CachedTool:
    """A tool session that cycles share. Each request about a model is sent only once."""

    def __init__(self, session: ToolSession) -> None:
        self.session = session
        self.abilities: Abilities = session.abilities
        self.snapshot = StartedTool(session.target, session.setup, self.abilities)
        self.answers: dict[tuple[Request, str], list[Step]] = {}
        self._lock = threading.Lock()

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        question = (request, input_digest(files))
        with self._lock:
            if question not in self.answers:
                self.answers[question] = self.session.ask(role, request, files)
        *earlier, last = self.answers[question]
        return [*(replace(e, role=role + FIRST_ATTEMPT) for e in earlier), replace(last, role=role)]

    def forget_unverified(self) -> bool:
        """Run the controls. True if they left any answer unverified, which is then dropped."""
        self.session.check_controls()
        before = len(self.answers)
        self.answers = {
            question: steps
            for question, steps in self.answers.items()
            if all(step.is_verified for step in steps)
        }
        return len(self.answers) < before

    def json_answers(self) -> list[Observation]:
        last = (steps[-1] for steps in self.answers.values())
        return [step.observation for step in last if step.request.export is Format.JSON]


class Survey:
    """Tools that exchange no models are left out.

    A tool that cannot start, or fails a control, is reported to `refuse`.
    """

    def __init__(self, jobs: int) -> None:
        self._pool = ThreadPoolExecutor(jobs)
        self._sessions: list[ToolSession] = []
        self._tools: dict[str, _CachedTool] = {}

    def start(
        self,
        ready: Sequence[tuple[Target, Mapping[Key, Build]]],
        timeout: float,
        refuse: Callable[[Refusal], None],
    ) -> None:
        self._sessions = [
            ToolSession(target, builds[target.version.key], timeout, frozenset({CONVERT}))
            for target, builds in ready
        ]
        tools = []
        for future in [self._pool.submit(_CachedTool, session) for session in self._sessions]:
            try:
                tools.append(result_of(future))
            except Refusal as error:
                refuse(error)
        # Return paths go through the first tool, so sort by most formats, then stable first.
        tools.sort(key=lambda e: (-_formats(e.abilities), not e.session.target.version.stable))
        self._tools = {e.session.target.version.as_word: e for e in tools if _formats(e.abilities)}

    @property
    def tools(self) -> dict[str, Abilities]:
        return {name: tool.abilities for name, tool in self._tools.items()}

    @property
    def started(self) -> dict[str, StartedTool]:
        return {name: tool.snapshot for name, tool in self._tools.items()}

    def carry(
        self,
        models: Sequence[Model],
        progress: Progress,
        keep: Callable[[Trip, int, Sequence[Step]], None] | None = None,
    ) -> Iterator[Surveyed]:
        """Each model in turn, once the controls have verified every answer about it."""
        cycles = fundamental_cycles(self.tools)
        readers = [name for name, abilities in self.tools.items() if can_start(abilities)]
        edges = [e for e in edges_of(self.tools) if e.writer in readers and e.reader in readers]
        routes = [*cycles, *((edge,) for edge in edges)]
        for number, model in enumerate(models):
            progress("carrying models", number, len(models))
            carried, direct = self._verified(model, routes, readers)
            trips, hops = carried[: len(cycles)], carried[len(cycles) :]
            by_cycle = dict(zip(cycles, trips, strict=True))
            surveyed = self._surveyed(model, by_cycle, dict(zip(edges, hops, strict=True)), direct)
            if keep:
                for place, (trip, steps) in enumerate(zip(surveyed.trips, trips, strict=True), 1):
                    keep(trip, place, steps)
            for tool in self._tools.values():
                tool.answers.clear()
            yield surveyed
        progress("carrying models", len(models), len(models))

    def _verified(
        self, model: Model, routes: Sequence[Sequence[Edge]], readers: Sequence[str]
    ) -> tuple[list[list[Step]], dict[str, Observation]]:
        """If an answer is not verified, carry the model again with controls after each answer."""
        answers = self._ask(model, routes, readers)
        if not any(map_in(self._pool, _CachedTool.forget_unverified, self._tools.values())):
            return answers
        try:
            with verifying_each_answer(self._sessions):
                return self._ask(model, routes, readers)
        except ControlFailed as error:
            raise Refusal(f"after {model.name}, {error}", error.hint) from None

    def _ask(
        self, model: Model, routes: Sequence[Sequence[Edge]], readers: Sequence[str]
    ) -> tuple[list[list[Step]], dict[str, Observation]]:
        """The steps along each route, and each reader's answer about the text itself."""

        def along(route: Sequence[Edge]) -> list[Step]:
            names = [route[0].writer, *(edge.reader for edge in route)]
            return carry(model.files, [self._tools[e] for e in names], [e.form for e in route])

        def directly(name: str) -> Observation:
            request = Request(CONVERT, tuple(model.files), export=Format.JSON)
            return self._tools[name].ask(MODEL, request, model.files)[-1].observation

        carried = map_in(self._pool, along, routes)
        return carried, dict(zip(readers, map_in(self._pool, directly, readers), strict=True))

    def _surveyed(
        self,
        model: Model,
        trips: Mapping[Cycle, list[Step]],
        hops: Mapping[Edge, list[Step]],
        direct: Mapping[str, Observation],
    ) -> Surveyed:
        exports = {name: tool.json_answers() for name, tool in self._tools.items()}
        reader = Reader([observation for answers in exports.values() for observation in answers])
        baselines = {
            tool.session.target.version.key: ToolBaseline(
                reader.facts(direct.get(name)), list(filter(None, map(reader.facts, exports[name])))
            )
            for name, tool in self._tools.items()
        }
        done = []
        for cycle, steps in trips.items():
            notes = {hop_of(step): notes_of(step) for step in steps}
            done.append(Trip(model.name, cycle, follow(stops_of(steps), reader, baselines), notes))
        readings = {name: reader.original(observation) for name, observation in direct.items()}
        imports = {
            edge: imported(stops_of(steps), reader, readings[edge.reader])
            for edge, steps in hops.items()
        }
        return Surveyed(model, readings, done, imports)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for session in self._sessions:
            session.interrupt()
        self._pool.shutdown()
        for session in self._sessions:
            session.close()


def _formats(abilities: Abilities) -> int:
    return len(abilities.exports) + len(abilities.imports)
