"""Commands on a user's own models: check, reduce and explore."""

from pathlib import Path
from typing import Any

import click

from svt.api import models as api
from svt.api.shapes import Data
from svt.cli.batch import offline_option, timeout_option, tool_options
from svt.cli.options import EXISTING_FOLDER, FOLDER, PATH, combined, root_given
from svt.cli.output import exit_with, format_option, print_json, print_result
from svt.cli.progress import progress_bars
from svt.explore import check_text, finding_text
from svt.explore.answers import Acceptance
from svt.ledger.ledger import Ledger
from svt.messages import note
from svt.running.targets import ToolSelection

model_argument = click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
out_option = click.option(
    "--out", required=True, type=FOLDER, help="A new or empty folder to write to."
)
common_options = combined(tool_options, offline_option, timeout_option, format_option)


def _ledger() -> Ledger:
    context = click.get_current_context()
    progress = context.with_resource(progress_bars())
    return context.with_resource(api.ledger_or_starter(root_given(), progress))


@click.command()
@model_argument
@click.option("--each", is_flag=True, help="Check each file or folder as a model of its own.")
@click.option(
    "--export", is_flag=True, help="Say whether it survives each tool's export and import."
)
@click.option("--impact", is_flag=True, help="List known failures and changes that may affect it.")
@common_options
def check(
    paths: tuple[Path, ...],
    each: bool,
    export: bool,
    impact: bool,
    timeout: float,
    as_json: bool,
    **tools: Any,
) -> None:
    """Say which tools accept a model, and show their errors side by side.

    Each PATH is a .sysml or .kerml file, a folder or a glob. Together they make one model. No
    ledger is needed, and nothing is recorded. Exit 0 if every tool accepts it, else 1.
    """

    def print_verdict(row: Data) -> None:
        print_result(check_text.verdict_line(row, with_model=each))

    models, chosen = api.read_models(paths, each=each), ToolSelection(trial=True, **tools)
    on_answer = print_json if as_json else print_verdict
    answers = api.check_models(
        _ledger(), models, chosen, timeout, on_answer, export=export, impact=impact
    )
    for model, rows in () if as_json else zip(models, answers, strict=True):
        lines = list(check_text.details(model, rows))
        print_result(*(["", f"== {model.name}"] if each and lines else []), *lines)
        if command := check_text.reduce_command(model, rows, chosen):
            note(f"\nhint:  to find the cause: {command}")
    exit_with(int(any(row["verdict"] != Acceptance.ACCEPTED for rows in answers for row in rows)))


@click.command()
@model_argument
@click.option("--rule", help="Shrink a violation of this rule, as svt rules check names it.")
@combined(out_option, common_options)
def reduce(
    paths: tuple[Path, ...],
    rule: str | None,
    out: Path,
    timeout: float,
    as_json: bool,
    **tools: Any,
) -> None:
    """Shrink a disagreement, a crash or a violated rule to a small model that still shows it.

    Name one build or two with --implementation. It writes the model, a draft case, and the nearest
    cases and clauses. Ctrl-C keeps the best model so far. Exit 1 if fresh processes do not confirm
    the result.
    """
    if not tools["implementations"]:
        raise click.UsageError("name one tool or two with --implementation")
    (model,), chosen = api.read_models(paths, each=False), ToolSelection(trial=True, **tools)
    reduction = api.reduce_model(_ledger(), model, chosen, rule, out, timeout)
    files = {name: content.decode() for name, content in reduction.files.items()}
    data = {"folder": str(out), "files": files, **reduction.finding}
    if as_json:
        print_json(data)
    else:
        print_result(*finding_text.reduction_lines(data))
    if reduction.stop:
        raise reduction.stop
    exit_with(int(not data["confirmed"]))


@click.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[MODEL]...")
@click.option(
    "--grammar", type=EXISTING_FOLDER, help="A checkout of SysML-v2-Release, or its bnf folder."
)
@click.option(
    "--only",
    type=click.Choice(["sentences", "rewrites"], case_sensitive=False),
    help="Default: both.",
)
@click.option(
    "--seed", type=int, default=0, help="The same seed tries the same things. Default: 0."
)
@click.option(
    "--budget",
    "seconds",
    type=click.FloatRange(1, 10**7),
    default=300,
    help="Seconds to search for. Default: 300.",
)
@click.option("--limit", type=click.IntRange(1), help="Stop after N sentences and N rewrites.")
@combined(out_option, common_options)
def explore(paths: tuple[Path, ...], timeout: float, as_json: bool, **options: Any) -> None:
    """Look for new disagreements, with sentences of the grammar and rewrites of valid models.

    Each MODEL is a file or a folder to rewrite. With none, svt uses its cases' valid models. Each
    finding is reduced, merged with others of its cause, and written as a draft case.
    Nothing is recorded.
    """
    own = {
        name: options.pop(name) for name in ("grammar", "only", "out", "seed", "seconds", "limit")
    }
    data, stop = api.explore(_ledger(), paths, ToolSelection(trial=True, **options), timeout, **own)
    if as_json:
        print_json(data)
    else:
        print_result(*finding_text.exploration_lines(data))
    if stop:
        raise stop
