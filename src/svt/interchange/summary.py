"""A survey as text for the terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from svt.interchange.tables import import_in_words, prediction_in_words, share, tally
from svt.text import one_line, plural

_SHOWN = 3


def _route(entry: Mapping[str, Any]) -> str:
    hops = zip(entry["formats"], entry["route"][1:], strict=True)
    return str(entry["route"][0]) + "".join(f" -{form}-> {tool}" for form, tool in hops)


def _first_few(lines: Sequence[str], indent: str) -> Iterator[str]:
    yield from (indent + one_line(line)[:300] for line in lines[:_SHOWN])
    if len(lines) > _SHOWN:
        yield f"{indent}and {len(lines) - _SHOWN:,} more"


def _unread(entry: Mapping[str, Any]) -> str:
    others = f", though {' and '.join(entry['read_by'])} can" if entry["read_by"] else ""
    return f"{entry['tool']} cannot convert {entry['model']} to JSON{others}: {entry['reason']}"


def summary_lines(data: Mapping[str, Any]) -> Iterator[str]:
    counts = ((data[f"{noun}s"], noun) for noun in ("model", "tool", "edge"))
    sizes = ", ".join(plural(len(things), noun) for things, noun in counts)
    yield f"# {data['notice']}: {sizes}, {plural(len(data['routes']), 'cycle')}"
    if left := data["not_carried"]:
        yield f"# Partial result: stopped with {plural(len(left), 'model')} not carried"
    for number, route in enumerate(data["routes"], 1):
        yield f"{number:>3}. {_route(route)}"
        yield f"     loss: {share(route['mean_loss'])} ({tally(route['results'])})"
        problems = Counter[str]()
        for trip in (cycle for cycle in data["cycles"] if _route(cycle) == _route(route)):
            problems.update(f"hop {e['hop']} {e['change']}" for e in trip.get("changes", ()))
            if trip.get("stopped_at"):
                problems[f"hop {trip['stopped_at']} {trip['result']}: {trip['reason']}"] += 1
        yield from _first_few([line for line, _ in problems.most_common()], " " * 7)
    for edge in data["edges_on_no_cycle"]:
        yield "     on no cycle: {writer} -{form}-> {reader}".format(**edge)

    yield from ["", "Imports: the reader's export against its own reading of the text"]
    for entry in data["imports"]:
        yield "  {writer} -{form}-> {reader}: ".format(**entry) + import_in_words(entry)

    yield from ["", "Where tools read the same text differently"]
    differing = [reading for reading in data["readings"] if reading["differing"]]
    for entry in differing:
        most = ", ".join(list(entry["constructs"])[:_SHOWN])
        models = f"{entry['differing']} of {plural(entry['models'], 'model')}"
        pair = " and ".join(entry["tools"])
        yield f"  {pair}: {share(entry['mean_distance'])} in {models}: {most}"
    disputes = [(f, e["found_by"]) for e in data["disagreements"] for f in e["facts"]]
    yield from _first_few([f"{fact} (only {', '.join(tools)})" for fact, tools in disputes], "    ")
    unread = [_unread(entry) for entry in data["unread"]]
    yield from _first_few(unread, "  ") if unread or differing else ["  nowhere"]

    yield from ["", "Repairs that would remove most loss"] if data["repairs"] else []
    for entry in data["repairs"]:
        edge = "{writer} -{form}-> {reader}: {construct}".format(**entry)
        yield f"  {share(entry['removes'])}  {edge} ({plural(entry['facts'], 'fact')})"
    yield ""
    yield f"Mean loss: {share(data['mean_loss'])} ({tally(data['results'])})"
    yield f"Prediction: {prediction_in_words(data['prediction'])}"
    yield "Every fact, and what was removed on each hop: --format json"
