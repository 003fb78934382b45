"""Add a corpus's cases to a ledger as drafts."""

from typing import NamedTuple

from svt.claims.authoring import Author
from svt.corpora.corpus import Corpus, CorpusCase
from svt.errors import Refusal
from svt.methods.validation import validated
from svt.records.base import sha256
from svt.records.claims import ADMISSIBILITY, POSTERIOR_STATE, Case, CaseRevision, Intent
from svt.records.inputs import CaseInput, CheckInput, IntentInput
from svt.records.store import Store


class Imported(NamedTuple):
    added: list[str]
    present: list[str]
    skipped: list[tuple[str, str]]


def add_drafts(author: Author, corpus: Corpus, category: str) -> Imported:
    """A case that the ledger has is left as it is, since someone may have cited or revised it."""
    imported = Imported([], [], list(corpus.skipped))
    for case in corpus.cases:
        intent = _intent(corpus, case, category)
        try:
            given = validated(_case_input(corpus, case, intent, category))
        except Refusal as refusal:
            imported.skipped.append((case.origin, refusal.message))
            continue
        if not author.draft.find(Case(id=case.id).key):
            if not author.draft.find(Intent(id=intent.id).key):
                author.intent(intent)
            imported.added.append(author.case(given).id)
        elif _was_imported(author.draft, case):
            imported.present.append(case.id)
        else:
            imported.skipped.append((case.origin, f"the ledger has {case.id}, with other files"))
    return imported


def _was_imported(store: Store, case: CorpusCase) -> bool:
    digests = {name: sha256(content) for name, content in case.files.items()}
    revisions = store.about(Case(id=case.id).key, CaseRevision)
    return any(dict(revision.fixtures) == digests for revision in revisions)


def _intent(corpus: Corpus, case: CorpusCase, category: str) -> IntentInput:
    is_foreign = case.origin in corpus.foreign
    stem, name = (f"{category}-other", "imported files") if is_foreign else (category, corpus.name)
    if case.targets:
        question = f"Do names reach the elements that the {name} expect?"
        return IntentInput(id=f"{stem}-targets", question=question, concerns=POSTERIOR_STATE)
    question = f"Is a model accepted or rejected as the {name} expect?"
    return IntentInput(id=f"{stem}-verdicts", question=question, concerns=ADMISSIBILITY)


def _case_input(corpus: Corpus, case: CorpusCase, intent: IntentInput, category: str) -> CaseInput:
    return CaseInput(
        id=case.id,
        description=case.description,
        category=category,
        intent=intent.id,
        method=case.method,
        expected=case.expected,
        places=tuple(map(str, case.places)),
        resolves=tuple(
            CheckInput(subject=lookup.subject, relation=lookup.relation, targets=targets)
            for lookup, targets in case.targets
        ),
        authors=() if case.origin in corpus.foreign else (corpus.credit,),
        origin=f"{case.origin}. The expectation is the corpus's, not the specification's.",
        licence=corpus.foreign.get(case.origin, corpus.licence),
        files=case.files,
    )
