"""A survey of interchange cycles as plain data, which is printed, and kept among the trials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from svt.interchange import analysis
from svt.interchange.graph import Cycle, Edge, edges_of
from svt.interchange.survey import StartedTool, Surveyed, Trip
from svt.interchange.tables import FORMAT
from svt.ledger.ledger import Ledger
from svt.methods.cycle.facts import Facts
from svt.methods.cycle.loss import in_words
from svt.methods.cycle.method import INTERCHANGE_CYCLE
from svt.methods.cycle.trips import Arrival, Halt, Import, Invalid
from svt.records.judgement import Outcome
from svt.records.results import Column
from svt.results.scope import TRIAL_NOTICE, Scope
from svt_adapters.protocol import Crashed, Declined

Data = dict[str, Any]


def pass_rates(ledger: Ledger, tools: Mapping[str, StartedTool]) -> tuple[str, dict[str, Fraction]]:
    """Of the single-tool claims that apply, from the ledger or from trials, whichever has results
    for more of the tools. The two are never mixed."""
    found = []
    for source, scope in (("recorded", Scope(ledger)), ("trial", Scope(ledger, trial=True))):
        single = {each.key for each in scope.live if each.method != INTERCHANGE_CYCLE}
        rates = {}
        for name, tool in tools.items():
            cells = scope.cells_in(Column(tool.target.version.key))
            counts = Counter(cell.outcome for case, cell in cells.items() if case in single)
            if asked := counts.total() - counts[Outcome.INAPPLICABLE]:
                rates[name] = Fraction(counts[Outcome.PASSED], asked)
        found.append((source, rates))
    return max(found, key=lambda each: len(each[1]))


def as_data(
    ledger: Ledger, tools: Mapping[str, StartedTool], models: Sequence[Surveyed], budget: int
) -> Data:
    trips = [trip for each in models for trip in each.trips]
    source, rates = pass_rates(ledger, tools)
    traffic, foretold = analysis.traffic(trips), analysis.prediction(trips, rates)
    edges = edges_of({name: each.abilities for name, each in tools.items()})
    on_cycles = {edge for trip in trips for edge in trip.cycle}
    return {
        "format": FORMAT,
        "notice": TRIAL_NOTICE,
        "tools": [_tool(name, each, rates.get(name)) for name, each in tools.items()],
        "models": [each.model.name for each in models],
        **_summary(trips),
        "routes": [_route(c) | _summary(group) for c, group in analysis.by_cycle(trips).items()],
        "cycles": [_trip(each) for each in trips],
        "edges": [_traffic(edge, traffic[edge]) for edge in edges if edge in on_cycles],
        "edges_on_no_cycle": [edge._asdict() for edge in edges if edge not in on_cycles],
        "imports": [
            _imports(edge, [each.imports[edge] for each in models])
            for edge in edges
            if all(edge in each.imports for each in models)
        ],
        "imported": [
            {"model": each.model.name, **edge._asdict(), **_import(found)}
            for each in models
            for edge, found in each.imports.items()
        ],
        "repairs": [
            each.edge._asdict()
            | {"construct": each.construct, "facts": each.facts, "removes": float(each.removes)}
            for each in analysis.repairs(trips, budget)
        ],
        "prediction": foretold._asdict() | {"pass_rates": source if rates else None},
        "readings": [
            {
                "tools": pair,
                "models": len(each.shares),
                "differing": sum(map(bool, each.shares)),
                "mean_distance": _number(analysis.mean(each.shares)),
                "constructs": dict(each.constructs.most_common()),
            }
            for pair, each in analysis.distances(models).items()
        ],
        "disagreements": [
            {
                "model": each.model.name,
                "found_by": finders,
                "not_by": [tool for tool in analysis.readings(each) if tool not in finders],
                "facts": [str(fact) for fact in facts],
            }
            for each in models
            for finders, facts in analysis.disputed(each).items()
        ],
        "unread": [
            {
                "model": each.model.name,
                "tool": tool,
                "reason": getattr(reading, "reason", ""),
                "read_by": list(analysis.readings(each)),
            }
            for each in models
            for tool, reading in each.readings.items()
            if not isinstance(reading, Facts)
        ],
    }


def _number(share: Fraction | None) -> float | None:
    return None if share is None else float(share)


def _tool(name: str, tool: StartedTool, rate: Fraction | None) -> Data:
    return {
        "name": name,
        "implementation": tool.target.version.implementation,
        "stable": tool.target.version.stable,
        "commit": tool.target.version.commit,
        "tool_digest": tool.setup.tool_digest,
        "exports": sorted(tool.abilities.exports),
        "imports": sorted(tool.abilities.imports),
        "pass_rate": _number(rate),
    }


def _route(cycle: Cycle) -> Data:
    route = [cycle[0].writer, *(each.reader for each in cycle)]
    return {"route": route, "formats": [each.form for each in cycle]}


def _summary(trips: Sequence[Trip]) -> Data:
    counts = Counter(map(_result, trips))
    return {
        "mean_loss": _number(analysis.mean_loss(trips)),
        "results": dict(sorted(counts.items())),
    }


def _result(trip: Trip) -> str:
    result = trip.result
    if isinstance(result, Arrival):
        return "lossy" if result.loss else "lossless"
    return _halted(result)


def _halted(halt: Halt) -> str:
    if isinstance(halt.observation, Invalid):
        return "invalid"
    if isinstance(halt.observation, Declined):
        return "refused" if halt.hop else "unread"
    return "crashed" if isinstance(halt.observation, Crashed) else "inconclusive"


def _import_result(found: Import) -> str:
    if found.halt:
        return _halted(found.halt)
    return "unmeasured" if found.loss is None else "lossy" if found.loss else "lossless"


def _import(found: Import) -> Data:
    return {
        "result": _import_result(found),
        "reason": getattr(found.halt.observation, "reason", "") if found.halt else None,
        "unvalidated": found.is_unvalidated,
        "loss": _number(found.loss),
        "lost": [str(each.fact) for each in found.changes if each.lost],
        "gained": [str(each.fact) for each in found.changes if not each.lost],
    }


def _imports(edge: Edge, found: Sequence[Import]) -> Data:
    shares = [each.loss for each in found if each.loss is not None]
    constructs = Counter(change.construct for each in found for change in each.changes)
    return edge._asdict() | {
        "results": dict(sorted(Counter(map(_import_result, found)).items())),
        "unvalidated": sum(each.is_unvalidated for each in found),
        "measured": len(shares),
        "loss": _number(analysis.mean(shares)),
        "constructs": dict(constructs.most_common()),
    }


def _trip(trip: Trip) -> Data:
    result = trip.result
    data = {"model": trip.model, **_route(trip.cycle), "result": _result(trip)}
    data["passed_on"] = [{"hop": hop, "notes": notes} for hop, notes in trip.notes.items() if notes]
    if not isinstance(result, Arrival):
        reason = getattr(result.observation, "reason", "")
        return data | {"loss": None, "stopped_at": result.hop, "reason": reason}
    changes = [
        {"hop": each.hop, "construct": each.construct, "change": words}
        for each, words in in_words(result.changes)
    ]
    return data | {
        "loss": float(result.loss),
        "facts": result.union,
        "lost": [str(each.fact) for each in result.changes if each.lost],
        "gained": [str(each.fact) for each in result.changes if not each.lost],
        "changes": changes,
        "unvalidated": result.unvalidated,
    }


def _traffic(edge: Edge, traffic: analysis.Traffic) -> Data:
    return edge._asdict() | {
        "tried": traffic.tried,
        "refused": traffic.refused,
        "invalid": traffic.invalid,
        "crashed": traffic.crashed,
        "unvalidated": traffic.unvalidated,
        "measured": len(traffic.shares),
        "loss": _number(analysis.mean(traffic.shares)),
    }
