"""Turning a sysmlv2-testing ledger into segments, in memory.

Its statements go unchanged into format-0 segments. One format-1 segment then says the same in
our records, and binds the old validations and runs to claim digests.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import Quad

from svt.errors import CheckFailed, Refusal
from svt.ledger import layout, register, segments, turtle
from svt.ledger.contents import Contents
from svt.ledger.faults import Fault, Violations
from svt.ledger.index import Index
from svt.ledger.shapes import Batch, engine_named
from svt.ledger.statements import blocks_of, read_inherited
from svt.ledger.terms import parsed
from svt.progress import Progress
from svt.records.base import Key, Named, Revision, id_in, sha256
from svt.records.claims import (
    Case,
    CaseRevision,
    Claim,
    Fixture,
    Intent,
    IntentRevision,
    ResolutionCheck,
    claim_of,
)
from svt.records.ids import person_slug, slug, tidy_name
from svt.records.inherited import TYPE, Adoption, Inherited, inherited
from svt.records.judgement import Outcome
from svt.records.review import Confirmation, Manner, Person, PersonRevision
from svt.records.sources import Citation, CitationRevision, Document, DocumentRevision
from svt.records.store import Draft, V
from svt.records.tools import (
    Designation,
    Implementation,
    ImplementationRevision,
    Party,
    PartyRevision,
    Pin,
    Version,
    VersionRevision,
)
from svt_adapters.protocol import CONSTRAINT_EVAL, REFERENCE_RESOLUTION, Relation

_SUBJECTS_PER_SEGMENT = 3000
_EPOCH = "1970-01-01T00:00:00.000Z"
_REVISED: dict[type[Named], type[Revision]] = {
    Implementation: ImplementationRevision,
    Party: PartyRevision,
    Document: DocumentRevision,
    Citation: CitationRevision,
    Intent: IntentRevision,
}


@dataclass(frozen=True)
class Adopted:
    segments: dict[str, bytes]
    statements: int
    uncounted: list[Key]
    """The runs whose inputs or expectation differ from the current claim's."""

    def index(self) -> Index:
        return Index(segments.Unwritten(self.segments), None)


def statements_in(name: str, content: bytes) -> list[Quad]:
    try:
        return parsed(content.removeprefix(b"\xef\xbb\xbf"))
    except SyntaxError as error:
        fault = Fault("TurtleRule", name, f"it is not Turtle: {error.msg}")
        raise Violations("the ledger is damaged", [fault]) from None


def adopt(root: Path, progress: Progress) -> Adopted:
    """The same files always give the same bytes, so two clones that both migrate agree."""
    paths = [p for p in (*layout.legacy_files(root), root / register.PATH) if p.is_file()]
    triples = {
        triple
        for path in paths
        for triple in statements_in(path.relative_to(root).as_posix(), path.read_bytes())
    }
    try:
        blocks = blocks_of(triples)
    except ValueError as error:
        raise Refusal(f"this ledger cannot be adopted: {error}") from None
    count = len(triples)
    del triples

    old = Draft()
    for done, block in enumerate(blocks, 1):
        old.add(read_inherited(block))
        if done % 1000 == 0 or done == len(blocks):
            progress("reading statements", done, len(blocks))
    ledger_id = sha256("\n".join(blocks))[:32]
    times = (record.time for record in old.every(Inherited))
    time = max((time for time in times if re.fullmatch(r"[\d:T.-]{23}Z", time)), default=_EPOCH)

    header = segments.Header(format=segments.INHERITED_FORMAT, ledger=ledger_id, time=time)
    written = dict(
        segments.compose("inherited", header, blocks[start : start + _SUBJECTS_PER_SEGMENT])
        for start in range(0, len(blocks), _SUBJECTS_PER_SEGMENT)
    )
    adopter = _Adopter(old, Contents(root))
    try:
        adopter.adopt()
    except CheckFailed as error:
        raise _invalid(written, error) from None
    header = header.but(format=segments.FORMAT, parents=tuple(map(segments.digest_in, written)))
    name, content = segments.compose("adoption", header, map(turtle.write, adopter.new.records))
    return Adopted({**written, name: content}, count, adopter.uncounted)


def _invalid(written: dict[str, bytes], error: CheckFailed) -> CheckFailed:
    """Prefer the shapes' violations to `error`, because they are more specific."""
    blocks = [b for name in written for b in segments.parse(name, written[name]).blocks]
    faults = engine_named(None)(Batch(blocks, inherited=True))
    return Violations("the ledger is damaged", faults) if faults else error


class _Adopter:
    def __init__(self, old: Draft, contents: Contents) -> None:
        self._old = old
        self._contents = contents
        self._of_type: dict[str, list[Inherited]] = defaultdict(list)
        for record in old.every(Inherited):
            for rdf_type in record.all(TYPE):
                self._of_type[rdf_type].append(record)
        self.new = Draft()
        self.uncounted: list[Key] = []

    def adopt(self) -> None:
        for kind, revision in _REVISED.items():
            for record in self._of_type[kind.TYPE]:
                self.new.add(kind(id=id_in(record.subject)), _copied(revision, record))
        self._versions()
        validations = defaultdict(list)
        for record in self._of_type[Confirmation.TYPE]:
            validations[record["svt:validates"]].append(record)
        for record in self._of_type[Case.TYPE]:
            input_digest = self._case(record)
            claim = claim_of(self.new, record.subject)
            self._runs(claim, input_digest)
            for validation in validations[record.subject]:
                self._confirmation(claim, validation)

    def _versions(self) -> None:
        ours = {}
        for old in self._of_type[Version.TYPE]:
            version = Version(
                implementation=old["svt:ofImplementation"], commit=old["svt:commitHash"]
            )
            ours[old.subject] = version.key
            self.new.add(version, _copied(VersionRevision, old).but(of=version.key))
            if digests := old.all("svt:artifactDigest"):
                self.new.add(Pin(version=version.key, artifacts=tuple(digests)))
        by_time = sorted(self._of_type[Designation.TYPE], key=lambda old: old.time)
        for of, old in {old["svt:forImplementation"]: old for old in by_time}.items():
            version_key = ours.get(old["svt:designates"], old["svt:designates"])
            self.new.add(Designation(of=of, version=version_key, time=old.time))

    def _case(self, old: Inherited) -> str:
        """Returns the digest that its runs must have given for their inputs."""
        targets = defaultdict(list)
        for check in (inherited(self._old, key) for key in old.all("svt:checksResolution")):
            targets[check["svt:subjectFeature"]].append(check["svt:expectedTarget"])
        checks = [
            ResolutionCheck(subject=subject, relation=Relation.REDEFINITION, targets=tuple(wanted))
            for subject, wanted in targets.items()
        ]
        files = dict(self._files(old))
        revision = _copied(CaseRevision, old).but(
            files=tuple(str(Fixture(name, sha256(data))) for name, data in files.items()),
            checks=tuple(check.key for check in checks),
        )
        self.new.add(Case(id=id_in(old.subject)), *checks, revision)
        return sha256(b"".join(files.values()))

    def _files(self, old: Inherited) -> Iterator[tuple[str, bytes]]:
        for name in sorted(old.all("svt:hasInputFile")):
            path = self._contents.folder(old.subject) / name
            safe = Path(name).name == name and slug(old.subject) == old.subject
            if not safe or not path.is_file() or path.is_symlink():
                message = f"the input file {name!r} of {old.subject} is missing"
                fault = Fault("FixtureRule", self._contents.relative(path.parent), message)
                raise Violations("the ledger is damaged", [fault])
            yield name, path.read_bytes()

    def _runs(self, claim: Claim, input_digest: str) -> None:
        agreeing = []
        for run in self._old.about(claim.key, Inherited):
            inputs = inherited(self._old, run["svt:hasInvocation"])["svt:inputDigest"]
            if inputs == input_digest and _agrees(inherited(self._old, run["earl:result"]), claim):
                agreeing.append(run.subject)
            else:
                self.uncounted.append(run.subject)
        self.new.add(Adoption(case=claim.key, digest=claim.digest, runs=tuple(agreeing)))

    def _confirmation(self, claim: Claim, old: Inherited) -> None:
        who = inherited(self._old, old["prov:wasAssociatedWith"])
        name = tidy_name(who["rdfs:label"]) or id_in(who.subject)
        person = Person(id=person_slug(name) or "unnamed")
        if not self.new.find(person.key):
            self.new.add(person, PersonRevision(of=person.key, name=name))
        self.new.add(
            Confirmation(
                case=claim.key,
                digest=claim.digest,
                basis=tuple(part.key for part in claim.basis),
                person=person.key,
                time=old.time,
                manner=Manner.INHERITED,
                note=old.one("svt:note"),
                original=old.subject,
            )
        )


def _copied(kind: type[V], old: Inherited) -> V:
    """Revisions use the old terms, so each field is found under its own predicate."""
    values: dict[str, Any] = {
        field.name: tuple(old.all(field.predicate)) if field.many else old.one(field.predicate)
        for field in kind.FIELDS
        if field.predicate.startswith(("svt:", "rdfs:")) or field.required
    }
    values["of"] = old.subject
    if missing := [f.predicate for f in kind.FIELDS if f.required and values[f.name] is None]:
        raise CheckFailed(f"{old.subject} lacks {missing[0]}")
    return kind(**values)


def _agrees(result: Inherited, claim: Claim) -> bool:
    """Whether the old comparator, given the current expectation, would give the same outcome."""
    outcome, actual = result["earl:outcome"].removeprefix("earl:"), result["svt:actual"]
    if outcome not in (Outcome.PASSED, Outcome.FAILED):
        return outcome != Outcome.CANT_TELL or not claim.case.has_expectation
    if claim.case.method == REFERENCE_RESOLUTION:
        reached = {tuple(pair.split("->", 1)) for pair in actual.split("; ")}
        wanted = {(check.subject, target) for check in claim.checks for target in check.targets}
        same_question = {pair[0] for pair in reached} == {subject for subject, _ in wanted}
        return same_question and (reached == wanted) == (outcome == Outcome.PASSED)

    def plain(text: str) -> str:
        return text.strip().lower() if claim.case.method == CONSTRAINT_EVAL else text.strip()

    if claim.case.expected is None:
        return False
    expected = plain(claim.case.expected)
    stated = re.match(r"expected='([^']*)'", result["earl:info"])
    same_question = not stated or plain(stated[1]) == expected
    return same_question and (plain(actual) == expected) == (outcome == Outcome.PASSED)
