"""Importing case files into a draft. One run reports all their faults, each at its own line."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from svt.claims.authoring import Author
from svt.claims.casefile import CaseFiles
from svt.claims.citing import citation_id
from svt.claims.entries import CaseFileEntry
from svt.claims.task_files import ABSENT_MODELS, TaskOptions
from svt.errors import CheckFailed, Refusal, SvtError
from svt.ledger.ledger import Ledger
from svt.messages import error_lines
from svt.methods.file_mistakes import Mistake
from svt.records.claims import (
    ADMISSIBILITY,
    POSTERIOR_STATE,
    Case,
    CaseRevision,
    Fixture,
    Intent,
    IntentRevision,
)
from svt.records.ids import checked_id, slug
from svt.records.inputs import PLACEHOLDER, CaseInput, CitationInput, ExemptionInput, IntentInput
from svt.records.rules import Rules
from svt.records.store import current

_MAX_ERRORS = 200
_CONCERNS = f"use one of: {ADMISSIBILITY} (is the model valid?), {POSTERIOR_STATE} (what results?)"


def import_cases(
    ledger: Ledger,
    author: Author,
    paths: Iterable[Path],
    *,
    for_the_record: bool = False,
    tasks: TaskOptions | None = None,
) -> list[Case]:
    """The cases in the files, whether or not the ledger had them.

    A fault that only the ledger's gate refuses is an error `for_the_record`, and else a warning.
    """
    return _Import(ledger, author, paths, tasks).run(for_the_record)


class _Import:
    def __init__(
        self, ledger: Ledger, author: Author, paths: Iterable[Path], tasks: TaskOptions | None
    ) -> None:
        self._ledger, self._author = ledger, author
        self._errors: list[SvtError] = []
        self._files = CaseFiles(
            paths, self._stored, refuse=self._errors.append, warn=author.warn, tasks=tasks
        )

    def run(self, for_the_record: bool) -> list[Case]:
        author, cases = self._author, []
        if for_the_record and (path := self._files.needs_corpus):
            raise Refusal(f"the tasks of {path} pin a corpus", "name its folder with --corpus DIR")
        intents = self._put_all(IntentInput, "intents", lambda given, _: author.intent(given))
        citations = self._put_all(CitationInput, "citations", lambda c, _: author.citation(c))
        self._put_all(ExemptionInput, "exemptions", lambda given, _: author.exemption(given))
        self._skip_references({slug(i.id) for i in intents}, set(map(_id_of, citations)))

        def put_case(given: CaseInput, entry: CaseFileEntry) -> None:
            cases.append(author.case(given, partial(_line_of, entry)))

        refused = self._put_all(CaseInput, "cases", put_case)
        for entry, error in self._gate_faults({slug(case.intent) for case in refused}):
            if for_the_record or entry.has_fault_in(*error.field):
                entry.report(error)
            else:
                hint = f"; {error.hint}" if error.hint else ""
                author.warn(f"{entry.find(error.field).where}: {error}{hint}")
        if self._errors:
            self._fail()
        for case, _ in self._files.of_kind(CaseInput):
            if (case.caution or "").startswith(ABSENT_MODELS):
                author.warn(f"test case {case.id}: {case.caution}")
        return cases

    def _stored(self, case_id: str, digest: str) -> bytes:
        ledger, case = self._ledger, Case(id=checked_id(case_id, Case.NOUN))
        (content,) = ledger.contents.files(ledger.store, case.key, [Fixture("", digest)]).values()
        return content

    def _put_all(
        self, kind: type[Any], name: str, put: Callable[[Any, CaseFileEntry], object]
    ) -> list[Any]:
        """Returns the inputs that were refused."""
        inputs, refused = self._files.of_kind(kind), []
        for done, (given, entry) in enumerate(inputs, 1):
            if len(self._errors) > _MAX_ERRORS:
                self._fail()
            try:
                put(given, entry)
            except SvtError as error:
                entry.report(error)
                refused.append(given)
            if done % 100 == 0 or done == len(inputs):
                self._ledger.progress(f"reading {name}", done, len(inputs))
        return refused

    def _skip_references(self, intents: set[str], citations: set[str]) -> None:
        """A case need not repeat that a refused intent or citation is missing."""
        is_whole = self._files.is_whole
        for case, entry in self._files.of_kind(CaseInput):
            if slug(case.intent) in intents or not is_whole:
                entry.skip("intent")
            for number, ground in enumerate(case.grounds):
                if slug(ground) in citations or not is_whole:
                    entry.skip("grounds", number)

    def _gate_faults(self, incomplete: set[str]) -> Iterator[tuple[CaseFileEntry, CheckFailed]]:
        """What the gate would refuse, though without a line. `incomplete` intents lack a case."""
        for intent, entry in self._files.of_kind(IntentInput):
            if not intent.question.rstrip().endswith("?"):
                yield entry, CheckFailed("a question must end in a question mark").at("question")
            if intent.concerns.lower() not in (ADMISSIBILITY, POSTERIOR_STATE):
                problem = f"{intent.concerns!r} is not what an intent concerns"
                yield entry, CheckFailed(problem, _CONCERNS).at("concerns")
        draft = self._author.draft
        revised = {record.intent for record in draft.records if isinstance(record, CaseRevision)}
        unchecked = revised - {Intent(id=id_).key for id_ in incomplete}
        for case, entry in self._files.of_kind(CaseInput):
            if (key := Intent(id=slug(case.intent)).key) in unchecked:
                unchecked.remove(key)
                for _, problem in Rules(draft).breaches(current(draft, key, IntentRevision)):
                    hint = f"or use an intent that concerns {ADMISSIBILITY}"
                    yield entry, CheckFailed(problem, hint).at("method")

    def _fail(self) -> NoReturn:
        # An alias or a merge key repeats the faults of what it names.
        errors = list({error.message: error for error in self._errors}.values())
        failure = errors[0]
        if len(errors) > 1:
            count = f"over {_MAX_ERRORS}" if len(errors) > _MAX_ERRORS else len(errors)
            failure = SvtError(f"the case files have {count} errors, so no case was loaded")
            failure.exit_code = errors[0].exit_code
            errors.sort(key=lambda error: error.position or ("", 0))
            failure.details = [line for e in errors[:_MAX_ERRORS] for line in error_lines(e)]
        failure.details[:0] = (f"warning: {warning}" for warning in self._author.warnings)
        raise failure


def _id_of(citation: CitationInput) -> str:
    """The id by which cases refer to it, even if that is no valid id."""
    with contextlib.suppress(Refusal):
        return citation_id(citation)
    return slug(citation.id or PLACEHOLDER)


def _line_of(case: CaseFileEntry, mistake: Mistake) -> str | None:
    """None for what may only follow from an error."""
    if case.has_fault_in("files") or case.has_fault_in(mistake.field):
        return None
    return case.find((mistake.field, mistake.file)).where
