"""A claim in words, whatever its method."""

from svt.methods import method_named
from svt.methods.reference import Reference
from svt.records.claims import CONTEST_KINDS, Apart, Claim

ADVISORY = "the specification rarely forbids a warning"


def inputs_of(claim: Claim) -> dict[str, str]:
    return method_named(claim.case.method).inputs_in_words(claim)


def expectation_in_words(
    claim: Claim, *, in_full: bool = False, for_review: Reference | None = None
) -> str:
    if not claim.case.has_expectation:
        return "none: the specification leaves the answer open"
    method = method_named(claim.case.method)
    if for_review:
        words = method.using(for_review).expectation_for_review(claim)
    else:
        words = (method.expectation_in_full if in_full else method.expectation_in_words)(claim)
    return f"{words} (optional: a tool may decline)" if claim.case.optional else words


def contest_in_words(claim: Claim) -> str | None:
    case = claim.case
    return case.contested and f"{CONTEST_KINDS[case.contested]} ({case.contested_reference})"


def why_apart(claim: Claim) -> str | None:
    """Why the claim's results are counted apart, if they are."""
    return ADVISORY if claim.case.apart is Apart.ADVISORY else contest_in_words(claim)
