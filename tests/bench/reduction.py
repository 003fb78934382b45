"""svt's reducer beside picire, on real disagreements and with the same predicate."""

import functools
import re
import sys
from typing import NamedTuple

import picire

from svt.claims.registering import known_tools
from svt.explore.reducing.reducer import Reducer
from svt.explore.reducing.symptoms import disagreement
from svt.explore.source import ModelText
from svt.explore.warm import warm_tools
from svt.running.models import read_model
from svt.running.targets import ToolSelection, targets_for, with_builds

OLD, NEW = "opensysml@0.10.0", "opensysml@0.11.0"
PILOT, TOOLKIT = "pilot-implementation@0.57.0", "sysml-toolkit-sdk@0.10.0"
# Each of the OMG's examples here is accepted by the first build, and rejected by the second.
DISAGREEMENTS = {
    "Circular.kerml": (PILOT, NEW),
    "IndividualTest.sysml": (PILOT, NEW),
    "Imports.kerml": (OLD, NEW),
    "ViewTest.sysml": (NEW, TOOLKIT),
    "PartTest.sysml": (PILOT, NEW),
    "AssignmentTest.sysml": (NEW, TOOLKIT),
    "Expressions.kerml": (PILOT, NEW),
    "Dynamics.sysml": (PILOT, NEW),
    "SimpleQuadcopter.sysml": (PILOT, NEW),
    "SysML v2 Spec Annex A SimpleVehicleModel.sysml": (OLD, NEW),
}
# On a long model, picire would go on for hours.
MOST_CANDIDATES = 2000


class Reduced(NamedTuple):
    tokens: int
    calls: int
    is_finished: bool
    files: dict


class Stopped(Exception):
    """It carries the best model so far."""


def with_picire(files, predicate, _places):
    """Its default settings, by lines and then by tokens. By characters it makes far more calls."""
    ((name, content),) = files.items()
    answers = {content.decode(): True, "": False}

    def test(text):
        if len(answers) > MOST_CANDIDATES:
            raise Stopped({name: min((t for t in answers if answers[t]), key=len).encode()})
        if text not in answers:
            answers[text] = predicate({name: text.encode()})
        return picire.Outcome.FAIL if answers[text] else picire.Outcome.PASS

    def reduced(atoms):
        reducer = picire.DD(lambda kept, _id: test("".join(atoms[i] for i in kept)))
        return "".join(atoms[i] for i in reducer(list(range(len(atoms)))))

    text = reduced(content.decode().splitlines(keepends=True))
    words = ModelText.of({name: text.encode()}).words
    return {name: reduced([(word.gap and " ") + word.text for word in words]).encode()}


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
            holds = functools.partial(symptom.holds, tools)
            try:
                best, is_finished = reducer(files, holds, symptom.places), True
            except Stopped as stopped:
                best, is_finished = stopped.args[0], False
            calls = sum(tool.calls for tool in tools) - before
            results.append(Reduced(len(ModelText.of(best)), calls, is_finished, best))
            assert symptom.holds(tools, best)
    return len(ModelText.of(files)), results


def rows(release):
    for name, builds in DISAGREEMENTS.items():
        (path,) = release.glob(f"*/src/examples/*/{name}")
        size, (ours, theirs) = measure(path, builds)
        print(name, ours, theirs, file=sys.stderr)
        tools = " and ".join(re.sub(r"-implementation|-sdk", "", build) for build in builds)
        yield name, tools, size, ours, theirs
