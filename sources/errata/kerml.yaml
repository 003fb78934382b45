# Repairs of the OCL of KerML's rules and operations, in the order of the metamodel.
written_by: model
repairs:
  - of: deriveAnnotatingElementAnnotation
    fragment: "owningAnnotatingRelationship->prepend"
    replacement: "ownedAnnotatingRelationship->prepend"
    kind: meaning
    support: "followed by all its ownedAnnotatingRelationships"
    note: "As printed, the owning Annotation is given twice and the owned ones are lost."
  - of: Namespace::namesOf
    fragment: "memberships->select"
    replacement: "membership->select"
    kind: name
    support: "All Memberships in this Namespace"
  - of: Namespace::namesOf
    fragment: "memberships"
    replacement: "elementMemberships"
    kind: name
    support: "Return the names of the given element"
  - of: Namespace::visibilityOf
    fragment: "private endif"
    replacement: "private endif endif"
    kind: syntax
    support: "Otherwise it is the visibility of the Membership itself"
  - of: Namespace::visibilityOf
    fragment: ".first()"
    replacement: "->first()"
    kind: type
    support: "this is the visibility of its Import"
  - of: Namespace::visibilityOf
    fragment: "memberships"
    replacement: "membership"
    kind: name
    support: "All Memberships in this Namespace"
  - of: Namespace::visibleMemberships
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "all visible Memberships of any public owned Namespaces"
  - of: Namespace::visibleMemberships
    fragment: ".select("
    replacement: "->select("
    kind: type
    support: "any public owned Namespaces"
  - of: Namespace::visibleMemberships
    fragment: "->visibleMemberships("
    replacement: ".visibleMemberships("
    kind: type
    support: "recursively include all visible Memberships"
  - of: Namespace::resolveLocal
    fragment: "memberships : Membership"
    replacement: "memberships : Sequence(Membership)"
    kind: type
    support: "All Memberships in this Namespace"
  - of: Namespace::resolveLocal
    fragment: "owningNamspace"
    replacement: "owningNamespace"
    kind: name
    support: "continuing with containing outer scopes"
  - of: MembershipImport::importedMemberships
    fragment: "importAll"
    replacement: "isImportAll"
    kind: name
    support: "Whether to import memberships without regard to declared visibility"
  - of: NamespaceImport::importedMemberships
    fragment: "isImportAll)"
    replacement: "isImportAll) endif"
    kind: syntax
    support: "Returns at least the visible Memberships of the importedNamespace"
  - of: Membership::isDistinguishableFrom
    fragment: "other.memberName)))"
    replacement: "other.memberName))"
    kind: syntax
    support: "different than both of those of the other Membership"
  - of: Membership::isDistinguishableFrom
    fragment: "oclKindOf"
    replacement: "oclIsKindOf"
    kind: name
    support: "conform to the other"
  - of: Membership::isDistinguishableFrom
    fragment: "shortMemberName"
    replacement: "memberShortName"
    kind: name
    support: "has no memberShortName or memberName"
  - of: OwningMembership::path
    fragment: "ownedElement"
    replacement: "ownedMemberElement"
    kind: type
    support: "If the ownedMemberElement of this OwningMembership has a non-null qualifiedName"
  - of: deriveElementQualifiedName
    fragment: ".indexOf"
    replacement: "->indexOf"
    kind: type
    support: "this Element is not the first"
  - of: Type::inheritableMemberships
    fragment: "excludedType"
    replacement: "excludedTypes"
    kind: name
    support: "in the given set of excludedTypes"
  - of: Type::allRedefinedFeaturesOf
    fragment: "oclIsType"
    replacement: "oclIsKindOf"
    kind: name
    support: "If the memberElement of the given membership is a Feature"
  - of: Type::directionOf
    fragment: "f"
    replacement: "feature"
    kind: name
    support: "If the given feature is a feature of this Type"
  - of: Type::directionOfExcluding
    fragment: "excluding(excludedSelf)"
    replacement: "reject(t | excludedSelf->includes(t))"
    kind: type
    support: "excluding a given set of Types from the search"
    note: "The operation excluding removes one item, not a set of them."
  - of: Type::multiplicities
    fragment: "else ownedSpecialization.general)"
    replacement: "else ownedSpecialization.general endif)"
    kind: syntax
    support: "Return the owned or inherited Multiplicities"
  - of: Type::multiplicities
    fragment: "else ownedSpecialization.general endif"
    replacement: "else t.ownedSpecialization.general endif"
    kind: meaning
    support: "Return the owned or inherited Multiplicities"
    note: "As printed, each step starts from self again, so only direct supertypes are reached."
  - of: deriveTypeOwnedSpecialization
    fragment: "s.special"
    replacement: "s.specific"
    kind: name
    support: "for which the Type is the specific Type"
  - of: deriveTypeOwnedConjugator
    fragment: "Conjugator"
    replacement: "Conjugation"
    kind: name
    support: "single ownedRelationship that is a Conjugation"
  - of: deriveTypeOwnedIntersecting
    fragment: "ownedRelationship"
    replacement: "ownedIntersecting = ownedRelationship"
    kind: type
    support: "The ownedIntersectings of a Type are"
  - of: deriveTypeInheritedFeature
    fragment: "inheritedMemberships"
    replacement: "inheritedMembership"
    kind: name
    support: "All Memberships inherited by this Type"
  - of: deriveTypeInheritedFeature
    fragment: "memberFeature"
    replacement: "ownedMemberFeature"
    kind: name
    support: "The Feature that this FeatureMembership relates to its owningType"
  - of: Feature::subsetsChain
    fragment: "allSuperTypes"
    replacement: "allSupertypes"
    kind: name
    support: "directly or indirectly specializes a Feature"
  - of: Feature::subsetsChain
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "directly or indirectly specializes a Feature"
  - of: Feature::isCompatibleWith
    fragment: "supertype"
    replacement: "otherType"
    kind: name
    support: "if the otherType is also a Feature"
  - of: Feature::isCompatibleWith
    fragment: "ownedRedefinitions"
    replacement: "ownedRedefinition.redefinedFeature"
    kind: name
    support: "This Feature directly or indirectly redefines a Feature"
  - of: Feature::typingFeatures
    fragment: ".subsettedFeatures"
    replacement: ".subsettedFeature"
    kind: name
    support: "The Feature that is subsetted by the subsettingFeature"
  - of: Feature::typingFeatures
    fragment: "subsettedFeature->includes"
    replacement: "subsettedFeatures->includes"
    kind: name
    support: "consist of all subsetted Features"
  - of: Feature::isCartesianProduct
    fragment: ".size()"
    replacement: "->size()"
    kind: type
    support: "Types that feature this Feature"
  - of: Feature::isCartesianProduct
    fragment: ".first()"
    replacement: "->first()"
    kind: type
    support: "Types that feature this Feature"
  - of: Feature::ownedCrossFeature
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "If this Feature is an end Feature of its owningType"
  - of: Feature::ownedCrossFeature
    fragment: ".isEmpty()"
    replacement: "->isEmpty()"
    kind: type
    support: "return the first ownedMember of the Feature that is a Feature"
  - of: Feature::ownedCrossFeature
    fragment: "oclIsKindOf(FeatureValue)"
    replacement: "owningMembership.oclIsKindOf(FeatureValue)"
    kind: type
    support: "The Expression that provides the value of the featureWithValue"
    note: "No Feature is a FeatureValue: it is the Membership that owns a value Expression. The operation's prose does not mention this exclusion."
  - of: Feature::canAccess
    fragment: "subsettingFeature.resolveGlobal"
    replacement: "resolveGlobal"
    kind: name
    support: "featuringTypes of this Feature"
  - of: Feature::canAccess
    fragment: "featuringTypes->closure"
    replacement: "featuringType->closure"
    kind: name
    support: "featuringTypes of this Feature"
  - of: Feature::canAccess
    fragment: "featuringType->closure"
    replacement: "featuringType->including(anythingType)->closure"
    kind: meaning
    support: "a Feature with no featuringType is treated as if the Classifier Base::Anything was its featuringType"
    note: "The OCL supplies Anything for the featuring Features but not for self, so a Feature of a Package could access nothing, not even Base::things."
  - of: Feature::isFeaturingType
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "If isVariable = true, then return true if the type is a Feature representing the snapshots"
  - of: deriveFeatureOwnedTyping
    fragment: "ownedGeneralization"
    replacement: "ownedSpecialization"
    kind: name
    support: "its ownedSpecializations that are FeatureTypings"
  - of: deriveFeatureType
    fragment: "Types"
    replacement: "Type"
    kind: name
    support: "Types that restrict the values of this Feature"
  - of: deriveFeatureType
    fragment: "exist"
    replacement: "exists"
    kind: name
    support: "with all redundant supertypes removed"
  - of: deriveFeatureFeaturingType
    fragment: "featuring.type"
    replacement: "typeFeaturing.featuringType"
    kind: name
    support: "the featuringTypes of all the typeFeaturings of the Feature"
  - of: deriveFeatureCrossFeature
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "the second chainingFeature of the crossedFeature"
  - of: deriveFlowSourceOutputFeature
    fragment: "connectorEnd.ownedFeature"
    replacement: "connectorEnd->first().ownedFeature"
    kind: meaning
    support: "the first ownedFeature of the first connectorEnd"
    note: "As printed, a feature of the second end is taken when the first end owns none."
  - of: deriveInvocationExpressionArgument
    fragment: "instantiatedType"
    replacement: "argument = instantiatedType"
    kind: type
    support: "The arguments of an InvocationExpression are"
  - of: deriveInvocationExpressionArgument
    fragment: "ownedFeatures"
    replacement: "ownedFeature"
    kind: name
    support: "the FeatureValues of its ownedFeatures"
  - of: FeatureReferenceExpression::modelLevelEvaluable
    fragment: "conformsTo"
    replacement: "specializesFromLibrary"
    kind: name
    support: "conforms to the self-reference feature Anything::self"
  - of: FeatureReferenceExpression::modelLevelEvaluable
    fragment: "'Anything::self'"
    replacement: "'Base::Anything::self'"
    kind: library
    support: "the self-reference feature Anything::self"
    note: "The name is resolved in the global scope, and Anything is in the package Base."
  - of: FeatureReferenceExpression::modelLevelEvaluable
    fragment: "isOclKindOf"
    replacement: "oclIsKindOf"
    kind: name
    support: "has an owningType that is a Metaclass or MetadataFeature"
  - of: FeatureReferenceExpression::modelLevelEvaluable
    fragment: "MetaClass"
    replacement: "Metaclass"
    kind: name
    support: "has an owningType that is a Metaclass or MetadataFeature"
  - of: FeatureReferenceExpression::modelLevelEvaluable
    fragment: "valuation.modelLevelEvaluable"
    replacement: "valuation.value.modelLevelEvaluable"
    kind: type
    support: "the value Expression is model-level evaluable"
  - of: OperatorExpression::instantiatedType
    fragment: "\"::'\""
    replacement: "'::\\''"
    kind: syntax
    support: "the resolution of it's operator from one of the packages"
    note: "OCL writes a string in single quotes."
  - of: OperatorExpression::instantiatedType
    fragment: "\"'\""
    replacement: "'\\''"
    kind: syntax
    support: "the resolution of it's operator from one of the packages"
  - of: OperatorExpression::instantiatedType
    fragment: "memberElement)"
    replacement: "memberElement)->excluding(null)"
    kind: meaning
    support: "from one of the packages BaseFunctions, DataFunctions, or ControlFunctions"
    note: "A package that lacks the operator adds null to the sequence, so as printed only BaseFunctions counts."
  - of: FeatureChainExpression::sourceTargetFeature
    fragment: "= _'in'"
    replacement: "= FeatureDirectionKind::_'in'"
    kind: syntax
    support: "the first owned input parameter"
  - of: FeatureChainExpression::sourceTargetFeature
    fragment: "inputParameters : Feature"
    replacement: "inputParameters : Sequence(Feature)"
    kind: type
    support: "the first owned input parameter"
  - of: FeatureChainExpression::sourceTargetFeature
    fragment: "ownedFeatures"
    replacement: "ownedFeature"
    kind: name
    support: "the first owned input parameter"
  - of: MetadataAccessExpression::evaluate
    fragment: "annotatedElement"
    replacement: "oclAsType(MetadataFeature).annotatedElement"
    kind: type
    support: "that are MetadataFeatures and have the referencedElement as an annotatedElement"
  - of: InstantiationExpression::instantiatedType
    fragment: "typeMembers"
    replacement: "members"
    kind: name
    support: "the memberElement of the first ownedMembership that is not a FeatureMembership"
  - of: deriveConstructorExpressionArgument
    fragment: "instantiatedType"
    replacement: "argument = instantiatedType"
    kind: type
    support: "The arguments of a ConstructorExpression are"
  - of: deriveConstructorExpressionArgument
    fragment: "ownedFeatures"
    replacement: "ownedFeature"
    kind: name
    support: "the ownedFeatures of its result parameter"
  - of: Expression::modelLevelEvaluable
    fragment: "(visited)"
    replacement: "(visited))"
    kind: syntax
    support: "the result Expression must be model-level evaluable"
  - of: Expression::evaluate
    fragment: "resultExpr"
    replacement: "resultExprs"
    kind: name
    support: "evaluate it using the target as the context Element"
  - of: Expression::checkCondition
    fragment: "result"
    replacement: "results"
    kind: meaning
    support: "If the result is a LiteralBoolean, return its value"
    note: "The name result is the Expression's result parameter, of which there is always one. The values are in the variable results."
  - of: deriveExpressionResult
    fragment: "featureMemberships"
    replacement: "featureMembership"
    kind: name
    support: "owned (possibly in a supertype) via a ReturnParameterMembership"
  - of: deriveFunctionResult
    fragment: "featureMemberships"
    replacement: "featureMembership"
    kind: name
    support: "owned (possibly in a supertype) via a ReturnParameterMembership"
  - of: MultiplicityRange::valueOf
    fragment: "oclAsKindOf"
    replacement: "oclAsType"
    kind: name
    support: "return the result represented as a MOF UnlimitedNatural value"
  - of: MetadataFeature::evaluateFeature
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "value Expression for it (if any)"
  - of: MetadataFeature::evaluateFeature
    fragment: "select(closure"
    replacement: "select(f | f->closure"
    kind: type
    support: "or is directly or indirectly redefined by a feature"
  - of: MetadataFeature::evaluateFeature
    fragment: "featureValues : FeatureValue"
    replacement: "featureValues : Sequence(FeatureValue)"
    kind: type
    support: "the appropriate (model-level evaluable) value Expression"
  - of: MetadataFeature::evaluateFeature
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "the appropriate (model-level evaluable) value Expression"
  - of: MetadataFeature::evaluateFeature
    fragment: "ownedMember"
    replacement: "ownedMembership"
    kind: meaning
    support: "the appropriate (model-level evaluable) value Expression"
    note: "A FeatureValue is a Membership of its Feature, not a member."
  - of: deriveMetadataFeatureMetaclass
    fragment: "metaClassTypes"
    replacement: "metaclassTypes"
    kind: name
    support: "one of its types that is a Metaclass"
  - of: deriveConnectorDefaultFeaturingType
    fragment: "let commonFeaturingTypes"
    replacement: "defaultFeaturingType = let commonFeaturingTypes"
    kind: type
    support: "The defaultFeaturingType of a Connector is"
  - of: deriveConnectorDefaultFeaturingType
    fragment: "contains"
    replacement: "includes"
    kind: name
    support: "the innermost common direct or indirect featuringType"
  - of: deriveConnectorDefaultFeaturingType
    fragment: "closure(featuringType)"
    replacement: "closure(oclAsType(Feature).featuringType)"
    kind: meaning
    support: "direct or indirect featuringType of the relatedFeatures"
    note: "A Type has no featuringType, so the bare name is the Connector's own."
  - of: deriveConnectorDefaultFeaturingType
    fragment: "relatedFeature->closure"
    replacement: "relatedFeature.featuringType->closure"
    kind: meaning
    support: "direct or indirect featuringType of the relatedFeatures"
    note: "A closure includes its source, so as printed a relatedFeature is itself a candidate."
