"""Controls: requests with a known answer, which a tool must get right for its results to count.

Their models use the standard library, so that a tool without one fails here.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from svt.methods.inputs import readable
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
_LONGEST, _WIDEST = 40, 300


class Control(NamedTuple):
    """`fault` says what is wrong with a tool's answer, if anything."""

    name: str
    request: Request
    files: Mapping[str, bytes]
    fault: Callable[[Abilities, Observation], str | None]
    is_slow: bool = False
    verifies: str | None = None
    """The operation that needs it, if its request does not show that."""
    is_advisory: bool = False
    """A conforming tool may fail it. A fresh process that does loses only `verifies`."""

    def listing(self) -> str:
        """What the tool was asked, and the model with numbered lines, to repeat it by hand."""
        request = self.request
        given = {"subject": request.subject, "expression": request.expression}
        given["events"] = ",".join(request.events)
        given["lookups"] = ", ".join(f"the {e.relation} of {e.subject}" for e in request.lookups)
        asked = [request.method, *(f"{name} {value}" for name, value in given.items() if value)]
        lines = [f"the control's request: {'; '.join(asked)}"]
        for name, content in self.files.items():
            text = readable(name, content).decode(errors="replace").rstrip().split("\n")
            lines.append(f"its model, {name}:")
            lines += (f"{n:4}  {line[:_WIDEST]}" for n, line in enumerate(text[:_LONGEST], 1))
            if len(text) > _LONGEST or max(map(len, text)) > _WIDEST:
                lines.append(f"      (cut short: it has {len(content):,} bytes)")
        return "\n".join(map(str.rstrip, lines))


def control_model(extra: str = "") -> str:
    """A valid model, with `extra` on line `EXTRA_LINE`."""
    return _MODEL.format(extra=extra)
