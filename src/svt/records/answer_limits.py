"""How large an answer may be. One that is larger makes its whole file unreadable."""

import json
from typing import Any

MAX_ANSWER_KB, MAX_DEPTH = 200, 50


def over_limit(answer: dict[str, Any]) -> str | None:
    """Which limit it is over, if any. Its numbers count as the text that they are read as."""
    level: list[Any] = [answer]
    for _ in range(MAX_DEPTH):
        nested = (item for item in level if isinstance(item, dict | list))
        level = [v for item in nested for v in (item.values() if isinstance(item, dict) else item)]
    if level:
        return f"it is nested past the limit of {MAX_DEPTH} levels"
    as_read = json.loads(json.dumps(answer), parse_int=str, parse_float=str, parse_constant=str)
    if len(json.dumps(as_read)) > MAX_ANSWER_KB * 2**10:
        return f"it is over the limit of {MAX_ANSWER_KB} KB"
    return None
