"""The checks of an `api-call` case, such as `result.name = sent.name`, as they are written."""

import re
from typing import NamedTuple

from svt_adapters.rest.calls import PATH, root_of

SENT = "sent"
"""The body of the request that the case tests."""
NEW, MISSING, REFUSED, EMPTY = "new", "missing", "refused", "empty"
NEGATIVE = (MISSING, REFUSED, EMPTY)
STATES = {
    NEW: "a UUID that occurs in no earlier request or reply",
    MISSING: "the reply is 404 or 410. With 400, 409 or 422 the pass is marked",
    REFUSED: "the reply is 400, 404, 409, 410 or 422",
    EMPTY: "the reply is such a refusal, or holds no record",
}

_STATE = re.compile(rf"({PATH}) +is +({'|'.join(STATES)})")
_COMPARISON = re.compile(rf"(every +)?({PATH})(?: *(=) *| +(includes|excludes) +)({PATH}|'[^']*')")


class ReplyCheck(NamedTuple):
    """`right` is a path, a quoted text, or after `is` one of `STATES`."""

    left: str
    relation: str
    right: str
    for_every: bool = False

    def __str__(self) -> str:
        return f"{'every ' if self.for_every else ''}{self.left} {self.relation} {self.right}"

    @classmethod
    def parse(cls, text: str) -> "ReplyCheck":
        """Raises ValueError."""
        if match := _STATE.fullmatch(text.strip()):
            return cls(match[1], "is", match[2])
        if match := _COMPARISON.fullmatch(text.strip()):
            return cls(match[2], match[3] or match[4], match[5], bool(match[1]))
        raise ValueError(f"{text!r} is not a check")

    @property
    def is_negative(self) -> bool:
        return self.relation == "is" and self.right in NEGATIVE

    @property
    def literal(self) -> str | None:
        return self.right[1:-1] if self.right.startswith("'") else None

    @property
    def roots(self) -> list[str]:
        """The calls and givens that it reads."""
        has_path = self.relation != "is" and self.literal is None
        return [root_of(self.left), *([root_of(self.right)] if has_path else [])]
