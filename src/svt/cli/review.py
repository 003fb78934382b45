"""The command that opens the review, in the terminal or in a browser."""

from pathlib import Path

import click

from svt.api.person import Reviewer
from svt.cli.options import open_ledger, root_given, selection_options, shard_option, sign_option
from svt.cli.output import print_result
from svt.errors import Refusal
from svt.ledger.selection import Selection
from svt.messages import report_error
from svt.records.ids import checked_person
from svt.review.next_steps import next_commands
from svt.review.queue import queue_for
from svt.review.session import TerminalReview
from svt.review.sitting import CONFIRMED, DISPUTED, SKIPPED, Sitting
from svt.review.terminal import require_terminal


@click.command()
@click.option("--by", required=True, help="The reviewer's name.")
@selection_options
@shard_option
@click.option("--blind", is_flag=True, help="Give your own answer before you see the claim's.")
@sign_option
@click.option("--web", is_flag=True, help="Review in a browser, beside the page of the PDF.")
@click.option("--port", type=click.IntRange(0, 65535), help="With --web. Default: any free one.")
@click.option("--no-browser", is_flag=True, help="With --web, only print the address.")
def review(
    by: str,
    selection: Selection,
    shard: tuple[int, int],
    blind: bool,
    key_file: Path | None,
    web: bool,
    port: int | None,
    no_browser: bool,
) -> None:
    """Confirm or dispute claims, grouped by the clause that they cite.

    Each answer is saved at once. Quit at any time: the same command continues with the claims
    that still need you under the ledger's policy.
    """
    by = checked_person(by)
    if not web and (port is not None or no_browser):
        raise Refusal("--port and --no-browser belong to --web")
    if not web:
        require_terminal()
    reviewer = Reviewer.admitted(open_ledger(), by, key_file, in_browser=web)
    queue = queue_for(reviewer, selection, shard)
    if queue.claims:
        _sit(Sitting(reviewer, queue.claims, blind=blind), port, no_browser)
        queue = queue_for(reviewer, selection, shard)
    print_result(
        f"{len(queue.claims):,} left for {by}" if queue.claims else f"nothing is left for {by}"
    )
    if others := [f"{number:,} {reason}" for reason, number in queue.others.most_common()]:
        print_result(f"not in the queue: {', '.join(others)}")
    options = ["--shard", f"{shard[0]}/{shard[1]}"] if shard[1] > 1 else []
    options += [flag for flag, given in (("--blind", blind), ("--web", web)) if given]
    for command in next_commands(reviewer, selection, queue, root_given(), options):
        print_result(f"next: {command}")


def _sit(sitting: Sitting, port: int | None, no_browser: bool) -> None:
    if sitting.reviewer.in_browser:
        from svt.review.web.server import serve

        serve(sitting, port or 0, print_result, opens_browser=not no_browser)
    else:
        TerminalReview(sitting).run()
    for problem in sitting.briefing.problems:
        report_error(problem, "warning")
    print_result(", ".join(f"{sitting.counts[w]:,} {w}" for w in (CONFIRMED, DISPUTED, SKIPPED)))
