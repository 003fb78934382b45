"""Which metaclasses and properties the extractor reads, and what it calls them."""

import re

RELATIONS = {
    "FeatureTyping": ("typing", "type"),
    "ConjugatedPortTyping": ("typing", "conjugatedPortDefinition"),
    "Specialization": ("specialization", "general"),
    "Subclassification": ("specialization", "superclassifier"),
    "Subsetting": ("subsetting", "subsettedFeature"),
    "Redefinition": ("redefinition", "redefinedFeature"),
    "ReferenceSubsetting": ("reference", "referencedFeature"),
    "CrossSubsetting": ("crossing", "crossedFeature"),
    "Conjugation": ("conjugation", "originalType"),
    "PortConjugation": ("conjugation", "originalPortDefinition"),
    "Disjoining": ("disjoining", "disjoiningType"),
    "Unioning": ("unioning", "unioningType"),
    "Intersecting": ("intersecting", "intersectingType"),
    "Differencing": ("differencing", "differencingType"),
    "FeatureInverting": ("inverting", "invertingFeature"),
    "TypeFeaturing": ("featuring", "featuringType"),
    "Dependency": ("supplier", "supplier"),
    "Annotation": ("about", "annotatedElement"),
    "Membership": ("member", "memberElement"),
    "MembershipImport": ("import", "importedMembership"),
    "NamespaceImport": ("import", "importedNamespace"),
    "MembershipExpose": ("expose", "importedMembership"),
    "NamespaceExpose": ("expose", "importedNamespace"),
}
"""By metaclass: the aspect, and the property that holds the target."""

TARGETS = ("general", "type", "originalType", "target")
"""Properties that those above redefine, for tools that write only these."""

SOURCES = (
    *("client", "specific", "subclassifier", "typedFeature", "subsettingFeature"),
    *("redefiningFeature", "conjugatedType", "typeDisjoined", "featureInverted", "featureOfType"),
    "source",
)

FLAGS = {
    name: name[2:].lower()
    for name in (
        *("isAbstract", "isComposite", "isConstant", "isDerived", "isEnd", "isIndividual"),
        *("isNegated", "isOrdered", "isParallel", "isPortion", "isStandard", "isSufficient"),
        "isVariation",
    )
}

TEXTS = {
    "declaredShortName": "short-name",
    "portionKind": "portion",
    "body": "body",
    "language": "language",
    "locale": "locale",
}

_LITERALS = ("Boolean", "Integer", "Rational", "String", "Infinity")
_EXPRESSION_KINDS = (
    *("Null", "FeatureReference", "MetadataAccess", "Invocation", "TriggerInvocation"),
    *("Constructor", "Operator", "FeatureChain", "Collect", "Select", "Index"),
)
EXPRESSIONS = frozenset(
    [f"Literal{kind}" for kind in _LITERALS] + [f"{kind}Expression" for kind in _EXPRESSION_KINDS]
)
SUCCESSIONS = ("Succession", "SuccessionAsUsage")
TRANSITION, ASSIGNMENT = "TransitionUsage", "AssignmentActionUsage"
CONNECTORS = frozenset(
    (
        *SUCCESSIONS,
        *("Connector", "BindingConnector", "BindingConnectorAsUsage", "ConnectionUsage"),
        *("InterfaceUsage", "AllocationUsage", "Flow", "FlowUsage", "SuccessionFlow"),
        "SuccessionFlowUsage",
    )
)
ANNOTATORS = (
    "Comment",
    "Documentation",
    "TextualRepresentation",
    "MetadataUsage",
    "MetadataFeature",
)

PLACEHOLDERS = ("Feature", "ReferenceUsage", "Multiplicity")
"""Tools add empty ones of these as they see fit, and do not mark them as implied."""

_ASPECTS = {
    *(aspect for aspect, _ in RELATIONS.values()),
    *TEXTS.values(),
    *("kind", "owner", "count", "flag", "direction", "visibility", "multiplicity", "value"),
    *("alias", "assigns", "chain", "source", "relationship", "position"),
}


def is_aspect(word: str) -> bool:
    return word in _ASPECTS or bool(re.fullmatch(r"end[1-9][0-9]*", word))


def aspects() -> list[str]:
    return sorted([*_ASPECTS, "end1", "end2"])
