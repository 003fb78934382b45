"""Parse a study's plan from command options, and describe it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from svt.errors import Refusal
from svt.ledger.index import Index
from svt.ledger.selection import suite_named
from svt.records.answers import Condition, ConditionPin
from svt.records.base import Key, id_in
from svt.records.claims import SuiteRevision
from svt.records.ids import slug
from svt.records.store import Store, get, named
from svt.records.studies import Deviation, Plan, Registration, Study
from svt.records.tools import (
    STABLE,
    Implementation,
    name_and_version,
    pinned,
    select_version,
    versions,
)
from svt.studies.importing import pin_named
from svt_adapters.model import values

TREATMENT, CONTROL = "treatment", "control"


class Arm(NamedTuple):
    """A version with its options, or the pin of a condition."""

    subject: Key
    options: tuple[str, ...] = ()

    def in_words(self, store: Store) -> str:
        if isinstance(pin := store.find(self.subject), ConditionPin):
            return f"{id_in(pin.of)} (imported)"
        return " ".join([str(pinned(store, self.subject)), *self.options])


def arms_of(plan: Plan) -> dict[str, Arm]:
    return {
        TREATMENT: Arm(plan.treatment, plan.treatment_options),
        CONTROL: Arm(plan.control, plan.control_options),
    }


def _arm(store: Store, text: str) -> Arm:
    """A condition's id, or `NAME[@VERSION] [OPTION=VALUE]...`."""
    first, *options = text.split() or [""]
    name, version = name_and_version(first)
    if not all("=" in option.strip("=") for option in options):
        raise Refusal(f"{text!r} names no condition", "write NAME@VERSION, then any OPTION=VALUE")
    is_tool = store.find(Implementation(id=slug(name)).key)
    is_condition = store.find(Condition(id=slug(name)).key)
    if version is None and not options and (is_condition or not is_tool):
        return Arm(pin_named(store, name).key)
    among = versions(store, named(store, Implementation, name))
    return Arm(select_version(among, name, version or STABLE).key, tuple(options))


def stated(store: Index, words: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a plan that the options give."""
    fields = {name: value for name, value in words.items() if value is not None}
    for role in fields.keys() & {TREATMENT, CONTROL}:
        fields[role], fields[f"{role}_options"] = _arm(store, fields[role])
    if "suite" in fields:
        fields["suite"] = suite_named(store, fields["suite"]).key
    if "alpha" in fields:
        fields["alpha"] = _alpha(fields["alpha"])
    if "hypothesis" in fields and not fields["hypothesis"].strip():
        raise Refusal("the hypothesis is empty")
    return fields


def _alpha(text: str) -> str:
    try:
        alpha = round(values.parse_number(text), 9)
        if 0 < 2 * alpha < 1:
            return values.show_number(alpha)
    except ValueError:
        pass
    raise Refusal(f"alpha {text!r} is not a number between 0 and 0.5", "write it like 0.025")


def history(store: Store, text: str) -> list[Plan]:
    """The registration, and then each deviation. The last is the plan in force."""
    key = named(store, Study, text).key
    registrations = store.about(key, Registration)
    if len(registrations) != 1:
        message = f"two clones each registered a study {text!r}"
        raise Refusal(message, "register it again under a new id")
    return [*registrations, *store.about(key, Deviation)]


def in_words(store: Store, plan: Plan) -> dict[str, Any]:
    words = {name: value for name, value in plan.frozen.items() if not name.endswith("_options")}
    words |= {role: arm.in_words(store) for role, arm in arms_of(plan).items()}
    suite = get(store, plan.suite, SuiteRevision)
    return words | {"suite": id_in(suite.of), "alpha": float(plan.alpha)}


def changes(store: Store, deviation: Deviation) -> list[str]:
    parent = get(store, deviation.parents[0], Plan)
    before, after = in_words(store, parent), in_words(store, deviation)
    changed = [name for name in after if before[name] != after[name]]
    return [
        *(f"{name}: {before[name]} -> {after[name]}" for name in changed),
        *(f"leaves out {id_in(case)}" for case in deviation.excluded),
        *(f"accepts the {what} as found" for what in deviation.accepted),
        *filter(None, [deviation.note]),
    ]


def described(store: Store, plans: list[Plan]) -> dict[str, Any]:
    return {
        "id": id_in(plans[0].of),
        "registered": plans[0].time,
        **in_words(store, plans[-1]),
        "deviations": [
            {"changes": changes(store, plan), "reason": plan.reason, "time": plan.time}
            for plan in plans
            if isinstance(plan, Deviation)
        ],
    }
