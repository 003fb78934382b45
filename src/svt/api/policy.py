"""Use cases that show the policy. Changing it is in `person`."""

from svt.api.shapes import Data
from svt.claims import policy as policies
from svt.claims.policy import PolicyState
from svt.ledger.ledger import Ledger
from svt.ledger.summaries import confirmed_cases
from svt.messages import note, warn
from svt.records.base import Key
from svt.records.policy import Policy, approvals_of
from svt.records.review import name_of
from svt.records.store import Store
from svt.text import plural


def list_policies(ledger: Ledger) -> list[Data]:
    return [_described(ledger.store, policy) for policy in ledger.store.every(Policy)]


def show_policy(ledger: Ledger, id_: str) -> Data:
    return _described(ledger.store, policies.policy_named(ledger.store, id_))


def current_policies(ledger: Ledger) -> Data:
    described = list_policies(ledger)
    ruling = [each for each in described if each["state"] == PolicyState.IN_FORCE]
    if len(ruling) > 1:
        note("a merge left several policies in force, and all apply; join them: svt policy set")
    return {
        "in_force": ruling,
        "waiting": [e for e in described if e["state"] == PolicyState.WAITING],
    }


def note_effect(ledger: Ledger, proposed: Policy, confirmed_before: set[Key]) -> None:
    store = ledger.store
    if lacking := policies.approvals_lacking(store, proposed):
        sign = (
            " --sign KEY_FILE"
            if any(e.signers for e in policies.loosened_by(store, proposed))
            else ""
        )
        note(f"not in force yet: it waits for {plural(lacking, 'more approval')}")
        note(f"next: svt policy approve --id {proposed.key} --by NAME{sign}")
        return
    note(f"in force: {_in_words(store, proposed)}")
    if lost := confirmed_before - confirmed_cases(store):
        warn(f"{plural(len(lost), 'confirmed claim')} fell short of it; next: svt review --by NAME")


def _in_words(store: Store, policy: Policy) -> str:
    words = plural(policy.reviewers, "reviewer") + (
        " other than the author" if policy.not_author else ""
    )
    names = dict.fromkeys(policies.signer_name(store, signer) for signer in policy.signers)
    return words + (f", signing with a listed key ({', '.join(names)})" if names else "")


def _described(store: Store, policy: Policy) -> Data:
    state = policies.state_of(store, policy)
    return {
        "id": policy.key,
        "state": state.value,
        "needs": _in_words(store, policy),
        "time": policy.time,
        "reviewers": policy.reviewers,
        "not_author": policy.not_author,
        "signers": [
            {
                "name": policies.signer_name(store, signer),
                "type": signer.split()[1],
                "fingerprint": policies.fingerprint(signer),
            }
            for signer in policy.signers
        ],
        "replaces": policy.parents,
        "approved_by": sorted({name_of(store, a.person) for a in approvals_of(store, policy)}),
        "approvals_lacking": (
            policies.approvals_lacking(store, policy) if state is PolicyState.WAITING else None
        ),
    }
