"""What svt asks of a tool, and what an adapter answers.

An adapter does two things. Its worker turns a `Request` into the tool's raw `Output`. Its
`observe` turns that output into a typed `Observation`, with no I/O, so that stored output can be
read again years later. Neither ever sees the expected value.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    from svt_adapters.sandbox import Sandbox

STRUCTURAL_CHECK = "structural-check"
CONSTRAINT_EVAL = "constraint-eval"
STATE_EXECUTION = "state-execution"
STATE_SIMULATION = "state-simulation"
ACTION_EXECUTION = "action-execution"
REQUIREMENT_VERDICT = "requirement-verdict"
REFERENCE_RESOLUTION = "reference-resolution"
CONVERT = "convert"
EXPORT_LIBRARY = "export-library"
API_CALL = "api-call"
DESPITE_ERRORS = "despite_errors"


class Phase(StrEnum):
    """Where a fault is found: in parsing, in resolving names, or in checking constraints."""

    SYNTAX = "syntax"
    RESOLUTION = "resolution"
    VALIDATION = "validation"


class Relation(StrEnum):
    """A kind of explicitly written relationship. Each relationship is of one kind only."""

    REDEFINITION = "redefinition"
    SUBSETTING = "subsetting"
    TYPING = "typing"
    SPECIALIZATION = "specialization"


class Format(StrEnum):
    """A form in which tools exchange a model."""

    TEXT = "text"
    JSON = "json"


class Detail(StrEnum):
    """What a JSON export can hold besides the elements that the text states."""

    IMPLIED = "implied"
    """The implied relationships."""
    INHERITED = "inherited"
    """Inherited and imported members, in the derived properties that list them."""
    DERIVED = "derived"
    """Every derived property. One that an element lacks is then null or empty."""


class Input(StrEnum):
    """A kind of file, other than notation, that a tool checks in a `structural-check`."""

    JSON = "json"
    KPAR = "kpar"


class ValueKind(StrEnum):
    """A kind of value, other than a boolean, a number and a string, that a tool can report."""

    QUANTITY = "quantity"
    ELEMENT = "element"
    VECTOR = "vector"
    COMPLEX = "complex"


class VerdictKind(StrEnum):
    """The verdicts of SysML's `VerificationCases::VerdictKind`."""

    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"


@dataclass(frozen=True)
class Abilities:
    """What a tool can be asked. The controls check each ability that it declares."""

    methods: frozenset[str]
    phases: frozenset[Phase]
    positions: bool = True
    exports: frozenset[Format] = frozenset()
    imports: frozenset[Format] = frozenset()
    details: frozenset[Detail] = frozenset()
    inputs: frozenset[Input] = frozenset()
    warnings: bool = False
    """Whether a `structural-check` reports every warning that the tool gives."""
    values: frozenset[ValueKind] = frozenset()
    actions_without_events: bool = False
    """Whether `action-execution` is limited to actions that are sent no events."""


@dataclass(frozen=True)
class Lookup:
    """Asks for the targets of one element's explicit relationships of one kind.

    The subject is a qualified name, or `Owner::@N` for the N-th explicit redefinition, from 0,
    among the features that `Owner` owns.
    """

    subject: str
    relation: Relation = Relation.REDEFINITION


@dataclass(frozen=True)
class Request:
    """One question about the model in `files`, named relative to the staging folder.

    - `structural-check`: load and check it.
    - `constraint-eval`: evaluate `expression` in the scope of `subject`: a usage, whose own
      bindings apply, or a package, or with no subject the root. A constraint's name stands for
      its result.
    - `state-execution`: start the state machine `subject` and send it `events`, one by one.
    - `reference-resolution`: answer each of `lookups`.
    - `convert`: write the whole model as `export`. A `.json` file is API JSON. `details` is
      None for the tool's usual export. Otherwise it lists those of the tool's declared details
      that are wanted, and the export, which may be large, goes in `Output.saved`. With the
      argument `despite_errors`, a tool that can should write what it has of an invalid model.
    - `state-simulation`: as `state-execution`, but the event `after 5 [s]` lets time pass, always
      in seconds. Afterwards read the attributes named in the argument `values`.
    - `action-execution`: run the action `subject`, or those that the part `subject` performs. The
      argument `inputs` maps parameters to expressions. `events` and `values` are as above.
    - `requirement-verdict`: give the verdict of `subject`: a requirement, a satisfy, an analysis
      case or a verification case.
    - `api-call`: there is no model. Find or make the records that the argument `given` names, and
      then make the `calls` to a server of the Systems Modeling API.

    `arguments` is a JSON object. Any other operation has its inputs there.
    """

    method: str
    files: tuple[str, ...]
    subject: str | None = None
    expression: str | None = None
    events: tuple[str, ...] = ()
    lookups: tuple[Lookup, ...] = ()
    export: Format | None = None
    arguments: str | None = None
    details: tuple[Detail, ...] | None = None


@dataclass(frozen=True)
class Output:
    """The command sent to the tool and its raw output, with absolute paths removed.

    `saved` is a file that the tool wrote. It is stored once, compressed.
    """

    command: str
    exit_code: int = 0
    stdout: bytes = b""
    stderr: bytes = b""
    saved: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `file` is one of the request's files; lines count from 1.

    `rules` names the specification's constraints that it may be about, such as
    `validateCaseDefinitionOnlyOneObjective`. It is empty where the adapter does not know.
    """

    is_error: bool
    message: str
    phase: Phase | None = None
    file: str | None = None
    line: int | None = None
    code: str | None = None
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Quantity:
    """A number with a unit, which is written as in the notation: `kg*m/s^2`, `SI::'m²'`."""

    number: Fraction
    unit: str


@dataclass(frozen=True)
class NamedElement:
    """An enumeration literal or another element of the model or the library."""

    qualified_name: str


@dataclass(frozen=True)
class Vector:
    components: tuple[Fraction, ...]


@dataclass(frozen=True)
class Complex:
    real: Fraction
    imaginary: Fraction


Value: TypeAlias = (
    "bool | Fraction | str | Quantity | NamedElement | Vector | Complex | tuple[Value, ...]"
)
"""A number is exact. A tuple is a sequence, and `null` is the empty one."""


@dataclass(frozen=True)
class Checked:
    """The tool checked the model to the end. It rejects it if any diagnostic is an error."""

    diagnostics: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True)
class Evaluated:
    """The value of the expression."""

    value: Value


@dataclass(frozen=True)
class Visited:
    """The states entered, in order, by simple name; the machine itself is not one of them."""

    states: tuple[str, ...]


@dataclass(frozen=True)
class Simulated:
    """A state machine after its last event. States go by their simple names.

    `entered` is in order, and `active` holds the innermost active states: none if the machine has
    ended, and `done` for a state whose substates have. `values` has each attribute that was asked
    for. `untraced` names states whose entry the tool does not report.
    """

    entered: tuple[str, ...]
    active: tuple[str, ...]
    values: Mapping[str, Value] = field(default_factory=dict, hash=False)
    untraced: tuple[str, ...] = ()


@dataclass(frozen=True)
class Completed:
    """The action ran to its end. `values` has each parameter or attribute that was asked for."""

    values: Mapping[str, Value] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Decided:
    """A requirement or an objective that is satisfied is `pass`, and one that is not is `fail`."""

    verdict: VerdictKind


@dataclass(frozen=True)
class Resolved:
    """For each lookup, in order, its targets' qualified names, or None if there is no subject."""

    targets: tuple[tuple[str, ...] | None, ...]


@dataclass(frozen=True)
class Exported:
    """The model as the tool wrote it: notation, or a flat JSON array of API elements.

    `errors` is what the tool found on validating the model that it had read, or None if it did
    not validate it. With errors, `content` is empty if the tool would not write the model.

    By element id, `places` gives `FILE:LINE` where the tool knows it, and `library_ids` the id
    that KerML 9.1 prescribes for a library element to which the tool gives another.
    """

    content: str
    errors: tuple[str, ...] | None = None
    places: Mapping[str, str] = field(default_factory=dict, hash=False)
    library_ids: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class HttpExchange:
    """A request for the named `call`, and its reply. `path` starts at the server's base URL.

    `status` is 0 if there was no reply. `problem` says why the call could not go on.
    """

    call: str
    method: str
    path: str
    sent: str = ""
    status: int = 0
    body: str = ""
    problem: str = ""
    is_next_page: bool = False


@dataclass(frozen=True)
class Exchanged:
    """Every exchange with a server, in order.

    `givens` is a JSON object of the records that the calls start from, or None if they could not
    be had. They were made for this request if `is_own_data`, and else found on the server.
    """

    exchanges: tuple[HttpExchange, ...]
    givens: str | None = None
    is_own_data: bool = False


@dataclass(frozen=True)
class Declined:
    """The tool found errors in the model, or said that it could not work out the answer."""

    reason: str


@dataclass(frozen=True)
class Unsupported:
    """The tool offers no way to ask this question."""

    reason: str


@dataclass(frozen=True)
class Inconclusive:
    """There is no answer to judge: the output is unreadable, or a limit was reached."""

    reason: str


@dataclass(frozen=True)
class Crashed:
    """The tool died or threw. That is never a rejection."""

    reason: str


Observation: TypeAlias = (
    Checked
    | Evaluated
    | Visited
    | Simulated
    | Completed
    | Decided
    | Resolved
    | Exported
    | Exchanged
    | Declined
    | Unsupported
    | Inconclusive
    | Crashed
)


class ToolUnavailable(Exception):
    """The tool cannot be started, so nothing may be recorded."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint


class Interrupted(Exception):
    """The tool gave no complete answer, and its worker must not be used again."""

    def __init__(self, reason: str, output: Output) -> None:
        super().__init__(reason, output)
        self.reason = reason
        self.output = output


class LimitReached(Interrupted):
    """The time limit or the output cap was reached."""


class Died(Interrupted):
    """The tool's process ended in the middle of a request."""


@dataclass(frozen=True)
class Tool:
    """An installed build whose digests have been checked. All paths are absolute.

    `support` holds what else a route needs, such as `java`. `options` holds only those that the
    user changed from their defaults.
    """

    binary: Path
    library: Path | None = None
    version: str = ""
    support: Mapping[str, Path] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)


class Worker(Protocol):
    """A started tool, which answers requests one at a time and keeps no state between them."""

    @property
    def abilities(self) -> Abilities: ...

    @property
    def runtime(self) -> str:
        """The version that the tool reports, and the fixed settings that it runs with."""

    def ask(self, request: Request, folder: Path, timeout: float) -> Output:
        """Send the request for the files in `folder`. Raises `Interrupted`."""

    def close(self) -> None:
        """Release the worker's resources. The sandbox ends the processes."""


class Adapter(Protocol):
    """One route (way of driving a tool) to one implementation."""

    @property
    def route(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes whenever the same output could be observed differently."""

    @property
    def options(self) -> Mapping[str, tuple[str, ...]]:
        """The options that it takes, each with its values, the default first."""

    def start(self, tool: Tool, sandbox: Sandbox) -> Worker:
        """Start the tool, through the sandbox only. Raises `ToolUnavailable`."""

    def observe(self, request: Request, output: Output) -> Observation:
        """Read the output. Whatever it cannot read is `Inconclusive`; it never raises."""
