"""`reference-resolution`: which elements do these relationships refer to?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from svt.errors import Errors, Refusal
from svt.methods.base import BlankField, BlindQuestion, Method, Observations
from svt.methods.controls import Control, control_model
from svt.methods.name_fields import name_segments, qualified_name
from svt.methods.outcomes import WRONG_KIND
from svt.methods.steps import MODEL
from svt.records.claims import Claim, ResolutionCheck
from svt.records.ids import one_of
from svt.records.inputs import CaseInput, CheckInput
from svt.records.judgement import Judgement, Outcome
from svt_adapters.model import names
from svt_adapters.protocol import (
    REFERENCE_RESOLUTION,
    Abilities,
    Lookup,
    Relation,
    Request,
    Resolved,
)

_EXPLICIT_ONLY = " (only explicit relationships were asked for, not implied ones)"


class ReferenceResolution(Method):
    name = REFERENCE_RESOLUTION
    version = "2"
    checks_meaning = True
    establishes = "which elements the named relationships really reach"
    leaves_open = "implied relationships, and every reference that the case does not name"
    takes = ("resolves",)

    def blank_fields(self, file: str) -> list[BlankField]:
        check = (
            BlankField("subject", "The element that refers to others, as Package::Owner::name."),
            BlankField("relation", f"One of: {', '.join(Relation)}."),
            BlankField("targets", "All that it must reach, by qualified name. [] means nothing."),
        )
        return [BlankField("resolves", "One item for each reference to check.", parts=check)]

    def validate(self, case: CaseInput) -> CaseInput:
        targets: dict[tuple[str, str], set[str]] = defaultdict(set)
        with Errors() as errors:
            for number, given in enumerate(case.resolves):
                with errors.at("resolves", number):
                    check = _normal(given)
                    targets[check.subject, str(check.relation)].update(check.targets)
        checks = (
            CheckInput(subject=subject, relation=relation, targets=tuple(sorted(wanted)))
            for (subject, relation), wanted in targets.items()
        )
        return replace(case, resolves=tuple(checks))

    def expected_names(self, claim: Claim) -> Iterable[tuple[str, str]]:
        for check in claim.checks:
            # A target under another root is in the library, perhaps under another name.
            root = name_segments(check.subject)[:1]
            own = (target for target in check.targets if name_segments(target)[:1] == root)
            yield from (("resolves", name) for name in (check.subject, *own))

    def requests(self, claim: Claim) -> Mapping[str, Request]:
        lookups = tuple(Lookup(check.subject, Relation(check.relation)) for check in claim.checks)
        return {MODEL: replace(super().requests(claim)[MODEL], lookups=lookups)}

    def controls(self, abilities: Abilities) -> Iterator[Control]:
        checks = [
            ResolutionCheck(subject=f"SvtControl::{subject}", relation=relation, targets=targets)
            for subject, relation, targets in (
                ("heavy::@0", Relation.REDEFINITION, ("SvtControl::Crate::mass",)),
                ("Crate::mass", Relation.TYPING, ("ScalarValues::Real",)),
                ("Crate::limit", Relation.REDEFINITION, ()),
            )
        ]
        if self.name in abilities.methods:
            name = "resolves to the right target, or to none"
            yield self.control(name, control_model(), checks=checks)

    def has_expectation(self, claim: Claim) -> bool:
        return bool(claim.checks)

    def compare(self, claim: Claim, observations: Observations) -> Judgement:
        model = observations.model
        if not isinstance(model, Resolved) or len(model.targets) != len(claim.checks):
            return WRONG_KIND
        shown, wrong, unknown = [], [], []
        for check, resolved in zip(claim.checks, model.targets, strict=True):
            reached = sorted({names.canonical(name) for name in resolved or ()})
            is_default = check.relation == Relation.REDEFINITION
            subject = check.subject if is_default else f"{check.subject} ({check.relation})"
            answer = "UNRESOLVED" if resolved is None else ",".join(reached) or "(none)"
            shown.append(f"{subject}->{answer}")
            if resolved is None:
                unknown.append(check.subject)
            elif set(reached) != {names.canonical(name) for name in check.targets}:
                targets = ",".join(check.targets) or "nothing"
                wrong.append(f"{subject} must reach {targets}{'' if resolved else _EXPLICIT_ONLY}")
        actual = "; ".join(shown)
        if wrong:
            return Judgement(Outcome.FAILED, actual, "; ".join(wrong))
        if unknown:
            reason = f"the tool knows no element named {', '.join(unknown)}"
            return Judgement(Outcome.CANT_TELL, actual, f"{reason}; check the case's subject")
        return Judgement(Outcome.PASSED, actual, "every target is the expected one")

    def expectation_in_words(self, claim: Claim) -> str:
        return "; ".join(map(_in_words, claim.checks))

    def expectation_for_review(self, claim: Claim) -> str:
        return "\n".join(map(_in_words, claim.checks))

    def blind_question(self, claim: Claim) -> BlindQuestion:
        asked = (f"the {check.relation} of {check.subject}" for check in claim.checks)
        return BlindQuestion(f"What must {' and '.join(asked)} reach?")

    def instructions(self, claim: Claim) -> str:
        lookups = "; ".join(f"the {check.relation} of {check.subject}" for check in claim.checks)
        return (
            f"Look up the targets of {lookups}."
            " Owner::@N is that owner's N-th explicit redefinition, from 0."
        )


def _normal(check: CheckInput) -> CheckInput:
    subject, targets = check.subject.strip(), []
    position = names.positional(subject)
    with Errors() as errors:
        with errors.at("relation"):
            relation = one_of(check.relation or Relation.REDEFINITION, Relation, "a relation")
            if position and relation != Relation.REDEFINITION:
                raise Refusal(
                    f"{subject} counts redefinitions, so its relation cannot be {relation}"
                )
        with errors.at("subject"):
            qualified_name(position[0] if position else subject)
        for number, target in enumerate(check.targets):
            with errors.at("targets", number):
                targets.append(qualified_name(target.strip()))
    return CheckInput(subject=subject, relation=relation, targets=tuple(targets))


def _in_words(check: ResolutionCheck) -> str:
    targets = ", ".join(check.targets) or "nothing"
    return f"the {check.relation} of {check.subject} reaches {targets}"
