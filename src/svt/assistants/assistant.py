"""A model with its tools, under one condition, and how it is asked one question."""

import asyncio
import contextlib
import hashlib
import json
import time
import warnings
from collections.abc import AsyncIterator, Sequence
from importlib import metadata
from typing import Any, NamedTuple

import msgspec
from pydantic_ai import (
    Agent,
    NativeOutput,
    PromptedOutput,
    StructuredDict,
    UnexpectedModelBehavior,
    UsageLimitExceeded,
    UsageLimits,
    capture_run_messages,
)
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings
from pydantic_core import to_jsonable_python

from svt.assistants import server
from svt.assistants.corpus_index import ServedCorpus
from svt.assistants.providers import model_of
from svt.assistants.settings import ConditionSettings, provider_named, server_named
from svt.assistants.toolsets import StartedTools, started_tools
from svt.corpus_files import ModelCorpus
from svt.errors import Refusal
from svt.records.answer_limits import over_limit

LOOP_VERSION = "1"
"""Raise it whenever a question would be asked in another way: it is part of a condition."""
_FIELDS = "The answer will need these fields: {}."
_FINAL = "Now give the answer, as one JSON object."
_BROKEN_OFF = ("abort", "content_filter", "error", "guardrail_intervened", "refusal")
"""The reasons for the end of a reply that say that the provider ended it, not the model."""


class AskedQuestion(NamedTuple):
    """All that an assistant gets of a task. `form` is the answer's JSON schema, with no key."""

    id: str
    text: str
    form: dict[str, Any]


class Attempted(NamedTuple):
    """With an `error` there is no answer, and that is not the model's fault."""

    answer: dict[str, Any] | None
    error: str | None
    measured: dict[str, Any]
    transcript: bytes


def _digest(data: object) -> str:
    return hashlib.sha256(msgspec.json.encode(data, order="sorted")).hexdigest()


class Assistant:
    """`pinned` is everything that makes the condition, but for the provider's snapshot."""

    def __init__(
        self, condition: ConditionSettings, corpus: ServedCorpus, model: Model, tools: StartedTools
    ) -> None:
        self._condition, self._model, self._tools = condition, model, tools
        self._settings = ModelSettings(max_tokens=condition.limits.reply_tokens)
        if condition.temperature != "default":
            self._settings["temperature"] = condition.temperature
        self.pinned: dict[str, Any] = {
            "provider": condition.provider,
            "api": provider_named(condition.provider).api,
            "model": condition.model,
            "temperature": condition.temperature,
            "prompt": hashlib.sha256(condition.prompt.encode()).hexdigest(),
            "limits": msgspec.to_builtins(condition.limits),
            "corpus": ModelCorpus(corpus.files).digest,
            "tools": [schema["name"] for schema in tools.schemas],
            "tool_schemas": _digest(tools.schemas),
            "servers": {e: _digest(server_named(e).command[1:]) for e in condition.servers},
            "graph": corpus.graph and {"tool": corpus.graph.tool, "sha256": _digest(corpus.graph)},
            "versions": {
                "loop": LOOP_VERSION,
                "server": server.VERSION,
                "pydantic-ai": metadata.version("pydantic-ai-slim"),
            },
        }

    async def snapshot(self) -> str:
        """The name that the provider gives the model, from one short request."""
        agent = Agent(self._model, model_settings=self._settings)
        with capture_run_messages() as messages:
            try:
                async with asyncio.timeout(self._condition.limits.seconds):
                    await agent.run("Say OK.", usage_limits=UsageLimits(request_limit=1))
            except Exception as error:  # Its errors share no narrower base.
                if not _responses(messages):
                    raise Refusal(f"the provider gave no reply: {_cause(error)}") from None
        return _snapshot(messages)

    async def ask(self, question: AskedQuestion) -> Attempted:
        started, answer, error = time.monotonic(), None, None
        messages: list[ModelMessage] = []
        try:
            async with asyncio.timeout(self._condition.limits.seconds):
                answer = await self._answer(question, messages)
        except Exception as failure:  # Of the provider, of an MCP server, or of the time limit.
            error = _cause(failure)
        responses = _responses(messages)
        measured = {
            "snapshot": _snapshot(messages) or None,
            "turns": len(responses),
            "tool_calls": sum(len(response.tool_calls) for response in responses),
            "input_tokens": sum(response.usage.input_tokens for response in responses),
            "output_tokens": sum(response.usage.output_tokens for response in responses),
            "milliseconds": round(1000 * (time.monotonic() - started)),
        }
        return Attempted(answer, error, measured, _transcript(messages))

    async def _answer(
        self, question: AskedQuestion, messages: list[ModelMessage]
    ) -> dict[str, Any]:
        """Tools come first and the form after, since a form sent with tools can stop their use."""
        fields = _FIELDS.format(json.dumps(question.form["properties"]))
        asked, turns = f"{question.text}\n\n{fields}", self._condition.limits.turns
        await self._run(asked, messages, turns, toolsets=self._tools.toolsets)
        has_native = self._model.profile.get("supports_json_schema_output")
        form = (NativeOutput if has_native else PromptedOutput)(
            StructuredDict({**question.form}, "answer")
        )
        answer = await self._run(_FINAL, messages, 2, output_type=form)
        return answer if isinstance(answer, dict) and not over_limit(answer) else {}

    async def _run(
        self, text: str, messages: list[ModelMessage], turns: int, **options: Any
    ) -> Any:
        """None if the model ran out of turns, or made no sense. It adds to `messages`."""
        history, limits = [*messages], UsageLimits(request_limit=turns)
        agent = Agent(
            self._model,
            instructions=self._condition.prompt,
            model_settings=self._settings,
            retries=turns,
            **options,
        )
        # A call that was never carried out cannot be followed by a new question.
        if history and isinstance(history[-1], ModelResponse) and history[-1].tool_calls:
            history.pop()
        with capture_run_messages() as captured:
            try:
                output = (
                    await agent.run(text, message_history=history, usage_limits=limits)
                ).output
            except UsageLimitExceeded:
                output = None
            except UnexpectedModelBehavior:
                # With no reply to the last request, it is the provider that made no sense.
                if not isinstance([*filter(_is_said, captured)][-1], ModelResponse):
                    raise
                output = None
            finally:
                messages += filter(_is_said, captured[len(history) :])
        reason = (_responses(messages)[-1].provider_details or {}).get("finish_reason")
        if reason in _BROKEN_OFF:
            raise UnexpectedModelBehavior(f"the provider broke off the reply: {reason}")
        return output


@contextlib.asynccontextmanager
async def started_assistant(
    condition: ConditionSettings, corpus: ServedCorpus
) -> AsyncIterator[Assistant]:
    """It sends nothing to the provider."""
    model = model_of(condition)
    async with started_tools(condition, corpus) as tools:
        with warnings.catch_warnings():
            # For some models pydantic-ai leaves out the temperature, which the condition pins.
            warnings.filterwarnings("error", "Sampling parameters", UserWarning)
            yield Assistant(condition, corpus, model, tools)


def _transcript(messages: list[ModelMessage]) -> bytes:
    """As ASCII, since a reply may hold half of a surrogate pair, which UTF-8 cannot."""
    plain = ModelMessagesTypeAdapter.dump_python(messages)
    return json.dumps(plain, separators=(",", ":"), default=to_jsonable_python).encode()


def _is_said(message: ModelMessage) -> bool:
    """A run that is cut short ends with an empty request, which was never sent."""
    return isinstance(message, ModelResponse) or bool(message.parts)


def _responses(messages: Sequence[ModelMessage]) -> list[ModelResponse]:
    return [message for message in messages if isinstance(message, ModelResponse)]


def _snapshot(messages: Sequence[ModelMessage]) -> str:
    return ", ".join(
        sorted({response.model_name or "unnamed" for response in _responses(messages)})
    )


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    if isinstance(error, TimeoutError):
        return "the time limit was reached"
    if isinstance(error, UserWarning):
        return 'this model takes no temperature: set temperature = "default"'
    return f"{type(error).__name__}: {error}"
