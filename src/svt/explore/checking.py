"""Has every tool check a user's models, and passes on each answer as it arrives."""

import queue
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from svt.errors import Refusal
from svt.explore.answers import Acceptance, ToolAnswer
from svt.explore.round_trip import round_trips, trip_as_data
from svt.explore.warm import WarmTool, WarmTools
from svt.reports.clauses import clause_of_rule
from svt.results.runs import Target
from svt.running.models import UserModel
from svt.waiting import next_in
from svt_adapters.protocol import CONVERT, Diagnostic, Phase

Row = dict[str, Any]


def check(
    tools: WarmTools, models: Sequence[UserModel], *, with_export: bool
) -> Iterator[tuple[Target, UserModel, Row]]:
    """Each tool goes through the models at its own pace."""
    arrived: queue.SimpleQueue[tuple[Target, UserModel, Row] | BaseException] = queue.SimpleQueue()

    def work(tool: WarmTool) -> None:
        try:
            for model in models:
                arrived.put((tool.target, model, _row(tool, model, with_export)))
        except BaseException as error:
            arrived.put(error)

    for tool in tools:
        tools.pool.submit(work, tool)
    for _ in range(len(tools) * len(models)):
        if isinstance(result := next_in(arrived), BaseException):
            raise result
        yield result


def unanswered(target: Target, model: UserModel, why: str) -> Row:
    return _as_row(target, model, ToolAnswer(Acceptance.INCONCLUSIVE, (), why), Phase)


def _row(tool: WarmTool, model: UserModel, with_export: bool) -> Row:
    try:
        phases, answer = tool.abilities.phases, tool.check(model.files)
    except Refusal as refusal:
        return unanswered(tool.target, model, refusal.message)
    row = _as_row(tool.target, model, answer, phases)
    if with_export and answer.verdict is Acceptance.ACCEPTED:
        row["export"] = _exports(tool, model)
    return row


def _as_row(target: Target, model: UserModel, answer: ToolAnswer, seen: Iterable[Phase]) -> Row:
    version, warnings = target.version, [d for d in answer.diagnostics if not d.is_error]
    return {
        "model": model.name,
        "implementation": version.implementation,
        "version": version.short,
        "options": target.column.options,
        "verdict": answer.verdict,
        "reason": answer.reason and _in_users_files(answer.reason, model),
        "unchecked": [phase for phase in Phase if phase not in seen],
        "errors": [_diagnostic(error, model) for error in answer.errors],
        "warnings": [_diagnostic(warning, model) for warning in warnings],
    }


def _exports(tool: WarmTool, model: UserModel) -> list[Row]:
    try:
        trips = round_trips(tool, model)
    except Refusal as refusal:
        tool.session.stop_needing(CONVERT)
        trips = [{"format": None} | trip_as_data("inconclusive", refusal.message)]
    return [t | {"reason": t["reason"] and _in_users_files(t["reason"], model)} for t in trips]


def _diagnostic(diagnostic: Diagnostic, model: UserModel) -> Row:
    path = model.paths.get(diagnostic.file or "")
    return {
        "file": path and str(path),
        "line": diagnostic.line,
        "message": _in_users_files(diagnostic.message, model),
        "phase": diagnostic.phase,
        "code": diagnostic.code,
        "rules": [
            {"rule": rule, "clause": clause}
            for rule in diagnostic.rules
            if (clause := clause_of_rule(rule))
        ],
    }


def _in_users_files(message: str, model: UserModel) -> str:
    pattern = "|".join(map(re.escape, model.paths))
    return re.sub(rf"(?<![\w-])(?:{pattern})", lambda name: str(model.paths[name[0]]), message)
