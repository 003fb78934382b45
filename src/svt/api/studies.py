"""Use cases that register, amend and analyse studies."""

from pathlib import Path
from typing import Any

from svt import atomic
from svt.api.shapes import Data, Iri
from svt.claims.authoring import unused
from svt.errors import Refusal
from svt.ledger.ledger import Ledger
from svt.messages import warn
from svt.records.base import id_in, now
from svt.records.claims import Case, SuiteRevision
from svt.records.store import get, named, tips
from svt.records.studies import Deviation, Plan, Registration, Study
from svt.studies import analysis, plans, plot
from svt.studies.evidence import StudyEvidence
from svt.text import plural


def register(ledger: Ledger, id_: str, **words: Any) -> Iri:
    with ledger.writing("study") as draft:
        new = unused(draft, Study, id_)
        plan = Registration(of=new.key, time=now(), **plans.stated(ledger.store, words))
        draft.add(new, plan)
    evidence = StudyEvidence(ledger, [plan])
    if early := evidence.not_after(plan):
        warn(f"the ledger already has {plural(early, 'result')} for it, so it is exploratory")
    if evidence.left_out:
        warn(f"claims of the suite that are unconfirmed or revised: {len(evidence.left_out):,}")
    if len(set(plans.arms_of(plan).values())) == 1:
        warn("the treatment is the control, so they cannot differ")
    return new.iri


def deviate(
    ledger: Ledger,
    id_: str,
    reason: str,
    exclude: tuple[str, ...],
    accept: tuple[str, ...],
    change: str | None,
    **words: Any,
) -> Iri:
    if not reason.strip():
        raise Refusal("a deviation needs its reason")
    with ledger.writing("deviation") as draft:
        before = plans.history(draft, id_)[-1]
        deviation = Deviation(
            **before.frozen | plans.stated(ledger.store, words),
            of=before.of,
            parents=tuple(plan.key for plan in tips(draft, before.of, Plan)),
            reason=reason,
            note=(change or "").strip() or None,
            excluded=tuple(named(draft, Case, each).key for each in exclude),
            accepted=accept,
            time=now(),
        )
        members = get(draft, deviation.suite, SuiteRevision).digests
        if strangers := [case for case in deviation.excluded if case not in members]:
            raise Refusal(f"test case {id_in(strangers[0])!r} is not in the study's suite")
        if not plans.changes(draft, deviation):
            raise Refusal("the deviation changes nothing", "give an option, or words in --change")
        draft.add(deviation)
    return deviation.iri


def analyse(ledger: Ledger, id_: str, path: Path | None) -> Data:
    """The analysis, with the path of its plot."""
    atomic.require_distinct({"--plot": path})
    found = analysis.analyse(ledger, plans.history(ledger.store, id_))
    if path:
        atomic.write_output(path, plot.forest(found))
    else:
        path = ledger.root / "reports" / f"study-{found['id']}.svg"
        atomic.write(path, plot.forest(found), lasting=False)
    return found | {"plot": str(path)}


def list_studies(ledger: Ledger) -> list[Data]:
    store = ledger.store
    first_plans = sorted(store.every(Registration), key=lambda registration: registration.of)
    return [plans.described(store, [e, *store.about(e.of, Deviation)]) for e in first_plans]


def show_study(ledger: Ledger, id_: str) -> Data:
    return plans.described(ledger.store, plans.history(ledger.store, id_))
