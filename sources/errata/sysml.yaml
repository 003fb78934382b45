# Repairs of the rules and operations of SysML's metaclasses. Those of one rule apply in order.
written_by: model
repairs:
  - of: checkAcceptActionUsageReceiverBindingConnector
    fragment: "relatedFeatures"
    replacement: "relatedFeature"
    kind: name
    support: "a BindingConnector between its receiver parameter and"
  - of: checkSendActionUsageSubactionSpecialization
    fragment: "acceptSubactions"
    replacement: "sendSubactions"
    kind: meaning
    support: "specialize the ActionUsage Actions::Action::sendSubactions"
    note: "It names the library feature for accept actions."
  - of: checkJoinNodeSpecialization
    fragment: "join"
    replacement: "joins"
    kind: library
    support: "specialize the ActionUsage Actions::Action::joins"
    note: "The library feature is joins."
  - of: ControlNode::multiplicityHasBounds
    fragment: "upper) endif"
    replacement: "upper)) endif"
    kind: syntax
    support: "Check that the given Multiplicity has lowerBound and upperBound expressions"
  - of: ControlNode::multiplicityHasBounds
    fragment: "allSuperTypes"
    replacement: "allSupertypes"
    kind: name
    support: "Check that the given Multiplicity has lowerBound and upperBound expressions"
  - of: ControlNode::multiplicityHasBounds
    fragment: "oclisKindOf"
    replacement: "oclIsKindOf"
    kind: name
    support: "Check that the given Multiplicity has lowerBound and upperBound expressions"
  - of: checkControlNodeSpecialization
    fragment: "Action::Action"
    replacement: "Actions::Action"
    kind: library
    support: "specialize the ActionUsage Actions::Action::control"
    note: "The library package is Actions. The feature is controls, so the prose is misprinted too."
  - of: validateDecisionNodeOutgoingSuccessions
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "All outgoing Successions from a DecisionNode"
  - of: validateDecisionNodeOutgoingSuccessions
    fragment: "at(2)"
    replacement: "at(2).multiplicity"
    kind: type
    support: "must have a target multiplicity of 0..1"
    note: "It passes the connector end where its multiplicity is needed."
  - of: checkDecisionNodeOutgoingSuccessionSpecialization
    fragment: "MergePerformance"
    replacement: "DecisionPerformance"
    kind: library
    support: "the inherited outgoingHBLink feature of the DecisionNode"
    note: "outgoingHBLink is a feature of DecisionPerformance."
  - of: checkDecisionNodeOutgoingSuccessionSpecialization
    fragment: "outgoingHBLink')"
    replacement: "outgoingHBLink').memberElement.oclAsType(Feature)"
    kind: type
    support: "the inherited outgoingHBLink feature of the DecisionNode"
    note: "resolveGlobal returns a Membership, not its member."
  - of: validateMergeNodeOutgoingSuccessions
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "at most one outgoing Succession"
  - of: validateMergeNodeIncomingSuccessions
    fragment: "at(1)"
    replacement: "at(1).multiplicity"
    kind: type
    support: "must have a source multiplicity of 0..1"
    note: "It passes the connector end where its multiplicity is needed."
  - of: checkMergeNodeIncomingSuccessionSpecialization
    fragment: "incomingHBLink')"
    replacement: "incomingHBLink').memberElement.oclAsType(Feature)"
    kind: type
    support: "the inherited incomingHBLink feature of the MergeNode"
    note: "resolveGlobal returns a Membership, not its member."
  - of: deriveLoopActionUsageBodyAction
    fragment: "Action"
    replacement: "ActionUsage"
    kind: name
    support: "The ActionUsage to be performed repeatedly"
  - of: checkAssignmentActionUsageStartingAtRedefinition
    fragment: "redefines"
    replacement: "redefinesFromLibrary"
    kind: type
    support: "must redefine AssignmentAction::target::startingAt"
  - of: checkAssignmentActionUsageStartingAtRedefinition
    fragment: "AssignmentAction"
    replacement: "Actions::AssignmentAction"
    kind: library
    support: "must redefine AssignmentAction::target::startingAt"
    note: "The name lacks its package, Actions, which clause 8.4.13.7 gives."
  - of: checkAssignmentActionUsageAccessedFeatureRedefinition
    fragment: "redefines"
    replacement: "redefinesFromLibrary"
    kind: type
    support: "must redefine AssignmentAction::target::startingAt::accessedFeature"
  - of: checkAssignmentActionUsageAccessedFeatureRedefinition
    fragment: "AssigmentAction"
    replacement: "Actions::AssignmentAction"
    kind: library
    support: "must redefine AssignmentAction::target::startingAt::accessedFeature"
    note: "The name is misspelt and lacks its package, Actions."
  - of: checkAssignmentActionUsageAccessedFeatureRedefinition
    fragment: "targetParameter->first()"
    replacement: "targetParameter.ownedFeature->first()"
    kind: meaning
    support: "The first ownedFeature of the first ownedFeature of the first parameter"
    note: "targetParameter->first() is the parameter itself, so the OCL stops one level too high."
  - of: checkAssignmentActionUsageReferentRedefinition
    fragment: "targetParameter->first()"
    replacement: "targetParameter.ownedFeature->first()"
    kind: meaning
    support: "The first ownedFeature of the first ownedFeature of the first parameter"
    note: "targetParameter->first() is the parameter itself, so the OCL stops one level too high."
  - of: validateAssignmentActionUsage
    fragment: "mayTimeVary"
    replacement: "isVariable"
    kind: name
    support: "The property mayTimeVary redefines the KerML property Feature::isVariable"
    note: "The featureTarget is a Feature, and only a Usage has mayTimeVary."
  - of: validateTriggerInvocationExpressionAfterArgument
    fragment: "ownedMemberElement"
    replacement: "memberElement"
    kind: name
    support: "redefines Quantities::TensorQuantityValue::mRef"
    note: "resolveGlobal returns a Membership, and only an OwningMembership has ownedMemberElement."
  - of: validateDefinitionVariationSpecialization
    fragment: "specific"
    replacement: "general"
    kind: meaning
    support: "may not specialize any other variation Definition"
    note: "The specific Type of an ownedSpecialization is the variation itself, so every variation that specializes anything would break the rule."
  - of: deriveDefinitionOwnedFlow
    fragment: "FlowConnectionUsage"
    replacement: "FlowUsage"
    kind: name
    support: "its ownedUsages that are FlowUsages"
  - of: deriveDefinitionOwnedInterface
    fragment: "ReferenceUsage"
    replacement: "InterfaceUsage"
    kind: type
    support: "its ownedUsages that are InterfaceUsages"
  - of: validateUsageVariationSpecialization
    fragment: "specific"
    replacement: "general"
    kind: meaning
    support: "may not specialize any variation Definition or Usage"
    note: "The specific Type of an ownedSpecialization is the variation itself, so every variation that specializes anything would break the rule."
  - of: deriveUsageNestedEnumeration
    fragment: "ownedNested"
    replacement: "nestedEnumeration"
    kind: name
    support: "EnumerationUsages that are nestedUsages of this Usage"
  - of: deriveUsageNestedFlow
    fragment: "FlowConnectionUsage"
    replacement: "FlowUsage"
    kind: name
    support: "FlowUsages that are nestedUsages of this Usage"
  - of: deriveUsageNestedInterface
    fragment: "ReferenceUsage"
    replacement: "InterfaceUsage"
    kind: type
    support: "The InterfaceUsages that are nestedUsages of this Usage"
  - of: derivePartUsagePartDefinition
    fragment: "itemDefinition"
    replacement: "partDefinition = itemDefinition"
    kind: type
    support: "The partDefinitions of an PartUsage are those itemDefinitions"
    note: "It does not name the property that it derives."
  - of: checkPartUsageActorSpecialization
    fragment: "Case::actors')"
    replacement: "Case::actors') endif"
    kind: syntax
    support: "Cases::Case::actors (otherwise)"
  - of: deriveStateUsageDoAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveStateUsageEntryAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveStateUsageExitAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveStateDefinitionDoAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveStateDefinitionEntryAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveStateDefinitionExitAction
    fragment: "at(1)"
    replacement: "at(1).action"
    kind: type
    support: "is the action of the owned StateSubactionMembership"
  - of: deriveTransitionUsageSource
    fragment: "oclAsType(ActionUsage)"
    replacement: "oclAsType(ActionUsage) endif"
    kind: syntax
    support: "featureTarget of the result of sourceFeature()"
  - of: validateTransitionUsageSuccession
    fragment: "Successions"
    replacement: "Succession"
    kind: name
    support: "an ownedMember that is a Succession"
  - of: deriveTransitionUsageGuardExpression
    fragment: "trigger"
    replacement: "guard"
    kind: meaning
    support: "TransitionFeatureMemberships with kind = guard, which must all be Expressions"
    note: "The OCL and the rule's prose repeat those for triggerAction. The description of guardExpression gives the kind."
  - of: checkTransitionUsageTransitionFeatureSpecialization
    fragment: "accepter')"
    replacement: "accepter'))"
    kind: syntax
    support: "must specialize, respectively, the accepter, guard, and effect features"
  - of: checkTransitionUsageTransitionFeatureSpecialization
    fragment: "guard')"
    replacement: "guard'))"
    kind: syntax
    support: "must specialize, respectively, the accepter, guard, and effect features"
  - of: deriveTransitionUsageEffectAction
    fragment: "transitionFeatures"
    replacement: "transitionFeature"
    kind: name
    support: "are the transitionFeatures of the ownedFeatureMemberships"
  - of: deriveTransitionUsageEffectAction
    fragment: "triggerAction"
    replacement: "effectAction"
    kind: meaning
    support: "The effectActions of a TransitionUsage are"
    note: "It derives triggerAction, which has its own rule."
  - of: deriveTransitionUsageEffectAction
    fragment: "trigger"
    replacement: "effect"
    kind: meaning
    support: "with kind = effect"
    note: "It selects the triggers, not the effects."
  - of: deriveTransitionUsageEffectAction
    fragment: "AcceptActionUsage"
    replacement: "ActionUsage"
    kind: meaning
    support: "which must all be ActionUsages"
    note: "An effect may be any kind of action."
  - of: checkTransitionUsageSourceBindingConnector
    fragment: "relatedFeatures"
    replacement: "relatedFeature"
    kind: name
    support: "a BindingConnector between its source and its first input parameter"
  - of: checkTransitionUsageSuccessionBindingConnector
    fragment: "relatedFeatures"
    replacement: "relatedFeature"
    kind: name
    support: "a BindingConnector between its succession and"
  - of: checkTransitionUsageSuccessionBindingConnector
    fragment: "transitionLink')"
    replacement: "transitionLink').memberElement"
    kind: type
    support: "the inherited Feature TransitionPerformances::TransitionPerformance::transitionLink"
    note: "resolveGlobal returns a Membership, not its member."
  - of: validateTransitionFeatureMembershipGuardExpression
    fragment: "oclIsKindOf(Expression) in"
    replacement: "oclAsType(Expression) in"
    kind: type
    support: "its transitionFeature must be a kind of Expression"
  - of: validateTransitionFeatureMembershipGuardExpression
    fragment: "hasBounds"
    replacement: "oclAsType(MultiplicityRange).hasBounds"
    kind: type
    support: "Check whether this MultiplicityRange represents the range"
    note: "Only a MultiplicityRange has hasBounds."
  - of: validateAssertConstraintUsageReference
    fragment: "referencedFeaureTarget"
    replacement: "referencedFeatureTarget"
    kind: name
    support: "the featureTarget of its referencedFeature"
  - of: deriveRequirementDefinitionStakeholderParameter
    fragment: "StakholderMembership"
    replacement: "StakeholderMembership"
    kind: name
    support: "the StakeholderMemberships of the RequirementDefinition"
  - of: deriveSatisfyRequirementUsageSatisfyingFeature
    fragment: "bindings: BindingConnector"
    replacement: "bindings: Sequence(BindingConnector)"
    kind: type
    support: "the Feature to which the subjectParameter is bound"
  - of: deriveSatisfyRequirementUsageSatisfyingFeature
    fragment: "exits"
    replacement: "exists"
    kind: name
    support: "the Feature to which the subjectParameter is bound"
  - of: deriveSatisfyRequirementUsageSatisfyingFeature
    fragment: "or bindings"
    replacement: "or not bindings"
    kind: meaning
    support: "the Feature to which the subjectParameter is bound"
    note: "Without the negation, the result is null exactly when there is such a Feature."
  - of: deriveRequirementUsageStakeholderParameter
    fragment: "AStakholderMembership"
    replacement: "StakeholderMembership"
    kind: name
    support: "the StakeholderMemberships of the RequirementUsage"
  - of: checkRequirementUsageObjectiveRedefinition
    fragment: "(CaseUsage).objectiveRequirement))"
    replacement: "(CaseUsage).objectiveRequirement)))"
    kind: syntax
    support: "the objectiveRequirement of each CaseDefinition or CaseUsage"
  - of: checkRequirementUsageObjectiveRedefinition
    fragment: "owningfeatureMembership"
    replacement: "owningFeatureMembership"
    kind: name
    support: "whose owningFeatureMembership is a ObjectiveMembership"
  - of: deriveRequirementConstraintMembershipReferencedConstraint
    fragment: "refrencedFeature"
    replacement: "referencedFeature"
    kind: name
    support: "the featureTarget of the referencedFeature"
  - of: validateSubjectMembershipOwningType
    fragment: "oclIsType"
    replacement: "oclIsKindOf"
    kind: name
    support: "must be a RequirementDefinition, RequirementUsage, CaseDefinition, or CaseUsage"
    note: "oclIsType is not an OCL operation. oclIsKindOf is meant, since the metaclasses named have subclasses."
  - of: validateSubjectMembershipOwningType
    fragment: "RequiremenCaseRequirementDefinition"
    replacement: "RequirementUsage"
    kind: name
    support: "must be a RequirementDefinition, RequirementUsage, CaseDefinition, or CaseUsage"
  - of: checkCalculationUsageSubcalculationSpecialization
    fragment: "owningType <> null"
    replacement: "isComposite and owningType <> null"
    kind: meaning
    support: "A composite ActionUsage that is a subaction usage"
    note: "The rule has no prose of its own. Clause 8.4.15.2 limits it to composite usages and shows a ref calc that is exempt. In the library, subcalculations subsets subactions."
  - of: checkConnectionDefinitionBinarySpecialization
    fragment: "BinaryConnections"
    replacement: "BinaryConnection"
    kind: library
    support: "the ConnectionDefinition Connections::BinaryConnection from"
    note: "The library definition is BinaryConnection."
  - of: deriveCaseUsageObjectiveRequirement
    fragment: "first().ownedObjectiveRequirement"
    replacement: "first()"
    kind: type
    support: "the RequirementUsage it owns via an ObjectiveMembership"
    note: "The objectives are already RequirementUsages."
  - of: deriveCaseUsageObjectiveRequirement
    fragment: "ownedRequirement"
    replacement: "ownedObjectiveRequirement"
    kind: name
    support: "the RequirementUsage it owns via an ObjectiveMembership"
  - of: deriveCaseDefinitionObjectiveRequirement
    fragment: "first().ownedObjectiveRequirement"
    replacement: "first()"
    kind: type
    support: "the ownedObjectiveRequirement of its ObjectiveMembership"
    note: "The objectives are already RequirementUsages."
  - of: deriveCaseDefinitionObjectiveRequirement
    fragment: "ownedRequirement"
    replacement: "ownedObjectiveRequirement"
    kind: name
    support: "the ownedObjectiveRequirement of its ObjectiveMembership"
  - of: validateObjectiveMembershipOwningType
    fragment: "oclIsType"
    replacement: "oclIsKindOf"
    kind: name
    support: "must be a CaseDefinition or CaseUsage"
    note: "oclIsType is not an OCL operation. oclIsKindOf is meant, since the metaclasses named have subclasses."
  - of: deriveAnalysisCaseUsageResultExpression
    fragment: "featureMembersip"
    replacement: "featureMembership"
    kind: name
    support: "the ownedResultExpression of its ResultExpressionMembership"
  - of: deriveAnalysisCaseDefinitionResultExpression
    fragment: "featureMembersip"
    replacement: "featureMembership"
    kind: name
    support: "the ownedResultExpression of its ResultExpressionMembership"
  - of: checkItemUsageSubitemSpecialization
    fragment: "subitem"
    replacement: "subitems"
    kind: library
    support: "specialize the Systems Model Library ItemUsage"
    note: "The rule has no prose of its own. The library and clause 8.4.6.2 have subitems."
  - of: deriveViewpointDefinitionViewpointStakeholder
    fragment: "featureMemberhsip"
    replacement: "featureMembership"
    kind: name
    support: "all featureMemberships that are StakeholderMemberships"
  - of: checkViewpointDefinitionSpecialization
    fragment: "Viewpoint"
    replacement: "ViewpointCheck"
    kind: library
    support: "the base ViewpointDefinition"
    note: "The base ViewpointDefinition is ViewpointCheck, in the library and in clause 8.4.22.3. The rule's prose has the same wrong name."
  - of: deriveViewUsageSatisfiedViewpoint
    fragment: "ownedRequirement"
    replacement: "nestedRequirement"
    kind: name
    support: "The nestedRequirements of this ViewUsage that are ViewpointUsages"
  - of: deriveRenderingDefinitionRendering
    fragment: "usages"
    replacement: "usage"
    kind: name
    support: "all its usages that are RenderingUsages"
  - of: deriveViewpointUsageViewpointStakeholder
    fragment: "featureMemberhsip"
    replacement: "featureMembership"
    kind: name
    support: "all featureMemberships that are StakeholderMemberships"
  - of: checkViewpointUsageSpecialization
    fragment: "viewpoints"
    replacement: "viewpointChecks"
    kind: library
    support: "the base ViewpointUsage"
    note: "The base ViewpointUsage is viewpointChecks, in the library and in clause 8.4.22.4. The rule's prose has the same wrong name."
  - of: validateExposeOwningNamespace
    fragment: "oclIsType"
    replacement: "oclIsKindOf"
    kind: name
    support: "The importOwningNamespace of an Expose must be a ViewUsage"
  - of: deriveVewRenderingMembershipReferencedRendering
    fragment: "refrencedFeature"
    replacement: "referencedFeature"
    kind: name
    support: "the featureTarget of the referencedFeature"
  - of: validateRequirementVerificationMembershipOwningType
    fragment: "owningType.owningFeatureMembership"
    replacement: "owningType.oclAsType(RequirementUsage).owningFeatureMembership"
    kind: type
    support: "a RequirementUsage that is owned by an ObjectiveMembership"
  - of: deriveAllocationDefinitionAllocation
    fragment: "selectAsKind"
    replacement: "selectByKind"
    kind: name
    support: "all its usages that are AllocationUsages"
  - of: checkOccurrenceUsageSuboccurrenceSpecialization
    fragment: "oclIsKind"
    replacement: "oclIsKindOf"
    kind: name
    support: "any kind of Feature typed by a Class"
  - of: validateOccurrenceUsageIndividualDefinition
    fragment: ".size()"
    replacement: "->size()"
    kind: type
    support: "at most one occurrenceDefinition with isIndividual = true"
  - of: checkIncludeUseCaseSpecialization
    fragment: "(UseCaseUsage)"
    replacement: "(UseCaseUsage))"
    kind: syntax
    support: "whose owningType is a UseCaseDefinition or UseCaseUsage"
  - of: deriveUseCaseUsageIncludedUseCase
    fragment: "ownedUseCase"
    replacement: "nestedUseCase"
    kind: name
    support: "the IncludeUseCaseUsages owned by the UseCaseUsage"
  - of: checkFlowUsageFlowSpecialization
    fragment: "ownedEndFeatures"
    replacement: "ownedEndFeature"
    kind: name
    support: "If a FlowUsage has ownedEndFeatures"
