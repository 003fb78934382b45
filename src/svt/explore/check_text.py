"""The answers of `svt check`, as text for the terminal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from svt.explore.answers import Acceptance
from svt.explore.checking import Row
from svt.records.claims import Apart
from svt.running.models import UserModel
from svt.running.targets import LOCAL_BUILD, ToolSelection
from svt.text import one_line, plural, shortened

_PLACES_SHOWN = {"errors": 20, "warnings": 5}
_LINES_SHOWN = 10
_TRIPS = {
    "lossless": "the model survives",
    "lossy": "the model comes back changed",
    "echoed": "not known, since the tool only gives back the text that it read",
    "unsupported": "not known, since the tool cannot read its own export",
    "unread": "the tool cannot export the model",
    "refused": "the tool refuses its own export",
    "invalid": "the model comes back invalid",
    "crashed": "the tool crashes",
    "inconclusive": "not known",
}
_EVENTS = {
    "failure": "fails on {version}",
    "fix": "fixed between {from} and {version}",
    "regression": "broke between {from} and {version}",
}


def _tool(row: Row) -> str:
    return " ".join(filter(None, [row["implementation"], row["version"], row["options"]]))


def verdict_line(row: Row, *, with_model: bool) -> str:
    counts = [plural(len(row[kind]), kind[:-1]) for kind in _PLACES_SHOWN if row[kind]]
    words = ", ".join([row["verdict"], *counts])
    words += f": {shortened(row['reason'])}" if row["reason"] else ""
    if row["unchecked"]:
        words += f" (it does no {' or '.join(row['unchecked'])} checks)"
    return f"{one_line(row['model']) + ': ' if with_model else ''}{_tool(row)}: {words}"


def details(model: UserModel, rows: Sequence[Row]) -> Iterator[str]:
    """Errors first. `rows` are the tools' answers about this one model."""
    texts = {
        str(path): model.files[name].decode().split("\n") for name, path in model.paths.items()
    }
    for kind, most in _PLACES_SHOWN.items():
        places = {(d["file"], d["line"]) for row in rows for d in row[kind]}
        ordered = sorted(places, key=lambda p: (p[1] is None, p[0] or "", p[1] or 0))
        shown = ordered[:most] + [place for place in ordered[most:] if place[1] is None]
        for file, line in shown:
            yield from ["", *_place(texts, file, line)]
            yield from _said_at(rows, kind, file, line)
        if hidden := len(ordered) - len(shown):
            yield from ["", f"and {kind} on {plural(hidden, 'more line')}; see --format json"]
    for row in rows:
        yield from _round_trips(row, texts) if "export" in row else ()
    for row in rows:
        yield from _impacts(row) if "may_affect" in row else ()


def _place(texts: dict[str, list[str]], file: str | None, line: int | None) -> Iterator[str]:
    if not (file and line):
        yield f"{one_line(file or 'the model')}, with no line given"
        return
    yield f"{one_line(file)}:{line}"
    yield from (f"  | {shortened(text)}" for text in texts[file][line - 1 : line] if text.strip())


def _said_at(rows: Sequence[Row], kind: str, file: str | None, line: int | None) -> Iterator[str]:
    """A tool with nothing to say there is listed too, unless it names no lines."""
    width = max(len(_tool(row)) for row in rows)
    for row in rows:
        here = [d for d in row[kind] if (d["file"], d["line"]) == (file, line)]
        lines = list(dict.fromkeys(text for d in here for text in _diagnostic(d, kind[:-1])))
        is_judged = row["verdict"] in (Acceptance.ACCEPTED, Acceptance.REJECTED)
        if kind == "errors" and line and is_judged and all(d["line"] for d in row[kind]):
            lines = lines or ["no error here"]
        for number, text in enumerate(lines[:_LINES_SHOWN]):
            yield f"  {'' if number else _tool(row):{width}}  {text}"


def _diagnostic(diagnostic: Row, severity: str) -> Iterator[str]:
    yield f"{severity}: {shortened(diagnostic['message'])}"
    named = ["{rule} ({clause})".format_map(rule) for rule in diagnostic["rules"]]
    yield from [f"rule: {shortened(' or '.join(named))}"] if named else []


def _round_trips(row: Row, texts: dict[str, list[str]]) -> Iterator[str]:
    yield ""
    if not row["export"]:
        why = "it did not accept the model" if row["export"] is None else "it has no export"
        yield f"{_tool(row)}, export and import: not tried, since {why}"
    for trip in row["export"] or ():
        form = {"json": " as JSON", "text": " as text"}.get(trip["format"], "")
        reason = f": {shortened(trip['reason'])}" if trip["reason"] else ""
        reason += " (the tool did not validate what it read)" if trip["unvalidated"] else ""
        yield f"{_tool(row)}, export and import{form}: {_TRIPS[trip['result']]}{reason}"
        last = None
        for change in trip["changes"][:_LINES_SHOWN]:
            if last != (last := (change["file"], change["line"])):
                yield from (f"  {text}" for text in _place(texts, *last))
            yield f"    {shortened(change['message'])}"
        yield from _more(trip["changes"])


def _impacts(row: Row) -> Iterator[str]:
    yield ""
    if not row["may_affect"]:
        why = (
            "no result is known; get some with svt try --all"
            if row["may_affect"] is None
            else "nothing that is known"
        )
        yield f"{_tool(row)}, may affect this model: {why}"
        return
    yield f"{_tool(row)}, may affect this model (most specific first):"
    for entry in row["may_affect"][:_LINES_SHOWN]:
        marks = " (the same error)" if entry["same_error"] else ""
        marks += "".join(f" ({kind})" for kind in Apart if entry[kind])
        yield f"  {entry['testcase']}{marks}: {shortened(entry['description'])}"
        for event in entry["events"]:
            what = _EVENTS.get(event["kind"], "changed between {from} and {version}").format_map(
                event
            )
            yield f"    {what} ({event['source']}): {shortened(event['reason'])}"
        yield "    you use " + "; ".join(
            shortened("{construct} at {file}:{line}".format_map(c)) for c in entry["constructs"]
        )
    yield from _more(row["may_affect"])


def _more(entries: Sequence[Any]) -> list[str]:
    hidden = len(entries) - _LINES_SHOWN
    return [f"  and {hidden:,} more; see --format json"] if hidden > 0 else []


def reduce_command(model: UserModel, rows: Sequence[Row], tools: ToolSelection) -> str | None:
    """The command that shrinks a crash or a disagreement, if there is one."""

    def first(verdict: Acceptance) -> list[Row]:
        found = (row for row in rows if row["verdict"] == verdict)
        return sorted(found, key=lambda row: len(row["unchecked"]))[:1]

    pair = first(Acceptance.ACCEPTED) + first(Acceptance.REJECTED)
    if not (chosen := first(Acceptance.CRASHED) or (pair if len(pair) == 2 else [])):
        return None
    words = [f"./{path}" if str(path).startswith("-") else str(path) for path in model.given]
    for row in chosen:
        version = "" if row["version"].startswith(LOCAL_BUILD) else f"@{row['version']}"
        words += ["--implementation", row["implementation"] + version]
    words += (f"--option={name}={value}" for name, value in tools.options.items())
    words += (f"--{k}={v}" for k, v in (("binary", tools.binary), ("library", tools.library)) if v)
    return shlex.join(["svt", "reduce", *words, "--out", "reduced"])
