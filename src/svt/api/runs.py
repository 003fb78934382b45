"""Use cases that run cases on tools: `run`, `try`, `sealed run` and `rescore`."""

import contextlib
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from svt import atomic
from svt.api.shapes import Data
from svt.claims.authoring import Author
from svt.claims.importing import import_cases
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note, warn
from svt.records.base import ID_NAMESPACE, id_in, sha256
from svt.records.changes import Change
from svt.records.claims import Apart, Case, Claim, claim_of
from svt.records.runs import Execution
from svt.records.store import Draft, named
from svt.records.tools import Implementation, Party, versions
from svt.reports import baseline as baselines
from svt.results import trials
from svt.results.columns import joined
from svt.results.runs import JudgedRun, Target
from svt.running.batch import BatchOptions, Destination, run_batch
from svt.running.models import NOTATIONS
from svt.running.recording import Recorder, confirmed_claims
from svt.running.rescoring import rescored
from svt.running.runners import SEGMENT_RUNS
from svt.running.targets import ToolSelection
from svt.running.trying import TrialWriter
from svt.studies import sealed
from svt.studies.sealed import SealedRunWriter
from svt.text import plural
from svt.toolchain.config import config_file

OnResult: TypeAlias = Callable[[Data], None]


@dataclass(frozen=True, kw_only=True)
class CiOptions:
    """What a batch is compared with, what fails it, and the files that it writes."""

    fail_on: Sequence[str] = ()
    included: frozenset[Apart] = frozenset()
    """The kinds of case, usually counted apart, that can fail it too."""
    baseline: Path | None = None
    write_baseline: Path | None = None
    junit: Path | None = None
    summary: Path | None = None


class RunRequest(NamedTuple):
    selection: Selection
    everything: bool
    tools: ToolSelection
    batch: BatchOptions
    ci: CiOptions


class FinishedBatch:
    """A batch's results. A resumed batch is judged whole, with its earlier part."""

    def __init__(
        self,
        ledger: Ledger,
        request: RunRequest,
        claims: Sequence[Claim],
        destination: Destination,
        on_result: OnResult | None,
    ) -> None:
        self._ledger, self._request = ledger, request
        path = request.ci.baseline
        known = baselines.read(path) if path else None

        def check_targets(targets: Sequence[Target]) -> None:
            if path and known is not None:
                baselines.require_for(known, path, targets)

        def report(run: JudgedRun) -> None:
            if on_result:
                on_result(_as_data(run))

        tools, options = request.tools, request.batch
        self.batch = run_batch(ledger, claims, tools, options, destination, report, check_targets)
        self.claims = {claim.key: claim for claim in claims}
        self.open_cases = {claim.key for claim in claims if not claim.case.has_expectation}
        self.columns = joined([*self.batch.resumed, *self.batch.columns])
        self.changes = None if known is None else baselines.compare_all(known, self.columns)

    def conclude(self) -> int:
        """Write the files that were asked for. Returns the exit code."""
        options, trial = self._request.ci, self._request.tools.trial
        if options.junit or options.summary:
            from svt.reports import ci

            if options.junit:
                document = ci.junit(self.columns, trial, options.included)
                atomic.write_output(options.junit, document)
            if options.summary:
                text = ci.summary(self.columns, self.changes, trial=trial)
                atomic.write_output(options.summary, text, append=True)
        if options.write_baseline and self.columns:
            baselines.write(options.write_baseline, self.columns, self._ledger.store)
        found = [(e.outcome, e.apart) for results in self.columns for e in results.cells.values()]
        found += ((difference.kind, difference.apart) for difference in self.changes or ())
        seen = {word for word, apart in found if not apart or apart in options.included}
        return (
            Refusal.exit_code if self.batch.refused else int(not seen.isdisjoint(options.fail_on))
        )


def run_claims(
    ledger: Ledger, request: RunRequest, party: str | None, on_result: OnResult
) -> FinishedBatch:
    _check_options(request)
    ledger.require_writable()
    _require_choice(ledger, request)
    recorder = Recorder(ledger, None if party is None else named(ledger.store, Party, party).key)
    claims, skipped = confirmed_claims(ledger, request.selection)
    for status, count in sorted(skipped.items()):
        note(f"skipped {plural(count, f'{status} claim')}")
    if not claims:
        raise Refusal(
            "no confirmed claim is chosen, so nothing was run",
            "a person confirms claims with: svt review --by NAME\noff the record: svt try --all",
        )
    return FinishedBatch(ledger, request, claims, recorder, on_result)


def try_claims(
    ledger: Ledger,
    request: RunRequest,
    files: Sequence[Path],
    save: Path | None = None,
    on_result: OnResult | None = None,
) -> FinishedBatch:
    """The claims that importing `files` would make, and those that the request chooses."""
    if model := next((p for p in files if p.is_dir() or p.suffix.lower() in NOTATIONS), None):
        hint = f"to see what tools make of a model: svt check {shlex.join(map(str, files))}"
        raise Refusal(
            f"{model} is {'a folder' if model.is_dir() else 'a model'}, not a case file", hint
        )
    outputs = _check_options(request, files, save)
    author = Author(ledger, draft := Draft(ledger.store), update=True)
    keys = [case.key for case in import_cases(ledger, author, files)] if files else []
    for warning in author.warnings:
        warn(warning)
    for path in outputs:
        if path.is_file() and (text := path.read_bytes()) and sha256(text) in draft.contents:
            raise Refusal(f"{path} is a model of one of the cases", "write to another path")
    if request.selection or request.everything or not files:
        _require_choice(ledger, request)
        keys[:0] = (summary.key for summary in request.selection.choose(ledger.store))
    if not keys:
        raise Refusal("no case is chosen, so nothing was tried", "add some: svt testcase import")
    ledger.contents.unwritten = draft.contents
    claims = [claim_of(draft, key) for key in dict.fromkeys(keys)]
    keeper = TrialWriter(ledger, draft, claims)

    def report(result: Data) -> None:
        if on_result:
            on_result(result | {"withheld": Case(id=result["testcase"]).key in keeper.withheld})

    finished = FinishedBatch(ledger, request, claims, keeper, report)
    if save:
        atomic.write_output(save, trials.as_lines(keeper.trials))
    return finished


def run_sealed(
    ledger: Ledger, request: RunRequest, folder: Path, on_result: OnResult
) -> FinishedBatch:
    _check_options(request)
    ledger.require_writable()
    store, selection = ledger.store, request.selection
    if selection.intent or selection.suite or selection.category:
        raise Refusal("sealed cases are chosen only by --testcase or --all")
    chosen = sealed.chosen_in(store, folder, selection.cases, request.everything)
    pairs = [(e, e.private_claim(ledger)) for e in sealed.runnable(store, chosen, selection.cases)]
    kept = {claim.key: case for case, claim in pairs}
    if len(kept) < len(pairs):
        raise Refusal(f"two cases in {folder} have the same id")
    return FinishedBatch(
        ledger, request, [c for _, c in pairs], SealedRunWriter(ledger, kept), on_result
    )


def _check_options(
    request: RunRequest, files: Sequence[Path] = (), save: Path | None = None
) -> list[Path]:
    """Returns the output paths, none of which may overwrite an input or another output."""
    options, tools = request.ci, request.tools
    if Change.REGRESSION in options.fail_on and not options.baseline:
        hint = "write one with --write-baseline FILE"
        raise Refusal("--fail-on regression needs a --baseline to compare with", hint)
    inputs = [("--binary", tools.binary), ("--library", tools.library)]
    inputs += [("the configuration", config_file()), *(("the case file", path) for path in files)]
    outputs = {"--junit": options.junit, "--summary": options.summary, "--save": save}
    atomic.require_distinct(outputs, [*inputs, ("--baseline", options.baseline)])
    outputs["--write-baseline"] = options.write_baseline
    atomic.require_distinct(outputs, inputs)
    return [path for path in outputs.values() if path]


def _require_choice(ledger: Ledger, request: RunRequest) -> None:
    if not (request.selection or request.everything):
        raise Refusal("say which cases: --testcase, --intent, --suite, --category or --all")
    if lapsed := request.selection.lapsed(ledger.store):
        warn(f"revised since the suite was frozen, so left out: {', '.join(map(id_in, lapsed))}")
    if outside := request.selection.outside_suite(ledger.store):
        counts = Counter(case.category or "no category" for case in outside).most_common()
        kinds = ", ".join(f"{category} {count:,}" for category, count in counts)
        note(f"the suite leaves out {plural(len(outside), 'case')} ({kinds}); --all runs them too")


def _as_data(run: JudgedRun) -> Data:
    target, verdict, result = run.raw.target, run.verdict, run.result
    return {
        "testcase": run.claim.id,
        "implementation": target.version.implementation,
        "version": target.version.short,
        "outcome": verdict.outcome,
        "actual": verdict.actual,
        "record": ID_NAMESPACE + result.key if result else None,
        "kind": result.kind if result else "trial",
        "reason": verdict.reason,
        "unchecked": verdict.unchecked,
        "contested": run.claim.case.contested,
        "advisory": run.claim.case.apart is Apart.ADVISORY,
        "score": verdict.score and float(verdict.score),
        "commit": target.version.commit,
        "options": target.column.options,
        "tool_digest": run.raw.steps[0].setup.tool_digest,
    }


def rescore(
    ledger: Ledger, selection: Selection, implementation: str | None, dry_run: bool
) -> list[Data]:
    """A row for each new verdict."""
    store = ledger.store
    tool = None if implementation is None else named(store, Implementation, implementation)
    wanted = {version.key for version in versions(store, tool)}
    cases = selection.choose(store)
    runs = [
        run for case in cases for run in store.about(case.key, Execution) if run.version in wanted
    ]
    rows = []
    for start in range(0, len(runs), SEGMENT_RUNS):
        part = runs[start : start + SEGMENT_RUNS]
        with contextlib.nullcontext(Draft()) if dry_run else ledger.writing("rescore") as draft:
            for run_, version, before, after in rescored(ledger, part):
                draft.add(after)
                rows.append(
                    {
                        "testcase": id_in(run_.case),
                        "implementation": version.implementation,
                        "version": version.short,
                        "before": before.outcome,
                        "outcome": after.outcome,
                        "actual": after.actual,
                        "record": run_.iri,
                    }
                )
        ledger.progress("rescoring", start + len(part), len(runs))
    changed = sum(row["before"] != row["outcome"] for row in rows)
    fate = "would be written" if dry_run else "written"
    note(
        f"{plural(len(runs), 'run')} read, {len(rows)} new verdicts {fate},"
        f" {changed} of another outcome"
    )
    return rows
