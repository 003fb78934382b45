"""The tool's interpreter, with notes on what it passes over in silence."""

from collections.abc import Iterator
from typing import Any

import longeron
from longeron import ast
from longeron.interpreter import TypeValue

from svt_adapters.model import names
from svt_adapters.tools.longeron.glue.elements import (
    is_usage,
    last_name,
    name_of,
    qualified_name,
)
from svt_adapters.wire import Json


class WatchedInterpreter(longeron.Interpreter):  # type: ignore[misc]
    """It changes no result. The model gets a copy of the library, so no two share an element."""

    def __init__(self, model: longeron.Model) -> None:
        self._features = [element for element in model.iter_tree() if is_usage(element)]
        self._assigned = set(_assigned_by_actions(model))
        self._units: set[str] = set()
        self._read: set[str] = set()
        self._read_empty: set[str] = set()
        self._declarations: set[str] = set()
        self._chained: set[int] = set()
        self._identified: set[int] = set()
        self._errors: dict[int, str] = {}
        super().__init__(longeron.add_standard_library(model, cache=False))

    def eval(self, expr: ast.Expr, env: Any) -> Any:
        match expr:
            case ast.ChainAccess():
                self._chained.add(id(expr.base))
            case ast.Binary(op="===" | "!=="):
                self._identified |= {id(expr.left), id(expr.right)}
        try:
            value = super().eval(expr, env)
        except longeron.EvaluationError as error:
            self._errors[id(expr)] = str(error)
            raise
        if isinstance(expr, ast.QuantityOp):
            self._units.add(expr.unit.to_text().replace("SI::", ""))
        elif isinstance(expr, ast.FeatureRef | ast.ChainAccess):
            self._note_read(expr, value)
        return value

    def _note_read(self, expr: ast.Expr, value: Any) -> None:
        """For a feature without a value expression, the tool gives None or its declaration."""
        self._read.add(name := expr.parts[-1])
        if value is None or isinstance(value, TypeValue):
            self._read_empty.add(name)
        if isinstance(value, TypeValue) and id(expr) not in self._chained:
            is_data = is_usage(value.definition, "attribute") and not value.definition.is_variant
            # To `===`, a declaration differs even from itself.
            if is_data or id(expr) in self._identified:
                self._declarations.add(name)

    def notes(self) -> Json:
        """Features are matched by their simple names, since a value does not say whose it is.

        `swallowed` has the errors that the tool turned into an empty value, which was then read.
        `declarations` names the features whose declaration it used in place of their value.
        """
        empty = [feature for feature in self._features if name_of(feature) in self._read_empty]
        valued = {name_of(feature) for feature in empty if not _lacks_a_value(feature)}
        failed = (id(feature.value.expr) for feature in empty if feature.value)
        return {
            "units": sorted(self._units),
            "unvalued": sorted({str(name_of(f)) for f in empty if name_of(f) not in valued}),
            "swallowed": [self._errors[key] for key in failed if key in self._errors],
            "declarations": sorted(self._declarations),
            "assigned": sorted(self._assigned & self._read),
        }


def _lacks_a_value(feature: longeron.Usage) -> bool:
    has_a_source = feature.value or feature.members or feature.direction
    return is_usage(feature, "attribute", "feature", "ref") and not has_a_source


def _assigned_by_actions(element: longeron.Element) -> Iterator[str]:
    """An assignment in a calculation is part of its evaluation."""
    if isinstance(element, longeron.AssignmentAction):
        yield last_name(element.target)
    elif getattr(element, "kind", None) not in ("calc", "constraint"):
        for child in element.children():
            yield from _assigned_by_actions(child)


def value_to_json(value: object) -> object:
    match value:
        case None | bool() | str():
            return value
        case int() | float():
            return {"number": repr(value)}
        case list():
            return list(map(value_to_json, value))
        case longeron.EnumValue(enum=enum, name=name):
            return {"element": names.join([*enum.split("::"), name])}
        case TypeValue(definition=element) if qualified_name(element):
            return {"element": qualified_name(element)}
    return {"opaque": type(value).__name__}
