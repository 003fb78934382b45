"""svt's reducer beside picire, on real disagreements and with the same predicate."""

import functools
import re
import sys
from typing import NamedTuple

import picire

from svt.claims.registering import known_tools
from svt.explore.reducing.reducer import Reducer
from svt.explore.reducing.symptoms import disagreement
from svt.explore.source import Source
from svt.explore.warm import warm_tools
from svt.running.models import read_model
from svt.running.targets import ToolSelection, targets_for, with_builds

OLD, NEW = "opensysml@0.10.0", "opensysml@0.11.0"
PILOT, TOOLKIT = "pilot-implementation@0.57.0", "sysml-toolkit-sdk@0.10.0"
# Each of the OMG's examples here is accepted by the first build, and rejected by the second.
DISAGREEMENTS = {
    "SysML v2 Spec Annex A SimpleVehicleModel.sysml": (OLD, NEW),
    "Imports.kerml": (OLD, NEW),
    "Circular.kerml": (PILOT, NEW),
    "Expressions.kerml": (PILOT, NEW),
    "Dynamics.sysml": (PILOT, NEW),
    "SimpleQuadcopter.sysml": (PILOT, NEW),
    "IndividualTest.sysml": (PILOT, NEW),
    "PartTest.sysml": (PILOT, NEW),
}


class Reduced(NamedTuple):
    tokens: int
    calls: int
    files: dict


def with_picire(files, predicate, _places):
    """Its default settings, by lines and then by tokens. By characters it makes far more calls."""
    ((name, content),) = files.items()
    holds = functools.cache(lambda text: bool(text) and predicate({name: text.encode()}))

    def reduced(atoms):
        def test(kept, _id):
            return (
                picire.Outcome.FAIL
                if holds("".join(atoms[i] for i in kept))
                else picire.Outcome.PASS
            )

        return "".join(atoms[i] for i in picire.DD(test)(list(range(len(atoms)))))

    text = reduced(content.decode().splitlines(keepends=True))
    words = Source.of({name: text.encode()}).words
    return {name: reduced([f"{word.text} " for word in words]).encode()}


def with_svt(files, predicate, places):
    return Reducer(files, predicate).run(places)


def measure(path, builds, reducers=(with_svt, with_picire)):
    """The model's size, and each reducer's result."""
    files, selection = read_model(path).files, ToolSelection(implementations=builds, trial=True)
    ready = with_builds(targets_for(known_tools(), selection), selection)
    results = []
    with warm_tools(ready, 120, verified=False) as tools:
        answers = tools.each(lambda tool: tool.check(files))
        for reducer in reducers:
            symptom, before = disagreement(tools, answers, files), sum(t.calls for t in tools)
            best = reducer(files, functools.partial(symptom.holds, tools), symptom.places)
            results.append(
                Reduced(len(Source.of(best)), sum(t.calls for t in tools) - before, best)
            )
            assert symptom.holds(tools, best)
    return len(Source.of(files)), results


def rows(release):
    for name, builds in DISAGREEMENTS.items():
        (path,) = release.glob(f"*/src/examples/*/{name}")
        size, (ours, theirs) = measure(path, builds)
        print(name, ours, theirs, file=sys.stderr)
        tools = " and ".join(re.sub(r"-implementation|-sdk", "", build) for build in builds)
        yield name, tools, size, ours, theirs
