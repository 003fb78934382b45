"""Reading answers from JSON Lines, or from CSV as spreadsheets save it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from svt.errors import Refusal
from svt.records import scoring as answers
from svt.records.answer_limits import over_limit
from svt.text import read_text, visible

MAX_MB = 100

_LONGEST_ERROR = 20_000
_END = "\0"
_WHOLE = re.compile(r"\+?([0-9]{1,9})([.,]00?)?([eE]\+0+)?")
_COLUMNS = ("case", "condition", "repetition", "answer", "error")
_DIGEST = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]
_SHAPE = "each answer has: case, condition, repetition, and error or answer"
# Common placeholders for an empty cell.
_NOTHING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "false", "\\n"}


class Produced(msgspec.Struct, frozen=True):
    """What `svt answers produce` adds to a row. The first three are digests."""

    settings: _DIGEST
    question: _DIGEST
    transcript: _DIGEST
    snapshot: str | None
    turns: _Count
    tool_calls: _Count
    input_tokens: _Count
    output_tokens: _Count
    milliseconds: _Count


def transcripts_of(answers: Path) -> Path:
    """The folder beside a file of produced answers."""
    return answers.with_name(f"{answers.name}.transcripts")


@dataclass(frozen=True)
class Row:
    """It has an `answer` or an `error`, never both."""

    where: str
    case: str
    condition: str
    repetition: int
    answer: dict[str, Any] | None
    error: str | None
    produced: Produced | None = None

    def refusal(self, problem: str, hint: str | None = None) -> Refusal:
        return Refusal(f"{self.where}: {problem}", hint)


def read(path: Path) -> list[Row]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise Refusal(f"{path} is a workbook", "save its sheet as CSV UTF-8")
    text = read_text(path, MAX_MB, "the answer file")
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r"\s*[{[]", text)
    records = _objects(path, text) if is_json else _table(path, text)
    rows = [_row(f"{path}:{line}", pairs) for line, pairs in records]
    if not rows:
        raise Refusal(f"the answer file {path} holds no answer", _SHAPE)
    return rows


def _objects(path: Path, text: str) -> Iterator[tuple[int, Iterable[tuple[str, Any]]]]:
    """Reads one object per line, indented objects, or one array of objects."""
    decoder, next_value = answers.decoder(), re.compile(r"[^\s,\ufeff[\]]")
    position, counted, line = 0, 0, 1
    while first := next_value.search(text, position):
        line, counted = line + text.count("\n", counted, first.start()), first.start()
        try:
            value, position = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"{path}:{line}: this is not JSON: {_cause(error)}", _SHAPE) from None
        if not isinstance(value, dict):
            raise Refusal(f"{path}:{line}: this is not a JSON object", _SHAPE)
        yield line, value.items()


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(getattr(error, "msg", error))


def _table(path: Path, text: str) -> Iterator[tuple[int, Iterable[tuple[str, Any]]]]:
    csv.field_size_limit(MAX_MB * 2**20)
    above, delimiter, header = _header(path, text)
    body = "".join(text.split("\n", above)[above:])
    # Append an end marker to detect an unclosed quote, which would swallow it with the later rows.
    reader = csv.reader(io.StringIO(f"{body}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    line = above + 1
    for cells in reader:
        if cells == [_END]:
            return
        if cells and cells[-1].endswith(_END):
            raise Refusal(f"{path}:{line}: a quote in this row is never closed")
        if any(map(str.strip, cells)) and list(map(_name, cells)) != header:
            if any(map(str.strip, cells[len(header) :])):
                raise Refusal(
                    f"{path}:{line}: the row has more cells than the header",
                    'put the answer in double quotes, and double each quote in it: "{""a"": 1}"',
                )
            yield line, zip(header, cells, strict=False)
        line = above + reader.line_num + 1


def _header(path: Path, text: str) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. Titles and notes may precede it."""
    for number, line in enumerate(text.split("\n", 50)[:50], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = list(map(_name, cells))
            if "case" in names and {"answer", "error"} & set(names):
                return number, delimiter, names
    raise Refusal(f"{path}: no header names the columns case and answer", _SHAPE)


def _name(text: str) -> str:
    return text.replace("\ufeff", "").strip().lower()


def _row(where: str, pairs: Iterable[tuple[str, Any]]) -> Row:
    def refusal(problem: str, hint: str | None = _SHAPE) -> Refusal:
        return Refusal(f"{where}: {problem}", hint)

    given: dict[str, Any] = {}
    produced = None
    for written, value in pairs:
        if written == "produced" and isinstance(value, dict) and "settings" in value:
            try:
                produced = msgspec.convert(value, Produced, strict=False)
            except msgspec.ValidationError as fault:
                raise refusal(f"`produced` is damaged: {fault}", None) from None
        if (name := _name(written)) in given:
            raise refusal(f"{name} is given twice")
        if name in _COLUMNS:
            given[name] = value.strip() if isinstance(value, str) else value
    for name in _COLUMNS[:3]:
        if not isinstance(given.get(name), str) or not given[name]:
            raise refusal(f"the {name} is missing, or is not plain text")
    # A spreadsheet may show a whole number as 2.0, 2,0 or 2E+00. 1.000 could be a thousand.
    if not (repetition := _WHOLE.fullmatch(given["repetition"])):
        raise refusal(f"the repetition {given['repetition']!r} is not a whole number", None)

    answer, error = (_unless_empty(given.get(name)) for name in ("answer", "error"))
    try:
        answer = _answer(answer)
    except (ValueError, RecursionError) as fault:
        hint = 'it is an object keyed by field name, in straight quotes: {"mass": 7.5}'
        raise refusal(f"the answer cannot be read: {_cause(fault)}", hint) from None
    if error and answer:
        raise refusal("it has both an answer and an error", "remove one of them")
    if not error and answer is None:
        raise refusal(
            "it has neither an answer nor an error",
            "put the failure under error, or give the answer {} if the subject answered nothing",
        )
    if error:
        text = error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)
        answer, error = None, visible(text[:_LONGEST_ERROR])
    return Row(
        where,
        given["case"],
        given["condition"],
        int(repetition[1]),
        answer,
        error or None,
        produced,
    )


def _unless_empty(value: Any) -> Any:
    return None if isinstance(value, str) and value.lower() in _NOTHING else value


def _answer(value: Any) -> dict[str, Any] | None:
    if value is None:
        return None
    answer = answers.decoder().decode(value) if isinstance(value, str) else value
    if not isinstance(answer, dict):
        raise ValueError("it is not an object")
    if problem := over_limit(answer):
        raise ValueError(problem)
    return answer
