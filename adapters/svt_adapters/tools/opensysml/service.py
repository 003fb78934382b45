"""Sends a request to `sysml-grpc` as gRPC calls, and reads the responses.

A command is a method's name and its request, and a reply is the response, both as protobuf's JSON.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from svt_adapters import unanswerable
from svt_adapters.model import names, values
from svt_adapters.protocol import (
    CONSTRAINT_EVAL,
    STATE_EXECUTION,
    STRUCTURAL_CHECK,
    Checked,
    Crashed,
    Declined,
    Diagnostic,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
    Value,
    Visited,
)
from svt_adapters.tools.opensysml import mistakes, notation, server_limits
from svt_adapters.tools.opensysml.constraints import heeding_assumptions, with_results
from svt_adapters.tools.opensysml.phases import RESOLUTION_CODES, SYNTAX_CODES, phase_of
from svt_adapters.tools.opensysml.reflection import (
    CONNECTOR,
    ReflectedElement,
    failure,
    subject_segments,
)
from svt_adapters.tools.opensysml.rules import rules_of
from svt_adapters.tools.opensysml.transcript import (
    Concluded,
    Conversation,
    Reply,
    inconclusive,
)
from svt_adapters.wire import Json

READ_MODEL = "(svt reads the model's text)"
"""The one command that the server never gets. It puts the text where `observe` can read it."""

_KEYWORD_AS_A_NAME = "package P { part def D { part filter : D; } }"
_NO_VALUE = re.compile(
    r"no value for feature |member .+ not found|^the value is unset|undetermined"
)
_PACKAGES = ("package", "namespace")
# Errors that mean that svt sent the subject or a constraint in a form the server does not take.
_WRONG_FORM = re.compile(r"not found: |^(?:subject|context) ")


@dataclass(frozen=True)
class _Model:
    """A model that the server has parsed and holds."""

    server: Conversation
    capabilities: frozenset[str]
    hash: str

    def call(self, method: str, **request: object) -> Json:
        return _response(_send(self.server, method, modelHash=self.hash, **request))

    def symbol(self, path: Sequence[str]) -> Json:
        response = self.call("GetSymbol", symbolId="::".join(path))
        if not response.get("symbol"):
            raise Concluded(unanswerable.unknown("::".join(path), "subject"))
        return dict(response["symbol"])

    def text(self) -> str:
        return self.server.say(READ_MODEL)[0].printed


def converse(server: Conversation, request: Request) -> Observation:
    if request.method not in (STRUCTURAL_CHECK, CONSTRAINT_EVAL, STATE_EXECUTION):
        return Unsupported(f"the gRPC route does not offer {request.method}")
    if any(name.endswith((".json", ".kpar")) for name in request.files):
        return Unsupported("the gRPC route reads no JSON and no .kpar archive")
    try:
        model, diagnostics = _parse(server, request.files)
        if request.method == STRUCTURAL_CHECK:
            return Checked(diagnostics)
        if error := next((diagnostic for diagnostic in diagnostics if diagnostic.is_error), None):
            return Declined(f"{error.file}:{error.line}: {error.message}")
        return (_evaluate if request.method == CONSTRAINT_EVAL else _run)(model, request)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return Inconclusive("a response of the server is not understood")


def server_info(server: Conversation) -> tuple[str, frozenset[str]]:
    """The version and the capabilities. The earliest releases have no such call."""
    reply = _send(server, "GetServerInfo")
    info = {} if reply.status == "UNIMPLEMENTED" else _response(reply)
    return str(info.get("version", "")), frozenset(info.get("capabilities", ()))


def reports_parser_warnings(server: Conversation) -> bool:
    """Earlier releases drop them, and no capability says so."""
    reply = _send(server, "ParseFile", content=_KEYWORD_AS_A_NAME)
    return "is a reserved keyword" in reply.printed


def _send(server: Conversation, method: str, **request: object) -> Reply:
    return server.say(f"{method} {json.dumps(request)}")[0]


def _response(reply: Reply) -> Json:
    if reply.ok:
        return dict(json.loads(reply.printed, parse_float=values.parse_number))
    method, error = reply.command.partition(" ")[0], reply.error.partition("\n")[0]
    detail = f"{method}: {reply.status}: {error}"
    if reply.status == "UNIMPLEMENTED":
        raise Concluded(Unsupported(detail))
    raise Concluded(Crashed(detail) if "panic" in reply.error.lower() else Inconclusive(detail))


def _parse(server: Conversation, files: Sequence[str]) -> tuple[_Model, tuple[Diagnostic, ...]]:
    _, capabilities = server_info(server)
    if "parse_sources" in capabilities:
        documents = [{"filePath": name} for name in files]
        response = _response(_send(server, "ParseSources", documents=documents))
        roots = len(response.get("roots", ()))
    elif len(files) == 1:
        response = _response(_send(server, "ParseFile", filePath=files[0]))
        roots = "root" in response
    else:
        raise Concluded(Unsupported("this sysml-grpc cannot load several files as one model"))
    if response.get("error"):
        raise inconclusive(f"the server did not check the model: {response['error']}")
    diagnostics = tuple(
        _diagnostic(item, files)
        for item in response.get("diagnostics", ())
        if item["severity"] not in ("info", "hint", "note")
    )
    # An empty response is what a server that did nothing would send.
    accepted = not any(diagnostic.is_error for diagnostic in diagnostics)
    if accepted and not (response.get("modelHash") and roots == len(files)):
        raise inconclusive("the server did not show that it checked every file")
    return _Model(server, capabilities, response.get("modelHash", "")), diagnostics


def _diagnostic(item: Json, files: Sequence[str]) -> Diagnostic:
    is_error = {"error": True, "warning": False}[item["severity"]]
    message, code, span = str(item["message"]), str(item.get("code", "")), item.get("span", {})
    # Earlier releases have other codes, whose meaning is unknown.
    phase = phase_of(code if code in SYNTAX_CODES | RESOLUTION_CODES else None, message)
    file = span.get("file") if span.get("file") in files else None
    line = int(span["startLine"]) if file and "startLine" in span else None
    rules = rules_of(code or None, message)
    return Diagnostic(is_error, message, phase, file, line, code or None, rules)


def _evaluate(model: _Model, request: Request) -> Observation:
    if not (expression := (request.expression or "").strip()):
        return Unsupported("there is no expression to evaluate")
    mistakes.require_one_expression(expression)
    path = subject_segments(request.subject) if request.subject else ()
    where = _where(model, path, expression)
    named = _look_up(model, where, expression) if "metaobject_values" in model.capabilities else {}
    written = (token.text for token in notation.references(expression))
    read = {*map(notation.simple_name, [*written, *(e.printed for e in named.values())])}
    text = model.text()
    if limit := server_limits.in_evaluation(text, read):
        return limit
    kinds = {name: element.kind for name, element in named.items()}
    evaluate_with = partial(_evaluate_with, model, path, where, expression, kinds)
    return heeding_assumptions(text, expression, kinds, evaluate_with)


def _evaluate_with(
    model: _Model,
    path: tuple[str, ...],
    where: Mapping[str, str],
    expression: str,
    kinds: Mapping[str, str],
    suffixes: Mapping[str, str],
) -> Observation:
    inner, asked = with_results(path, expression, kinds, suffixes)
    where = where if inner == path else _where(model, inner, asked)
    response = model.call("Evaluate", expression=asked, **where)
    if error := str(response.get("error", "")).partition("\n")[0]:
        mistake = mistakes.in_expression(expression, error, kinds)
        return mistake or (Inconclusive(error) if _WRONG_FORM.search(error) else _failure(error))
    if missing := {"unset", "undetermined"}.intersection(response["result"]):
        return _failure(f"the value is {missing.pop()}")
    return Evaluated(_value(response["result"]))


def _failure(error: str) -> Observation:
    """The tool is right to find no value where the model gives none, which svt cannot see here."""
    if _NO_VALUE.search(error):
        return Inconclusive(f"{error}, and the server does not show if the model gives one")
    return failure(error)


def _where(model: _Model, path: Sequence[str], expression: str) -> dict[str, str]:
    if not path:
        return {}
    symbol = model.symbol(path)
    if symbol["kind"] in _PACKAGES:
        return {"contextSymbolId": "::".join(path)}
    # A server that lacks this may ignore the subject, and answer with the definition's defaults.
    if "evaluate_subject" not in model.capabilities:
        raise Concluded(Unsupported("this sysml-grpc cannot evaluate on a usage"))
    _require_one_free_object(model, path, symbol)
    if CONNECTOR.search(symbol["kind"]):
        # A connector that is made alone gets new objects at the ends that it does not bind.
        for reference in notation.references(expression):
            first = names.split(notation.chain(reference.text)[0])
            if "::".join([symbol["id"], *first]) not in symbol.get("childIds", ()):
                raise inconclusive(f"{reference.text} may go through an end of the connector")
    return {"subjectSymbolId": "::".join(path)}


def _require_one_free_object(model: _Model, path: Sequence[str], symbol: Json) -> None:
    """The server makes one object of the element that it is given, and none of its owner."""
    name, is_feature = "::".join(path), not symbol["kind"].endswith("Def")
    if is_feature and len(path) > 1 and model.symbol(path[:-1])["kind"] not in _PACKAGES:
        raise inconclusive(f"the server would make {name} without its owner's bindings")
    if "multiplicity" in symbol and symbol["multiplicity"].get("upper") != "1":
        raise inconclusive(f"{name} may be several objects")


def _look_up(
    model: _Model, where: Mapping[str, str], expression: str
) -> dict[str, ReflectedElement]:
    """The elements that the expression names. Ends the conversation if a name is unknown."""
    named, read = {}, [token.text for token in notation.references(expression)]
    for name in dict.fromkeys([*read, *notation.types_and_calls(expression)]):
        qualified = "::".join(notation.chain(name))
        response = model.call("Evaluate", expression=f"{qualified} meta KerML::Element", **where)
        mistakes.require_known(expression, {name: str(response.get("error", ""))})
        result = response.get("result", {})
        items = result["sequence"].get("elements", []) if "sequence" in result else [result]
        found = items[0].get("metaobject", {}) if items else {}
        if name in read and (metaclass := found.get("metaclassId")):
            named[name] = ReflectedElement(found.get("elementId", ""), metaclass.split("::")[-1])
    return named


def _value(item: Any) -> Value:
    match item:
        case {"boolValue": bool(scalar)} | {"stringValue": str(scalar)}:
            return scalar
        case {"intValue": number} | {"bigIntValue": number} | {"realValue": number}:
            return values.parse_number(str(number))
        case {"rationalValue": {"numerator": numerator, "denominator": denominator}}:
            return values.parse_number(f"{numerator}/{denominator}")
        case {"sequence": sequence}:
            return values.flatten(tuple(map(_value, sequence.get("elements", ()))))
        # A null with a text stands for a value that the protocol cannot carry.
        case {"null": ""}:
            return ()
    raise inconclusive(f"the value is of a kind that svt does not compare: {str(item)[:200]}")


def _run(model: _Model, request: Request) -> Observation:
    if not request.subject:
        return Unsupported("there is no state machine to run")
    path = subject_segments(request.subject)
    events: list[str] = []
    for text in request.events:
        try:
            name, arguments = notation.event(text)
        except ValueError as fault:
            return Inconclusive(f"{fault}; check the case's events")
        if arguments or len(names.split(name)) > 1:
            return Unsupported(f"the server takes an event by its simple name only, not {text}")
        events += names.split(name)
    performer = _performer(model, path)
    if limit := server_limits.in_state_run(
        model.text(), events, "final_time" in model.capabilities
    ):
        return limit
    machine = "::".join(path)
    response = model.call("ExecuteState", stateMachineSymbolId=machine, events=events, **performer)
    # This comes first, since an error may be in what the timer set off.
    if response.get("finalTime"):
        return Inconclusive("the server let time pass to fire a timer, which the case did not ask")
    if error := str(response.get("error", "")).partition("\n")[0]:
        ran = error.startswith("state machine execution failed") and "exhibits" not in error
        return failure(error) if ran else Inconclusive(error)
    visited = response.get("statesVisited")
    if not visited or not isinstance(visited, list):
        return Inconclusive("the server listed no state")
    return Visited(tuple(map(notation.unescaped, visited)))


def _performer(model: _Model, path: Sequence[str]) -> dict[str, str]:
    """The request's field for the object that exhibits the machine, if there is one."""
    kind = model.symbol(path)["kind"]
    if not kind.lower().endswith(("statedef", "stateusage")):
        raise inconclusive(f"the server runs only a state, and {'::'.join(path)} is a {kind}")
    if kind == "stateDef" or len(path) == 1:
        return {}
    owner = model.symbol(path[:-1])
    if owner["kind"] in _PACKAGES:
        return {}
    if "performer" not in model.capabilities:
        reason = "this sysml-grpc cannot run a machine with its owner's bindings"
        raise Concluded(Unsupported(reason))
    _require_one_free_object(model, path[:-1], owner)
    return {"performerSymbolId": "::".join(path[:-1])}
