"""Reading the values that the kernel prints, and finding the elements that they stand for."""

import re
from collections.abc import Sequence

from svt_adapters.model import names, values
from svt_adapters.model.values import NUMBER, STRING, UNIT
from svt_adapters.protocol import Complex, Declined, NamedElement, Quantity, Value, Vector
from svt_adapters.tools.opensysml import notation, reflection, units
from svt_adapters.tools.opensysml.transcript import Concluded, Conversation, inconclusive

_ITEM = re.compile(
    rf"(?:(?P<plain>{STRING}|{NUMBER}|true|false|null)"
    rf"|(?P<number>{NUMBER}) \[(?P<unit>{UNIT})\]"
    rf"|(?P<real>{NUMBER}) (?P<sign>[-+]) (?P<imaginary>{NUMBER})i"
    rf"|⟨(?P<vector>{NUMBER}(?:, {NUMBER})*)⟩"
    r"|meta\((?P<meta>.+?) : (?:KerML|SysML)(?:::\w+)+\)"
    r"|(?P<object>Instance\(ID: \d+\))"
    r"|(?P<name>\w+(?:(?: |::)\w+)*)(?P<id> \(Instance ID: \d+\))?)"
    r"(?P<end>, |\Z)"
)


def absent(printed: str) -> Declined | None:
    return Declined(f"the value is {printed}") if printed in ("<unset>", "<undetermined>") else None


def read(kernel: Conversation, scope: Sequence[str], printed: str) -> Value:
    """`scope` is where the value was asked for. Raises `Concluded` if there is none to compare."""
    if declined := absent(printed):
        raise Concluded(declined)
    is_list = printed.startswith("[") and printed.endswith("]")
    text, position, items = printed[1:-1] if is_list else printed, 0, []
    if is_list and not text:
        return ()
    try:
        while match := _ITEM.match(text, position):
            items.append(_item(kernel, scope, match))
            if not match["end"]:
                (value,) = [tuple(items)] if is_list else items
                return value
            position = match.end()
    except ValueError:
        pass
    raise inconclusive(f"the value is of a kind that svt does not compare: {printed[:200]}")


def _item(kernel: Conversation, scope: Sequence[str], match: re.Match[str]) -> Value:
    if match["plain"]:
        return values.parse(match["plain"])
    if match["number"]:
        unit = units.with_own_qualified(kernel, match["unit"])
        return Quantity(values.parse_number(match["number"]), unit)
    if match["real"]:
        return Complex(
            *map(values.parse_number, (match["real"], match["sign"] + match["imaginary"]))
        )
    if match["vector"]:
        return Vector(tuple(map(values.parse_number, match["vector"].split(", "))))
    if match["meta"]:
        found = [notation.printed_segments(match["meta"])]
    elif match["object"]:
        found = _usages_of(kernel, scope, match["object"])
    else:
        found = _named(kernel, scope, match["name"], is_object=bool(match["id"]))
    if len(found) != 1 or not all(found[0]):
        raise inconclusive(f"the value {match[0].rstrip(', ')[:200]} is not one named element")
    return NamedElement(names.join(found[0]))


def _named(
    kernel: Conversation, scope: Sequence[str], printed: str, is_object: bool
) -> list[tuple[str, ...]]:
    """A literal is printed with its enumeration's name only, and a variant or a unit with none."""
    ending = notation.printed_segments(printed)

    def matching(elements: Sequence[reflection.ReflectedElement]) -> list[tuple[str, ...]]:
        paths = (notation.printed_segments(element.printed) for element in elements)
        return [path for path in paths if path[-len(ending) :] == ending]

    found = matching(reflection.named(kernel, ending[-1]))
    if not found and len(ending) > 1:
        found = matching(reflection.listed(kernel.say(f"%search {printed}")[0]))
    # A bare name may be a unit of the library, whatever else the model calls by it.
    if not found or (len(ending) == 1 and not is_object):
        element = reflection.look_up(kernel, scope, notation.quoted(ending))
        found += [notation.printed_segments(element.printed)] if element else []
    return list(dict.fromkeys(found))


def _usages_of(kernel: Conversation, scope: Sequence[str], printed: str) -> list[tuple[str, ...]]:
    """The usages in and around the scope that are this object, and are not merely bound to it."""
    owners = reflection.locate(kernel, *(scope[:length] for length in range(1, len(scope) + 1)))
    questions = [owner.ask(f"{owner.meta('Namespace')}.ownedMember") for owner in owners if owner]
    found = []
    for reply in kernel.say(*questions):
        for member in reflection.elements(reply):
            path = notation.printed_segments(member.printed)
            if member.is_feature and all(path) and notation.one_line(member.printed):
                question = f"%eval {reflection.scope(scope)}{notation.quoted(path[-1:])}"
                (value,) = kernel.say(question)
                is_it = value.ok and reflection.printed_value(value) == printed
                if is_it and not notation.gives_a_value(reflection.heading(kernel, member)):
                    found.append(path)
    return found
