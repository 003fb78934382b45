"""Reading case files: cases with their intents and citations, in YAML."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from svt import plainyaml
from svt.claims.citing import citation_id
from svt.claims.entries import CaseFileEntry
from svt.claims.input_files import files_in
from svt.claims.task_files import (
    TASK_FIELDS,
    TASKS_INTENT,
    TaskOptions,
    task_as_case,
    task_as_read,
    tasks_in,
)
from svt.claims.yaml_mistakes import mistakes_in_yaml
from svt.errors import Refusal, SvtError
from svt.methods import METHODS, intended_method, method_named
from svt.plainyaml import Node
from svt.records.claims import CORPUS, EITHER, MODEL_QUERY, NO_WARNING_AT
from svt.records.ids import slug
from svt.records.inputs import (
    PLACEHOLDER,
    CaseInput,
    CheckInput,
    CitationInput,
    ExemptionInput,
    IntentInput,
    as_field,
)

AnyInput: TypeAlias = IntentInput | CitationInput | CaseInput | ExemptionInput

_TOP = ("written_by", "authors", "intents", "citations", "cases", "not_expressible")
_CASE = ("id", "description", "intent", "grounds", "method", "files")
_CASE_EXTRAS = (
    *("prior_state", "optional", "contested"),
    *("category", "authors", "written_by", "origin", "licence", "caution"),
)
_CITATION = [field.name for field in dataclasses.fields(CitationInput)]
_PLAIN = (
    *("category", "prior_state", "subject", "expression", "via", "tolerance"),
    *("origin", "licence", "caution"),
)


def _raise(error: SvtError) -> None:
    raise error


class CaseFiles:
    """The inputs in some case files, each with the entry that it was read from.

    `stored` gives the bytes of a case's file that is named by its digest alone. If `refuse`
    returns, reading continues after every fault, and an input may hold placeholders.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        stored: Callable[[str, str], bytes],
        *,
        refuse: Callable[[SvtError], None] = _raise,
        warn: Callable[[str], None] = lambda _text: None,
        tasks: TaskOptions | None = None,
    ) -> None:
        self._task_options = tasks or TaskOptions()
        self._task_files: dict[str, Path] = {}
        self.needs_corpus: Path | None = None
        """A task file that pins a corpus, which was not given."""
        self._stored, self._refuse, self._warn = stored, refuse, warn
        self._inputs: list[tuple[AnyInput, CaseFileEntry]] = []
        self._by_id: dict[tuple[type, str], tuple[AnyInput, CaseFileEntry]] = {}
        self.is_whole = True
        """False if a file could not be read at all, so that its ids are unknown."""
        for path in paths:
            try:
                self._case_file(path)
            except Refusal as refusal:
                self.is_whole = False
                refuse(refusal)

    def of_kind(self, kind: type[Any]) -> list[tuple[Any, CaseFileEntry]]:
        return [(given, entry) for given, entry in self._inputs if type(given) is kind]

    def _case_file(self, path: Path) -> None:
        documents = plainyaml.load(path, "the case file", self._refuse)
        if not documents:
            raise Refusal(f"the case file {path} is empty")
        for document in documents:
            if tasks := tasks_in(document):
                self._report_mistakes(map(task_as_read, tasks))
                self._tasks(tasks, self._pinned_corpus(document))
            else:
                self._report_mistakes([document])
                self._document(CaseFileEntry(document, self._refuse, "a case file", _TOP))

    def _report_mistakes(self, nodes: Iterable[Node]) -> None:
        # An alias repeats the mistakes of what it names.
        for mistake in dict.fromkeys(chain.from_iterable(map(mistakes_in_yaml, nodes))):
            refusal = Node(None, mistake.path, mistake.line).refusal(mistake.problem, mistake.cure)
            if mistake.is_certain:
                self._refuse(refusal)
            else:
                self._warn(f"{refusal}; {mistake.cure}")

    def _add(self, id_: str, given: AnyInput, entry: CaseFileEntry) -> str:
        first, its_entry = self._by_id.setdefault((type(given), slug(id_)), (given, entry))
        # Cases that share an intent or a citation may each spell it out.
        if its_entry is not entry and first == given and not isinstance(given, CaseInput):
            return id_
        if its_entry is not entry and id_ != PLACEHOLDER:
            with entry.reading("id"):
                where = its_entry.find(("id",)).where
                raise Refusal(f"the id {id_!r} is repeated: it is also at {where}")
        self._inputs.append((given, entry))
        return id_

    def _document(self, top: CaseFileEntry) -> None:
        for node in top.fields.items_of("intents"):
            self._intent(node)
        for node in top.fields.items_of("citations"):
            self._citation(node)
        authors, model_written = top.texts("authors"), _by_a_model(top, False)
        for node in top.fields.items_of("cases"):
            case, entry = self.read_case(node, authors, model_written)
            self._add(case.id, case, entry)
        for node in top.fields.items_of("not_expressible"):
            needed = ("rule", "reason")
            entry = CaseFileEntry(
                node, self._refuse, "an exemption", (*needed, "written_by"), needed
            )
            exemption = ExemptionInput(
                rule=entry.text("rule"),
                reason=entry.text("reason"),
                model_written=_by_a_model(entry, model_written),
            )
            self._add(exemption.rule, exemption, entry)

    def _pinned_corpus(self, document: Node) -> str | None:
        stated, given = document.child(CORPUS), self._task_options.corpus
        if not re.fullmatch("[0-9a-f]{64}", digest := str(stated.value)):
            return None
        if given and given.digest != digest:
            raise stated.refusal("the tasks are about another corpus, or it has changed since")
        self.needs_corpus = None if given else document.path
        return digest

    def _tasks(self, tasks: list[Node], corpus: str | None) -> None:
        for node in tasks:
            needed = ("id", "question", "answer_schema")
            entry = CaseFileEntry(task_as_read(node), self._refuse, "a task", TASK_FIELDS, needed)
            self._add(TASKS_INTENT.id, TASKS_INTENT, entry)
            try:
                case = task_as_case(entry, _schema(entry) or "{}", self._task_options, corpus)
                if self._task_files.setdefault(slug(case.id), node.path) != node.path:
                    case = dataclasses.replace(case, id=slug(f"{node.path.stem}-{case.id}"))
                    self._warn(f"{node.where}: an earlier file has this id, so it is {case.id}")
                self._add(case.id, case, entry)
            except Refusal as refusal:
                entry.report(refusal)

    def _intent(self, node: Node) -> str:
        names = ("id", "question", "concerns")
        entry = CaseFileEntry(node, self._refuse, "an intent", names, names)
        intent = IntentInput(**{name: entry.text(name) for name in names})
        return self._add(intent.id, intent, entry)

    def _citation(self, node: Node) -> str:
        entry = CaseFileEntry(node, self._refuse, "a citation", _CITATION)
        citation = CitationInput(**{name: entry.optional(name) for name in _CITATION})
        try:
            id_ = citation_id(citation)
        except Refusal:
            # That is reported with the citation's other faults, when it is checked.
            id_ = citation.id or PLACEHOLDER
        return self._add(id_, citation, entry)

    def read_case(
        self, node: Node, authors: tuple[str, ...] = (), model_written: bool = False
    ) -> tuple[CaseInput, CaseFileEntry]:
        """`authors` and `model_written` are the file's defaults."""
        intended = intended_method(str(node.child("method").value))
        method, all_methods = intended or method_named(""), METHODS.values()
        # Validation says why a field of another method does not belong.
        others = [name for m in all_methods for name in (m.takes if intended else m.fields)]
        known = (*_CASE, *method.fields, *_CASE_EXTRAS)
        needed = ("id", "description", "intent", "method", *(["files"] if method.has_files else []))
        entry = CaseFileEntry(node, self._refuse, "a case", known, needed, unlisted=others)
        plain: dict[str, Any] = {name: entry.optional(name) for name in _PLAIN}
        for part, keys in (("inputs", method.inputs), ("expectation", method.expectation)):
            plain[part] = as_field({key: entry.data(key) for key in keys if key in entry})
        if "expected" in entry:
            is_list = isinstance(entry.fields["expected"].value, list)
            expected = entry.texts("expected") if is_list else entry.text("expected")
            plain["expected"] = method.expected_from_yaml(expected)
        if "contested" in entry:
            names = ("kind", "reference")
            contest = entry.part("contested", what="contested", known=names, needed=names)
            plain["contested"], plain["contested_reference"] = map(contest.text, names)
        id_ = entry.text("id")
        stored = partial(self._stored, id_)
        is_inline = "intent" in entry and isinstance(entry.fields["intent"].value, dict)
        case = CaseInput(
            id=id_,
            description=entry.text("description"),
            method=entry.text("method"),
            intent=self._intent(entry.fields["intent"]) if is_inline else entry.text("intent"),
            grounds=tuple(
                self._citation(ground)
                if isinstance(ground.value, dict)
                else entry.scalar("grounds", number)
                for number, ground in enumerate(entry.fields.items_of("grounds"))
            ),
            events=",".join(entry.texts("events")) or None,
            phase=EITHER.join(entry.texts("phase")) or None,
            optional=entry.flag("optional"),
            places=entry.texts("places"),
            warning_suffices=entry.flag("warning_suffices"),
            resolves=tuple(_check(entry, number) for number in entry.indexes("resolves")),
            facts=entry.texts("facts"),
            answer_schema=_schema(entry),
            authors=entry.texts("authors") if "authors" in entry else authors,
            model_written=_by_a_model(entry, model_written),
            files=files_in(entry, "files", stored),
            twin=files_in(entry, "twin", stored),
            **plain,
        )
        if (corpus := self._task_options.corpus) and method.name == MODEL_QUERY:
            case = dataclasses.replace(case, inputs=as_field({CORPUS: corpus.digest}))
        _skip_what_needs_unread_files(case, entry)
        return case, entry


def _skip_what_needs_unread_files(case: CaseInput, entry: CaseFileEntry) -> None:
    for number, place in enumerate(case.places):
        if entry.has_fault_in("files", place.rpartition(":")[0]):
            entry.skip("places", number)
    quiet = case.own_fields.get(NO_WARNING_AT)
    for number, place in enumerate(quiet if isinstance(quiet, list) else [quiet or ""]):
        if entry.has_fault_in("files", str(place).rpartition(":")[0]):
            entry.skip(NO_WARNING_AT, number)
    for name in case.twin:
        if entry.has_fault_in("files", name):
            entry.skip("twin", name)


def _by_a_model(entry: CaseFileEntry, default: bool) -> bool:
    if "written_by" not in entry:
        return default
    writer = (entry.text("written_by") or "person").lower()
    if writer not in ("person", "model"):
        refusal = Refusal("written_by is person or model", "names go in authors")
        entry.report(refusal.at("written_by"))
    return writer == "model"


def _check(case: CaseFileEntry, number: int) -> CheckInput:
    known, needed = ("subject", "relation", "targets"), ("subject", "targets")
    entry = case.part("resolves", number, what="a check", known=known, needed=needed)
    return CheckInput(
        subject=entry.text("subject"),
        relation=entry.optional("relation"),
        targets=entry.texts("targets"),
    )


def _schema(entry: CaseFileEntry) -> str | None:
    if "answer_schema" not in entry:
        return None
    schema = entry.data("answer_schema")
    if not isinstance(schema, dict):
        problem = "answer_schema must be a mapping of names to values"
        entry.report(Refusal(problem).at("answer_schema"))
        entry.skip("answer_schema")
    return json.dumps(schema, sort_keys=True, ensure_ascii=False)
