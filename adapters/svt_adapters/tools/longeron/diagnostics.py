"""The phase of each of longeron's diagnostics, and the specification's rules that it is about."""

from svt_adapters.protocol import Diagnostic, Phase
from svt_adapters.wire import Json

_RESOLUTION = frozenset(
    {
        "dangling-expose",
        "dangling-flow",
        "dangling-succession",
        "stdlib-implicit-name",
        "unknown-state",
        "unresolved-name",
        "unresolved-reference",
        "unresolved-unit",
    }
)
_RULES = {
    "attribute-composite-feature": (
        "validateAttributeDefinitionFeatures",
        "validateAttributeUsageFeatures",
    ),
    "behavior-specialization": ("validateBehaviorSpecialization", "validateClassSpecialization"),
    "datatype-specialization": ("validateDataTypeSpecialization",),
    "duplicate-name": ("validateNamespaceDistinguishibility",),
    "exhibit-state-reference": ("validateExhibitStateUsageReference",),
    "individual-definition": ("validateOccurrenceUsageIndividualDefinition",),
    "metadata-usage-type": ("validateMetadataFeatureMetaclass",),
    "multiplicity-bound-type": ("validateMultiplicityRangeBoundResultTypes",),
    "only-one-return-parameter": (
        "validateExpressionResultParameterMembership",
        "validateFunctionResultParameterMembership",
    ),
    "only-one-subject": (
        "validateCaseDefinitionOnlyOneSubject",
        "validateCaseUsageOnlyOneSubject",
        "validateRequirementDefinitionOnlyOneSubject",
        "validateRequirementUsageOnlyOneSubject",
    ),
    "perform-action-reference": ("validatePerformActionUsageReference",),
    "port-composite-usage": (
        "validatePortDefinitionOwnedUsagesNotComposite",
        "validatePortUsageNestedUsagesNotComposite",
    ),
    "redefinition-featuring-types": ("validateRedefinitionFeaturingTypes",),
    "state-subaction-kind": (
        "validateStateDefinitionStateSubactionKind",
        "validateStateUsageStateSubactionKind",
    ),
    "structure-specialization": ("validateClassSpecialization", "validateStructureSpecialization"),
    "variant-membership": ("validateVariantMembershipOwningNamespace",),
    "variation-membership": (
        "validateDefinitionVariationOwnedFeatureMembership",
        "validateUsageVariationOwnedFeatureMembership",
    ),
}
_MISTYPED_PART = "a part must be typed by part or item definitions"


def syntax_error(error: Json) -> Diagnostic:
    return Diagnostic(True, error["message"].strip(), Phase.SYNTAX, *_place(error))


def finding(found: Json) -> Diagnostic:
    code, message = found["code"].strip(), found["message"].strip()
    is_error = {"error": True, "warning": False}[found["severity"]]
    phase = Phase.RESOLUTION if code in _RESOLUTION else Phase.VALIDATION
    if code == "bare-import":
        phase = Phase.SYNTAX
    return Diagnostic(is_error, message, phase, *_place(found), code, _rules(code, message))


def _rules(code: str, message: str) -> tuple[str, ...]:
    """Every other check is the tool's own, and so must not pass for a rule that a case cites."""
    if code == "usage-type" and _MISTYPED_PART in message:
        return ("validatePartUsagePartDefinition",)
    return _RULES.get(code, (f"longeron:{code}",))


def _place(found: Json) -> tuple[str | None, int | None]:
    """The tool gives some kinds of element no position."""
    file, line = found["file"], found["line"]
    return (file, line) if isinstance(file, str) and type(line) is int else (None, None)
