"""Use cases that give a corpus to pinned tools: drafting tasks, and the graph for assistants."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from svt import atomic, plainyaml
from svt.api.shapes import Data
from svt.assistants.corpus_index import CorpusGraph, CorpusIndex, ServedCorpus
from svt.corpus_files import ModelCorpus, read_corpus
from svt.errors import Refusal
from svt.explore.answers import Acceptance
from svt.explore.warm import WarmTool, WarmTools, warm_tools
from svt.messages import note, warn
from svt.methods.cycle.facts import Facts
from svt.methods.cycle.trips import Reader
from svt.methods.steps import MODEL
from svt.progress import Progress
from svt.records.inputs import as_field
from svt.records.store import Draft
from svt.running.models import safe_name
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt.studies.drafting import TaskDrafter
from svt.text import plural
from svt_adapters.protocol import CONVERT, DESPITE_ERRORS, Exported, Format, Observation, Request

DRAFTING_TOOLS = ("opensysml", "sysml-toolkit-sdk")


@contextlib.contextmanager
def _exporting_tools(implementations: Sequence[str], timeout: float) -> Iterator[WarmTools]:
    selection = ToolSelection(implementations=implementations, trial=True)
    ready = with_builds(targets_for(Draft(), selection), selection)
    with warm_tools(ready, timeout, verified=False) as tools:
        for tool in tools:
            if Format.JSON not in tool.abilities.exports:
                raise Refusal(f"{tool} exports no JSON", f"use {' or '.join(DRAFTING_TOOLS)}")
        yield tools


def _staged(corpus: ModelCorpus, paths: Sequence[str]) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files under names that every tool takes, and the path of each name."""
    named = {
        f"{n}-{safe_name(Path(e).stem)}{Path(e).suffix.lower()}": e for n, e in enumerate(paths, 1)
    }
    return {name: corpus.files[path].encode() for name, path in named.items()}, named


def _export(
    tool: WarmTool, files: Mapping[str, bytes], *, despite_errors: bool = False
) -> Observation:
    """Asked with no details, it goes through a file, and may be large."""
    request = Request(
        CONVERT,
        tuple(files),
        export=Format.JSON,
        arguments=as_field({DESPITE_ERRORS: True} if despite_errors else {}),
        details=() if tool.abilities.details else None,
    )
    return tool.ask(MODEL, request, files)[-1].observation


def draft_tasks(
    folder: Path,
    out: Path,
    implementations: Sequence[str],
    limit: int,
    seed: int,
    timeout: float,
    progress: Progress,
) -> Data:
    corpus, chosen = read_corpus(folder), implementations or DRAFTING_TOOLS
    atomic.require_distinct({"--out": out}, [("a model", folder / path) for path in corpus.files])
    with _exporting_tools(chosen, timeout) as tools:
        if len({tool.target.version.implementation.removesuffix("-sdk") for tool in tools}) < 2:
            raise Refusal("a key needs two independent tools", "repeat --implementation")
        work: Callable[[], TaskDrafter] = functools.partial(_drafter, corpus, tools, progress)
        for tool in tools:
            work = functools.partial(tool.verified, work)
        drafter, agreeing = work(), " and ".join(map(str, tools))
    if drafter.unread:
        unread = plural(len(drafter.unread), "file")
        warn(f"not every tool accepts {unread}, such as {min(drafter.unread)}")
    if not (tasks := drafter.sample(limit, seed)):
        raise Refusal(f"{agreeing} agree on no answer about {folder}", f"see: svt check {folder}")
    document = {"corpus": corpus.digest, "tasks": [task.as_data(agreeing) for task in tasks]}
    atomic.write_output(out, plainyaml.dump(document).encode())
    counts = {
        "tasks": len(tasks),
        "agreed": len(drafter.agreed),
        "disagreed": len(drafter.disagreed),
    }
    note(
        f"drafted {plural(len(tasks), 'task')}; the tools agree on"
        f" {plural(counts['agreed'], 'answer')}, and differ on {counts['disagreed']:,}"
    )
    return {"file": str(out), "corpus": corpus.digest, **counts, "unread": sorted(drafter.unread)}


def _drafter(corpus: ModelCorpus, tools: Sequence[WarmTool], progress: Progress) -> TaskDrafter:
    def read_facts(paths: Sequence[str]) -> list[Facts] | None:
        files, exports = _staged(corpus, paths)[0], []
        for tool in tools:
            exports.append(export := _export(tool, files))
            if not isinstance(export, Exported) or export.errors:
                return None
        readings = [*map(Reader(exports).facts, exports)]
        return [facts for facts in readings if facts] if all(readings) else None

    top_names: dict[str, list[str]] = {path: [] for path in corpus.files}
    for element in CorpusIndex(ServedCorpus(corpus.files)).declared:
        top_names[element.path] += () if element.depth else element.spellings
    (drafter := TaskDrafter(corpus, top_names)).read(read_facts, progress)
    return drafter


def graph_of(corpus: ModelCorpus, implementation: str, timeout: float) -> CorpusGraph:
    with _exporting_tools([implementation], timeout) as (tool, *_):
        graph = tool.verified(functools.partial(_graph, corpus, tool))
    if graph.left_out:
        files = plural(len(graph.left_out), "file")
        warn(f"{tool} gave no graph of {files}, such as {graph.left_out[0]}")
    return graph


def _graph(corpus: ModelCorpus, tool: WarmTool) -> CorpusGraph:
    """While the tool gives no export, the files in which it finds errors are left out."""
    files, paths = _staged(corpus, [*corpus.files])
    diagnostics: dict[str, None] = {}
    facts = None
    while files:
        checked = tool.check(files)
        if checked.verdict in (Acceptance.CRASHED, Acceptance.INCONCLUSIVE):
            hint = "raise --timeout, or choose another tool"
            raise Refusal(f"{tool} could not check the corpus: {checked.reason}", hint)
        for found in checked.diagnostics:
            place = ":".join(str(e) for e in (paths.get(found.file or ""), found.line) if e)
            severity = "error" if found.is_error else "warning"
            diagnostics[": ".join(filter(None, [severity, place, found.message]))] = None
        export = _export(tool, files, despite_errors=True)
        facts = Reader([export], [*corpus.files.values()]).facts(export)
        if facts or not (faulty := {error.file for error in checked.errors} & files.keys()):
            break
        files = {name: content for name, content in files.items() if name not in faulty}
    left_out = tuple(path for name, path in paths.items() if not facts or name not in files)
    triples = sorted((e.subject, e.aspect, e.value) for e in (facts.all if facts else ()))
    return CorpusGraph(str(tool), tuple(triples), tuple(diagnostics), left_out)
