"""The reviewer's queue."""

import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from svt.cli.judging import sign_option
from svt.cli.options import open_ledger, root_given, selection_options
from svt.cli.output import complain, say
from svt.ledger.selection import Selection
from svt.records.ids import checked_person
from svt.records.standing import Status
from svt.review.answers import Reviewer
from svt.review.queue import OWN, WAITING, Queue, queue_for
from svt.review.terminal import require_terminal


@click.command()
@click.option("--by", required=True, help="The person who reads.")
@selection_options
@sign_option
def review(by: str, selection: Selection, key_file: Path | None) -> None:
    """Confirm or dispute claims, one screen each.

    Each answer is saved at once. Quit at any time: the same command goes on with what you still
    have to do under the ledger's policy.
    """
    by = checked_person(by)
    require_terminal()
    ledger = open_ledger()
    reviewer = Reviewer.admitted(ledger, by, key_file)
    queue = queue_for(ledger.store, selection, reviewer.person)
    if queue.claims:
        from svt.review.session import CONFIRMED, DISPUTED, SKIPPED, Session

        session = Session(reviewer, queue.claims)
        session.run()
        for problem in session.briefing.problems:
            complain(problem, "warning")
        say(", ".join(f"{session.counts[w]:,} {w}" for w in (CONFIRMED, DISPUTED, SKIPPED)))
        ledger.store.catch_up()
        queue = queue_for(ledger.store, selection, reviewer.person)
    say(f"{len(queue.claims):,} left for {by}" if queue.claims else f"nothing is left for {by}")
    if queue.others:
        say(f"not in the queue: {_in_words(queue.others)}")
    for command in _next_commands(reviewer, selection, queue):
        say(f"next: {command}")


def _in_words(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.most_common())


def _filters(selection: Selection) -> list[str]:
    words = [word for case in selection.cases for word in ("--testcase", case)]
    for name in ("intent", "suite", "category"):
        if (value := getattr(selection, name)) is not None:
            words += [f"--{name}", value]
    return words


def _next_commands(reviewer: Reviewer, selection: Selection, queue: Queue) -> list[str]:
    root = root_given()
    svt = ["svt", "--root", root] if root else ["svt"]
    filters = _filters(selection)
    sign = ["--sign", str(reviewer.key_file)] if reviewer.key_file else []
    statuses = {each.id: each.status for each in selection.choose(reviewer.ledger.store)}
    disputed = [id_ for id_, status in statuses.items() if status is Status.DISPUTED]
    commands = []
    if queue.claims:
        commands.append(["review", "--by", reviewer.name, *filters, *sign])
    elif queue.others.keys() & {WAITING, OWN}:
        commands.append(["review", "--by", "ANOTHER_PERSON", *filters])
    if Status.CONFIRMED in statuses.values():
        # `run` refuses a claim that is named by its id and is not confirmed.
        cases = [c for c in selection.cases if statuses.get(c.lower()) in (None, Status.CONFIRMED)]
        commands.append(["run", *(_filters(replace(selection, cases=cases)) or ["--all"])])
    if disputed and not commands:
        commands.append(["testcase", "settle", "--id", disputed[0], "--by", "NAME"])
    return [shlex.join([*svt, *each]) for each in commands or [["testcase", "list"]]]
