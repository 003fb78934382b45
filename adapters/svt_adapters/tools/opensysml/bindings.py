"""The bindings of an action's inputs: those that a case gives, and those in the model."""

import re
from collections.abc import Iterator, Mapping, Sequence

from svt_adapters import unanswerable
from svt_adapters.tools.opensysml import notation, reflection, units
from svt_adapters.tools.opensysml.reflection import Located, ReflectedElement
from svt_adapters.tools.opensysml.transcript import Concluded, Kernel, inconclusive, unreadable

_CONNECTORS = re.compile(rb"\b(?:bind|flow)\b")


def declarations(kernel: Kernel, path: Sequence[str], inputs: Mapping[str, str]) -> Iterator[str]:
    """Every parameter, since a step's own redefine its definition's by position."""
    definition = _located(kernel, path)
    names = [_name(parameter) for parameter in reflection.parameters(kernel, path)]
    (directions,) = kernel.say(definition.ask(f"{definition.meta('Behavior')}.parameter.direction"))
    words = re.findall(r"\w+", reflection.printed_value(directions))
    if len(words) != len(names):
        raise unreadable(directions)
    takes = {name for name, word in zip(names, words, strict=True) if word != "out"}
    if unknown := sorted(inputs.keys() - takes):
        raise Concluded(unanswerable.unknown(unknown[0], "inputs"))
    given = {name: units.with_all_qualified(kernel, text) for name, text in inputs.items()}
    for name, direction in zip(names, words, strict=True):
        # `=` would hold for all time, so that the action could not change it.
        value = f" {':=' if direction == 'inout' else '='} {given[name]}" if name in given else ""
        yield f"{direction} :>> {notation.quoted([name])}{value};"


def are_ignored(kernel: Kernel, path: Sequence[str]) -> bool:
    """Whether `%action` would run this usage without values that the model gives its parameters.

    Ends the conversation if no way of running it would use them.
    """
    usage, parameters = _located(kernel, path), reflection.parameters(kernel, path)
    asked = (f"{usage.meta('Feature')}.{name}" for name in ("ownedSpecialization", "ownedFeature"))
    supertypes, owned = map(reflection.elements, kernel.say(*map(usage.ask, asked)))
    has_own_bind = bool(supertypes) and any(f.kind == "BindingConnectorAsUsage" for f in owned)
    _require_unconnected(kernel, usage.element, parameters, has_own_bind)
    if not supertypes:
        return False
    owners = reflection.locate(kernel, *(_owner_path(parameter) for parameter in parameters))
    bound = [
        parameter
        for parameter, owner in zip(parameters, owners, strict=True)
        if owner and owner.element.is_feature
        if notation.gives_a_value(reflection.heading(kernel, parameter))
    ]
    if any(parameter not in owned for parameter in bound):
        raise inconclusive("the tool ignores the bindings that a usage inherits from another")
    if bound and any(f not in parameters and f.kind != "ReferenceUsage" for f in owned):
        raise inconclusive("the tool cannot run a usage with both bindings and steps of its own")
    return bool(bound)


def _require_unconnected(
    kernel: Kernel,
    usage: ReflectedElement,
    parameters: Sequence[ReflectedElement],
    has_own_bind: bool,
) -> None:
    """A usage that is run alone gets no input from a `bind` or a flow."""
    chains = (notation.chain(word) for word in _connected(kernel))
    ends = {tuple(map(notation.simple_name, chain[-2:])) for chain in chains}
    for parameter in parameters:
        name = _name(parameter)
        is_connected = (_name(usage), name) in ends or (has_own_bind and (name,) in ends)
        if is_connected and "out" not in reflection.heading(kernel, parameter):
            raise inconclusive(f"the tool ignores what {name} is connected to")


def _connected(kernel: Kernel) -> Iterator[str]:
    """The words that follow `bind` or `flow` in a declaration."""
    is_inside = False
    for word in notation.tokens(kernel.model_if_it_has(_CONNECTORS) or ""):
        is_inside = word in ("bind", "flow") or (is_inside and word not in ("{", "}", ";"))
        if is_inside:
            yield word


def _located(kernel: Kernel, path: Sequence[str]) -> Located:
    (located,) = reflection.locate(kernel, path)
    assert located, "its lineage is known"
    return located


def _name(element: ReflectedElement) -> str:
    return notation.printed_segments(element.printed)[-1]


def _owner_path(element: ReflectedElement) -> list[str]:
    return [notation.quoted([name]) for name in notation.printed_segments(element.printed)[:-1]]
