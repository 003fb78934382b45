"""Asking the kernel for the verdict of a requirement, a satisfy or a case."""

import re
from collections.abc import Sequence
from itertools import pairwise

from svt_adapters.model import values
from svt_adapters.protocol import (
    Decided,
    Declined,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
    VerdictKind,
)
from svt_adapters.tools.opensysml import evaluation, notation, reflection, writes
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.reflection import ReflectedElement
from svt_adapters.tools.opensysml.transcript import TRACE_ON, Kernel, Reply, say_ok, unreadable

_COMMANDS = {
    "RequirementUsage": ("%requirement", r"[✓✗] Requirement .+? (satisfied|failed)(?: \(on .*)?"),
    "SatisfyRequirementUsage": (
        "%satisfy",
        r"[✓✗] (?:not )?satisfy .+? (holds|fails)(?: \(on .*)?",
    ),
    "AnalysisCaseUsage": ("%analysis", r"  objective .+?: (satisfied|not satisfied)(?:: .*)?"),
    "VerificationCaseUsage": (
        "%analysis",
        r"  . Verification .+? verdict: (pass|fail|inconclusive|error)(?: \(on .*)?",
    ),
}
"""For each metaclass, the command, and the line of its reply that has the verdict."""
_WITHOUT_A_COMMAND = ("ConcernUsage", "ViewpointUsage")
_WORDS = {
    **dict.fromkeys(("satisfied", "holds"), VerdictKind.PASS),
    **dict.fromkeys(("failed", "fails", "not satisfied"), VerdictKind.FAIL),
    **{verdict.value: verdict for verdict in VerdictKind},
}
_UNDECIDED = re.compile(
    r"  (?:Error:|. Verification .+? verdict: error —) (.+)|  objective .+?: (undecided.*)"
)
"""The tool also says `error` where it could not work out the verdict that the case returns."""
_VERIFICATION = re.compile(r"  . Verification .+? verdict: ")
_NO_VALUE = re.compile(r"no value for feature (.+)|undetermined: (.+) has no value in the model")


def decide(kernel: Kernel, request: Request) -> Observation:
    if not request.subject:
        return Unsupported("there is nothing to give a verdict on")
    path = reflection.subject_segments(request.subject)
    load_valid(kernel, request)
    lineage = reflection.lineage(kernel, path)
    kind = lineage[-1].kind
    if kind in _WITHOUT_A_COMMAND:
        return _as_verdict(evaluation.evaluate_loaded(kernel, path[:-1], path[-1]))
    if kind not in _COMMANDS:
        return Inconclusive(f"a {kind} has no verdict; check the case's subject")
    if kind == "SatisfyRequirementUsage" and _is_inherited(lineage):
        return Inconclusive("the tool checks an inherited satisfy on its definition's defaults")
    command, pattern = _COMMANDS[kind]
    words, replies = [command, "::".join(path)], []
    written = writes.writes_in(kernel.model_if_it_has(writes.WORDS) or "")
    if written:
        say_ok(kernel, TRACE_ON)
    # Without an object, the tool uses the definition's defaults and says nothing.
    if len(path) > 1 and not lineage[-2].is_package:
        replies += kernel.say(reflection.instantiate(path, lineage))
        reflection.require_started(replies[0])
        words += [] if command == "%satisfy" else ["::".join(path[:-1])]
    replies += kernel.say(" ".join(words))
    trace = [line for reply in replies for line in reply.lines]
    if pending := writes.in_evaluation(written, trace, ()):
        return pending
    verdict = _verdict(replies[-1], pattern)
    return (isinstance(verdict, Declined) and _left_open(kernel, verdict.reason)) or verdict


def _is_inherited(lineage: Sequence[ReflectedElement]) -> bool:
    return any(
        member.printed.rpartition("::")[0] != owner.printed and not owner.is_package
        for owner, member in pairwise(lineage)
    )


def _left_open(kernel: Kernel, reason: str) -> Inconclusive | None:
    """The tool is right to give no verdict where the model gives no subject or no value."""
    if " subject is unbound" in reason:
        return Inconclusive("the tool finds no subject; bind one in the requirement itself")
    missing = _NO_VALUE.search(reason)
    if not missing:
        return None
    name = notation.simple_name(missing[1] or missing[2])
    return evaluation.first_unvalued(kernel, reflection.named(kernel, name))


def _verdict(reply: Reply, pattern: str) -> Observation:
    if not reply.ok:
        # Before 0.11.0, a case without a subject cannot be given its owner's object.
        ran = " failed: " in reply.error and "no subject to bind an object to" not in reply.error
        return (reflection.refusal(reply) if ran else unreadable(reply)).observation
    words = [match[1] for line in reply.lines if (match := re.fullmatch(pattern, line))]
    # A case's steps may have verdicts of their own.
    verifications = list(filter(_VERIFICATION.match, reply.lines))
    if len(verifications) > 1:
        return Inconclusive(f"{reply.command}: the tool gave several verdicts")
    if len(words) == 1:
        return Decided(_WORDS[words[0]])
    for line in (verifications or reply.lines) if not words else ():
        if match := _UNDECIDED.fullmatch(line):
            return reflection.failure(match[1] or f"the objective is {match[2]}")
    return Inconclusive(f"{reply.command}: the tool gave {len(words) or 'no'} verdicts")


def _as_verdict(result: Observation) -> Observation:
    if not isinstance(result, Evaluated):
        return result
    match values.flatten(result.value):
        case (bool(holds),):
            return Decided(VerdictKind.PASS if holds else VerdictKind.FAIL)
    return Inconclusive("its result is neither true nor false")
