"""Commands that put cases to tools: run, try and rescore."""

import contextlib
from collections import defaultdict
from pathlib import Path

import click

from svt import atomic
from svt.cli.batch import Batch, batch_options, finding_as_data
from svt.cli.matrix import say_matrix
from svt.cli.options import FILE, open_ledger, pass_ledger, selection_options
from svt.cli.output import format_option, say, say_json, say_rows, tell, warn
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.ledger.summaries import cells, summaries
from svt.records.base import ID_NAMESPACE, id_in, now, sha256
from svt.records.claims import Claim, claim_of
from svt.records.policy import in_force
from svt.records.results import Cell, Column, cells_of
from svt.records.runs import Execution, Reconfirmation, Reproduction
from svt.records.standing import Status, obstacle, standing_for
from svt.records.store import Draft, named
from svt.records.tools import Implementation, Party, versions
from svt.reports.wording import tally_in_words
from svt.results import trials
from svt.results.runs import Finding
from svt.results.scope import TRIAL_NOTICE
from svt.results.sheets import sheets_of_batch, sheets_of_ledger
from svt.running import recording
from svt.running.batch import confirmed_claims
from svt.running.lanes import SEGMENT_RUNS
from svt.text import plural

_WORDS = {Reconfirmation.KIND: "reconfirmed", Reproduction.KIND: "reproduced"}


@click.command()
@batch_options(trial=False)
@click.option("--as", "party", help="The party, a machine or installation, that runs it.")
def run(batch: Batch, party: str | None) -> None:
    """Run confirmed claims on pinned tools, and record the results."""
    ledger = open_ledger()
    ledger.require_writable()
    batch.require_choice(ledger)
    party_key = None if party is None else named(ledger.store, Party, party).key
    claims, skipped = confirmed_claims(ledger, batch.selection)
    for status, count in sorted(skipped.items()):
        tell(f"skipped {plural(count, f'{status} claim')}")
    if not claims:
        raise Refusal(
            "no confirmed claim is chosen, so nothing was run",
            "a person confirms claims with: svt review --by NAME\noff the record: svt try --all",
        )
    recorded = []
    arriving = batch.findings(ledger, claims, lambda column: cells(ledger.store, column=column))
    with contextlib.closing(arriving):
        for findings in arriving:
            for each in recording.record(ledger, findings, party_key, batch.refuse, warn):
                assert each.result
                recorded.append(each)
                if batch.as_json:
                    say_json(finding_as_data(each))
                else:
                    word = _WORDS.get(each.result.kind, each.verdict.outcome)
                    say(f"{word}\t{ID_NAMESPACE}{each.result.key}")
    sheets = sheets_of_ledger(ledger.store, sheets_of_batch(recorded))
    for sheet in sheets if len(recorded) > 1 else ():
        tell(f"{sheet.heading}: {tally_in_words(sheet.tally)}")
    batch.finish(ledger, sheets)


@click.command("try")
@click.argument("files", nargs=-1, type=FILE, metavar="[CASE.yaml]...")
@batch_options(trial=True)
@click.option("--save", type=FILE, help="Also write the results there, for svt trial add.")
def try_(batch: Batch, files: tuple[Path, ...], save: Path | None) -> None:
    """Run any claim, confirmed or not, and record nothing.

    Outside a ledger it runs the starter suite. See the results again with --trial.
    """
    batch.protect(files, save)
    ledger = open_ledger(or_starter=True)
    draft = Draft(ledger.store)
    claims = {claim.key: claim for claim in _claims_in(ledger, draft, files)}
    for path in filter(None, (batch.junit, batch.summary, batch.write_baseline, save)):
        if path.is_file() and (text := path.read_bytes()) and sha256(text) in draft.contents:
            raise Refusal(f"{path} is a model of one of the cases", "write to another path")
    if batch.selection or batch.everything or not files:
        batch.require_choice(ledger)
        chosen = (each.key for each in batch.selection.choose(ledger.store))
        claims = {key: claim_of(draft, key) for key in chosen} | claims
    if not claims:
        raise Refusal("no case is chosen, so nothing was tried", "add some: svt testcase import")
    ledger.contents.unwritten = draft.contents
    withheld, sources, policies = {}, {}, in_force(draft)
    for case, claim in claims.items():
        standing = standing_for(draft, claim, policies)
        if standing.status is Status.MISQUOTED and (refusal := obstacle(draft, standing)):
            withheld[case] = f"withheld: {refusal}"
            warn(f"{refusal}, so its results are not counted")
        if claim.digest not in [each.digest for each in summaries(ledger.store, [case])]:
            contents = (
                *ledger.files_of(claim).values(),
                *ledger.files_of(claim, twin=True).values(),
            )
            sources[case] = trials.FileClaim(claim, {sha256(each): each for each in contents})

    kept, started = trials.Trials(ledger.state), now()

    resumed: list[trials.Trial] = []

    def already_tried(column: Column) -> list[Cell]:
        results = defaultdict(list)
        for each in kept.all():
            claim = claims.get(each.case)
            if claim and (each.column, each.digest) == (column, claim.digest):
                resumed.append(each)
                results[each.case].append(each.result)
        return [
            cell
            for case, of_case in results.items()
            if case not in withheld
            for cell in cells_of(
                of_case, claims[case].case.method, bool(claims[case].case.contested)
            )
        ]

    def trial_of(finding: Finding) -> trials.Trial:
        return trials.Trial.of(finding, started, sources.get(finding.claim.key))

    found = []
    arriving = batch.findings(ledger, list(claims.values()), already_tried)
    with contextlib.closing(arriving):
        for findings in arriving:
            found += findings
            kept.add(map(trial_of, findings))
            for each in findings if batch.as_json else ():
                say_json(finding_as_data(each) | {"withheld": each.claim.key in withheld})
    if save:
        atomic.write_output(save, trials.as_lines([*resumed, *map(trial_of, found)]))
    sheets = sheets_of_batch(found, withheld)
    if sheets and not batch.as_json:
        say(f"# {TRIAL_NOTICE}")
        say_matrix(sheets, {key for key, e in claims.items() if not e.case.has_expectation})
    batch.finish(ledger, sheets)


def _claims_in(ledger: Ledger, draft: Draft, files: tuple[Path, ...]) -> list[Claim]:
    """The claims that importing these files would make."""
    if not files:
        return []
    from svt.claims.authoring import Author
    from svt.claims.exchange import import_cases

    author = Author(ledger, draft, update=True)
    cases = import_cases(ledger, author, files)
    for warning in author.warnings:
        warn(warning)
    return [claim_of(draft, case.key) for case in cases]


@click.command()
@selection_options
@click.option("--implementation", help="Only this implementation's runs.")
@click.option("--all", "everything", is_flag=True, help="Every run, as with no filter.")
@click.option("--dry-run", is_flag=True, help="Only list the verdicts that would change.")
@format_option
@pass_ledger
def rescore(
    ledger: Ledger,
    selection: Selection,
    implementation: str | None,
    everything: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Judge stored output again by today's adapters and comparators. Old verdicts are kept."""
    from svt.running.rescoring import rescored

    store = ledger.store
    tool = None if implementation is None else named(store, Implementation, implementation)
    wanted = {each.key for each in versions(store, tool)}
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
    say_rows(rows, ("testcase", "implementation", "version", "before", "outcome"), as_json)
    changed = sum(row["before"] != row["outcome"] for row in rows)
    fate = "would be written" if dry_run else "written"
    tell(
        f"{plural(len(runs), 'run')} read, {len(rows)} new verdicts {fate},"
        f" {changed} of another outcome"
    )
