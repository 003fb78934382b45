"""sysmlpy's syntax errors and semantic issues, as diagnostics."""

import re

from svt_adapters import wire
from svt_adapters.protocol import Diagnostic, Phase

_SYNTAX_ERROR = re.compile(r"^Syntax error at (\d{1,9}):\d+: (.*)", re.MULTILINE)
# An element with no name gets a random one, which would make each run's message differ.
_RANDOM_NAME = re.compile(r"'[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'")

# Despite their names, the INCOMPATIBLE codes here say that a feature was not found.
_RESOLUTION = frozenset(
    {
        "INCOMPATIBLE_FEATURE_CHAIN",
        "INCOMPATIBLE_REDEFINITION",
        "INCOMPATIBLE_SUBSETTING",
        "UNDEFINED_SYMBOL",
        "UNRESOLVED_CONNECTOR_END",
        "UNRESOLVED_EXPRESSION_IDENTIFIER",
        "UNRESOLVED_IMPORT",
        "UNRESOLVED_SATISFY_PART",
        "UNRESOLVED_TRACE_TARGET",
        "UNRESOLVED_TRIGGER_PAYLOAD",
        "UNRESOLVED_VERIFY_TARGET",
    }
)
_RULES = {
    "DUPLICATE_NAME": "validateNamespaceDistinguishibility",
    "INCOMPATIBLE_PART_DEFINITION": "validatePartUsagePartDefinition",
}


def syntax_errors(file: str, text: str) -> list[Diagnostic]:
    """Raises ValueError if the text holds none."""
    if not (errors := _SYNTAX_ERROR.findall(text)):
        raise ValueError("there is no syntax error")
    return [Diagnostic(True, message, Phase.SYNTAX, file, int(line)) for line, message in errors]


def semantic_issue(issue: wire.Json) -> Diagnostic:
    """It has no file and no line. Any other code is a check of the tool's own, in no phase."""
    is_error = {"error": True, "warning": False}[issue["severity"]]
    message, code = _RANDOM_NAME.sub("(unnamed)", issue["message"]), issue["code"].strip()
    if code in _RESOLUTION:
        return Diagnostic(is_error, message, Phase.RESOLUTION, code=code)
    if code in _RULES:
        return Diagnostic(is_error, message, Phase.VALIDATION, code=code, rules=(_RULES[code],))
    return Diagnostic(is_error, message, code=code, rules=(f"sysmlpy:{code}",))
