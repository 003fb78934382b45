"""One case's claim, results and runs, as data for the HTML page's evidence panel."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from svt.records.judgement import Outcome, Place
from svt.records.results import Cell, Column, Result
from svt.reports import wording
from svt.reports.case_report import FINDING_WORDS, CaseReport, Evidence, Note, evidence_of
from svt.reports.escaping import is_web_address
from svt.reports.report import Report
from svt.reports.witnesses import Witnesses
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt.text import visible

_LONGEST_TEXT = 12_000
_LONGEST_LINE = 1_000
_FIRST_LINES = 200
_AROUND_A_FAULT = 5

Data = dict[str, Any]


class Texts(dict[str | bytes, int]):
    """A string table. Versions of a tool mostly give the same output, so it is stored once."""

    def number(self, text: str | bytes) -> int:
        return self.setdefault(text, len(self))

    def as_list(self) -> list[str]:
        decoded = (t if isinstance(t, str) else t.decode(errors="backslashreplace") for t in self)
        return [visible(_cut(text, _LONGEST_TEXT)) for text in decoded]


def made_visible(data: Any) -> Any:
    """With control characters escaped, and without the keys whose value is None."""
    if isinstance(data, str):
        return visible(data)
    if isinstance(data, dict):
        return {key: made_visible(value) for key, value in data.items() if value is not None}
    return [made_visible(item) for item in data] if isinstance(data, list | tuple) else data


def evidence_as_data(
    report: Report, case: CaseReport, on_twin: Mapping[Column, str], shared: Texts
) -> Data:
    """`columns` are the report's, and then any others in which the case has uncounted results.

    What many cases have in common, such as pins, goes into `shared`.
    """
    writer = _ColumnWriter(report.scope, case, shared)
    cells = dict(zip(report.headings, case.cells, strict=True))
    for heading, _ in case.superseded:
        cells.setdefault(heading, report.scope.cell(case.claim.key, heading.column))
    columns = [
        writer.column(label, cell, on_twin.get(cell.column)) for label, cell in cells.items()
    ]
    return {
        "claim": made_visible(_claim(case)),
        "columns": columns,
        "texts": writer.texts.as_list(),
    }


def _cut(text: str, limit: int) -> str:
    rest = len(text) - limit
    return f"{text[:limit]} [{rest:,} more characters are left out here]" if rest > 0 else text


def _claim(case: CaseReport) -> Data:
    claim, revision, method = case.claim, case.claim.case, case.method
    authors = ["a language model"] if revision.model_written else []
    suspicion = wording.SUSPECT_RULE if case.rule else wording.SUSPECT_CLAIM
    return {
        "question": claim.intent.question,
        "citations": case.citations,
        "repairs": [[r.fragment, r.replacement, f"“{r.support}” {r.note}"] for r in case.repairs],
        "files": [
            _listing(name, text, revision.marked_places) for name, text in case.files.items()
        ],
        "twin": _cut(case.twin_difference, _LONGEST_TEXT),
        "inputs": list(case.inputs.items()),
        "expectation": case.expectation,
        "suspect": suspicion if case.is_suspect else None,
        "apart": case.apart and [case.apart, case.why_apart],
        "caution": revision.caution and [wording.caution_label(revision), revision.caution],
        "obstacle": case.obstacle,
        "disputes": [
            {"raised": str(d), "ended": d.ending and str(d.ending)} for d in case.disputes
        ],
        "confirmations": [
            confirmation | {"manner": wording.manner_in_words(str(confirmation["manner"]))}
            for confirmation in case.confirmations
        ],
        "authors": [*authors, *revision.authors],
        "origin": revision.origin,
        "licence": revision.licence,
        "establishes": method.establishes,
        "leavesOpen": method.leaves_open,
        "digest": claim.digest,
        "changes": [
            [str(heading), kind, wording.change_in_words(before, after)]
            for heading, kind, before, after in case.changes
        ],
    }


def _listing(name: str, text: str, places: Sequence[Place]) -> Data:
    """Numbered lines. For a long file, only its start and the lines around each fault."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    faults = [place for place in places if place.file == name]
    shown = set(range(1, min(len(lines), _FIRST_LINES) + 1))
    for place in faults:
        last = min(place.last, place.first + _FIRST_LINES)
        shown.update(range(place.first - _AROUND_A_FAULT, last + _AROUND_A_FAULT + 1))
    numbers = sorted(n for n in shown if 1 <= n <= len(lines))
    return {
        "name": name,
        "length": len(lines),
        "lines": [[n, _cut(lines[n - 1], _LONGEST_LINE)] for n in numbers],
        "faults": [[fault.first, fault.last] for fault in faults],
    }


class _ColumnWriter:
    """There is a column for every cell, so long texts go by their number in a table."""

    def __init__(self, scope: Scope, case: CaseReport, shared: Texts) -> None:
        self._scope, self._case, self._shared = scope, case, shared
        self.texts = Texts()

    def column(self, heading: ColumnLabel, cell: Cell, on_twin: str | None) -> Data:
        case, number = self._case, self.texts.number
        runs = [self._run(first, again) for first, again in case.distinct_evidence(heading)]
        runs += self._uncounted_runs(heading)
        withheld = any(run.get("uncounted") == wording.WITHHELD for run in runs)
        is_withheld = withheld and cell.outcome == Outcome.UNTESTED
        causes = [f"{c}. {c.explanation}" for c in case.causes(heading) if c.fault]
        return {
            "tool": visible(str(heading)),
            "outcome": wording.WITHHELD if is_withheld else cell.outcome,
            "marks": cell.marks,
            "remarked": any("notes" in run for run in runs),
            "reason": number(wording.reason_in_words(cell)),
            "runs": runs,
            **_given(
                actual=cell.actual and self._answer(cell.actual),
                onTwin=on_twin and self._answer(on_twin),
                score=cell.score,
                causes=[*map(self._shared.number, causes)],
            ),
        }

    def _answer(self, actual: str) -> str:
        return visible(_cut(self._case.method.answer_in_words(actual), _LONGEST_LINE))

    def _uncounted_runs(self, heading: ColumnLabel) -> list[Data]:
        """Each with its own verdict, since no cell gives that. Withheld runs come first."""
        groups: dict[str, list[Result]] = defaultdict(list)
        for label, result in self._case.superseded:
            if label == heading:
                groups[result.repeats or result.key].append(result)
        runs = [
            self._run(evidence_of(self._scope, first), again)
            | _given(
                uncounted=self._case.why_uncounted(first),
                actual=first.verdict.actual and self._answer(first.verdict.actual),
                reason=visible(first.verdict.reason),
            )
            for first, *again in groups.values()
        ]
        return sorted(runs, key=lambda run: run["uncounted"] != wording.WITHHELD)

    def _run(self, evidence: Evidence, again: Sequence[Result]) -> Data:
        result, number = evidence.result, self.texts.number
        return {
            "key": result.key,
            "kind": ("inherited " if result.is_inherited else "") + result.kind,
            "time": result.time,
            "verdicts": [[verdict.outcome, visible(verdict.rules)] for verdict in result.verdicts],
            "setups": [*map(self._shared.number, evidence.setups)],
            "steps": [
                [role, out.exit_code, number(out.command), number(out.stdout), number(out.stderr)]
                for role, out, *_ in evidence.own_exchanges
            ],
            **_given(
                party=evidence.party and visible(evidence.party),
                unchecked=[*map(visible, result.verdict.unchecked)],
                again=again and [len(again), again[-1].time],
                witnesses=evidence.witnesses and self._witnesses(evidence.witnesses),
                notes=[made_visible(note_as_data(note)) for note in evidence.notes],
            ),
        }

    def _witnesses(self, used: Witnesses) -> Any:
        excerpt = [[number, _cut(line, _LONGEST_LINE)] for number, line in used.excerpt]
        return made_visible(
            {
                "models": self._shared.number(", ".join(used.models)),
                "library": self._shared.number(used.library or ""),
                "failing": used.failing,
                "line": used.false_for and used.false_for.line,
                "excerpt": excerpt or None,
            }
        )


def _given(**fields: object) -> Data:
    """Only those that have a value, since most runs have few."""
    return {name: value for name, value in fields.items() if value}


def note_as_data(note: Note) -> Data:
    """A URL that is not http(s) is shown as text, not as a link."""
    link = note.url if note.url and is_web_address(note.url) else None
    return {
        "by": note.by,
        "time": note.time,
        "text": note.text if note.url in (link, note.text) else f"{note.text} ({note.url})",
        "isIssue": bool(note.url),
        "link": link,
        "finding": FINDING_WORDS[note.finding] if note.finding else None,
        "reply": note.reply,
    }
