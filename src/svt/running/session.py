"""A warm tool, started only if it matches its pins and trusted only while its controls pass."""

import contextlib
import platform
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from svt.errors import Refusal
from svt.methods import controls_for
from svt.methods.controls import Control
from svt.methods.steps import (
    FIRST_ATTEMPT,
    UNSUPPORTED,
    Step,
    Verification,
    input_digest,
    operation_of,
)
from svt.records.base import Key
from svt.records.runs import Setup
from svt.results.runs import Target
from svt.text import visible
from svt.toolchain.build import Build, Digests
from svt_adapters import wire
from svt_adapters.plugin import BuildRequest
from svt_adapters.protocol import (
    Abilities,
    Crashed,
    Died,
    Inconclusive,
    Interrupted,
    LimitReached,
    Observation,
    Output,
    Request,
    ToolUnavailable,
    Unsupported,
    Worker,
)
from svt_adapters.sandbox import Sandbox

DEFAULT_TIMEOUT, LONGEST_TIMEOUT = 120.0, 86_400
# A short limit on cases must not fail a tool that is merely slow to warm up.
_LEAST_CONTROL_TIMEOUT = 20.0


class Stopped(Exception):
    """The session was closed during a request, so its answer must be discarded."""


class ControlFailed(Refusal):
    """A process answered a control wrongly straight after a request, and so did a fresh one."""


def build_request_for(target: Target) -> BuildRequest:
    version = target.version
    label = version.label if version.commit else None
    return BuildRequest(
        version.implementation, label, version.commit, target.binary, target.library, target.options
    )


def checked_digests(target: Target, build: Build) -> Digests:
    """What is on disk, provided that the version's pins allow it."""
    version, digests = target.version, build.measure()
    add = f"svt version add-artifact-digest --implementation {version.implementation}"
    add += f" --version {version.commit} --digest {digests.tool}"
    if digests.tool not in version.artifacts:
        state = (
            "matches no pin of" if version.artifacts else "cannot be checked: nothing is pinned for"
        )
        raise Refusal(
            f"the binary's digest (sha256 {digests.tool}) {state} {version}",
            f"{build.remedy}\nif this truly is a build of that commit: {add}",
        )
    if version.libraries and digests.library not in version.libraries:
        found = f"sha256 {digests.library}" if digests.library else "none is given"
        raise Refusal(f"the library's digest ({found}) matches no pin of {version}", build.remedy)
    return digests


class _Failure(NamedTuple):
    """`interrupted` means that the control got no answer, rather than a wrong one."""

    control: Control
    fault: str | None
    interrupted: bool

    def __str__(self) -> str:
        return f"'{self.control.name}': {self.fault or 'its process ended'}"


class ToolSession:
    """One thread asks; any thread may close. `operations` are those that will be requested."""

    def __init__(
        self,
        target: Target,
        build: Build,
        timeout: float = DEFAULT_TIMEOUT,
        operations: frozenset[str] | None = None,
    ) -> None:
        self.target = target
        self._build = build
        self._timeout = timeout
        self._operations = operations
        self._unverifiable: dict[str, str] = {}
        self.verifies_each_answer = False
        self.runs_only_needed_controls = False
        self._lock = threading.Lock()
        self._closed = False
        self._sandbox: Sandbox | None = None
        self._worker: Worker | None = None
        self._setup: Setup | None = None
        self._processes: frozenset[int] = frozenset()
        self._verification = Verification()
        self._shared: dict[tuple[Request, str], tuple[list[Step], set[Key]]] = {}

    @property
    def name(self) -> str:
        return str(self.target.version)

    @property
    def abilities(self) -> Abilities:
        return self._started().abilities

    @property
    def setup(self) -> Setup:
        self._started()
        assert self._setup
        return self._setup

    def ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        """The answer is the last step. It counts once `check_controls` has verified it.

        With `verifies_each_answer` that is done at once, and may raise `ControlFailed`.
        """
        self._need(request)
        if not self.verifies_each_answer:
            return self._ask(role, request, files)
        for _ in range(2):
            *earlier, step = self._ask(role, request, files)
            failure = self._run_controls()
            if step.is_verified:
                return [*earlier, step]
        if failure and not failure.interrupted:
            hint = f"see: svt doctor\n{failure.control.listing()}"
            raise ControlFailed(f"{self.target} failed the control {failure}", hint)
        observation = step.observation
        if not step.interrupted:
            cause = f"failed the control {failure}" if failure else "was replaced"
            observation = Inconclusive(f"the process that gave this answer then {cause}")
        unanswered = replace(step, observation=observation, interrupted=True, verification=None)
        return [*earlier, unanswered]

    def probe(self, role: str, request: Request, files: Mapping[str, bytes]) -> Step:
        """One attempt, which only guides a search: a crash is not repeated, and nothing counts."""
        self._need(request)
        return self._attempt(role, request, files, self._timeout)

    def _need(self, request: Request) -> None:
        """A slow control runs only once its operation is needed."""
        if self._operations is not None and operation_of(request) not in self._operations:
            self._operations |= {operation_of(request)}
            self._run_controls()

    def stop_needing(self, operation: str) -> None:
        """Its controls no longer stand in the way of other operations, until it is asked again."""
        self._operations = self._operations and self._operations - {operation}

    def why_unverifiable(self, operation: str) -> str | None:
        return self._unverifiable.get(operation)

    def ask_once(
        self, case: Key, role: str, request: Request, files: Mapping[str, bytes]
    ) -> list[Step]:
        question = (request, input_digest(files))
        steps, cases = self._shared.get(question, ([], set()))
        if not steps or case in cases or not self._can_count(steps[-1]):
            try:
                steps = self.ask(role, request, files)
            except ControlFailed as error:
                # Otherwise every case would ask it again, and lose its other answers.
                step = self.not_asked(role, request, files, why := f"after this model, {error}")
                steps = [replace(step, observation=Inconclusive(why))]
            steps = [replace(step, witness=files) for step in steps]
            self._shared[question] = steps, (cases := set())
        cases.add(case)
        return steps

    def _can_count(self, step: Step) -> bool:
        is_pending = step.verification is self._verification and not self.verifies_each_answer
        return step.is_verified or is_pending

    def _ask(self, role: str, request: Request, files: Mapping[str, bytes]) -> list[Step]:
        """A crash counts only if it happens again in a fresh process that passed its controls."""
        first = self._attempt(role, request, files, self._timeout)
        if not isinstance(first.observation, Crashed):
            return [first]
        self._retire()
        again = self._attempt(role, request, files, self._timeout)
        if isinstance(again.observation, Crashed):
            # A process that caught its own fault may go on, if it still passes every control.
            self._run_controls()
        return [replace(first, role=role + FIRST_ATTEMPT), again]

    def not_asked(self, role: str, request: Request, files: Mapping[str, bytes], why: str) -> Step:
        output = Output(UNSUPPORTED, -1, stderr=why.encode())
        return Step(role, self.setup, request, input_digest(files), output, Unsupported(why), True)

    def check_controls(self) -> str | None:
        """Verify the present process's answers, or end it and say which control it failed.

        Answers of a process that is already gone are never verified.
        """
        failure = self._run_controls()
        return f"{self.target} failed the control {failure}" if failure else None

    def _run_controls(self) -> "_Failure | None":
        if self._worker is None:
            return None
        verification = self._verification
        try:
            controls = controls_for(
                self._worker.abilities, self._operations, only_needed=self.runs_only_needed_controls
            )
        except ValueError as error:
            raise Refusal(f"the answers of {self.target} cannot be verified: {error}") from None
        for control in controls:
            step, fault = self._ask_control(control)
            if fault or verification is not self._verification:
                self._retire()
                return _Failure(control, fault, step.interrupted or not fault)
        verification.passed = True
        self._verification = Verification()
        return None

    def fault_in(self, control: Control) -> str | None:
        return self._ask_control(control)[1]

    def _ask_control(self, control: Control) -> tuple[Step, str | None]:
        abilities = self.start().abilities
        timeout = max(self._timeout, _LEAST_CONTROL_TIMEOUT)
        step = self._attempt("control", control.request, control.files, timeout)
        return step, control.fault(abilities, step.observation)

    def start(self) -> Worker:
        """The worker, whether or not it would pass its controls."""
        if self._worker:
            return self._worker
        build, version = self._build, self.target.version
        digests = checked_digests(self.target, build)
        with self._lock:
            if self._closed:
                raise Stopped
            sandbox = self._sandbox = build.sandbox()
        try:
            worker = build.adapter.start(build.tool, sandbox)
        except (ToolUnavailable, Interrupted) as error:
            self._retire()
            reason, hint = error.args[0], getattr(error, "hint", None)
            raise Refusal(f"{self.target} cannot be started: {reason}", hint) from error
        self._worker = worker
        self._setup = Setup(
            version=version.key,
            tool_digest=digests.tool,
            library_digest=digests.library,
            library_pinned=bool(version.libraries),
            route=build.adapter.route,
            adapter_version=build.adapter.version,
            abilities=wire.dumps(wire.abilities_to_json(worker.abilities)),
            options=tuple(f"{name}={value}" for name, value in build.tool.options.items()),
            runtime=visible(worker.runtime)[:500],
            platform=f"{platform.system()} {platform.machine()}",
            had_network=sandbox.has_network,
            passed=build.passed,
        )
        return worker

    def interrupt(self) -> None:
        """End the tool's processes, from any thread."""
        with self._lock:
            self._closed = True
            if self._sandbox:
                self._sandbox.close()

    def close(self) -> None:
        self.interrupt()
        self._retire()

    def _started(self) -> Worker:
        if self._worker is None:
            self.start()
            assert self._sandbox
            at_start = self._sandbox.running()
            if failure := self._run_controls():
                operation = failure.control.verifies or ""
                if failure.control.is_advisory and operation in (self._operations or ()):
                    self._unverifiable[operation] = f"the tool failed the control {failure}"
                    self.stop_needing(operation)
                    return self._started()
                hint = "none of its further results count; see: svt doctor"
                hint += f"\n{failure.control.listing()}"
                raise Refusal(f"{self.target} failed the control {failure}", hint)
            self._processes = at_start & self._sandbox.running()
        assert self._worker
        return self._worker

    def _retire(self) -> None:
        worker, self._worker = self._worker, None
        self._processes, self._verification = frozenset(), Verification()
        if self._sandbox:
            self._sandbox.close()
        if worker:
            worker.close()

    def _attempt(
        self, role: str, request: Request, files: Mapping[str, bytes], limit: float
    ) -> Step:
        worker, setup = self._started(), self.setup
        assert self._sandbox
        verification: Verification | None = self._verification
        observation: Observation
        try:
            with self._sandbox.staged(files) as folder:
                output = worker.ask(request, folder, limit)
            observation, interrupted = self._build.adapter.observe(request, output), False
        except Interrupted as error:
            output, interrupted = error.output, True
            observation = (Crashed if isinstance(error, Died) else Inconclusive)(error.reason)
            # Any other disturbance may be left over from an earlier request.
            if isinstance(error, LimitReached):
                verification = None
        except Exception as error:
            # An adapter's own fault says nothing of the tool, and anyone may write an adapter.
            if self._closed:
                raise Stopped from error
            cause = f"{type(error).__name__}: {error}"
            raise Refusal(f"the adapter of {self.target} failed: {cause}") from error
        if self._closed:
            raise Stopped
        # An adapter that restarts its tool by itself has replaced the process all the same.
        if interrupted or not self._processes <= self._sandbox.running():
            self._retire()
        if isinstance(observation, Crashed):
            verification = None
        digest = input_digest(files)
        return Step(role, setup, request, digest, output, observation, interrupted, verification)


@contextlib.contextmanager
def verifying_each_answer(sessions: Sequence[ToolSession]) -> Iterator[None]:
    try:
        for session in sessions:
            session.verifies_each_answer = True
        yield
    finally:
        for session in sessions:
            session.verifies_each_answer = False
