"""The results of `svt reduce` and `svt explore`, as text for the terminal."""

from collections.abc import Iterator

from svt.explore.drafts import Row, case_in_words
from svt.results.scope import TRIAL_NOTICE
from svt.text import plural, shortened

_LINES_SHOWN = 40


def reduction_lines(data: Row) -> Iterator[str]:
    sizes = f"from {data['tokens_before']:,} to {plural(data['tokens'], 'token')}"
    state = "confirmed" if data["confirmed"] else "NOT confirmed"
    calls = plural(data["tool_calls"], "tool call")
    yield f"Reduced {sizes} in {calls}; {state} in fresh processes."
    for name, text in data["files"].items():
        lines = text.rstrip("\n").split("\n")
        yield from ["", f"{data['folder']}/model/{name}"]
        yield from (f"  | {line}" for line in lines[:_LINES_SHOWN])
        yield from (
            [f"  and {len(lines) - _LINES_SHOWN:,} more lines"] if lines[_LINES_SHOWN:] else []
        )
    yield ""
    yield from (f"{tool}: {shortened(said)}" for tool, said in data["answers"].items())
    if data["cases"]:
        yield from ["", "Nearest cases"]
        yield from (f"  {shortened(case_in_words(case))}" for case in data["cases"])
    if data["clauses"]:
        yield from ["", "Nearest clauses"]
        yield from (f"  {shortened('{clause}: {text}'.format_map(c))}" for c in data["clauses"])
    yield from ["", f"The draft case is {data['folder']}/case.yaml. It has no expectation."]


def exploration_lines(data: Row) -> Iterator[str]:
    yield f"# {TRIAL_NOTICE}"
    for finding in data["findings"]:
        marks = [f"seen {plural(finding['count'], 'time')}"]
        marks += [f"not {step}" for step in ("reduced", "confirmed") if not finding[step]]
        yield from ["", f"{finding['folder']} ({', '.join(marks)})"]
        yield from (f"  {name}: {shortened(text)}" for name, text in finding["files"].items())
        yield from (f"  {tool}: {shortened(said)}" for tool, said in finding["answers"].items())
    tried = f"{plural(data['sentences'], 'sentence')} and {plural(data['rewrites'], 'rewrite')}"
    yield from [
        "",
        f"{plural(len(data['findings']), 'finding')} from {tried}, with seed {data['seed']}",
    ]
    for notation, counts in data["productions"].items():
        yield f"{notation}: {counts['tried']} of {counts['reachable']} reachable productions tried"
    if data["rewrites_skipped"]:
        yield f"{plural(data['rewrites_skipped'], 'rewrite')} skipped: no tool accepts the original"
    for tool, count in data["unanswered"].items():
        yield f"{tool} gave {plural(count, 'inconclusive answer')}"
    yield from (f"{tool} was left out: {shortened(why)}" for tool, why in data["dropped"].items())
