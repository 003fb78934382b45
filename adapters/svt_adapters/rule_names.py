"""Maps the Pilot's check names, which other tools reuse, to the specification's rule names.

A check has its rule's name unless it is listed here. A language model wrote these lists from the
Pilot's `KerMLValidator` and `SysMLValidator`.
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
    # No rule has these names, but they are how the Pilot enforces one.
    "validateFeatureHasType": "checkFeatureSpecialization",
    "validateMetadataUsageType": "validateMetadataFeatureMetaclass",
    "validateOccurrenceUsageType": "validatePartUsagePartDefinition",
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
    "validateClassifierDefaultSupertype": (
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
    "validateOccurrenceUsageIsPortion": (
        "validateOccurrenceUsageIsPortion",
        "validateOccurrenceUsagePortionKind",
    ),
    "validateVariationMembershipOwningNamespace": (
        "validateVariantMembershipOwningNamespace",
        "validateExposeOwningNamespace",
    ),
}

# Not rules of the specification. Most of these check the type of a property of the metamodel.
_TYPING = re.compile(r"validate\w*Usage(?:Enumeration)?Type")
_TOOL_ONLY = frozenset(
    {
        "A send action must have a payload.",
        "Invalid Constraint Usage - invalid type",
        "validateAssignmentActionUsageArguments",
        "validateBindingConnectorArgumentTypeConformance",
        "validateBindingConnectorTypeConformance",
        "validateFlowEndImplicitSubsetting",
        "validateFlowEndSubsetting",
        "validateInterfaceDefinitionEnd",
        "validateInterfaceUsageEnd",
        "validateLibraryPackageNotStandard",
        "validateOperatorExpressionBracketOperator",
        "validateOperatorExpressionCastConformance",
        "validateOperatorExpressionQuantity",
        "validateRedefinitionMultiplicityConformance",
        "validateSendActionUsagePayloadArgument",
        "validateSendActionUsageReceiver",
        "validateSubsettingMultiplicityConformance",
        "validateSubsettingPortionConformance",
    }
)


def rules_named(check: str, tool: str) -> tuple[str, ...]:
    """Empty for an unknown check; `TOOL:CHECK` for a check that is not in the specification."""
    # The Pilot marks some of the names that are not the specification's with a final `_`.
    name = check.removesuffix("_")
    if name in _RENAMED:
        return (_RENAMED[name],)
    if name in _SHARED:
        return _SHARED[name]
    if name != check or name in _TOOL_ONLY or _TYPING.fullmatch(name):
        return (f"{tool}:{check}",)
    return (name,) if _RULE_NAME.fullmatch(name) else ()
