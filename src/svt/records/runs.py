"""Runs, the verdicts on them, and what people add to them."""

from dataclasses import dataclass
from typing import Annotated

from svt.records.base import Form, Key, Named, Record, Term, Time, flag, link, record
from svt.records.claims import Fixture
from svt.records.review import ClaimDigest, Who

FINDINGS = ("tool", "claim", "harness", "specification")
"""What a person can blame a result on. `specification` means that its text is unclear."""


@record("agent", "earl:Software")
class Agent(Named):
    NOUN = "agent"


ASSERTOR = Agent(id="svt-cli")


@record("setup", "svtx:Setup")
class Setup(Record):
    """A started tool: the exact build, how it was driven, and what it could do."""

    version: Annotated[Key, link("svtx:startedVersion")]
    tool_digest: Annotated[str, Term("svt:toolDigest")]
    library_digest: Annotated[str | None, Term("svtx:libraryDigest")] = None
    library_pinned: Annotated[bool, flag("svtx:libraryPinned")] = False
    route: Annotated[str, Term("svtx:route")]
    adapter_version: Annotated[str, Term("svtx:adapterVersion")]
    abilities: Annotated[str, Term("svtx:abilities")]
    options: Annotated[tuple[str, ...], Term("svtx:option")] = ()
    runtime: Annotated[str, Term("svt:toolVersion")]
    platform: Annotated[str, Term("svtx:platform")]
    had_network: Annotated[bool, flag("svtx:hadNetwork")] = False
    passed: Annotated[tuple[str, ...], Term("svtx:passedThrough")] = ()

    @property
    def is_pinned(self) -> bool:
        """A server at a URL is not. Its `tool_digest` is only that of the version it reports."""
        return self.route != "url"


@record("invocation", "svt:Invocation")
class Invocation(Record):
    """One request and its answer. It has no time, so a repeat's identical output is stored once.

    Output that is large, or not UTF-8, goes in a blob, named by the matching `_blob` field.
    A saved file is a gzip blob. `witness` lists input files that are no part of the claim.
    """

    order: Annotated[int, Term("svtx:order", Form.INTEGER)]
    role: Annotated[str, Term("svtx:role")]
    setup: Annotated[Key, link("svtx:usedSetup")]
    request: Annotated[str, Term("svtx:request")]
    input_digest: Annotated[str, Term("svt:inputDigest")]
    command: Annotated[str, Term("svt:command")]
    exit_code: Annotated[int, Term("svt:exitCode", Form.INTEGER)]
    stdout: Annotated[str | None, Term("svt:stdout")] = None
    stdout_blob: Annotated[str | None, Term("svtx:stdoutBlob")] = None
    stderr: Annotated[str | None, Term("svt:stderr")] = None
    stderr_blob: Annotated[str | None, Term("svtx:stderrBlob")] = None
    observation: Annotated[str | None, Term("svtx:observation")] = None
    observation_blob: Annotated[str | None, Term("svtx:observationBlob")] = None
    saved_blob: Annotated[str | None, Term("svtx:savedBlob")] = None
    witness: Annotated[tuple[str, ...], Term("svtx:witnessFile")] = ()
    interrupted: Annotated[bool, flag("svtx:interrupted")] = False

    @property
    def blobs(self) -> list[str]:
        outputs = (self.stdout_blob, self.stderr_blob, self.observation_blob, self.saved_blob)
        return [*filter(None, outputs), *(Fixture.parse(line).sha256 for line in self.witness)]


def cell_topic(case: Key, version: Key) -> str:
    return f"{case} {version}"


@dataclass(frozen=True, kw_only=True)
class Execution(Record):
    """One execution of a confirmed claim on a pinned version."""

    case: Annotated[Key, link("earl:test")]
    digest: ClaimDigest
    confirmation: Annotated[Key, link("svtx:confirmedBy")]
    version: Annotated[Key, link("earl:subject")]
    through: Annotated[tuple[Key, ...], link("svtx:alsoTested")] = ()
    options: Annotated[tuple[str, ...], Term("svtx:option")] = ()
    invocations: Annotated[tuple[Key, ...], link("svt:hasInvocation")]
    output_digest: Annotated[str, Term("svtx:outputDigest")]
    party: Annotated[Key | None, link("svt:ranBy")] = None
    assertor: Annotated[Key, link("earl:assertedBy")] = ASSERTOR.key
    time: Time

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.case, cell_topic(self.case, self.version))


@record("run", "svt:TestRun")
class Run(Execution):
    """The first execution to give its answer."""


@dataclass(frozen=True, kw_only=True)
class Repeat(Execution):
    run: Annotated[Key, link("svt:concernsRun")]


@record("reconfirmation", "svtx:Reconfirmation")
class Reconfirmation(Repeat):
    """The same party got the same answer again."""


@record("reproduction", "svt:Reproduction")
class Reproduction(Repeat):
    """Another party got the same answer."""


@record("verdict", "svtx:Verdict")
class Verdict(Record):
    """The outcome of an execution under one version of our rules."""

    execution: Annotated[Key, link("prov:wasGeneratedBy")]
    outcome: Annotated[str, Term("earl:outcome", Form.EARL)]
    actual: Annotated[str | None, Term("svt:actual")] = None
    reason: Annotated[str, Term("earl:info")]
    unchecked: Annotated[tuple[str, ...], Term("svtx:unchecked")] = ()
    score: Annotated[str | None, Term("svtx:score")] = None
    library: Annotated[str | None, Term("svtx:libraryExport")] = None
    rules: Annotated[str, Term("svtx:rules")]
    """The comparators' version, a slash, and the adapters' versions."""
    supersedes: Annotated[tuple[Key, ...], link("svtx:supersedes")] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.execution,)


@dataclass(frozen=True, kw_only=True)
class Remark(Record):
    run: Annotated[Key, link("svt:concernsRun")]
    person: Who
    time: Time

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.run,)


@record("annotation", "svt:Annotation")
class Annotation(Remark):
    comment: Annotated[str, Term("svt:comment")]
    finding: Annotated[str | None, Term("svtx:finding")] = None
    reply: Annotated[str | None, Term("svtx:maintainersReply")] = None


@record("issuelink", "svt:IssueLink")
class IssueLink(Remark):
    url: Annotated[str, Term("svt:issueURL", Form.URL)]
    label: Annotated[str | None, Term("svt:issueLabel")] = None
