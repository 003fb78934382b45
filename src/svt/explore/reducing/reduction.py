"""One reduction on real tools: find the symptom, shrink the model, and confirm the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svt.errors import SvtError
from svt.explore.drafts import CASES_SHOWN, nearest_as_data
from svt.explore.nearest import CaseIndex
from svt.explore.reducing.reducer import Reducer
from svt.explore.reducing.symptoms import Symptom
from svt.explore.source import Files, ModelText, suffix_of
from svt.explore.warm import ReadyTools, WarmTools, warm_tools
from svt.progress import Progress

# So many of the nearest cases are tried, to see which of them show the same symptom.
_CASES_TRIED = 25


@dataclass
class Reduction:
    """`stop` is what ended it early. The files are then the best so far."""

    files: Files
    finding: dict[str, Any]
    stop: BaseException | None = None


def reduce(
    files: Files,
    find_symptom: Callable[[WarmTools], Symptom],
    ready: ReadyTools,
    timeout: float,
    index: CaseIndex,
    progress: Progress,
) -> Reduction:
    size, stop, alike = len(ModelText.of(files)), None, []
    is_confirmed, answers = False, dict[str, str]()
    with warm_tools(ready, timeout, verified=False) as tools:
        symptom = find_symptom(tools)

        def holds(candidate: Files) -> bool:
            progress("tokens removed", size - reducer.size, size)
            return symptom.holds(tools, candidate)

        reducer = Reducer(files, holds)
        try:
            try:
                reducer.run(symptom.places)
            finally:
                calls = sum(tool.calls for tool in tools)
                progress("tokens removed", size, size)
            tried = index.nearest(reducer.best, symptom.rules, _CASES_TRIED)
            alike = [case for case in tried if symptom.holds(tools, case.files)]
        except (KeyboardInterrupt, SvtError) as error:
            stop = error
    best = plainly_named(reducer.best)
    try:
        if not stop:
            with warm_tools(ready, timeout, verified=True) as fresh:
                fresh.each(lambda tool: tool.abilities)
                answers = dict(zip(map(str, fresh), symptom.describe(fresh, best), strict=True))
                is_confirmed = symptom.holds(fresh, best)
    except (KeyboardInterrupt, SvtError) as error:
        stop = error
    cases = [
        *alike,
        *index.on_same_passages(alike),
        *index.nearest(best, symptom.rules, CASES_SHOWN),
    ]
    finding = {
        "title": "A reduced model",
        "tokens_before": size,
        "tokens": reducer.size,
        "tool_calls": calls,
        "confirmed": is_confirmed,
        "answers": answers,
        **nearest_as_data(cases, alike, symptom.rules),
    }
    return Reduction(best, finding, stop)


def plainly_named(files: Files) -> Files:
    """Names that keep the files in order, since a case gives them to a tool in name order."""
    width = len(str(len(files)))
    return {
        f"model{f'-{number:0{width}}' if len(files) > 1 else ''}{suffix_of(name)}": content
        for number, (name, content) in enumerate(files.items(), 1)
    }
