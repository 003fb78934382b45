"""Reading case files: cases with their intents and citations, in YAML."""

import base64
import contextlib
import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from svt import plainyaml
from svt.claims.citing import citation_id
from svt.claims.sizes import check_paths
from svt.claims.task_files import TASKS_INTENT, task_as_case, task_as_read, tasks_in
from svt.claims.yaml_mistakes import mistakes_in_yaml
from svt.errors import Refusal
from svt.methods import method_named
from svt.plainyaml import Fields, Node
from svt.records.claims import EITHER
from svt.records.ids import slug
from svt.records.inputs import (
    MAX_FILES,
    MAX_FIXTURE_MB,
    CaseInput,
    CheckInput,
    CitationInput,
    ExemptionInput,
    IntentInput,
    as_field,
    check_total,
)
from svt.text import read_bytes

AnyInput: TypeAlias = IntentInput | CitationInput | CaseInput | ExemptionInput

_TOP = ("written_by", "authors", "intents", "citations", "cases", "not_expressible")
_CASE = [
    field.name
    for field in dataclasses.fields(CaseInput)
    if field.name not in ("model_written", "contested_reference", "inputs", "expectation")
]
_CITATION = [field.name for field in dataclasses.fields(CitationInput)]
_PLAIN = (
    *("category", "prior_state", "subject", "expression", "via", "tolerance"),
    *("origin", "licence", "caution"),
)


def _raise(refusal: Refusal) -> None:
    raise refusal


class CaseFiles:
    """The inputs in some case files, each with the YAML node that it was read from.

    `stored` gives the bytes of a case's file that is named by its digest alone. If `refuse`
    returns, reading continues after a YAML mistake or an invalid case.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        stored: Callable[[str, str], bytes],
        *,
        refuse: Callable[[Refusal], None] = _raise,
        warn: Callable[[str], None] = lambda _text: None,
    ) -> None:
        self._stored, self._refuse, self._warn = stored, refuse, warn
        self._inputs: dict[tuple[type, str], tuple[AnyInput, Node]] = {}
        for path in paths:
            documents = plainyaml.load(path, "the case file")
            if not documents:
                raise Refusal(f"the case file {path} is empty")
            for document in documents:
                if tasks := tasks_in(document):
                    self._report_mistakes(map(task_as_read, tasks))
                    self._tasks(tasks)
                else:
                    self._report_mistakes([document])
                    self._document(document.fields("a case file", _TOP))

    def of_kind(self, kind: type[Any]) -> list[tuple[Any, Node]]:
        return [entry for (input_kind, _), entry in self._inputs.items() if input_kind is kind]

    def _report_mistakes(self, nodes: Iterable[Node]) -> None:
        # An alias repeats the mistakes of what it names.
        for mistake in dict.fromkeys(chain.from_iterable(map(mistakes_in_yaml, nodes))):
            if mistake.is_certain:
                self._refuse(Refusal(f"{mistake.where}: {mistake.problem}", mistake.cure))
            else:
                self._warn(f"{mistake.where}: {mistake.problem}; {mistake.cure}")

    def _add(self, id_: str, given: AnyInput, node: Node) -> str:
        before = self._inputs.setdefault((type(given), slug(id_)), (given, node))
        # Cases that share an intent or a citation may each spell it out.
        if before[0] is not given and (before[0] != given or isinstance(given, CaseInput)):
            raise node.refusal(f"the id {id_!r} is repeated: it is also at {before[1].where}")
        return id_

    def _document(self, top: Fields) -> None:
        for node in top.items_of("intents"):
            self._intent(node)
        for node in top.items_of("citations"):
            self._citation(node)
        for node in top.items_of("cases"):
            try:
                case = self.read_case(node, top)
                self._add(case.id, case, node)
            except Refusal as refusal:
                self._refuse(refusal)
        for node in top.items_of("not_expressible"):
            needed = ("rule", "reason")
            fields = node.fields("an exemption", (*needed, "written_by"), needed)
            exemption = ExemptionInput(
                rule=fields.text("rule"),
                reason=fields.text("reason"),
                model_written=_by_a_model(Fields(top | fields)),
            )
            self._add(exemption.rule, exemption, node)

    def _tasks(self, tasks: list[Node]) -> None:
        self._add(TASKS_INTENT.id, TASKS_INTENT, tasks[0])
        for node in tasks:
            case = task_as_case(node, _schema)
            self._add(case.id, case, node)

    def _intent(self, node: Node) -> str:
        names = ("id", "question", "concerns")
        fields = node.fields("an intent", names, names)
        intent = IntentInput(**{name: fields.text(name) for name in names})
        return self._add(intent.id, intent, node)

    def _citation(self, node: Node) -> str:
        fields = node.fields("a citation", _CITATION)
        citation = CitationInput(**{name: fields.optional(name) for name in _CITATION})
        with _at(node):
            id_ = citation_id(citation)
        return self._add(id_, citation, node)

    def read_case(self, node: Node, top: Fields) -> CaseInput:
        method = method_named(str(node.child("method").value).strip().lower())
        needed = ("id", "description", "intent", "method", *(["files"] if method.has_files else []))
        own = {"inputs": method.inputs, "expectation": method.expectation}
        fields = node.fields("a case", [*_CASE, "written_by", *chain(*own.values())], needed)
        intent, id_ = fields["intent"], fields.text("id")
        with_defaults = Fields(top | fields)
        plain: dict[str, Any] = {name: fields.optional(name) for name in _PLAIN}
        for part, keys in own.items():
            plain[part] = as_field({key: _plain(fields[key]) for key in keys if key in fields})
        if "expected" in fields:
            is_list = isinstance(fields["expected"].value, list)
            expected = fields.texts("expected") if is_list else fields.text("expected")
            plain["expected"] = method.expected_from_yaml(expected)
        if "contested" in fields:
            names = ("kind", "reference")
            contest = fields["contested"].fields("contested", names, names)
            plain["contested"], plain["contested_reference"] = map(contest.text, names)
        return CaseInput(
            id=id_,
            description=fields.text("description"),
            method=fields.text("method"),
            intent=fields.text("intent") if isinstance(intent.value, str) else self._intent(intent),
            grounds=tuple(
                ground.value if isinstance(ground.value, str) else self._citation(ground)
                for ground in fields.items_of("grounds")
            ),
            events=",".join(fields.texts("events")) or None,
            phase=EITHER.join(fields.texts("phase")) or None,
            optional=fields.flag("optional"),
            places=fields.texts("places"),
            warning_suffices=fields.flag("warning_suffices"),
            resolves=tuple(map(_check, fields.items_of("resolves"))),
            facts=fields.texts("facts"),
            answer_schema=_schema(fields["answer_schema"]) if "answer_schema" in fields else None,
            authors=with_defaults.texts("authors"),
            model_written=_by_a_model(with_defaults),
            files=self._files(id_, fields["files"]) if "files" in fields else {},
            twin=self._files(id_, fields["twin"]) if "twin" in fields else {},
            **plain,
        )

    def _files(self, case: str, node: Node) -> dict[str, bytes]:
        if len(node.value or ()) > MAX_FILES and not isinstance(node.value, str):
            raise node.refusal(f"the case is over the limit of {MAX_FILES:,} files")
        if not isinstance(node.value, dict):
            paths = [node.path.parent / file.text("a path") for file in node.items()]
            with _at(node):
                return read_inputs(paths)
        named = (file.child("path") for file in node.value.values() if isinstance(file.value, dict))
        with _at(node):
            check_paths([node.path.parent / e.value for e in named if isinstance(e.value, str)])
        files, total = {}, 0
        for name, file in node.value.items():
            files[name] = self._file(case, file)
            # The size of a stored file or a pipe is known only once it is read.
            total += len(files[name])
            with _at(node):
                check_total(total)
        return files

    def _file(self, case: str, node: Node) -> bytes:
        if not isinstance(node.value, dict):
            return b"" if node.value is None else node.text("a file").encode()
        fields = node.fields("a file", ("path", "base64", "sha256"))
        try:
            match list(fields):
                case ["path"]:
                    path = node.path.parent / fields.text("path")
                    return read_bytes(path, MAX_FIXTURE_MB, "the input file")
                case ["base64"]:
                    return base64.b64decode("".join(fields.text("base64").split()), validate=True)
                case ["sha256"]:
                    return self._stored(case, fields.text("sha256"))
        except (Refusal, ValueError) as error:
            raise node.refusal(str(error)) from None
        raise node.refusal("a file is its text, or one of path, base64 and sha256")


@contextlib.contextmanager
def _at(node: Node) -> Iterator[None]:
    """Prefix any refusal with the node's file and line."""
    try:
        yield
    except Refusal as refusal:
        raise node.refusal(refusal.message, refusal.hint) from None


def read_inputs(paths: Iterable[Path]) -> dict[str, bytes]:
    """Files by their base names, which is all that tools see of their paths."""
    by_name: dict[str, Path] = {}
    for path in paths:
        if path.name in by_name:
            raise Refusal(
                f"two input files have the base name {path.name}: {by_name[path.name]} and {path}",
                "rename one: a case's files share one folder",
            )
        by_name[path.name] = path
    check_paths(by_name.values())
    return {name: read_bytes(p, MAX_FIXTURE_MB, "the input file") for name, p in by_name.items()}


def _by_a_model(fields: Fields) -> bool:
    writer = (fields.optional("written_by") or "person").lower()
    if writer not in ("person", "model"):
        raise fields["written_by"].refusal("written_by is person or model", "names go in authors")
    return writer == "model"


def _check(node: Node) -> CheckInput:
    fields = node.fields("a check", ("subject", "relation", "targets"), ("subject", "targets"))
    return CheckInput(
        subject=fields.text("subject"),
        relation=fields.optional("relation"),
        targets=fields.texts("targets"),
    )


def _plain(node: Node) -> object:
    if isinstance(node.value, dict):
        return {key: _plain(child) for key, child in node.value.items()}
    return [_plain(child) for child in node.value] if isinstance(node.value, list) else node.value


def _schema(node: Node) -> str:
    node.mapping("answer_schema")
    return json.dumps(_plain(node), sort_keys=True, ensure_ascii=False)
