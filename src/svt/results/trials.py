"""Trial results: kept as JSON Lines beside the index, and never in the ledger."""

import base64
import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svt import atomic
from svt.errors import Refusal
from svt.ledger import database
from svt.methods.steps import Step
from svt.records.base import Key, id_in, sha256
from svt.records.claims import Case, CaseRevision, Claim, IntentRevision, ResolutionCheck
from svt.records.ids import checked_id
from svt.records.judgement import Outcome
from svt.records.results import Column, Result
from svt.records.runs import Verdict
from svt.records.sources import CitationRevision, Cited, DocumentRevision
from svt.records.tools import PinnedVersion
from svt.results.packing import step_from_json, step_to_json
from svt.results.runs import JudgedRun
from svt.text import read_text

FORMAT = 1
TRIAL = "trial"
_LARGEST_MB = 2000


@dataclass(frozen=True)
class FileClaim:
    """A claim that was tried from a case file, with its files' bytes by digest."""

    claim: Claim
    contents: Mapping[str, bytes]


@dataclass(frozen=True)
class Trial:
    """`batch` is when its command started; a later batch replaces an earlier one's results."""

    case: Key
    digest: str
    version: PinnedVersion
    options: str
    batch: str
    time: str
    verdict: Verdict
    steps: tuple[Step, ...]
    source: FileClaim | None = None
    """Set where the ledger did not hold the claim, so that the trial can be shown without it."""

    @classmethod
    def of(cls, run: JudgedRun, batch: str, source: FileClaim | None = None) -> "Trial":
        raw, claim = run.raw, run.claim
        version, options = raw.target.version, raw.target.column.options
        time, steps = raw.time, raw.steps
        verdict = run.verdict
        return cls(claim.key, claim.digest, version, options, batch, time, verdict, steps, source)

    @property
    def column(self) -> Column:
        return Column(self.version.key, self.options)

    @property
    def result(self) -> Result:
        key = f"{TRIAL}-{sha256(f'{self.case} {self.column} {self.time} {self.verdict}')[:16]}"
        return Result(key, TRIAL, self.case, self.digest, self.column, self.time, (self.verdict,))


def latest(trials: Iterable[Trial]) -> list[Trial]:
    """For each claim and column, the trials of the last batch that tried it."""
    groups: dict[tuple[Column, Key, str], dict[Key, Trial]] = defaultdict(dict)
    for trial in trials:
        groups[trial.column, trial.case, trial.digest][trial.result.key] = trial
    kept = []
    for key in sorted(groups):
        last = max(trial.batch for trial in groups[key].values())
        kept += sorted((t for t in groups[key].values() if t.batch == last), key=lambda t: t.time)
    return kept


class Trials:
    """The trials of one ledger, a file for each column."""

    def __init__(self, state: Path) -> None:
        self._state = state
        self._folder = state / "trials"

    def all(self) -> list[Trial]:
        return [trial for path in sorted(self._folder.glob("*.jsonl")) for trial in read(path)]

    def add(self, trials: Iterable[Trial]) -> None:
        from filelock import FileLock

        files: dict[Path, list[Trial]] = defaultdict(list)
        for trial in trials:
            files[self._folder / f"{sha256(' '.join(trial.column))[:16]}.jsonl"].append(trial)
        database.make_private_folder(self._state)
        with FileLock(self._state / "trials.lock"):
            for path, new in files.items():
                kept = read(path) if path.exists() else []
                atomic.write(path, as_lines(latest([*kept, *new])))

    def clear(self) -> None:
        for path in self._folder.glob("*.json*"):
            path.unlink()


def as_lines(trials: Sequence[Trial]) -> bytes:
    """A step that trials share has a line of its own, and they give its number."""
    steps = dict.fromkeys(step for trial in trials for step in trial.steps if step.witness)
    shared = {step: number for number, step in enumerate(steps, 1)}
    lines = [{"format": FORMAT, "shared": n, **step_to_json(step)} for step, n in shared.items()]
    lines += (_to_json(trial, shared) for trial in trials)
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def read(path: Path) -> list[Trial]:
    trials: list[Trial] = []
    shared: dict[int, Step] = {}
    unpacked = 0
    for number, line in enumerate(read_text(path, _LARGEST_MB, "the trial file").split("\n"), 1):
        try:
            if not line.strip():
                continue
            if (data := json.loads(line))["format"] != FORMAT:
                raise ValueError(f"its format is {data['format']}, and this svt reads {FORMAT}")
            if "shared" in data:
                steps = [shared.setdefault(data["shared"], step_from_json(data))]
            else:
                trials.append(_from_json(data, shared))
                steps = [step for step in trials[-1].steps if not step.witness]
            if (
                unpacked := unpacked + sum(len(s.output.saved) for s in steps)
            ) > _LARGEST_MB * 2**20:
                raise ValueError(f"its exports are over the limit of {_LARGEST_MB} MB")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise Refusal(
                f"{path}:{number}: this is not a saved trial result ({error!r})",
                "svt try --save FILE writes them; svt trial clear deletes the saved ones",
            ) from None
    return trials


def _to_json(trial: Trial, shared: Mapping[Step, int]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "testcase": id_in(trial.case),
        "digest": trial.digest,
        "version": dataclasses.asdict(trial.version),
        "options": trial.options,
        "batch": trial.batch,
        "time": trial.time,
        "verdict": dataclasses.asdict(trial.verdict),
        "steps": [shared.get(step) or step_to_json(step) for step in trial.steps],
        "source": trial.source and _source_to_json(trial.source),
    }


def _source_to_json(source: FileClaim) -> dict[str, Any]:
    contents = {key: base64.b64encode(data).decode() for key, data in source.contents.items()}
    return {**dataclasses.asdict(source.claim), "contents": contents}


def _source_from_json(data: dict[str, Any], case: Key, digest: str) -> FileClaim:
    claim = Claim(
        CaseRevision(**data["case"]),
        IntentRevision(**data["intent"]),
        tuple(
            Cited(CitationRevision(**source["citation"]), DocumentRevision(**source["document"]))
            for source in data["sources"]
        ),
        tuple(ResolutionCheck(**check) for check in data["checks"]),
    )
    contents = {sha256(each): each for each in map(base64.b64decode, data["contents"].values())}
    names = [fixture.name for fixture in (*claim.case.fixtures, *claim.case.twin_fixtures)]
    if (claim.key, claim.digest) != (case, digest) or any(Path(n).name != n for n in names):
        raise ValueError("its claim is not the one that was tried")
    return FileClaim(claim, contents)


def _from_json(data: dict[str, Any], shared: Mapping[int, Step]) -> Trial:
    version = data["version"]
    version |= {key: tuple(version[key]) for key in ("artifacts", "libraries")}
    version["implementation"] = checked_id(version["implementation"], "implementation")
    verdict = Verdict(**data["verdict"])
    steps = (shared[s] if isinstance(s, int) else step_from_json(s) for s in data["steps"])
    case = Case(id=checked_id(data["testcase"], Case.NOUN)).key
    return Trial(
        case,
        data["digest"],
        PinnedVersion(**version),
        data["options"],
        data["batch"],
        data["time"],
        verdict.but(outcome=Outcome(verdict.outcome).value),
        tuple(steps),
        _source_from_json(data["source"], case, data["digest"]) if data.get("source") else None,
    )
