"""What a case of an interchange cycle may say."""

from dataclasses import replace

from svt.errors import Refusal
from svt.methods.cycle.comparator import LOSSLESS
from svt.methods.cycle.facts import Fact
from svt.methods.cycle.metamodel import aspects
from svt.records.ids import one_of
from svt.records.methods import INTERCHANGE_CYCLE
from svt.records.wording import CaseWording
from svt_adapters.protocol import Format


def sound_cycle(case: CaseWording) -> CaseWording:
    for name in case.files:
        if not name.endswith((".sysml", ".kerml")):
            raise Refusal(f"a cycle starts from .sysml or .kerml files, and {name} is neither")
    what = f"an expected value that {INTERCHANGE_CYCLE} can produce"
    return replace(
        case,
        via=one_of(case.via or Format.JSON, Format, "a form in which tools exchange a model"),
        expected=case.expected and one_of(case.expected, [LOSSLESS], what),
        facts=tuple(sorted({_fact(each) for each in case.facts})),
    )


def _fact(line: str) -> str:
    try:
        return str(Fact.parse(line))
    except ValueError as error:
        hint = f"one looks like: Fleet::tug typing Fleet::Tug\naspects: {', '.join(aspects())}"
        raise Refusal(f"{line!r} is not a fact: {error}", hint) from None
