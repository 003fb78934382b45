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
  - of: Namespace::importedMemberships
    fragment: "ownedImport.importedMemberships(excluded->including(self))"
    replacement: "let imported : OrderedSet(Membership) = ownedImport.importedMemberships(excluded->including(self)) in imported->select(m | imported->union(ownedMembership)->forAll(other | other = m or m.isDistinguishableFrom(other)))"
    kind: meaning
    support: "excluding Memberships that have distinguisibility collisions with each other or with any ownedMembership"
    note: "As printed, no conflicting Membership is hidden, which 7.2.5.4 also requires."
  - of: Namespace::membershipsOfVisibility
    fragment: "including(self))"
    replacement: "including(self))->intersection(importedMemberships(excluded))"
    kind: meaning
    support: "Memberships imported with the given visibility"
    note: "As printed, what a Namespace hides or a Package filters out is still visible through it, so a filtered import (7.2.5.4) filters nothing."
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
  - of: validateRedefinitionFeaturingTypes
    fragment: "modelElement"
    replacement: "memberElement"
    kind: name
    support: "The Element that becomes a member of the membershipOwningNamespace"
  - of: validateRedefinitionFeaturingTypes
    fragment: ".featuringTypes"
    replacement: ".featuringType"
    kind: name
    support: "a featuringType of the redefinedFeature"
  - of: validateRedefinitionFeaturingTypes
    fragment: "redefinedFeaturingType"
    replacement: "redefinedFeaturingTypes"
    kind: name
    support: "a featuringType of the redefinedFeature"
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
  - of: checkFeatureEndRedefinition
    fragment: "at(i))"
    replacement: "at(i)))"
    kind: syntax
    support: "it must redefine the endFeature at the same position"
  - of: checkFeatureValuationSpecialization
    fragment: "ownedSpecializations"
    replacement: "ownedSpecialization"
    kind: name
    support: "no ownedSpecializations that are not implied"
  - of: checkFeatureSubobjectSpecialization
    fragment: "includes"
    replacement: "exists"
    kind: type
    support: "typed by a Structure"
  - of: checkFeatureSubobjectSpecialization
    fragment: "owningType.type"
    replacement: "owningType.oclAsType(Feature).type"
    kind: type
    support: "another Feature typed by a Structure"
  - of: checkFeatureSubobjectSpecialization
    fragment: "'Occurrence::Occurrence::suboccurrences'"
    replacement: "'Objects::Object::subobjects'"
    kind: library
    support: "specialize Objects::Object::subobjects"
    note: "The library has no package Occurrence, and suboccurrences belongs to the rule for Classes."
  - of: checkFeatureOccurrenceSpecialization
    fragment: "selectByKind"
    replacement: "oclIsKindOf"
    kind: type
    support: "an ownedTyping relationship to a Class"
  - of: checkFeatureSuboccurrenceSpecialization
    fragment: "includes"
    replacement: "exists"
    kind: type
    support: "an ownedTyping relationship to a Class"
  - of: checkFeatureSuboccurrenceSpecialization
    fragment: "'Occurrence::"
    replacement: "'Occurrences::"
    kind: library
    support: "Occurrences::Occurrence::suboccurrences"
    note: "The package is named Occurrences."
  - of: checkFeatureDataValueSpecialization
    fragment: "selectByKind"
    replacement: "oclIsKindOf"
    kind: type
    support: "an ownedTyping relationship to a DataType"
  - of: checkFeatureFlowFeatureRedefinition
    fragment: "owningType.owningType"
    replacement: "owningType.oclAsType(FlowEnd).owningType"
    kind: type
    support: "The owningType of a FlowEnd must be a Flow"
  - of: checkFeatureFlowFeatureRedefinition
    fragment: ".indexOf"
    replacement: "->indexOf"
    kind: type
    support: "a first or second FlowEnd"
  - of: checkFeatureFlowFeatureRedefinition
    fragment: "flowType.ownedFeature"
    replacement: "flowType.ownedEndFeature"
    kind: meaning
    support: "a first or second FlowEnd"
    note: "A PayloadFeature comes before the ends (8.2.5.9.2), so as printed the first end of such a Flow is taken for the second."
  - of: checkFeatureFlowFeatureRedefinition
    fragment: "source::targetInput"
    replacement: "target::targetInput"
    kind: library
    support: "Transfers::Transfer::target::targetInput"
    note: "The library has targetInput in target, not in source."
  - of: checkFeatureParameterRedefinition
    fragment: "isImplied))"
    replacement: "isImplied)))"
    kind: syntax
    support: "an owningType that is a Behavior or Step"
  - of: checkFeatureParameterRedefinition
    fragment: "at(i))"
    replacement: "at(i)))"
    kind: syntax
    support: "it must redefine the parameter at the same position"
  - of: checkFeatureParameterRedefinition
    fragment: "owningType <> null"
    replacement: "direction <> null and owningType <> null"
    kind: meaning
    support: "If a Feature is a parameter"
    note: "As printed, the rule also applies to a Feature with no direction, which has no position among the parameters."
  - of: checkFeatureParameterRedefinition
    fragment: "general->forAll"
    replacement: "general->select(oclIsKindOf(Behavior) or oclIsKindOf(Step))->forAll"
    kind: meaning
    support: "each direct supertype of its owningType that is also a Behavior or Step"
    note: "As printed, the directed features of any kind of supertype must be redefined."
  - of: checkFeatureObjectSpecialization
    fragment: "selectByKind"
    replacement: "oclIsKindOf"
    kind: type
    support: "an ownedTyping relationship to a Structure"
  - of: checkFeatureObjectSpecialization
    fragment: "specializesFromLibary"
    replacement: "specializesFromLibrary"
    kind: name
    support: "specialize Objects::objects"
  - of: checkFeatureResultRedefinition
    fragment: "endif)"
    replacement: "endif))"
    kind: syntax
    support: "it must redefine the result parameter"
  - of: checkFeatureResultRedefinition
    fragment: "superType"
    replacement: "supertype"
    kind: name
    support: "for each direct supertype"
  - of: deriveFeatureFeaturingType
    fragment: "featuring.type"
    replacement: "typeFeaturing.featuringType"
    kind: name
    support: "the featuringTypes of all the typeFeaturings of the Feature"
  - of: checkFeaturePortionSpecialization
    fragment: "includes"
    replacement: "exists"
    kind: type
    support: "an ownedTyping relationship to a Class"
  - of: checkFeaturePortionSpecialization
    fragment: "'Occurrence::"
    replacement: "'Occurrences::"
    kind: library
    support: "Occurrences::Occurrence::portions"
    note: "The package is named Occurrences."
  - of: validateFeatureEndMultiplicity
    fragment: "allSuperTypes"
    replacement: "allSupertypes"
    kind: name
    support: "all Types that are directly or transitively supertypes"
  - of: deriveFeatureCrossFeature
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "the second chainingFeature of the crossedFeature"
  - of: checkFeatureOwnedCrossFeatureTypeFeaturing
    fragment: "first().isCartesianProduct"
    replacement: "first().oclAsType(Feature).isCartesianProduct"
    kind: type
    support: "whether this Feature can be used to represent a Cartesian product"
  - of: checkFeatureOwnedCrossFeatureTypeFeaturing
    fragment: "first().asCartesianProduct"
    replacement: "first().oclAsType(Feature).asCartesianProduct"
    kind: type
    support: "whose Cartesian product can be represented by this Feature"
  - of: checkFeatureOwnedCrossFeatureTypeFeaturing
    fragment: "crossFeature()"
    replacement: "crossFeature"
    kind: name
    support: "The crossFeature of a Feature is"
  - of: checkFeatureOwnedCrossFeatureTypeFeaturing
    fragment: "excluding(self)"
    replacement: "excluding(owner)"
    kind: meaning
    support: "other end Features of the owningType of its end Feature"
    note: "The end Feature is the owner. Self is the cross Feature, so as printed no end is excluded."
  - of: validateFeatureEndNoDirection
    fragment: "implied"
    replacement: "implies"
    kind: syntax
    support: "A Feature with isEnd = true must have no direction"
  - of: checkFeatureFeatureMembershipTypeFeaturing
    fragment: "featuringTypes"
    replacement: "featuringType"
    kind: name
    support: "it must have a featuringType"
  - of: validateFeatureIsVariable
    fragment: "specializes"
    replacement: "specializesFromLibrary"
    kind: type
    support: "specializes the Class Occurrences::Occurrence from the Kernel Semantic Library"
  - of: validateCrossSubsettingCrossedFeature
    fragment: "endFeatures->size() = 2 implies chainingFeatures->at(1) = endFeatures->excluding(crossingFeature)->at(1)"
    replacement: "(endFeatures->size() = 2 implies chainingFeatures->at(1) = endFeatures->excluding(crossingFeature)->at(1))"
    kind: meaning
    support: "must have exactly two chainingFeatures"
    note: "Without brackets, having two chainingFeatures is part of the premise, and is never required."
  - of: deriveFlowSourceOutputFeature
    fragment: "connectorEnd.ownedFeature"
    replacement: "connectorEnd->first().ownedFeature"
    kind: meaning
    support: "the first ownedFeature of the first connectorEnd"
    note: "As printed, a feature of the second end is taken when the first end owns none."
  - of: checkFlowWithEndsSpecialization
    fragment: "ownedEndFeatures"
    replacement: "ownedEndFeature"
    kind: name
    support: "A Flow with ownedEndFeatures"
  - of: Package::includeAsMember
    fragment: "cond |"
    replacement: "cond | cond.checkCondition(null) or"
    kind: meaning
    support: "whether the given element meets all the filterConditions"
    note: "By 8.4.4.14 a condition is also met if it is true with no target. As printed, an Element with no metadata meets no condition, not even true."
  - of: validateClassSpecialization
    fragment: "and not oclIsKindOf(Association) implies ownedSpecialization.general->forAll(not oclIsKindOf(Association))"
    replacement: "and (not oclIsKindOf(Association) implies ownedSpecialization.general->forAll(not oclIsKindOf(Association)))"
    kind: meaning
    support: "A Class must not specialize a DataType and"
    note: "Without brackets, specializing a DataType makes the premise false, and so satisfies the rule."
  - of: checkInvocationExpressionBehaviorBindingConnector
    fragment: ".selectByKind"
    replacement: "->selectByKind"
    kind: type
    support: "must own a BindingConnector"
  - of: checkInvocationExpressionBehaviorBindingConnector
    fragment: "ownedFeature"
    replacement: "ownedMember"
    kind: meaning
    support: "must own a BindingConnector"
    note: "The prose and Table 11 (note 1) ask only that it be owned. As an ownedFeature with no direction it would break validateInvocationExpressionOwnedFeatures."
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
  - of: validateInvocationExpressionInstantiatedType
    fragment: "instantiatedType.type"
    replacement: "instantiatedType.oclAsType(Feature).type"
    kind: type
    support: "a Feature with a single type"
  - of: validateInvocationExpressionInstantiatedType
    fragment: "size(1)"
    replacement: "size() = 1"
    kind: type
    support: "a Feature with a single type"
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
  - of: FeatureReferenceExpression::evaluate
    fragment: "f.ownedRedefinition.redefinedFeature"
    replacement: "f.allRedefinedFeatures()"
    kind: meaning
    support: "a feature that is the referent or (directly or indirectly) redefines it"
    note: "As printed, only a direct redefinition counts."
  - of: FeatureReferenceExpression::evaluate
    fragment: "if not target.oclIsKindOf(Type) then Sequence{} else let"
    replacement: "let"
    kind: meaning
    support: "Else, if the referent has no featuringTypes"
    note: "The other cases also apply to a target that is not a Type (8.4.4.9.8). The next repair takes over the endif."
  - of: FeatureReferenceExpression::evaluate
    fragment: "referent.featuringType->isEmpty() then"
    replacement: "feature->isEmpty() and referent.featuringType->isEmpty() and referent.valuation <> null then referent.valuation.value.evaluate(target) else if not referent.oclIsKindOf(Expression) then"
    kind: meaning
    support: "the value Expression of the FeatureValue for the referent (if any)"
    note: "As printed, the referent's own value is never evaluated, and the referent is returned under the wrong condition."
  - of: FeatureReferenceExpression::evaluate
    fragment: "feature->notEmpty()"
    replacement: "feature.valuation->notEmpty()"
    kind: meaning
    support: "If such a value Expression exists"
    note: "As printed, a feature with no value gives the empty sequence, not the referent."
  - of: checkFeatureReferenceExpressionBindingConnector
    fragment: "relatedFeatures"
    replacement: "relatedFeature"
    kind: name
    support: "a BindingConnector between"
  - of: checkFeatureReferenceExpressionBindingConnector
    fragment: "targetFeature"
    replacement: "referent"
    kind: name
    support: "between the referent and result"
  - of: validateFeatureReferenceExpressionReferentIsFeature
    fragment: "membership : Membership"
    replacement: "membership : Sequence(Membership)"
    kind: type
    support: "The first ownedMembership of a FeatureReferenceExpression that is not a ParameterMembership"
  - of: checkFeatureReferenceExpressionResultSpecialization
    fragment: "owningType()"
    replacement: "owningType"
    kind: name
    support: "A FeatureReferenceExpression must own its result parameter"
  - of: checkSelectExpressionResultSpecialization
    fragment: "arguments"
    replacement: "argument"
    kind: name
    support: "the first argument of the SelectExpression"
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
  - of: checkFeatureChainExpressionTargetRedefinition
    fragment: "sourceParameter"
    replacement: "sourceTargetFeature"
    kind: name
    support: "The first ownedFeature of the first owned input parameter"
  - of: checkFeatureChainExpressionSourceTargetRedefinition
    fragment: "sourceParameter"
    replacement: "sourceTargetFeature"
    kind: name
    support: "The first ownedFeature of the first owned input parameter"
  - of: checkFeatureChainExpressionResultSpecialization
    fragment: "= _'in'"
    replacement: "= FeatureDirectionKind::_'in'"
    kind: syntax
    support: "the first owned input parameter"
  - of: checkFeatureChainExpressionResultSpecialization
    fragment: "ownedFeatures"
    replacement: "ownedFeature"
    kind: name
    support: "the first owned input parameter"
  - of: checkFeatureChainExpressionResultSpecialization
    fragment: "owningExpression.sourceTargetFeature"
    replacement: "sourceTargetFeature"
    kind: name
    support: "the feature chain of the FeatureChainExpression"
  - of: MetadataAccessExpression::evaluate
    fragment: "annotatedElement"
    replacement: "oclAsType(MetadataFeature).annotatedElement"
    kind: type
    support: "that are MetadataFeatures and have the referencedElement as an annotatedElement"
  - of: checkIndexExpressionResultSpecialization
    fragment: "arguments"
    replacement: "argument"
    kind: name
    support: "the first argument of the IndexExpression"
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
  - of: validateConstructorExpressionNoDuplicateFeatureRedefinition
    fragment: "visibility"
    replacement: "owningMembership.visibility"
    kind: name
    support: "public feature of the instantiatedType"
    note: "Visibility belongs to the Membership, as in checkConstructorExpressionResultFeatureRedefinition."
  - of: checkConstructorExpressionSpecialization
    fragment: "specializes"
    replacement: "specializesFromLibrary"
    kind: type
    support: "Performances::constructorEvaluations from the Kernel Semantic Library"
  - of: validateConstructorExpressionOwnedFeatures
    fragment: "ownedFeatures"
    replacement: "ownedFeature"
    kind: name
    support: "any ownedFeatures other than its result"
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
  - of: checkExpressionResultBindingConnector
    fragment: ".selectByKind"
    replacement: "->selectByKind"
    kind: type
    support: "must also own a BindingConnector"
  - of: deriveExpressionResult
    fragment: "featureMemberships"
    replacement: "featureMembership"
    kind: name
    support: "owned (possibly in a supertype) via a ReturnParameterMembership"
  - of: checkFunctionResultBindingConnector
    fragment: ".selectByKind"
    replacement: "->selectByKind"
    kind: type
    support: "must also own a BindingConnector"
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
  - of: checkStepEnclosedPerformanceSpecialization
    fragment: "enclosedPerformance"
    replacement: "enclosedPerformances"
    kind: library
    support: "the Step Performances::Performance::enclosedPerformance"
    note: "The library's name is plural. The prose and Table 10 have the same misprint."
  - of: checkStepOwnedPerformanceSpecialization
    fragment: "(Structure)) implies"
    replacement: "(Structure))) implies"
    kind: syntax
    support: "whose owningType is a Structure or a Feature typed by a Structure"
  - of: checkStepOwnedPerformanceSpecialization
    fragment: "ownedPerformance"
    replacement: "ownedPerformances"
    kind: library
    support: "the Step Objects::Object::ownedPerformance"
    note: "The library's name is plural. The prose and Table 10 have the same misprint."
  - of: checkStepSubperformanceSpecialization
    fragment: "subperformance"
    replacement: "subperformances"
    kind: library
    support: "the Step Performances::Performance::subperformance"
    note: "The library's name is plural. The prose and Table 10 have the same misprint."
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
  - of: validateMetadataFeatureMetaclass
    fragment: ".size()"
    replacement: "->size()"
    kind: type
    support: "exactly one type that is a Metaclass"
  - of: validateMetadataFeatureBody
    fragment: "f.valuation <> null implies f.valuation.value.isModelLevelEvaluable"
    replacement: "(f.valuation <> null implies f.valuation.value.isModelLevelEvaluable)"
    kind: meaning
    support: "must have no declared name, redefine a single Feature"
    note: "Without brackets, a Feature that has a name or no value satisfies the rule."
  - of: deriveMetadataFeatureMetaclass
    fragment: "metaClassTypes"
    replacement: "metaclassTypes"
    kind: name
    support: "one of its types that is a Metaclass"
  - of: validateMetadataFeatureAnnotatedElement
    fragment: "annotatedElementTypes : Set(Feature)"
    replacement: "annotatedElementTypes : Set(Type)"
    kind: type
    support: "The Type that is being applied by this FeatureTyping"
  - of: checkMetadataFeatureSemanticSpecialization
    fragment: "endif"
    replacement: "endif endif"
    kind: syntax
    support: "unless the Type is a Classifier and the baseType represents a kind of Feature"
  - of: checkMetadataFeatureSemanticSpecialization
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "The annotated Type"
  - of: checkMetadataFeatureSemanticSpecialization
    fragment: "baseTypes()"
    replacement: "baseTypes"
    kind: name
    support: "the specified value of the baseType"
  - of: validateAssociationBinarySpecialization
    fragment: "associationEnds"
    replacement: "associationEnd"
    kind: name
    support: "more than two associationEnds"
  - of: checkFeatureValueBindingConnector
    fragment: "resolveGlobal"
    replacement: "featureWithValue.resolveGlobal"
    kind: name
    support: "must have that.startShot as its featuringType"
    note: "Only a Namespace has this operation, and a FeatureValue is not one."
  - of: checkConnectorBinaryObjectSpecialization
    fragment: "connectorEnds"
    replacement: "connectorEnd"
    kind: name
    support: "A binary Connector"
  - of: validateConnectorBinarySpecialization
    fragment: "connectorEnds"
    replacement: "connectorEnd"
    kind: name
    support: "more than two connectorEnds"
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
