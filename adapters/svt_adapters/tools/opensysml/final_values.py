"""The values that a state machine or an action leaves behind."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from svt_adapters import unanswerable
from svt_adapters.protocol import Request, Value
from svt_adapters.tools.opensysml import notation, printed_values, reflection
from svt_adapters.tools.opensysml.transcript import Concluded, Conversation, inconclusive

_RACED = re.compile(r" \(order-dependent; [^()]*\)\Z")


def names_asked(request: Request) -> list[str]:
    return list(json.loads(request.arguments or "{}").get("values", ()))


@dataclass(frozen=True)
class FinishedRun:
    """`listing` has a line `PREFIXname = value` for each of the behavior's own features.

    `holder` is the object that has the other features, if there is one. Asking a behavior that
    has no object would give a feature's initial value.
    """

    subject: tuple[str, ...]
    holder: tuple[str, ...] = ()
    listing: Sequence[str] = ()
    prefix: str = ""

    def values(self, kernel: Conversation, request: Request) -> dict[str, Value]:
        scope = self.holder or self.subject
        return {
            name: printed_values.read(kernel, scope, self._printed(kernel, name))
            for name in names_asked(request)
        }

    def _printed(self, kernel: Conversation, name: str) -> str:
        quoted = notation.quoted([name])
        if not notation.one_line(quoted):
            raise inconclusive(f"the kernel cannot be given the name {name!r}")
        listed = self._listed(quoted[1:-1])
        meant = reflection.look_up(kernel, self.subject, quoted)
        held = reflection.look_up(kernel, self.holder, quoted) if self.holder else None
        # Before 0.11.0, nothing can be looked up in an action of an object that does not run it.
        if held and (held == meant or not (meant or listed)):
            (reply,) = kernel.say(f"%eval {reflection.scope(self.holder)}{quoted}")
            if not reply.ok:
                raise reflection.refusal(reply)
            reflection.require_an_object(self.holder, reply)
            return reflection.printed_value(reply)
        if not meant and not listed:
            raise Concluded(unanswerable.unknown(name, "values"))
        if meant and not listed and self._has_parameter(kernel, meant):
            # It may have been asked for by a short name or an alias.
            listed = self._listed(meant.printed.rpartition("::")[2])
            if not listed and reflection.heading(kernel, meant)[:1] == ["out"]:
                return "null"
        if len(listed) != 1:
            raise inconclusive(f"the tool does not show the value of {name} after the run")
        return _RACED.sub("", listed[0])

    def _listed(self, printed_name: str) -> list[str]:
        start = f"{self.prefix}{printed_name} = "
        return [line.removeprefix(start) for line in self.listing if line.startswith(start)]

    def _has_parameter(self, kernel: Conversation, feature: reflection.ReflectedElement) -> bool:
        return bool(self.listing) and feature in reflection.parameters(kernel, self.subject)
