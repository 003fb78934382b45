"""Controls: requests with a known answer, which a tool must get right for its results to count.

Their models use the standard library, so that a tool without one fails here.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from svt_adapters.protocol import Abilities, Observation, Request

CONTROL_FILE = "control.sysml"
_MODEL = """\
package SvtControl {{
    private import ScalarValues::Real;
    part def Crate {{
        attribute mass : Real default 10.0;
        attribute limit : Real = 20.0;
    }}
    part light : Crate;
    part heavy : Crate {{
        attribute :>> mass = 30.0;
    }}
    {extra}
}}
"""
EXTRA_LINE = 11


class Control(NamedTuple):
    """`fault` says what is wrong with a tool's answer, if anything."""

    name: str
    request: Request
    files: Mapping[str, bytes]
    fault: Callable[[Abilities, Observation], str | None]
    is_slow: bool = False


def control_model(extra: str = "") -> str:
    """A valid model, with `extra` on line `EXTRA_LINE`."""
    return _MODEL.format(extra=extra)
