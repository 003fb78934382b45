"""The commands to suggest when a review ends."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from svt.api.person import Reviewer
from svt.ledger.selection import Selection
from svt.records.standing import Status
from svt.review.queue import OWN, WAITING, Queue


def _filters(selection: Selection) -> list[str]:
    words = [word for case in selection.cases for word in ("--testcase", case)]
    for name in ("intent", "suite", "category"):
        if (value := getattr(selection, name)) is not None:
            words += [f"--{name}", value]
    return words


def next_commands(
    reviewer: Reviewer, selection: Selection, queue: Queue, root: str | None, options: Sequence[str]
) -> list[str]:
    """`options` are the review's own, to be given again."""
    svt = ["svt", "--root", root] if root else ["svt"]
    filters = _filters(selection)
    sign = ["--sign", str(reviewer.key_file)] if reviewer.key_file else []
    statuses = {summary.id: summary.status for summary in selection.choose(reviewer.ledger.store)}
    disputed = [id_ for id_, status in statuses.items() if status is Status.DISPUTED]
    commands = []
    if queue.claims:
        commands.append(["review", "--by", reviewer.name, *filters, *options, *sign])
    elif queue.others.keys() & {WAITING, OWN}:
        commands.append(["review", "--by", "ANOTHER_PERSON", *filters])
    if Status.CONFIRMED in statuses.values():
        # `run` refuses a claim that is named by its id and is not confirmed.
        cases = [c for c in selection.cases if statuses.get(c.lower()) in (None, Status.CONFIRMED)]
        commands.append(["run", *(_filters(replace(selection, cases=cases)) or ["--all"])])
    if disputed and not commands:
        commands.append(["testcase", "settle", "--id", disputed[0], "--by", "NAME"])
    return [shlex.join([*svt, *command]) for command in commands or [["testcase", "list"]]]
