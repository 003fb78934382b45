"""Asking the kernel for the verdict of a requirement, a satisfy or a case."""

import re

from svt_adapters.model import values
from svt_adapters.protocol import (
    Decided,
    Evaluated,
    Inconclusive,
    Observation,
    Request,
    Unsupported,
    VerdictKind,
)
from svt_adapters.tools.opensysml import evaluation, reflection
from svt_adapters.tools.opensysml.loading import load_valid
from svt_adapters.tools.opensysml.transcript import Kernel, Reply, unreadable

_COMMANDS = {
    "RequirementUsage": ("%requirement", r"[✓✗] Requirement .+? (satisfied|failed)(?: \(on .*)?"),
    "SatisfyRequirementUsage": (
        "%satisfy",
        r"[✓✗] (?:not )?satisfy .+? (holds|fails)(?: \(on .*)?",
    ),
    "AnalysisCaseUsage": ("%analysis", r"  objective .+?: (satisfied|not satisfied)(?:: .*)?"),
    "VerificationCaseUsage": (
        "%analysis",
        r"  . Verification .+? verdict: (pass|fail|inconclusive|error)\b.*",
    ),
}
"""For each metaclass, the command, and the line of its reply that has the verdict."""
_WITHOUT_A_COMMAND = ("ConcernUsage", "ViewpointUsage")
_WORDS = {
    **dict.fromkeys(("satisfied", "holds"), VerdictKind.PASS),
    **dict.fromkeys(("failed", "fails", "not satisfied"), VerdictKind.FAIL),
    **{verdict.value: verdict for verdict in VerdictKind},
}
_UNDECIDED = re.compile(r"  Error: (.+)|  objective .+?: (undecided.*)")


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
    command, pattern = _COMMANDS[kind]
    words = [command, "::".join(path)]
    # Without an object, the tool uses the definition's defaults and says nothing.
    if len(path) > 1 and not lineage[-2].is_package:
        reflection.require_started(kernel.say(reflection.instantiate(path, lineage))[0])
        words += [] if command == "%satisfy" else ["::".join(path[:-1])]
    return _verdict(kernel.say(" ".join(words))[0], pattern)


def _verdict(reply: Reply, pattern: str) -> Observation:
    if not reply.ok:
        raise reflection.refusal(reply) if " failed: " in reply.error else unreadable(reply)
    words = [match[1] for line in reply.lines if (match := re.fullmatch(pattern, line))]
    if len(words) == 1:
        return Decided(_WORDS[words[0]])
    for line in reply.lines if not words else ():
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
