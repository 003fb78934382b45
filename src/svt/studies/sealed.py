"""A keeper's private folder: sealing cases into it, and attesting runs of them.

Each case has a folder there, with its case file, its salt and its outputs.
"""

import fnmatch
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from svt import atomic
from svt.claims.authoring import Author
from svt.claims.exporting import export_cases
from svt.claims.importing import import_cases
from svt.errors import Refusal
from svt.ledger import gate, turtle
from svt.ledger.faults import Violations
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import summaries
from svt.messages import note
from svt.records.base import Key, sha256
from svt.records.claims import Claim, claim_of
from svt.records.inputs import MAX_FIXTURE_MB
from svt.records.results import Cell, Column
from svt.records.review import person_named
from svt.records.seals import Reveal, Seal, SealConfirmation, SealedRun, commitment_to, output_hash
from svt.records.store import Draft, Store
from svt.results import trials
from svt.results.columns import ColumnResults
from svt.results.runs import JudgedRun
from svt.text import read_bytes, read_text

_CASE, _SECRET, _FILES, _OUTPUTS = "case.yaml", "seal.json", "files", "outputs"


@dataclass(frozen=True)
class SealedCase:
    """One sealed case in its keeper's folder."""

    folder: Path
    salt: str
    seal: Seal

    @classmethod
    def read(cls, folder: Path) -> "SealedCase":
        path = folder / _SECRET
        try:
            data = json.loads(read_text(path, 1, "the seal"))
            seal = Seal(commitment=str(data["commitment"]), keeper=str(data["keeper"]))
            if not re.fullmatch("[0-9a-f]{64}", data["salt"]):
                raise ValueError
        except (ValueError, KeyError, TypeError, RecursionError):
            raise Refusal(f"{path} is damaged", "restore it from your backup") from None
        return cls(folder, data["salt"], seal)

    @property
    def name(self) -> str:
        return self.folder.name

    def output_path(self, run: SealedRun) -> Path:
        return self.folder / _OUTPUTS / f"{run.key}.jsonl"

    def claim(self, ledger: Ledger, author: Author) -> Claim:
        """Put the case into the author's draft, provided that it is the one that was sealed."""
        paths = (self.folder / _FILES).glob("[!.]*")
        _preload(ledger, [read_bytes(path, MAX_FIXTURE_MB, "the input file") for path in paths])
        cases = import_cases(ledger, author, [self.folder / _CASE])
        claims = [claim_of(author.draft, case.key) for case in cases]
        if [commitment_to(self.salt, claim.digest) for claim in claims] != [self.seal.commitment]:
            raise Refusal(
                f"the sealed case {self.name!r} was altered: it does not match its commitment",
                f"restore {self.folder}; to change a case, seal it again under a new id",
            )
        return claims[0]

    def private_claim(self, ledger: Ledger) -> Claim:
        """Load the claim and its files for a run, without writing to the ledger."""
        author = Author(ledger, Draft(ledger.store), update=True)
        claim = self.claim(ledger, author)
        _preload(ledger, list(author.draft.contents.values()))
        return claim


def _preload(ledger: Ledger, files: Sequence[bytes]) -> None:
    ledger.contents.unwritten = {**ledger.contents.unwritten, **{sha256(f): f for f in files}}


def kept_in(store: Store, folder: Path) -> list[SealedCase]:
    cases = [SealedCase.read(path.parent) for path in sorted(folder.glob(f"*/{_SECRET}"))]
    if not cases:
        raise Refusal(f"{folder} holds no sealed case", "seal one: svt sealed add")
    for case in cases:
        if not store.find(case.seal.key):
            raise Refusal(
                f"this ledger has no seal of {case.folder}",
                f"if it belongs here, seal it again: svt sealed add {case.folder / _CASE}",
            )
    return cases


def chosen_in(
    store: Store, folder: Path, patterns: Sequence[str], everything: bool
) -> list[SealedCase]:
    if not (patterns or everything):
        raise Refusal("select cases with --testcase or --all")
    cases = kept_in(store, folder)
    names, wanted = [case.name for case in cases], set()
    for pattern in patterns or ["*"]:
        if not (matches := fnmatch.filter(names, pattern.lower())):
            hint = f"it has: {', '.join(names)}"
            raise Refusal(f"{folder} holds no sealed case {pattern!r}", hint)
        wanted.update(matches)
    return [case for case in cases if case.name in wanted]


def runnable(
    store: Store, chosen: Sequence[SealedCase], by_name: Sequence[str]
) -> list[SealedCase]:
    hint = "its keeper must read it and run: svt sealed confirm"
    ready = []
    for case in chosen:
        if store.about(case.seal.key, Reveal):
            refusal = Refusal(f"{case.name!r} is revealed", "run it with: svt run")
        elif not store.about(case.seal.key, SealConfirmation):
            refusal = Refusal(f"the sealed case {case.name!r} is not confirmed", hint)
        else:
            ready.append(case)
            continue
        if case.name in map(str.lower, by_name):
            raise refusal
        note(f"skipped: {refusal}")
    if not ready:
        raise Refusal("no selected sealed case is confirmed, so nothing was run", hint)
    return ready


def seal(
    ledger: Ledger, draft: Draft, author: Author, files: Sequence[Path], folder: Path, by: str
) -> list[SealedCase]:
    """`author` has a draft of its own, which is never written. `draft` gets only the seals."""
    if folder.resolve().is_relative_to(ledger.root.resolve()):
        raise Refusal(
            f"{folder} is inside the ledger's folder, and would be published with it",
            "keep sealed cases somewhere else",
        )
    keeper = person_named(draft, by)
    claims = [claim_of(author.draft, case.key) for case in import_cases(ledger, author, files)]
    _require_revealable(ledger, author.draft, claims)
    _preload(ledger, list(author.draft.contents.values()))
    sealed = [_new_or_existing(folder / claim.id, claim, keeper) for claim in claims]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for claim, case in zip(claims, sealed, strict=True):
        # The folder comes first: a commitment without its salt could never be revealed.
        if not (case.folder / _SECRET).exists():
            _write(ledger, case, claim)
        draft.add(case.seal)
    return sealed


def _require_revealable(ledger: Ledger, private: Draft, claims: Sequence[Claim]) -> None:
    """A sealed case cannot be edited, so refuse now whatever would block its reveal."""
    if not claims:
        raise Refusal("the files hold no case to seal")
    public = {summary.digest for summary in summaries(ledger.store)}
    for claim in claims:
        if ledger.store.find(claim.key) or claim.digest in public:
            raise Refusal(f"test case {claim.id!r} is already public, so it cannot be sealed")
        if claim.lacks_grounds:
            raise Refusal(f"test case {claim.id!r} needs a citation before it is sealed")
    blocks = [turtle.write(record) for record in private.records]
    if faults := gate.faults_in(private, private.records, blocks, ledger.progress):
        raise Violations("it could never be revealed, so nothing was sealed", faults)


def _new_or_existing(folder: Path, claim: Claim, keeper: Key) -> SealedCase:
    if not (folder / _SECRET).exists():
        if (folder / _CASE).exists():
            raise Refusal(f"{folder / _CASE} already exists", "choose another --folder")
        salt = os.urandom(32).hex()
        commitment = commitment_to(salt, claim.digest)
        return SealedCase(folder, salt, Seal(commitment=commitment, keeper=keeper))
    case = SealedCase.read(folder)
    if case.seal != Seal(commitment=commitment_to(case.salt, claim.digest), keeper=keeper):
        message = f"{folder} already holds another claim of this id, or another keeper's"
        raise Refusal(message, "a sealed case cannot change: give this one a new id")
    return case


def _write(ledger: Ledger, case: SealedCase, claim: Claim) -> None:
    """The case file includes its intent and citations, since the ledger's may change."""
    text = export_cases(ledger, [claim])
    for fixture in (*claim.case.fixtures, *claim.case.twin_fixtures):
        if fixture.sha256 in text:
            content = ledger.contents.unwritten[fixture.sha256]
            atomic.write(case.folder / _FILES / fixture.sha256, content)
    atomic.write(case.folder / _CASE, text.encode())
    secret = {"commitment": case.seal.commitment, "keeper": case.seal.keeper, "salt": case.salt}
    atomic.write(case.folder / _SECRET, f"{json.dumps(secret, indent=2)}\n".encode())


class SealedRunWriter:
    """The destination of `svt sealed run`. `cases` are the sealed cases, by their claims' keys."""

    def __init__(self, ledger: Ledger, cases: Mapping[Key, SealedCase]) -> None:
        self._ledger, self._cases = ledger, cases

    def earlier(self, column: Column) -> list[Cell]:
        return [
            Cell(case, column, run.outcome)
            for case, sealed_case in self._cases.items()
            for run in self._ledger.store.about(sealed_case.seal.key, SealedRun)
            if Column.of(run.version, run.options) == column
        ]

    def keep(self, judged_runs: Sequence[JudgedRun]) -> list[JudgedRun]:
        with self._ledger.writing("sealed") as draft:
            runs = [(run, _attest(draft, self._cases[run.claim.key], run)) for run in judged_runs]
        return [replace(run, result=run.as_result(record.key, record.KIND)) for run, record in runs]

    def counted(self, column: ColumnResults) -> ColumnResults:
        return column


def _attest(draft: Draft, case: SealedCase, judged_run: JudgedRun) -> SealedRun:
    """Record the outcome and a hash of the output. The output itself stays with the keeper."""
    raw = judged_run.raw
    setups = [step.setup for step in raw.steps]
    run = SealedRun(
        seal=case.seal.key,
        version=raw.target.version.key,
        options=raw.target.option_words,
        setups=tuple(setup.key for setup in setups),
        outcome=judged_run.verdict.outcome,
        output_hash=output_hash(case.salt, raw.time, raw.output_digest),
        time=raw.time,
    )
    atomic.write(case.output_path(run), trials.as_lines([trials.Trial.of(judged_run, raw.time)]))
    draft.add(*setups, run)
    return run
