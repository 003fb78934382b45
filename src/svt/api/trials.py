"""Use cases on the kept results of `svt try`."""

from collections.abc import Sequence
from pathlib import Path

from svt import atomic
from svt.api.shapes import Data
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import summaries
from svt.messages import note, warn
from svt.reports import baseline as baselines
from svt.reports.plain import column_as_data
from svt.results import trials
from svt.results.columns import columns_of_scope
from svt.results.scope import Scope
from svt.results.trials import Trials
from svt.text import plural


def add_trials(ledger: Ledger, files: Sequence[Path]) -> None:
    found = [trial for file in files for trial in trials.read(file)]
    Trials(ledger.state).add(found)
    note(f"{plural(len(found), 'result')} added")
    held = {(summary.key, summary.digest) for summary in summaries(ledger.store)}
    if foreign := sum(
        (trial.case, trial.digest) not in held and not trial.source for trial in found
    ):
        warn(
            f"{foreign} are of claims that this ledger lacks or words otherwise, and are not shown"
        )


def count_trials(ledger: Ledger) -> list[tuple[Data, dict[str, int]]]:
    """Each build that has been tried, with its tally."""
    scope = Scope(ledger, trial=True)
    return [(column_as_data(label), scope.outcome_counts([label])) for label in scope.headings]


def write_baseline(ledger: Ledger, implementation: str, version: str | None, out: Path) -> None:
    atomic.require_distinct({"--out": out})
    scope = Scope(ledger, implementation=implementation, trial=True)
    columns = columns_of_scope(scope)
    if version:
        wanted = scope.heading(implementation, version).version
        columns = [results for results in columns if results.heading.version == wanted]
    if not columns:
        raise Refusal(f"there is no trial of {implementation}", "run one with: svt try")
    baselines.write(out, columns, ledger.store)


def clear_trials(ledger: Ledger) -> None:
    Trials(ledger.state).clear()
