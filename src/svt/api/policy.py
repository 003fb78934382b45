"""Use cases that show the policy. Changing it is in `person`."""

from svt.api.shapes import Data
from svt.claims import governing
from svt.claims.governing import State
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import confirmed_cases
from svt.messages import note, warn
from svt.records.base import Key
from svt.records.policy import Policy, approvals_of
from svt.records.review import name_of
from svt.records.store import Store
from svt.text import plural


def list_policies(ledger: Ledger) -> list[Data]:
    return [_described(ledger.store, each) for each in ledger.store.every(Policy)]


def show_policy(ledger: Ledger, id_: str) -> Data:
    return _described(ledger.store, governing.policy_named(ledger.store, id_))


def current_policies(ledger: Ledger) -> Data:
    described = list_policies(ledger)
    ruling = [each for each in described if each["state"] == State.IN_FORCE]
    if len(ruling) > 1:
        note("a merge left several policies in force, and all apply; join them: svt policy set")
    return {"in_force": ruling, "waiting": [e for e in described if e["state"] == State.WAITING]}


def note_effect(ledger: Ledger, proposed: Policy, confirmed_before: set[Key]) -> None:
    store = ledger.store
    if lacking := governing.approvals_lacking(store, proposed):
        sign = " --sign KEY_FILE" * any(e.signers for e in governing.loosened_by(store, proposed))
        note(f"not in force yet: it waits for {plural(lacking, 'more approval')}")
        note(f"next: svt policy approve --id {proposed.key} --by NAME{sign}")
        return
    note(f"in force: {_in_words(store, proposed)}")
    if lost := confirmed_before - confirmed_cases(store):
        warn(f"{plural(len(lost), 'confirmed claim')} fell short of it; next: svt review --by NAME")


def _in_words(store: Store, each: Policy) -> str:
    words = plural(each.reviewers, "reviewer") + " other than the author" * each.not_author
    names = dict.fromkeys(governing.signer_name(store, signer) for signer in each.signers)
    return words + f", signing with a listed key ({', '.join(names)})" * bool(names)


def _described(store: Store, each: Policy) -> Data:
    state = governing.state_of(store, each)
    return {
        "id": each.key,
        "state": state.value,
        "needs": _in_words(store, each),
        "time": each.time,
        "reviewers": each.reviewers,
        "not_author": each.not_author,
        "signers": [
            {
                "name": governing.signer_name(store, signer),
                "type": signer.split()[1],
                "fingerprint": governing.fingerprint(signer),
            }
            for signer in each.signers
        ],
        "replaces": each.parents,
        "approved_by": sorted({name_of(store, a.person) for a in approvals_of(store, each)}),
        "approvals_lacking": (
            governing.approvals_lacking(store, each) if state is State.WAITING else None
        ),
    }
