"""The specification's constraints that a Pilot diagnostic is about.

The code is the rule's name, but for the exceptions here, which are read from the Pilot's
`KerMLValidator` and `SysMLValidator`.
"""

import re

_RULE_NAME = re.compile(r"(?:validate|check)[A-Z][A-Za-z]+")

# Misspelt, or the name in an earlier draft of the specification.
_RENAMED = {
    "invalidateMetadataFeatureBody": "validateMetadataFeatureBody",
    "validateAssignmentActionUsageReferentIsTimeVarying": "validateAssignmentActionUsage",
    "validateConnectorTypeFeaturing": "checkConnectorTypeFeaturing",
    "validateDefinitionVariationMembership": "validateDefinitionVariationOwnedFeatureMembership",
    "validateElementFilterMembershipIsBoolean": "validateElementFilterMembershipConditionIsBoolean",
    "validateElementFilterMembershipIsModelLevelEvaluable": (
        "validateElementFilterMembershipConditionIsModelLevelEvaluable"
    ),
    "validateEndFeatureMembershpIsEnd": "validateEndFeatureMembershipIsEnd",
    "validateEventOccurrenceUsageReferent": "validateEventOccurrenceUsageReference",
    "validateFeatureChainExpressionFeatureConformance": "validateFeatureChainExpressionConformance",
    "validateFeatureEndFeatureMultiplicity": "validateFeatureEndMultiplicity",
    "validateFlowDefinitionConnectionEnds": "validateFlowDefinitionFlowEnds",
    "validateFlowItemFeature": "validateFlowPayloadFeature",
    "validateMetadataFeatureMetadata": "validateMetadataFeatureMetaclass",
    "validateMetadataFeatureMetadataNotAbstract": "validateMetadataFeatureMetaclassNotAbstract",
    "validateMultiplicityRangeResultTypes": "validateMultiplicityRangeBoundResultTypes",
    "validateNamespaceDistinguishablity": "validateNamespaceDistinguishibility",
    "validateOwnedDifferencingNotOne": "validateTypeOwnedDifferencingNotOne",
    "validateOwnedIntersectingNotOne": "validateTypeOwnedIntersectingNotOne",
    "validateOwnedUnioningNotOne": "validateTypeOwnedUnioningNotOne",
    "validateParameterMembershipDirection": "validateParameterMembershipParameterDirection",
    "validateSpecializationSpecificNotConjugated": "validateSpecificationSpecificNotConjugated",
    "validateStateDefinitionSubactionKind": "validateStateDefinitionStateSubactionKind",
    "validateStateSubactionMembershioOwningType": "validateStateSubactionMembershipOwningType",
    "validateStateUsageSubactionKind": "validateStateUsageStateSubactionKind",
    "validateTriggerInvocationActionAfterArgument": (
        "validateTriggerInvocationExpressionAfterArgument"
    ),
    "validateTriggerInvocationActionAtArgument": "validateTriggerInvocationExpressionAtArgument",
    "validateTriggerInvocationActionWhenArgument": (
        "validateTriggerInvocationExpressionWhenArgument"
    ),
    "validateUsageVariationMembership": "validateUsageVariationOwnedFeatureMembership",
    "validateUseCaseUsageReference": "validateIncludeUseCaseUsageReference",
    "validateViewDefinitionOnlyOnvViewRendering": "validateViewDefinitionOnlyOneViewRendering",
    "validateViewUsageOnlyOneRendering": "validateViewUsageOnlyOneViewRendering",
    "validateWhileLoopActionUsageParameters": "validateWhileLoopActionUsage",
    # These checks pass their message as the code.
    "At most one individual definition is allowed.": "validateOccurrenceUsageIndividualDefinition",
    "Must be a portion.": "validateOccurrenceUsageIsPortion",
    "Must be owned by an occurrence definition or usage.": "validateOccurrenceUsagePortionKind",
    # A code that ends in `_` is for a check that the specification implies and does not name,
    # mostly a property's type. These are also how the Pilot enforces a rule.
    "validateFeatureHasType_": "checkFeatureSpecialization",
    "validateMetadataUsageType_": "validateMetadataFeatureMetaclass",
    "validateOccurrenceUsageType_": "validatePartUsagePartDefinition",
}

# The two checks report under each other's code.
_IS_REFERENCE = ("validateAttributeUsageIsReference", "validateReferenceUsageIsReference")
_SHARED = {
    "A parallel state cannot have successions or transitions.": (
        "validateStateDefinitionParallelSubactions",
        "validateStateUsageParallelSubactions",
    ),
    "validateAttributeUsageIsReferential": _IS_REFERENCE,
    "validateReferenceUsageIsReference": _IS_REFERENCE,
    "validateClassifierDefaultSupertype_": (
        "checkAssociationSpecialization",
        "checkAssociationStructureSpecialization",
        "checkBehaviorSpecialization",
        "checkClassSpecialization",
        "checkDataTypeSpecialization",
        "checkFunctionSpecialization",
        "checkMetaclassSpecialization",
        "checkPredicateSpecialization",
        "checkStructureSpecialization",
        "checkTypeSpecialization",
    ),
    "validateConjugatedPortDefinitionConjugatedPortDefinition": (
        "validateConjugatedPortDefinitionConjugatedPortDefinitionIsEmpty",
        "validateConjugatedPortDefinitionOriginalPortDefinition",
    ),
    "validateExpressionResultExpressionMembership": (
        "validateExpressionResultExpressionMembership",
        "validateFunctionResultExpressionMembership",
    ),
    "validateVariationMembershipOwningNamespace": (
        "validateVariantMembershipOwningNamespace",
        "validateExposeOwningNamespace",
    ),
}

# No rule of the specification, though the code does not end in `_`.
_OWN = frozenset(
    {
        "A send action must have a payload.",
        "Invalid Constraint Usage - invalid type",
        "validateAssignmentActionUsageArguments",
        "validateBindingConnectorArgumentTypeConformance",
        "validateBindingConnectorTypeConformance",
        "validateFlowEndImplicitSubsetting",
        "validateFlowEndSubsetting",
        "validateOperatorExpressionCastConformance",
        "validateOperatorExpressionQuantity",
        "validateRedefinitionMultiplicityConformance",
        "validateSendActionUsagePayloadArgument",
        "validateSubsettingMultiplicityConformance",
        "validateSubsettingPortionConformance",
    }
)


def rules_of(code: str | None, message: str) -> tuple[str, ...]:
    """Empty where that is not known. A check of the Pilot's own is named `pilot:CODE`."""
    if not isinstance(code, str):
        return ()
    if code in _RENAMED:
        return (_RENAMED[code],)
    if code in _SHARED:
        return _SHARED[code]
    if code in _OWN or code.endswith("_"):
        return (f"pilot:{code}",)
    return (code,) if _RULE_NAME.fullmatch(code) else ()
