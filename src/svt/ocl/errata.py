"""Repairs of misprinted rules, and how we read OCL where its standard leaves a choice."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from svt.ocl.types import OclError

KINDS = {
    "syntax": "It does not parse",
    "name": "It uses a name that the metamodel does not have",
    "type": "It is not well typed",
    "library": "It names a library element that does not exist",
    "meaning": "It is well typed, and does not say what its prose says",
}

READINGS = {
    "null": (
        "Navigating from null, a failed cast and an index out of range give null, or an empty"
        " collection, not invalid. Null is false as a condition. Only an explicit collect keeps it."
    ),
    "closure": "A closure includes its source.",
    "order": (
        "Order counts only between ordered collections that come from no operation, set or"
        " closure. An index into an unordered one follows the export. Repeats count only in a"
        " property that is not unique."
    ),
    "calls": "self.oclAsType(T).op() calls the operation that T has, not a redefinition of it.",
    "library": (
        "A comparison leaves out the library's unnamed members, which differ between tools, and no"
        " constraint in an attribute of the library is composite."
    ),
    "absent": (
        "An association end that no export holds is the inverse of its opposite. A derived"
        " property that a rule reads, and that the export or the library lacks, is derived by its"
        " own rule, or else from what it redefines and subsets."
    ),
}
"""Each is part of every claim on a rule, so a change to one calls for new confirmations."""


class Repair(NamedTuple):
    """Replaces each `fragment` in the rule or operation `of`.

    `support` quotes the specification's prose, and `note` says why, where that is not plain.
    """

    of: str
    fragment: str
    replacement: str
    kind: str
    support: str
    note: str = ""


def normal(ocl: str) -> str:
    """On one line, without comments, and with no space around `.` and `->` or inside brackets."""
    text = " ".join(re.sub(r"--.*", "", ocl).split())
    return re.sub(r" ?(->|\.(?!\.)) ?|(\() | (\))", r"\1\2\3", text)


def repaired(ocl: str, repairs: Iterable[Repair]) -> str:
    """Repairs apply in order. A fragment never matches part of a name."""
    text = normal(ocl)
    for repair in repairs:
        fragment = normal(repair.fragment)
        before = r"\b" if fragment[:1].isalnum() else ""
        after = r"\b" if fragment[-1:].isalnum() else ""
        parts = re.split(before + re.escape(fragment) + after, text)
        if not fragment or len(parts) == 1:
            raise OclError(f"it does not hold the fragment {repair.fragment!r} of a repair")
        text = normal(repair.replacement).join(parts)
    return text
