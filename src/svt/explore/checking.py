"""Has every tool check a user's models, and passes on each answer as it arrives."""

import queue
import re
from collections.abc import Iterator, Sequence
from typing import Any

from svt.errors import Refusal
from svt.explore.answers import Acceptance, ToolAnswer
from svt.explore.round_trip import round_trips
from svt.explore.warm import WarmTool, WarmTools
from svt.reports.clauses import clause_of_rule
from svt.running.models import UserModel
from svt_adapters.protocol import Abilities, Diagnostic, Phase

Row = dict[str, Any]


def check(
    tools: WarmTools, models: Sequence[UserModel], *, with_export: bool
) -> Iterator[tuple[WarmTool, UserModel, Row]]:
    """Each tool goes through the models at its own pace."""
    arrived: queue.SimpleQueue[tuple[WarmTool, UserModel, Row] | BaseException] = (
        queue.SimpleQueue()
    )

    def work(tool: WarmTool) -> None:
        try:
            for model in models:
                arrived.put((tool, model, _row(tool, model, with_export)))
        except BaseException as error:
            arrived.put(error)

    for tool in tools:
        tools.pool.submit(work, tool)
    for _ in range(len(tools) * len(models)):
        if isinstance(result := arrived.get(), BaseException):
            raise result
        yield result


def _row(tool: WarmTool, model: UserModel, with_export: bool) -> Row:
    abilities: Abilities | None = None
    try:
        abilities, answer = tool.abilities, tool.check(model.files)
    except Refusal as refusal:
        answer = ToolAnswer(Acceptance.INCONCLUSIVE, (), refusal.message)
    version, warnings = tool.target.version, [d for d in answer.diagnostics if not d.is_error]
    row: Row = {
        "model": model.name,
        "implementation": version.implementation,
        "version": version.short,
        "options": tool.target.column.options,
        "verdict": answer.verdict,
        "reason": answer.reason and _in_users_files(answer.reason, model),
        "unchecked": [phase for phase in Phase if abilities and phase not in abilities.phases],
        "errors": [_diagnostic(error, model) for error in answer.errors],
        "warnings": [_diagnostic(warning, model) for warning in warnings],
    }
    if with_export:
        row["export"] = _exports(tool, model) if answer.verdict is Acceptance.ACCEPTED else None
    return row


def _exports(tool: WarmTool, model: UserModel) -> list[Row]:
    try:
        trips = round_trips(tool, model)
    except Refusal as refusal:
        return [
            {"format": None, "result": "inconclusive", "reason": refusal.message, "changes": []}
        ]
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
