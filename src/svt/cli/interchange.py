"""The command that carries models round the cycles between tools."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from svt import atomic
from svt.cli.options import FOLDER, open_ledger, selection_options
from svt.cli.output import complain, format_option, say, say_json, tell
from svt.errors import Refusal, SvtError
from svt.interchange.data import as_data
from svt.interchange.graph import fundamental_cycles
from svt.interchange.survey import Model, Survey, Surveyed, Trip
from svt.interchange.tables import import_in_words, keep, prediction_in_words, share, tally
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.methods.cycle.carrying import hop_of
from svt.methods.cycle.method import INTERCHANGE_CYCLE
from svt.methods.steps import Step
from svt.records.claims import claim_of
from svt.records.judgement import VIOLATED
from svt.records.wording import MAX_FILES, MAX_FIXTURE_MB
from svt.running.station import DEFAULT_TIMEOUT
from svt.running.targets import ALL, Wish, targets_for, with_builds
from svt.text import one_line, plural, read_text
from svt_adapters.protocol import Exported

_NOTATIONS = (".sysml", ".kerml")
_SHOWN = 3


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[MODEL]...")
@selection_options
@click.option(
    "--implementation",
    "implementations",
    multiple=True,
    metavar="NAME[@VERSION]",
    help="Repeatable. Default: every one.",
)
@click.option("--version", "versions", multiple=True, help="Repeatable. Default: all.")
@click.option(
    "--repairs",
    "-k",
    "budget",
    type=click.IntRange(0),
    default=5,
    help="How many repairs to name. Default: 5.",
)
@click.option("--out", type=FOLDER, help="Also write every tool's exports there.")
@click.option("--offline", is_flag=True, help="Install nothing.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Tools at work at once.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=DEFAULT_TIMEOUT,
    help=f"Seconds a conversion. Default: {DEFAULT_TIMEOUT:g}.",
)
@format_option
def interchange(
    paths: tuple[Path, ...],
    selection: Selection,
    implementations: tuple[str, ...],
    versions: tuple[str, ...],
    budget: int,
    out: Path | None,
    offline: bool,
    jobs: int | None,
    timeout: float,
    as_json: bool,
) -> None:
    """Carry models round every fundamental cycle between the tools, and measure what is lost.

    Each MODEL is a .sysml or .kerml file, or a folder whose files make one model. With none, the
    models are those of the chosen cases, by default the interchange cases. This is a trial, and
    records nothing; svt view --trial shows it again.
    """
    ledger = open_ledger(or_starter=True)
    models = [_model_at(each) for each in dict.fromkeys(paths)]
    if selection or not paths:
        models += _models_of_cases(ledger, selection)
    wish = Wish(
        implementations=implementations, versions=versions or [ALL], offline=offline, trial=True
    )
    targets = targets_for(ledger.store, wish, tell)
    ready = with_builds(targets, wish, tell, lambda why: complain(why, "skipped"))
    refusals: list[Refusal] = []
    done: list[Surveyed] = []
    stop: BaseException | None = None
    with contextlib.closing(Survey(jobs or max(2, os.cpu_count() or 1))) as survey:
        survey.start(ready, timeout, refusals.append)
        for each in refusals:
            complain(each)
        if not fundamental_cycles(survey.tools):
            hint = "a cycle needs a tool that reads what one writes; see: svt doctor"
            raise Refusal("there is no cycle between these tools", hint)
        writer = out and _Exports(out, [each.name for each in models])
        try:
            for model in survey.carry(models, ledger.progress, writer.write if writer else None):
                done.append(model)
        except (KeyboardInterrupt, SvtError, OSError) as error:
            if not done:
                raise
            stop = error
    data = as_data(ledger, survey.started, done, budget)
    data["not_carried"] = [each.name for each in models[len(done) :]]
    is_read = any(each["read_by"] for each in data["unread"])
    if data["results"].keys() == {"unread"} and not is_read and not stop:
        first = data["unread"][0]
        raise Refusal(
            "no tool could convert {model} to JSON: {tool} says {reason}".format(**first),
            "if the model has several files, name their folder",
        )
    keep(ledger, data)
    if as_json:
        say_json(data)
    else:
        say("\n".join(_lines(data)))
    if stop:
        raise stop
    click.get_current_context().exit(2 if refusals else 0)


def _model_at(path: Path) -> Model:
    if path.is_dir():
        found = sorted(e for e in path.rglob("*") if e.suffix.lower() in _NOTATIONS and e.is_file())
        if not 1 <= len(found) <= MAX_FILES:
            have = f"{path} has {len(found):,}"
            raise Refusal(f"a model has 1 to {MAX_FILES:,} .sysml or .kerml files, and {have}")
    elif path.exists() and path.suffix.lower() not in _NOTATIONS:
        raise Refusal(f"{path} is not a .sysml or .kerml file, nor a folder")
    else:
        found = [path]
    files = {}
    for number, each in enumerate(found, 1):
        name = f"{f'{number}-' * (len(found) > 1)}{_plain(each.stem)}{each.suffix.lower()}"
        files[name] = read_text(each, MAX_FIXTURE_MB, "the model").encode()
    return Model(str(path), files)


def _plain(name: str) -> str:
    """A file name that every tool and system takes."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name)[-80:].strip("-") or "model"


def _models_of_cases(ledger: Ledger, selection: Selection) -> list[Model]:
    chosen = selection.choose(ledger.store)
    if not selection:
        chosen = [each for each in chosen if each.method == INTERCHANGE_CYCLE]
    valid = [each for each in chosen if each.expected != VIOLATED]
    if len(valid) < len(chosen):
        tell(f"skipped {plural(len(chosen) - len(valid), 'case')} whose model must be rejected")
    if not valid:
        hint = "name a model file, or choose cases with --testcase"
        raise Refusal("there is no model to carry", hint)
    return [Model(each.id, ledger.files_of(claim_of(ledger.store, each.key))) for each in valid]


class _Exports:
    """A folder for each model, and in it one for each cycle, numbered as they are printed."""

    def __init__(self, folder: Path, models: Sequence[str]) -> None:
        self._folders = {
            name: folder / f"{number}-{_plain(Path(name).stem)}"
            for number, name in enumerate(models, 1)
        }

    def write(self, trip: Trip, number: int, steps: Sequence[Step]) -> None:
        folder = self._folders[trip.model] / f"cycle-{number}"
        for step in steps:
            if isinstance(step.observation, Exported):
                hop = hop_of(step)
                tool = _plain(trip.cycle[hop % len(trip.cycle)].writer)
                content = step.observation.content.encode(errors="replace")
                atomic.write(folder / f"{hop}-{tool}.{step.request.export}", content, lasting=False)


def _route(entry: Mapping[str, Any]) -> str:
    hops = zip(entry["formats"], entry["route"][1:], strict=True)
    return str(entry["route"][0]) + "".join(f" -{form}-> {tool}" for form, tool in hops)


def _some(lines: Sequence[str], indent: str) -> Iterator[str]:
    yield from (indent + one_line(each)[:300] for each in lines[:_SHOWN])
    if len(lines) > _SHOWN:
        yield f"{indent}and {len(lines) - _SHOWN:,} more"


def _unread(entry: Mapping[str, Any]) -> str:
    others = f", though {' and '.join(entry['read_by'])} can" if entry["read_by"] else ""
    return f"{entry['tool']} cannot convert {entry['model']} to JSON{others}: {entry['reason']}"


def _lines(data: Mapping[str, Any]) -> Iterator[str]:
    counts = ((data[f"{noun}s"], noun) for noun in ("model", "tool", "edge"))
    sizes = ", ".join(plural(len(things), noun) for things, noun in counts)
    yield f"# {data['notice']}: {sizes}, {plural(len(data['routes']), 'cycle')}"
    if left := data["not_carried"]:
        yield f"# Partial result: stopped with {plural(len(left), 'model')} not carried"
    for number, route in enumerate(data["routes"], 1):
        yield f"{number:>3}. {_route(route)}"
        yield f"     loss: {share(route['mean_loss'])} ({tally(route['results'])})"
        found = Counter[str]()
        for trip in (each for each in data["cycles"] if _route(each) == _route(route)):
            found.update(f"hop {e['hop']} {e['change']}" for e in trip.get("changes", ()))
            if trip.get("stopped_at"):
                found[f"hop {trip['stopped_at']} {trip['result']}: {trip['reason']}"] += 1
        yield from _some([line for line, _ in found.most_common()], " " * 7)
    for edge in data["edges_on_no_cycle"]:
        yield "     on no cycle: {writer} -{form}-> {reader}".format(**edge)

    yield from ["", "Imports: the reader's export against its own reading of the text"]
    for each in data["imports"]:
        yield "  {writer} -{form}-> {reader}: ".format(**each) + import_in_words(each)

    yield from ["", "Where tools read the same text differently"]
    differing = [each for each in data["readings"] if each["differing"]]
    for each in differing:
        most = ", ".join(list(each["constructs"])[:_SHOWN])
        models = f"{each['differing']} of {plural(each['models'], 'model')}"
        yield f"  {' and '.join(each['tools'])}: {share(each['mean_distance'])} in {models}: {most}"
    disputes = [(f, e["found_by"]) for e in data["disagreements"] for f in e["facts"]]
    yield from _some([f"{fact} (only {', '.join(tools)})" for fact, tools in disputes], "    ")
    unread = [_unread(each) for each in data["unread"]]
    yield from _some(unread, "  ") if unread or differing else ["  nowhere"]

    yield from ["", "Repairs that would remove most loss"] if data["repairs"] else []
    for each in data["repairs"]:
        edge = "{writer} -{form}-> {reader}: {construct}".format(**each)
        yield f"  {share(each['removes'])}  {edge} ({plural(each['facts'], 'fact')})"
    yield ""
    yield f"Mean loss: {share(data['mean_loss'])} ({tally(data['results'])})"
    yield f"Prediction: {prediction_in_words(data['prediction'])}"
    yield "Every fact, and what was removed on each hop: --format json"
