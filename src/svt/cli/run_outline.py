"""One run on a terminal: the model, the quote and the deciding diagnostic, and then the rest."""

from collections.abc import Iterator, Sequence

from svt.api.shapes import Data
from svt.cli.batch_summary import build_of
from svt.cli.output import print_fields, print_result, print_wrapped
from svt.methods.steps import TWIN
from svt.records.judgement import Place
from svt.results.scope import TRIAL_NOTICE
from svt.text import plural

_MARGIN = 10
_WHOLE_FILE, _AROUND, _FILES, _WIDEST, _OTHER_DIAGNOSTICS = 30, 4, 3, 300, 5
_IN_THE_OUTLINE = ("testcase", "implementation", "version", "options", "outcome", "reason")


def print_run(run: Data, outline: Data, *, trial: bool) -> None:
    notice = f" ({TRIAL_NOTICE})" if trial else ""
    print_wrapped(f"{run['testcase']} on {build_of(run)}: {run['outcome']}{notice}", bold=True)
    print_result("")
    diagnostics = sorted(outline["diagnostics"], key=lambda diagnostic: not diagnostic["deciding"])
    if claim := outline["claim"]:
        reported = [d for d in diagnostics if d["deciding"] and d["role"] != TWIN and d["line"]]
        places = [Place(d["file"], d["line"], d["line"]) for d in reported]
        _print_model(claim["files"], [*map(Place.parse, claim["places"]), *places])
        _print_claim(claim)
    else:
        _print("claim", outline["why_no_claim"])
    _print("outcome", f"{run['outcome']}: {run['reason']}")
    for diagnostic in diagnostics[: 1 + _OTHER_DIAGNOSTICS]:
        _print("deciding" if diagnostic["deciding"] else "reported", _in_words(diagnostic))
    if more := diagnostics[1 + _OTHER_DIAGNOSTICS :]:
        _print("", f"and {plural(len(more), 'more diagnostic')}")
    print_result("")
    rest = {key: value for key, value in run.items() if key not in _IN_THE_OUTLINE}
    print_fields({"twin": claim and claim["twin"], **rest}, as_json=False)


def _print(label: str, text: str) -> None:
    print_wrapped(text, _MARGIN, label=label)


def _print_model(files: Data, places: Sequence[Place]) -> None:
    names = sorted(files, key=lambda name: all(place.file != name for place in places))
    for name in names[:_FILES]:
        _print("model", name)
        print_result(*_numbered(files[name], [place for place in places if place.file == name]), "")
    if more := names[_FILES:]:
        _print("", f"and {plural(len(more), 'more file')}, which --format json has")


def _numbered(text: str, places: Sequence[Place]) -> Iterator[str]:
    """A long file is cut down to its first lines, or to those around its marked ones."""
    lines = text.removesuffix("\n").split("\n")
    marked = {n for place in places for n in range(place.first, min(place.last, len(lines)) + 1)}
    shown = range(1, len(lines) + 1)[:_WHOLE_FILE]
    near = {n for p in places for n in range(p.first - _AROUND, p.first + _AROUND + 1)}
    wanted = near if marked and len(lines) > _WHOLE_FILE else set(shown)
    for number, line in enumerate(lines, 1):
        if number in wanted:
            cut = line.rstrip() if len(line) <= _WIDEST else f"{line[:_WIDEST]} ..."
            yield f"{'>' if number in marked else ' '}{number:7}  {cut}".rstrip()
        elif number == 1 or number - 1 in wanted:
            yield f"{'...':>8}"


def _print_claim(claim: Data) -> None:
    for citation in claim["citations"]:
        _print("quote", f'"{citation["quote"]}"')
        place = [citation["number"], citation["section"], f"page {citation['page']}"]
        print_wrapped(", ".join(filter(None, [*place, citation["rule"]])), _MARGIN, dim=True)
    revised = " (The claim has been revised since this run.)" if claim["revised_since"] else ""
    _print("claim", claim["description"] + revised)
    for name, value in claim["inputs"].items():
        _print("given", f"{name}: {value}")
    _print("expected", claim["expectation"])


def _in_words(diagnostic: Data) -> str:
    place = ":".join(str(diagnostic[key]) for key in ("file", "line") if diagnostic[key])
    words = [diagnostic["phase"], diagnostic["severity"], place and f"at {place}"]
    twin = " in the twin" if diagnostic["role"] == TWIN else ""
    return f"{' '.join(filter(None, words))}{twin}: {diagnostic['message']}"
