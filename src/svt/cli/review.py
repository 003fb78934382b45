"""The command that opens the review screen."""

from pathlib import Path

import click

from svt.api.person import Reviewer
from svt.cli.options import open_ledger, root_given, selection_options, sign_option
from svt.cli.output import print_result
from svt.ledger.selection import Selection
from svt.messages import report_error
from svt.records.ids import checked_person
from svt.review.next_steps import next_commands
from svt.review.queue import queue_for
from svt.review.session import CONFIRMED, DISPUTED, SKIPPED, ReviewSession
from svt.review.terminal import require_terminal


@click.command()
@click.option("--by", required=True, help="The reviewer's name.")
@selection_options
@sign_option
def review(by: str, selection: Selection, key_file: Path | None) -> None:
    """Confirm or dispute claims, one screen each.

    Each answer is saved at once. Quit at any time: the same command continues with the claims
    that still need you under the ledger's policy.
    """
    by = checked_person(by)
    require_terminal()
    reviewer = Reviewer.admitted(open_ledger(), by, key_file)
    queue = queue_for(reviewer, selection)
    if queue.claims:
        session = ReviewSession(reviewer, queue.claims)
        session.run()
        for problem in session.briefing.problems:
            report_error(problem, "warning")
        print_result(
            ", ".join(f"{session.counts[w]:,} {w}" for w in (CONFIRMED, DISPUTED, SKIPPED))
        )
        queue = queue_for(reviewer, selection)
    print_result(
        f"{len(queue.claims):,} left for {by}" if queue.claims else f"nothing is left for {by}"
    )
    if others := [f"{count:,} {reason}" for reason, count in queue.others.most_common()]:
        print_result(f"not in the queue: {', '.join(others)}")
    for command in next_commands(reviewer, selection, queue, root_given()):
        print_result(f"next: {command}")
