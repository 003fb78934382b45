"""Evaluating an expression.

By itself, `evaluate` misses a feature that only redefines another, and takes the default. The
tool honours it in an instance, so each usage that the question names is instantiated first.
"""

import dataclasses
from typing import Any

import longeron
from longeron import ast
from longeron.interpreter import BUILTINS, TypeValue, _PopulationEngine

from svt_adapters import unanswerable
from svt_adapters.model import names
from svt_adapters.protocol import Inconclusive, Request, Unsupported
from svt_adapters.tools.longeron.glue.elements import (
    Lineage,
    NotAsked,
    descend,
    is_usage,
    name_of,
    owners_of,
    resolved,
    subject_of,
)
from svt_adapters.tools.longeron.glue.interpreter import WatchedInterpreter, value_to_json
from svt_adapters.wire import Json

_WITH_A_RESULT = (
    *("analysis", "calc", "case", "concern", "constraint"),
    *("requirement", "satisfy", "verification", "viewpoint"),
)


def evaluate(interpreter: WatchedInterpreter, request: Request) -> Json:
    if not request.expression:
        raise NotAsked(Unsupported("there is no expression to evaluate"))
    scope = InstanceScope(interpreter, subject_of(interpreter, request.subject))
    return {"value": value_to_json(scope.value_of(parsed(request.expression, "expression")))}


def parsed(text: str, field: str) -> ast.Expr:
    try:
        return longeron.parse_expression(text)
    except longeron.ParseError as error:
        problem = f"the tool cannot parse {text} ({error.issues[0].message})"
        raise NotAsked(Inconclusive(f"{problem}; check the case's {field}")) from None


def _path_of(node: object) -> tuple[str, ...]:
    """The names in `P::a.b.c`. Empty for any other kind of expression."""
    match node:
        case ast.FeatureRef(parts=parts):
            return tuple(parts)
        case ast.ChainAccess(base=base, parts=parts) if head := _path_of(base):
            return (*head, *"::".join(parts).split("::"))
    return ()


class _LenientEngine(_PopulationEngine):  # type: ignore[misc]
    """Like the tool's `m0.interpret`, it leaves a feature empty if that cannot be evaluated."""

    def handle_error(self, *_: object) -> None:
        return None


def _instantiate(interpreter: WatchedInterpreter, element: longeron.Element) -> longeron.Instance:
    """This evaluates every feature, and one that the question does not read must not fail it."""
    try:
        return _LenientEngine(interpreter).populate(element, "", {}, "", 0, ())
    except (ArithmeticError, TypeError, ValueError) as error:
        why = f"the tool cannot make an instance of {name_of(element)}: {error}"
        raise NotAsked(Inconclusive(why)) from None


class InstanceScope:
    """The last element of `lineage`, with the values of its instance and of those around it.

    `field` is the field of the case that the expressions come from, if they are not the model's.
    """

    def __init__(
        self, interpreter: WatchedInterpreter, lineage: Lineage, field: str | None = "expression"
    ) -> None:
        self._interpreter, self._lineage, self._field = interpreter, lineage, field

    def value_of(self, expression: ast.Expr) -> Any:
        asked = self._with_instances(expression, frozenset())
        return self._interpreter.evaluate(asked, self._lineage[-1], self.bindings())

    def instance_of(self, expression: ast.Expr) -> Any:
        return self._instantiated(self.value_of(expression))

    def bindings(self) -> dict[str, Any]:
        ends = range(1, len(self._lineage) + 1)
        instances = filter(None, (self._instance(self._lineage[:end]) for end in ends))
        return {name: value for instance in instances for name, value in instance.slots.items()}

    def _instantiated(self, value: Any) -> Any:
        is_a_usage = isinstance(value, TypeValue) and is_usage(value.definition, "part", "item")
        return _instantiate(self._interpreter, value.definition) if is_a_usage else value

    def _instance(self, lineage: Lineage) -> longeron.Instance | None:
        """None for a package."""
        *owners, element = lineage
        if not isinstance(element, longeron.Definition | longeron.Usage):
            return None
        owner = self._instance(owners)
        value = owner.slots.get(name_of(element)) if owner else None
        if value is None and is_usage(element) and element.value:
            value = InstanceScope(self._interpreter, owners, None).value_of(element.value.expr)
        if value is None:
            return _instantiate(self._interpreter, element)
        if not isinstance(value := self._instantiated(value), longeron.Instance):
            raise NotAsked(Inconclusive(f"the tool has no single instance of {name_of(element)}"))
        return value

    def _with_instances(self, node: Any, parameters: frozenset[str]) -> Any:
        """The same tree, in which the tool's own values stand for usages and constraints."""
        if (path := _path_of(node)) and path[0] not in parameters:
            return self._reference(node, path)
        match node:
            case tuple():
                return tuple(self._with_instances(item, parameters) for item in node)
            case ast.Invocation(target=path) | ast.Constructor(type=path):
                if path[0] not in parameters and path[0] not in BUILTINS:
                    self._look_up(path)
            case ast.QuantityOp():
                return dataclasses.replace(node, base=self._with_instances(node.base, parameters))
            case ast.BodyExpr():
                parameters |= {*(p.name for p in node.params), *(name for name, _ in node.lets)}
        if not isinstance(node, ast.Expr):
            return node
        fields = {name: self._with_instances(old, parameters) for name, old in vars(node).items()}
        return dataclasses.replace(node, **fields)

    def _reference(self, node: ast.Expr, path: tuple[str, ...]) -> ast.Expr:
        lineage = self._look_up(path)
        if is_usage(lineage[-1], *_WITH_A_RESULT):
            return ast.Literal(self._result(lineage))
        steps = lineage[-len(path) :]
        first = next((n for n, step in enumerate(steps[:-1]) if is_usage(step)), None)
        if first is None or steps[first].value or is_usage(steps[first], *_WITH_A_RESULT):
            return node
        if first == 0 and name_of(steps[0]) in self.bindings():
            return node
        instance = self._instance(lineage[: len(lineage) - len(path) + first + 1])
        return ast.ChainAccess(ast.Literal(instance), tuple(map(name_of, steps[first + 1 :])))

    def _look_up(self, path: tuple[str, ...]) -> Lineage:
        start = self._lineage[:1] if path[0] == "$" else self._visible(path[0])
        lineage = descend(self._interpreter, start, path[1:]) if start else []
        if start and len(lineage) == len(start) + len(path) - 1:
            return lineage
        name = names.join(path)
        if self._field:
            raise NotAsked(unanswerable.unknown(name, self._field))
        raise NotAsked(Inconclusive(f"the tool cannot be given an instance of {name}"))

    def _visible(self, name: str) -> Lineage:
        """Empty if the name is unknown."""
        for end in range(len(self._lineage), 0, -1):
            if isinstance(owner := self._lineage[end - 1], longeron.Package | longeron.Model):
                break
            members = self._interpreter.resolver.members_of(owner)
            if name in map(name_of, members):
                return descend(self._interpreter, self._lineage[:end], [name])
        element = resolved(self._interpreter, [name], self._lineage[-1])
        return owners_of(element) if element else []

    def _result(self, lineage: Lineage) -> Any:
        *owners, element = lineage
        owner, name = self._instance(owners), name_of(element)
        if element.is_negated:
            raise NotAsked(Inconclusive(f"the tool gives the result of {name} only negated"))
        if owner is None and is_usage(element, "calc", "constraint"):
            return self._interpreter.call(element)
        results = self._interpreter.check(owner) if owner else []
        for result in (result for result in results if result.name == name):
            if result.passed is None:
                raise longeron.EvaluationError(result.message)
            return result.passed
        raise NotAsked(Inconclusive(f"the tool cannot be asked for the result of {name} here"))
