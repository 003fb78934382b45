"""Carrying models round every fundamental cycle of some tools, as a trial."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from svt.errors import Refusal
from svt.progress import Progress
from svt.records.base import Key
from svt.running.cycle_graph import Cycle, fundamental_cycles
from svt.running.cycles import can_start, carry, hop_of, notes_of, stops_of
from svt.running.station import Station
from svt.running.steps import FIRST_ATTEMPT, MODEL, Step, Target, input_digest
from svt.toolchain.build import Build
from svt_adapters.interchange.facts import Facts
from svt_adapters.interchange.loss import Habits
from svt_adapters.interchange.trips import Arrival, Halt, Reader, follow
from svt_adapters.protocol import CONVERT, Abilities, Format, Observation, Request


class Model(NamedTuple):
    name: str
    files: Mapping[str, bytes]


class Trip(NamedTuple):
    """`notes` say, by hop, what was changed in what was passed on."""

    model: str
    cycle: Cycle
    result: Arrival | Halt
    notes: Mapping[int, Sequence[str]]


@dataclass(frozen=True)
class Surveyed:
    """One model. `readings` are what each tool made of its text: facts, or why there are none."""

    model: Model
    readings: Mapping[str, Facts | Observation]
    trips: Sequence[Trip]


def tool_name(target: Target) -> str:
    return f"{target.version.implementation}@{target.version.short.split()[0]}"


class _Post:
    """A station that many cycles share. It is asked each question about a model only once."""

    def __init__(self, station: Station) -> None:
        self.station = station
        self.abilities: Abilities = station.abilities
        self.answers: dict[tuple[Request, str], list[Step]] = {}
        self._lock = threading.Lock()

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        question = (request, input_digest(files))
        with self._lock:
            if question not in self.answers:
                self.answers[question] = self.station.ask(role, request, files)
        *earlier, last = self.answers[question]
        return [*(replace(e, role=role + FIRST_ATTEMPT) for e in earlier), replace(last, role=role)]

    def json_answers(self) -> list[Observation]:
        last = (steps[-1] for steps in self.answers.values())
        return [each.observation for each in last if each.request.export is Format.JSON]


class Survey:
    """The started tools. One that exchanges no models is left out, and one that cannot be started
    or fails a control is handed to `refuse`."""

    def __init__(self, jobs: int) -> None:
        self._pool = ThreadPoolExecutor(jobs)
        self._stations: list[Station] = []
        self._posts: dict[str, _Post] = {}

    def start(
        self,
        ready: Sequence[tuple[Target, Mapping[Key, Build]]],
        timeout: float,
        refuse: Callable[[Refusal], None],
    ) -> None:
        methods = frozenset({CONVERT})
        self._stations = [
            Station(t, builds[t.version.key], timeout, methods) for t, builds in ready
        ]
        posts = []
        for future in [self._pool.submit(_Post, each) for each in self._stations]:
            try:
                posts.append(future.result())
            except Refusal as error:
                refuse(error)
        # The ways back lead through the first tool, so that is the ablest stable one.
        posts.sort(key=lambda e: (-_reach(e.abilities), not e.station.target.version.stable))
        self._posts = {tool_name(e.station.target): e for e in posts if _reach(e.abilities)}

    @property
    def tools(self) -> dict[str, Abilities]:
        return {name: post.abilities for name, post in self._posts.items()}

    @property
    def stations(self) -> dict[str, Station]:
        return {name: post.station for name, post in self._posts.items()}

    def carry(
        self,
        models: Sequence[Model],
        progress: Progress,
        keep: Callable[[Trip, int, Sequence[Step]], None] | None = None,
    ) -> list[Surveyed]:
        """Nothing is returned unless every tool still passes its controls at the end."""
        cycles = fundamental_cycles(self.tools)
        total = len(models) * len(cycles)
        found: list[Surveyed] = []
        for model in models:
            trips = []
            pending = [self._pool.submit(self._round, model, cycle) for cycle in cycles]
            for future in pending:
                trips.append(future.result())
                progress("carrying models", len(found) * len(cycles) + len(trips), total)
            found.append(self._surveyed(model, cycles, trips))
            if keep:
                for number, trip in enumerate(found[-1].trips):
                    keep(trip, number + 1, trips[number])
            for post in self._posts.values():
                post.answers.clear()
        list(self._pool.map(Station.check_controls, self.stations.values()))
        return found

    def _round(self, model: Model, cycle: Cycle) -> list[Step]:
        tools = [self._posts[each.writer] for each in cycle]
        return carry(model.files, tools, [each.form for each in cycle])

    def _surveyed(
        self, model: Model, cycles: Sequence[Cycle], trips: Sequence[list[Step]]
    ) -> Surveyed:
        request = Request(CONVERT, tuple(model.files), export=Format.JSON)
        direct = {
            name: post.ask(MODEL, request, model.files)[-1].observation
            for name, post in self._posts.items()
            if can_start(post.abilities)
        }
        exports = {name: post.json_answers() for name, post in self._posts.items()}
        reader = Reader([each for answers in exports.values() for each in answers])
        habits = {
            post.station.target.version.key: Habits(
                reader.facts(direct.get(name)), list(filter(None, map(reader.facts, exports[name])))
            )
            for name, post in self._posts.items()
        }
        done = []
        for cycle, steps in zip(cycles, trips, strict=True):
            notes = {hop_of(step): notes_of(step) for step in steps}
            done.append(Trip(model.name, cycle, follow(stops_of(steps), reader, habits), notes))
        return Surveyed(model, {name: reader.read(each) for name, each in direct.items()}, done)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for station in self._stations:
            station.interrupt()
        self._pool.shutdown()
        for station in self._stations:
            station.close()


def _reach(abilities: Abilities) -> int:
    return len(abilities.exports) + len(abilities.imports)
