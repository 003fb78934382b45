"""The use case that measures what models lose between tools."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from svt.api.shapes import Data
from svt.errors import Refusal, SvtError
from svt.interchange.data import as_data
from svt.interchange.graph import fundamental_cycles
from svt.interchange.models import ExportWriter, model_at, models_of_cases
from svt.interchange.survey import Survey, Surveyed
from svt.interchange.tables import keep
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import report_error
from svt.running.batch import BatchOptions
from svt.running.targets import ToolSelection, targets_for, with_builds


def survey_models(
    ledger: Ledger,
    paths: Sequence[Path],
    selection: Selection,
    tools: ToolSelection,
    options: BatchOptions,
    budget: int,
    out: Path | None,
) -> tuple[Data, bool, BaseException | None]:
    """The survey, whether any tool was refused, and what stopped it early, if anything did."""
    models = [model_at(path) for path in dict.fromkeys(paths)]
    if selection or not paths:
        models += models_of_cases(ledger, selection)
    ready = with_builds(targets_for(ledger.store, tools), tools)
    refusals: list[Refusal] = []
    done: list[Surveyed] = []
    stop: BaseException | None = None
    with contextlib.closing(Survey(options.jobs or max(2, os.cpu_count() or 1))) as survey:
        survey.start(ready, options.timeout, refusals.append)
        for refusal in refusals:
            report_error(refusal)
        if not fundamental_cycles(survey.tools):
            hint = "a cycle needs a tool that reads what one writes; see: svt doctor"
            raise Refusal("there is no cycle between these tools", hint)
        writer = out and ExportWriter(out, [model.name for model in models])
        try:
            for model in survey.carry(models, ledger.progress, writer.write if writer else None):
                done.append(model)
        except (KeyboardInterrupt, SvtError, OSError) as error:
            if not done:
                raise
            stop = error
    data = as_data(ledger, survey.started, done, budget)
    data["not_carried"] = [model.name for model in models[len(done) :]]
    is_read = any(each["read_by"] for each in data["unread"])
    if data["results"].keys() == {"unread"} and not is_read and not stop:
        first = data["unread"][0]
        raise Refusal(
            "no tool could convert {model} to JSON: {tool} says {reason}".format(**first),
            "if the model has several files, name their folder",
        )
    keep(ledger, data)
    return data, bool(refusals), stop
