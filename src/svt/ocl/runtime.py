"""What compiled rules call. Every public name here is in their scope."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, TypeAlias

Items: TypeAlias = tuple[Any, ...]


class _Null:
    """Stands in for null as the source of a navigation: `(owner or NULL).name`."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __getattr__(self, name: str) -> object:
        setattr(self, name, self._value)
        return self._value


NULL, NULL_MANY = _Null(None), _Null(())
NULL_CALL, NULL_CALL_MANY = _Null(lambda *_: None), _Null(lambda *_: ())
UNLIMITED = float("inf")
_LONGEST_RANGE = 100_000


def listed(value: object) -> Items:
    return () if value is None else (value,)


def present(items: Items) -> Items:
    return tuple([item for item in items if item is not None]) if None in items else items


def flat(collections: Iterable[Items]) -> Items:
    return tuple(chain.from_iterable(collections))


def unique(items: Iterable[Any]) -> Items:
    return tuple(dict.fromkeys(items)) if items else ()


def at(items: Items, position: int | None) -> Any:
    return items[position - 1] if position and 0 < position <= len(items) else None


def span(first: int, last: int) -> Items:
    if last - first >= _LONGEST_RANGE:
        raise OverflowError(f"a range is over the limit of {_LONGEST_RANGE:,} numbers")
    return tuple(range(first, last + 1))


def last(items: Items) -> Any:
    return items[-1] if items else None


def index_of(items: Items, item: object) -> int | None:
    return items.index(item) + 1 if item in items else None


def without(items: Items, unwanted: Items) -> Items:
    return tuple([item for item in items if item not in unwanted])


def intersection(items: Items, others: Items) -> Items:
    return unique(filter(set(others).__contains__, items))


def is_unique(items: Items) -> bool:
    return len(set(items)) == len(items)


def as_kind(element: Any, flag: str) -> Any:
    return element if element and getattr(element, flag) else None


def closure(sources: Items, step: Callable[[Any], Items]) -> Items:
    """The sources and all that they lead to, depth first."""
    seen: dict[Any, None] = {}
    pending = list(reversed(sources))
    while pending:
        if (item := pending.pop()) is not None and item not in seen:
            seen[item] = None
            pending += reversed(step(item))
    return tuple(seen)
