"""Use cases that reach a language model or serve its tools. They need `svt[assistants]`."""

import asyncio
import contextlib
import functools
import json
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from svt import atomic
from svt.api.corpus_tools import graph_of
from svt.api.shapes import Data, Iri
from svt.assistants import settings
from svt.assistants.corpus_index import ServedCorpus
from svt.assistants.settings import ConditionSettings
from svt.claims.authoring import unused
from svt.corpus_files import read_corpus
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.ledger.selection import Selection
from svt.messages import note, warn
from svt.progress import Progress
from svt.records.answers import Condition, ConditionPin
from svt.records.base import id_in
from svt.records.claims import CORPUS, MODEL_QUERY, CaseRevision, claim_of
from svt.records.inputs import CaseInput
from svt.studies import importing
from svt.studies.answer_files import transcripts_of
from svt.text import one_line
from svt.toolchain.config import config_file
from svt.toolchain.redaction import Secrets

Questions = Mapping[str, CaseInput | CaseRevision]
Prepared = dict[str, tuple[ConditionSettings, ServedCorpus]]


def _require_extra() -> None:
    if not all(map(find_spec, ("anthropic", "fastmcp", "mcp", "openai", "pydantic_ai"))):
        raise Refusal(
            "this needs pydantic-ai and the MCP SDK", "install svt with its extra: svt[assistants]"
        )


def _secrets(conditions: Mapping[str, ConditionSettings]) -> Secrets:
    """Refuses a provider, a server or a key that the user has not named."""
    values: dict[str, str] = {}
    for each in conditions.values():
        values |= settings.secrets_of(settings.provider_named(each.provider))
        for name in each.servers:
            values |= settings.secrets_of(settings.server_named(name))
    return Secrets(values, {})


def _prepared(
    conditions: Mapping[str, ConditionSettings], timeout: float, questions: Questions
) -> Prepared:
    corpus_in = functools.cache(lambda folder: read_corpus(Path(folder)))
    graph = functools.cache(lambda folder, tool: graph_of(corpus_in(folder), tool, timeout))
    prepared = {}
    for name, each in conditions.items():
        corpus = corpus_in(each.corpus)
        for id_, case in questions.items():
            if json.loads(case.inputs or "{}").get(CORPUS, corpus.digest) != corpus.digest:
                raise Refusal(f"the task {id_} pins another corpus than what {each.corpus} holds")
        served = ServedCorpus(
            corpus.files, graph(each.corpus, each.implementation) if each.needs_graph else None
        )
        prepared[name] = each, served
    return prepared


async def _started(stack: contextlib.AsyncExitStack, prepared: Prepared) -> dict[str, Any]:
    from svt.assistants.assistant import started_assistant

    return {
        name: await stack.enter_async_context(started_assistant(*e)) for name, e in prepared.items()
    }


def pin_conditions(
    ledger: Ledger, file: Path, chosen: tuple[str, ...], timeout: float
) -> list[Iri]:
    """It asks each provider once, for the model's snapshot."""
    _require_extra()
    ledger.require_writable()
    conditions = settings.read_conditions(file, chosen)
    secrets, prepared = _secrets(conditions), _prepared(conditions, timeout, {})

    async def pins() -> list[ConditionPin]:
        async with contextlib.AsyncExitStack() as stack:
            assistants = await _started(stack, prepared)
            return [
                ConditionPin(
                    of=Condition(id=name).key,
                    subject=one_line(each.pinned["model"]),
                    tools=tuple(map(one_line, each.pinned["tools"])),
                    settings=json.dumps(each.pinned, sort_keys=True),
                    snapshot=one_line(secrets.hide_in_text(await each.snapshot())),
                )
                for name, each in assistants.items()
                if not _is_pinned(ledger, name, each.pinned)
            ]

    try:
        new = asyncio.run(pins())
    except Refusal as refusal:
        raise Refusal(secrets.hide_in_text(refusal.message), refusal.hint) from None
    with ledger.writing("condition") as draft:
        for pin in new:
            draft.add(unused(draft, Condition, id_in(pin.of)), pin)
    return [Condition(id=name).iri for name in conditions]


def _is_pinned(ledger: Ledger, name: str, pinned: Mapping[str, object]) -> bool:
    """Refuses settings that differ from those that the ledger pins under this name."""
    if not ledger.store.find(Condition(id=name).key):
        return False
    before = json.loads(importing.pin_named(ledger.store, name).settings or "{}")
    if changed := [key for key, value in pinned.items() if before.get(key) != value]:
        message = f"the ledger pins the condition {name!r} with another {', '.join(changed)}"
        raise Refusal(message, "a condition is never changed: give this one a new id")
    return True


def questions_of(ledger: Ledger, selection: Selection) -> Questions:
    chosen = (e for e in selection.choose(ledger.store) if e.method == MODEL_QUERY)
    return {summary.id: claim_of(ledger.store, summary.key).case for summary in chosen}


def produce(
    ledger: Ledger | None,
    tasks: Sequence[Path],
    selection: Selection,
    file: Path,
    chosen: tuple[str, ...],
    out: Path,
    timeout: float,
    progress: Progress,
    **options: Any,
) -> Data:
    """The tasks are those of the ledger, if given. `stopped` says why it is unfinished."""
    _require_extra()
    from svt.assistants.answer_log import opened_log
    from svt.assistants.assistant import AskedQuestion
    from svt.assistants.producing import AnswerProducer, ProduceOptions, tokens_in

    inputs = [("--conditions", file), ("the configuration", config_file())]
    atomic.require_distinct({"--out": out}, [*inputs, *(("the task file", e) for e in tasks)])
    if atomic.is_stream(out):
        raise Refusal(f"--out must be a file, which a later run can resume from: {out}")
    questions = questions_of(ledger, selection) if ledger else importing.questions_in(tasks)
    if not questions:
        raise Refusal("there is no task to ask", "draft some: svt answers tasks CORPUS --out FILE")
    asked = [AskedQuestion(id_, *importing.as_asked(case)) for id_, case in questions.items()]
    conditions = settings.read_conditions(file, chosen)
    secrets, prepared = _secrets(conditions), _prepared(conditions, timeout, questions)
    with opened_log(out, transcripts_of(out), secrets) as log:
        earlier = len(log.rows)

        async def run() -> str | None:
            async with contextlib.AsyncExitStack() as stack:
                assistants = await _started(stack, prepared)
                for name, each in assistants.items():
                    if ledger and not _is_pinned(ledger, name, each.pinned):
                        warn(f"{name} is not pinned yet: svt answers condition pin {file}")
                return await AnswerProducer(assistants, asked, log, ProduceOptions(**options)).run(
                    progress
                )

        stopped = asyncio.run(run())
    errors = [row["error"] for row in log.rows if "error" in row]
    counts = {
        "new": len(log.rows) - earlier,
        "answered": len(log.rows) - len(errors),
        "missing": len(errors),
    }
    counts["tokens"] = tokens_in(log.rows)
    note(
        "{new:,} new; in all {answered:,} answered, {missing:,} missing, {tokens:,} tokens".format(
            **counts
        )
    )
    if errors:
        warn(f"the last error: {one_line(errors[-1])[:300]}")
    if stopped:
        warn(f"stopped: {stopped}. The same command goes on from here")
    return {"file": str(out), **counts, "stopped": stopped}


def serve(folder: Path, tool_set: str, implementation: str | None, timeout: float) -> None:
    _require_extra()
    from svt.assistants.server import corpus_server

    corpus, tool = read_corpus(folder), implementation or settings.GRAPH_TOOL
    graph = graph_of(corpus, tool, timeout) if tool_set in settings.TOOL_SETS[1:] else None
    corpus_server(ServedCorpus(corpus.files, graph), tool_set).run()
