"""Scores imported answers again, by today's rules and today's reading of a tool's output."""

from collections.abc import Iterable, Iterator

from svt.ledger.ledger import Ledger
from svt.records import scoring
from svt.records.answers import Answer, Rescore, schema_of, scores_of
from svt.records.base import Key
from svt.records.claims import claim_from
from svt.records.review import Confirmation
from svt.records.store import get
from svt.records.tools import pinned
from svt.results.stored import stored_steps
from svt.running.rescoring import reread
from svt.studies.written_models import ModelChecks
from svt.toolchain.plugins import adapter_for


def rescored_answers(ledger: Ledger, cases: Iterable[Key]) -> Iterator[tuple[Answer, Rescore]]:
    """Each answer whose score changes, with the record that says so."""
    store = ledger.store
    for answer in (each for case in cases for each in store.about(case, Answer) if each.content):
        claim = claim_from(store, get(store, answer.confirmation, Confirmation).basis)
        assert claim, "the gate admits no confirmation without its claim"
        schema, steps = schema_of(claim.case), stored_steps(ledger, answer)
        adapters = (
            adapter_for(pinned(store, e.setup.version).implementation, e.setup.route) for e in steps
        )
        checks = ModelChecks.of(
            schema, [reread(*pair, steps) for pair in zip(steps, adapters, strict=True)]
        )
        # An answer from before models were checked may hold one that no tool has seen.
        is_unseen = scoring.written_models(schema, answer.given).keys() - {
            step.role for step in steps
        }
        earned = scoring.as_decimal(scoring.score(schema, answer.given, checks.accepted)[0])
        score, scores = (
            None if checks.why_unknown or is_unseen else earned,
            scores_of(store, answer),
        )
        if (score, checks.accepted) != (scores[-1].score, scores[-1].accepted):
            earlier = tuple(each.key for each in scores[1:])
            yield (
                answer,
                Rescore(
                    answer=answer.key,
                    score=score,
                    accepted=checks.accepted,
                    rules=scoring.VERSION,
                    supersedes=earlier,
                ),
            )
