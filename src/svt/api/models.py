"""Use cases on a user's own models: check, reduce and explore. Nothing is recorded."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from svt.api.opening import has_ledger_or_trials, open_ledger
from svt.api.shapes import Data
from svt.claims.registering import known_tools
from svt.errors import Refusal
from svt.explore import checking, drafts
from svt.explore.exploration import Exploration
from svt.explore.grammar.reading import read_grammars
from svt.explore.impact import Impacts
from svt.explore.nearest import CaseIndex, valid_models
from svt.explore.reducing.reduction import Reduction, reduce
from svt.explore.reducing.symptoms import Symptom, ViolatedRule, disagreement
from svt.explore.warm import ReadyTools, WarmTools, warm_tools
from svt.ledger import layout
from svt.ledger.ledger import Ledger
from svt.messages import note, warn
from svt.progress import Progress
from svt.records.tools import versions
from svt.resources import shipped
from svt.results.runs import Target
from svt.results.scope import Scope
from svt.running.models import UserModel, expanded, read_model
from svt.running.reference import reference
from svt.running.targets import ToolSelection, targets_for, with_builds
from svt.specs.rules import find_rule
from svt.toolchain.cache import cache_folder
from svt.toolchain.errors import Unobtainable

_ERRORS_COMPARED = 5


def ledger_or_starter(root: str | None, progress: Progress) -> Ledger:
    """The starter suite's index goes in the cache, so nothing is left among the user's models."""
    if has_ledger_or_trials(root):
        return open_ledger(root, progress, or_starter=True)
    return Ledger(shipped(), progress, state=cache_folder() / "starter" / layout.STATE)


def read_models(paths: Sequence[Path], *, each: bool) -> list[UserModel]:
    found = expanded(paths)
    models = [read_model(path) for path in found] if each else [read_model(*found)]
    for model in models:
        for name, path in model.paths.items():
            if model.files[name].strip()[:2] != path.read_bytes().strip()[:2].replace(b"\r", b"\n"):
                warn(
                    f"{path} has a byte-order mark or is not UTF-8. The tools get it as plain"
                    " UTF-8, and may refuse the file as it is."
                )
    return models


def _targets(ledger: Ledger, tools: ToolSelection) -> list[Target]:
    return targets_for(known_tools() if ledger.root == shipped() else ledger.store, tools)


def _ready(ledger: Ledger, tools: ToolSelection) -> ReadyTools:
    if not (ready := with_builds(_targets(ledger, tools), tools)):
        raise Refusal("no tool could be installed", "see why: svt doctor")
    return ready


def check_models(
    ledger: Ledger,
    models: Sequence[UserModel],
    tools: ToolSelection,
    timeout: float,
    on_answer: Callable[[Data], None],
    *,
    export: bool = False,
    impact: bool = False,
) -> list[list[Data]]:
    """For each model, a row for each tool. `on_answer` gets each row as it arrives.

    A tool that cannot be installed is inconclusive, so that it is never taken to accept.
    """
    targets, ready, missing = _targets(ledger, tools), [], []
    for target in targets:
        try:
            ready += with_builds([target], replace(tools, implementations=[str(target)]))
        except Unobtainable as error:
            missing += [(target, m, checking.unanswered(target, m, error.message)) for m in models]
    impacts = Impacts(Scope(ledger), versions(known_tools())) if impact else None
    rows = {}
    with warm_tools(ready, timeout, verified=True) as running:
        answers = checking.check(running, models, with_export=export)
        for target, model, row in itertools.chain(missing, answers):
            row |= {"export": row.get("export")} if export else {}
            if impacts:
                errors = [error["message"] for error in row["errors"][:_ERRORS_COMPARED]]
                row["may_affect"] = impacts.on(model, target.version, errors)
            rows[target.version.key, model.name] = row
            on_answer(row)
    return [[rows[target.version.key, model.name] for target in targets] for model in models]


def reduce_model(
    ledger: Ledger,
    model: UserModel,
    tools: ToolSelection,
    rule: str | None,
    out: Path,
    timeout: float,
) -> Reduction:
    drafts.require_empty(out)
    name, ready = None if rule is None else find_rule(rule).name, _ready(ledger, tools)
    if len(ready) > 2:
        raise Refusal(f"name one build or two, not {len(ready)}", "write each as NAME@VERSION")

    def find_symptom(running: WarmTools) -> Symptom:
        running.each(lambda tool: tool.abilities)
        if name:
            return ViolatedRule(reference(tools.offline).oracle(), name, running, model.files)
        answers = running.each(lambda tool: tool.check(model.files))
        symptom = disagreement(running, answers, model.files)
        for tool, answer in zip(running, answers, strict=True):
            note(f"{tool}: {str(answer)[:200]}")
        if len(running) == 1 and answers[0].errors:
            warn("no second tool has to accept the result, so it may simply be invalid")
        return symptom

    index = CaseIndex(Scope(ledger))
    reduction = reduce(model.files, find_symptom, ready, timeout, index, ledger.progress)
    drafts.write_draft(out, "reduced", reduction.files, reduction.finding)
    return reduction


def explore(
    ledger: Ledger,
    paths: Sequence[Path],
    tools: ToolSelection,
    timeout: float,
    *,
    grammar: Path | None,
    only: str | None,
    out: Path,
    seed: int,
    seconds: float,
    limit: int | None,
) -> tuple[Data, BaseException | None]:
    """With no paths, the models to rewrite are the witnesses and those of the ledger's cases."""
    drafts.require_empty(out)
    if only == "sentences" and (paths or not grammar):
        raise Refusal("--only sentences needs --grammar, and takes no models")
    if not (grammar or only):
        note("no sentences are made without --grammar, so only rewrites are tried")
    folder, scope = grammar if only != "rewrites" else None, Scope(ledger)
    models = [model.files for model in read_models(paths, each=True)]
    if not paths and only != "sentences":
        models = [*reference().witnesses.values(), *(files for _, files in valid_models(scope))]
    exploration = Exploration(
        grammars=read_grammars(folder) if folder else {},
        printed=read_grammars(folder, repaired=False) if folder else {},
        models=models,
        library=reference(tools.offline).library_names() if models else (),
        index=CaseIndex(scope),
        seed=seed,
        seconds=seconds,
        limit=limit,
        out=out,
    )
    return exploration.run(_ready(ledger, tools), timeout, ledger.progress)
