"""Export the ledger as a data set of cases, results and known defects."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from svt import atomic
from svt.errors import Refusal
from svt.ledger.faults import Violations
from svt.methods.wording import inputs_of, why_apart
from svt.records.answers import MEASURES, Answer, ConditionPin, counted_answers, distinct, scores_of
from svt.records.base import id_in, sha256
from svt.records.claims import CaseRevision, Claim
from svt.records.results import Cell, Mark, counted
from svt.records.seals import Reveal, Seal
from svt.records.standing import Standing, Status, obstacle, standing_of
from svt.records.store import get, rivals
from svt.reports.case_report import FINDING_WORDS, notes_on
from svt.reports.escaping import inline
from svt.reports.report import NO_CERTIFICATION
from svt.reports.wording import apart_as_data
from svt.results.columns import columns_of_scope, with_witnesses
from svt.results.scope import Scope
from svt.results.sources import ColumnLabel
from svt.studies import tables
from svt.studies.evidence import score_in
from svt.studies.tables import CASES, COLUMNS, DEFECTS, RESULTS, Row
from svt.text import plural

# pyarrow cannot read a line over its 1 MB block size, and JSON escapes can make text 6x longer.
_LARGEST_INLINE = 100_000
_CARD_TITLE = "# SysML v2 cases and results, exported by svt"
_KEY = (
    *("expected", "tolerance", "phase", "places", "warning_suffices", "optional"),
    *("facts", "resolves", "answer_schema", "expectation"),
)


def _json(data: object) -> str:
    return json.dumps(data, sort_keys=True, ensure_ascii=False)


class Dataset:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._store = scope, scope.ledger.store
        self.tables: dict[str, list[Row]] = {name: [] for name in COLUMNS}
        self._large: dict[str, bytes] = {}
        defects: list[tuple[str | None, str, str]] = []
        for done, summary in enumerate(scope.claims, 1):
            standing = standing_of(self._store, summary.key)
            defects += ((summary.id, *defect) for defect in dict.fromkeys(self._add(standing)))
            scope.ledger.progress("reading cases", done, len(scope.claims))
        if sealed := [e for e in self._store.every(Seal) if not self._store.about(e.key, Reveal)]:
            defects.append((None, "left out", f"{plural(len(sealed), 'case')} under seal"))
        self.tables[DEFECTS] = [
            {"id": f"defect-{sha256(_json(defect))[:16]}"}
            | dict(zip(("case", "kind", "detail"), defect, strict=True))
            for defect in defects
        ]

    def _add(self, standing: Standing) -> Iterator[tuple[str, str]]:
        """Adds a claim's rows, and yields its defects."""
        claim, refusal = standing.claim, obstacle(self._store, standing)
        if refusal and not standing.status.is_live:
            yield "left out", refusal.message
            return
        if not claim.case.has_expectation:
            yield "left out", "the specification leaves its answer open, so it has no answer key"
            return
        # Two clones may each have given the id to a case. Add both, so that the check reports it.
        others = [e for e in rivals(self._store, claim.key, CaseRevision) if e != claim.case]
        for rival in (claim, *(replace(claim, case=other) for other in others)):
            self.tables[CASES].append(self._case(rival, standing.status))
        if refusal:
            yield "not confirmed", refusal.message
        if apart := claim.case.apart:
            yield apart.value, str(why_apart(claim))
        if claim.case.caution:
            yield "caution", claim.case.caution
        for heading in self._scope.tested:
            if cell := self._scope.cells.get((claim.key, heading.column)):
                self.tables[RESULTS].append(_tool_result(claim, heading, cell))
                if Mark.UNSTABLE in cell.marks:
                    yield "unstable", f"{heading}: {cell.reason}"
        for result in counted(standing, self._scope.results(claim.key)):
            for note in notes_on(self._store, result.key):
                if note.finding not in (None, "tool"):
                    yield FINDING_WORDS[str(note.finding)], f"{note.by}: {note.text}"
        for answer in distinct(counted_answers(self._store, standing)):
            pin = get(self._store, answer.condition, ConditionPin)
            self.tables[RESULTS].append(
                _imported_result(claim, pin, answer, scores_of(self._store, answer)[-1].score)
            )
            if answer.error:
                where = f"{id_in(pin.of)}, repetition {answer.repetition}"
                yield "missing data", f"{where}: {answer.error}"

    def _case(self, claim: Claim, status: Status) -> Row:
        case, judged = claim.case, claim.judged
        key = {name: judged[name] for name in _KEY if name in judged}
        for name in ("answer_schema", "expectation"):
            if key.get(name):
                key[name] = json.loads(key[name])
        cited = [e.wording | {"document": e.document.number} for e in claim.sources]
        return {
            "id": claim.id,
            "digest": claim.digest,
            "status": status.value,
            **apart_as_data(case.apart),
            "method": case.method,
            "category": case.category,
            "description": case.description,
            "inputs": _json(inputs_of(claim)),
            "answer_key": _json(key),
            "files": list(self._files(claim)),
            "citations": _json(cited),
            "model_written": case.model_written,
            "origin": case.origin,
            "licence": case.licence,
        }

    def _files(self, claim: Claim) -> Iterator[Row]:
        room = _LARGEST_INLINE
        for twin in (False, True):
            for name, content in self._scope.ledger.files_of(claim, twin=twin).items():
                digest, text = sha256(content), content.decode(errors="replace")
                entry = {"name": name, "twin": twin, "sha256": digest}
                if len(content) <= room and text.encode() == content:
                    room -= len(content)
                    yield entry | {"text": text}
                else:
                    self._large[f"files/{digest}"] = content
                    yield entry | {"text": None}

    def write(self, folder: Path) -> list[Path]:
        """Nothing is written unless every check passes. Returns all but the large files."""
        if not self.tables[CASES]:
            raise Refusal("no case has an answer key, so there is no data set")
        if faults := list(tables.faults_in(self.tables)):
            hint = "retire, revise or filter out these cases, or choose between their revisions"
            raise Violations("the data set has defects, and nothing was written", faults, hint)
        card = folder / "README.md"
        atomic.require_inside(folder, [card.name, *self._large])
        if card.exists() and _CARD_TITLE.encode() not in card.read_bytes():
            raise Refusal(f"{card} is not a data card, and would be replaced", "use another --out")
        schema = {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "$defs": {name: tables.json_schema(columns) for name, columns in COLUMNS.items()},
            "anyOf": [{"$ref": f"#/$defs/{name}"} for name in COLUMNS],
        }
        texts = {card.name: self._card(), "schema.json": f"{json.dumps(schema, indent=2)}\n"}
        for name, rows in self.tables.items():
            # An empty file does not load.
            if rows:
                texts[f"{name}.jsonl"] = "".join(f"{json.dumps(row)}\n" for row in rows)
            elif card.exists():
                (folder / f"{name}.jsonl").unlink(missing_ok=True)
        files = self._large | {name: text.encode() for name, text in texts.items()}
        for name, content in files.items():
            atomic.write(folder / name, content, lasting=False)
        return [folder / name for name in texts]

    def _card(self) -> str:
        cases, results = self.tables[CASES], self.tables[RESULTS]

        def counts(table: str, column: str, absent: str = "") -> str:
            tally = sorted(Counter(row[column] or absent for row in self.tables[table]).items())
            return ", ".join(f"{inline(name)} ({n:,})" for name, n in tally) or "none"

        lines = ["---", "configs:"]
        for name in filter(self.tables.get, self.tables):
            lines += [f"- config_name: {name}", f"  data_files: {name}.jsonl"]
        lines += [
            *("---", "", _CARD_TITLE, ""),
            "Questions about SysML v2 models, with answer keys and scripted scores. No language"
            f" model judged a result. {NO_CERTIFICATION}",
            "",
            f"- Cases: {counts(CASES, 'status')}. Only a confirmed one was checked by a person.",
            f"- Written by a language model: {sum(row['model_written'] for row in cases):,}.",
            f"- Methods: {counts(CASES, 'method')}.",
            f"- Licences: {counts(CASES, 'licence', 'not stated')}. Quotes are their documents'.",
            f"- Results: {counts(RESULTS, 'condition')}.",
            f"- Imported, and so not seen made: {sum(row['imported'] for row in results):,}.",
            f"- Without a score: {sum(row['score'] is None for row in results):,}.",
            *self._rule_evidence(),
            f"- Known defects: {counts(DEFECTS, 'kind')}.",
            "- Checked before writing: no empty answer key, no colliding id, no duplicate row, one"
            " type a column.",
            f"- Ledger heads: {', '.join(self._store.heads())}.",
            "",
            "The answer keys are public, so a subject may have been tuned to them.",
        ]
        for name, columns in COLUMNS.items():
            rows = self.tables[name]
            size = plural(len(rows), "row") + ("" if rows else ", so no file")
            lines += ["", f"## {name}.jsonl ({size})", "", "| Column | Meaning |", "|---|---|"]
            lines += (f"| `{column}` | {spec.meaning} |" for column, spec in columns.items())
        return "\n".join([*lines, ""])

    def _rule_evidence(self) -> Iterator[str]:
        """A rule's case has no files, so the card says what its results rest on."""
        for column in columns_of_scope(self._scope):
            if (evidence := with_witnesses(self._scope, column)).witnesses:
                models, libraries = (
                    inline(", ".join(sorted(each)))
                    for each in (evidence.witnesses, evidence.libraries)
                )
                yield (
                    f"- Rules on {inline(str(column.heading))}: judged on the models {models},"
                    f" with the library export {libraries or 'unused'}."
                )


def _imported_result(claim: Claim, pin: ConditionPin, answer: Answer, score: str | None) -> Row:
    return {
        "id": f"{claim.id}/{id_in(pin.of)}/{answer.repetition}/{id_in(answer.key)}",
        "case": claim.id,
        **apart_as_data(claim.case.apart),
        "imported": True,
        "condition": id_in(pin.of),
        "pin": "; ".join([pin.subject, *pin.tools, *pin.files, *filter(None, [pin.settings])]),
        "repetition": answer.repetition,
        "outcome": None,
        "score": None if score is None else float(score),
        "answer": answer.content,
        "error": answer.error or ("no tool could check its model" if score is None else None),
        **{name: getattr(answer, name) for name in ("snapshot", *MEASURES)},
    }


def _tool_result(claim: Claim, heading: ColumnLabel, cell: Cell) -> Row:
    score = score_in(cell)
    return {
        "id": "/".join(filter(None, [claim.id, heading.version.key, heading.options])),
        "case": claim.id,
        **apart_as_data(cell.apart),
        "imported": False,
        "condition": str(heading),
        "pin": heading.version.commit,
        "repetition": None,
        "outcome": str(cell.outcome),
        "score": None if score is None else float(score),
        "answer": cell.actual,
        "error": cell.reason if score is None else None,
        **dict.fromkeys(("snapshot", *MEASURES)),
    }
