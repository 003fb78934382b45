"""Tools that stay running, to be asked about many models."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

from svt.errors import Refusal
from svt.explore.answers import ToolAnswer
from svt.explore.source import Files
from svt.methods.exports import export_request
from svt.methods.steps import MODEL, Step, Verification
from svt.records.base import Key
from svt.results.runs import Target
from svt.running.session import ToolSession, verifying_each_answer
from svt.toolchain.build import Build
from svt.waiting import map_in
from svt_adapters.protocol import (
    CONVERT,
    STRUCTURAL_CHECK,
    Abilities,
    Format,
    Inconclusive,
    Request,
)

ReadyTools: TypeAlias = Sequence[tuple[Target, Mapping[Key, Build]]]
T = TypeVar("T")


class WarmTool:
    """Controls follow each answer only if `verified`. Other answers may guide a search, no more."""

    def __init__(self, target: Target, build: Build, timeout: float, *, verified: bool) -> None:
        self.target, self.calls, self.timeouts = target, 0, 0
        self.session = ToolSession(target, build, timeout, frozenset({STRUCTURAL_CHECK}))
        self.session.verifies_each_answer = verified
        self.session.runs_only_needed_controls = True
        self._verifications: dict[int, Verification | None] = {}

    def __str__(self) -> str:
        return str(self.target)

    @property
    def abilities(self) -> Abilities:
        """Starts the tool. Raises `Refusal` if it cannot start, or fails a control."""
        return self.session.abilities

    def ask(self, role: str, request: Request, files: Files) -> list[Step]:
        self.calls += 1
        if self.session.verifies_each_answer:
            return self.session.ask(role, request, files)
        step = self.session.probe(role, request, files)
        self._verifications[id(step.verification)] = step.verification
        self.timeouts += step.interrupted and isinstance(step.observation, Inconclusive)
        return [step]

    def verified(self, work: Callable[[], T]) -> T:
        """The controls follow all of the work. If they fail to verify it, each answer."""
        self._verifications.clear()
        result = work()
        self.session.check_controls()
        if all(each and each.passed for each in self._verifications.values()):
            return result
        with verifying_each_answer([self.session]):
            return work()

    def check(self, files: Files) -> ToolAnswer:
        if STRUCTURAL_CHECK not in self.abilities.methods:
            raise Refusal(f"{self} does not check models")
        request = Request(STRUCTURAL_CHECK, tuple(files))
        return ToolAnswer.of(self.ask(MODEL, request, files)[-1].observation)

    def export(self, files: Files, *, with_details: bool = False) -> Step:
        plain = Request(CONVERT, tuple(files), export=Format.JSON)
        request = export_request(files, self.abilities) if with_details else plain
        return self.ask(MODEL, request, files)[-1]


class WarmTools(list[WarmTool]):
    """Each has a thread to run in."""

    def __init__(self, tools: Iterable[WarmTool]) -> None:
        super().__init__(tools)
        self.pool = ThreadPoolExecutor(len(self) or 1)

    def each(self, work: Callable[[WarmTool], T]) -> list[T]:
        return map_in(self.pool, work, self)


@contextlib.contextmanager
def warm_tools(ready: ReadyTools, timeout: float, *, verified: bool) -> Iterator[WarmTools]:
    """However the block ends, every tool is ended."""
    tools = WarmTools(
        WarmTool(target, builds[target.version.key], timeout, verified=verified)
        for target, builds in ready
    )
    sessions = [tool.session for tool in tools]
    try:
        yield tools
    finally:
        for session in sessions:
            session.interrupt()
        tools.pool.shutdown(cancel_futures=True)
        for session in sessions:
            session.close()
