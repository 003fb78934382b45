# Rules that conflict with other normative text, so that a correct tool could fail them.
# Their results are counted apart. Model-written. A rule is in one entry at most.
contested:
  # KerML
  - rules: [deriveRelationshipRelatedElement]
    kind: prose-vs-ocl
    reference: >-
      The rule joins source and target, and targetType and targetFeature drop repeats. But relatedType
      and relatedFeature, which redefine relatedElement, keep them (KerML 8.3.4.4.2, 8.3.4.5.3).
  - rules: [deriveNamespaceImportedMembership]
    kind: prose-vs-ocl
    reference: >-
      By KerML 7.3.2.1 an inherited membership hides an imported one of the same name, but
      importedMemberships keeps it. A package's filter also sees only metadata that is owned through
      an Annotation, where 8.4.4.14 says any MetadataFeature of the element.
  - rules: [deriveTypeInheritedMembership]
    kind: prose-vs-ocl
    reference: >-
      By KerML 7.3.2.3 a type inherits all visible memberships. But removeRedefinedFeatures (8.3.3.1.10)
      counts a feature among its own redefined features, so a feature and its alias remove each other.
  - rules: [deriveTypeMultiplicity]
    kind: prose-vs-ocl
    reference: >-
      The prose gives a Type with no Multiplicity of its own that of its supertype. The OCL gives
      null, and the property subsets ownedMember (KerML 8.3.3.1.10).
  - rules: [checkMultiplicityTypeFeaturing, validateFeatureMultiplicityDomain]
    kind: prose-vs-ocl
    reference: >-
      The first rule reads owningType, which is null for a Feature's Multiplicity, so it forbids the
      featuringTypes that the second demands. KerML 8.4.4.12.1 says owningNamespace.
  - rules: [validateFeatureChainingFeatureConformance]
    kind: prose-vs-ocl
    reference: >-
      An initial value needs the chain that.startShot, but startShot is not featured within `that`.
      KerML 8.4.4.11 takes `that` to be typed by Occurrence there, and the rule makes no such exception.
  - rules: [validateSubsettingFeaturingTypes]
    kind: prose-vs-ocl
    reference: >-
      Relationships that the specification implies break this rule. Examples are the redefinition of
      a chain expression's target (KerML 8.4.4.9.6) and the ends of a transition's bindings (SysML 8.4.14.3).
  - rules:
      - checkFeatureCrossingSpecialization
      - checkFeatureOwnedCrossFeatureSpecialization
      - checkFeatureOwnedCrossFeatureRedefinitionSpecialization
      - checkFeatureOwnedCrossFeatureTypeFeaturing
    kind: prose-vs-ocl
    reference: >-
      An end that has a value owns an implied BindingConnector (KerML 8.4.4.11). The operation
      ownedCrossFeature (8.3.3.3.4) takes that connector for the end's cross feature.
  - rules: [validateCrossSubsettingCrossedFeature]
    kind: unclear-text
    reference: >-
      With two ends, the rule and KerML 8.4.4.5.1 start the crossed chain at the other end. Note 2 of
      Table 9 always starts an implied one at a new Feature that the chain owns.
  - rules: [checkConnectorTypeFeaturing]
    kind: prose-vs-ocl
    reference: >-
      The prose allows an indirect featuringType, but isFeaturedWithin looks only at direct ones. So the
      implied bindings shown in KerML 8.4.4.9.3 and SysML 8.4.14.3 break the rule.
  - rules: [deriveConnectorDefaultFeaturingType]
    kind: prose-vs-ocl
    reference: >-
      The prose allows an indirect featuringType, but isFeaturedWithin looks only at direct ones. Nor
      does KerML 8.4.4.6.1 say which to take when the snapshots of two variable features both qualify.
  - rules: [deriveStepBehavior]
    kind: prose-vs-ocl
    reference: >-
      An invocation of a Behavior that is not a Function has two Behaviors as types. But function
      redefines behavior, holds one value, and is Evaluation in this case (KerML 8.4.4.9.5).
  - rules: [validateParameterMembershipParameterDirection]
    kind: prose-vs-ocl
    reference: >-
      The rule demands the direction in. SysML 8.4.13.6 and 8.4.13.7 parse the payload of an accept
      action and the value of an assignment as inout, and the grammar gives both a ParameterMembership.
  - rules: [checkFunctionResultBindingConnector, checkExpressionResultBindingConnector]
    kind: prose-vs-ocl
    reference: >-
      The OCL binds the result parameter of the result expression itself. KerML 8.4.4.8.1 and
      8.4.4.8.2 bind a feature chain that leads to it.
  - rules: [deriveExpressionIsModelLevelEvaluable]
    kind: prose-vs-ocl
    reference: >-
      The implied result binding is an ownedFeature (KerML 8.4.4.8.2), which modelLevelEvaluable does
      not allow. So no Expression with a result expression is evaluable, though the operation provides for one.
  - rules: [validateInvocationExpressionParameterRedefinition]
    kind: prose-vs-ocl
    reference: >-
      The rule covers inherited inputs, which redefine nothing. KerML 8.4.4.9.6 and 8.4.4.11 let an
      invocation give no argument for an optional parameter, or for one with a default.
  - rules: [validateElementFilterMembershipConditionIsBoolean]
    kind: prose-vs-ocl
    reference: >-
      The operators not, xor, | and & invoke DataFunctions (KerML 8.2.5.8.1), whose result is only a
      DataValue. So the rule forbids `filter not @SysML::ConnectionUsage`, which SysML 7.26.2 shows.

  # SysML
  - rules: [validateUsageVariationSpecialization]
    kind: prose-vs-ocl
    reference: >-
      A variant must specialize the variation that owns it (SysML 8.4.2.3). If the variant is itself
      a variation, this rule forbids that.
  - rules: [checkOccurrenceDefinitionMultiplicitySpecialization]
    kind: unclear-text
    reference: The rule names Base::zeroOrOne, but SysML Table 32 implies a subsetting of Base::exactlyOne.
  - rules:
      - validateControlNodeIncomingSuccessions
      - validateControlNodeOutgoingSuccessions
      - validateDecisionNodeOutgoingSuccessions
      - validateMergeNodeIncomingSuccessions
    kind: prose-vs-ocl
    reference: >-
      The OCL reads a multiplicity that the succession's end owns. The grammar (SysML 8.2.2.13.1) puts
      the written one on the end's cross feature, and an end itself is always 1..1 (KerML 8.4.4.5.1).
  - rules: [validateAcceptActionUsageParameters, validateSendActionParameters]
    kind: prose-vs-ocl
    reference: >-
      The rules count owned parameters, with or without a value. The grammar (SysML 8.2.2.17.4) makes
      none for a last via or to that is left out.
  - rules: [checkAcceptActionUsageReceiverBindingConnector]
    kind: unclear-text
    reference: >-
      The OCL takes the trigger's second parameter for its receiver. The grammar (SysML 8.2.2.17.4)
      gives a trigger one argument, so the second may be its result, though 8.4.13.6 shows two.
  - rules: [validateTriggerInvocationExpressionAfterArgument]
    kind: prose-vs-ocl
    reference: >-
      A unit in brackets invokes BaseFunctions::'[' (KerML 8.2.5.8.2), whose result is Anything. So the
      rule forbids `accept after 30 [s]`, which SysML 7.17.8 shows.
  - rules: [validateAssignmentActionUsageReferent]
    kind: prose-vs-ocl
    reference: >-
      The rule excludes an OwningMembership. The grammar (SysML 8.2.2.17.5) makes one when the
      referent is a feature chain.
  - rules:
      - checkAssignmentActionUsageStartingAtRedefinition
      - checkAssignmentActionUsageAccessedFeatureRedefinition
      - checkAssignmentActionUsageReferentRedefinition
    kind: unclear-text
    reference: >-
      The rules need features nested in the target parameter, which SysML 8.4.13.7 shows. The grammar
      (8.2.2.17.5) does not make them, and Table 33 implies only their redefinitions.
  - rules: [validateTransitionFeatureMembershipGuardExpression]
    kind: prose-vs-ocl
    reference: >-
      The prose asks only that a guard's result be Boolean (SysML 8.3.18.8). The OCL also needs the
      result to own a multiplicity of 1..1, which neither the grammar nor an implied relationship gives it.
  - rules: [validateTransitionUsageParameters, checkTransitionUsageSourceBindingConnector]
    kind: prose-vs-ocl
    reference: >-
      The rules need an owned input parameter. The grammar makes none for a guarded succession
      (SysML 8.2.2.17.8), which is a TransitionUsage too.
  - rules: [checkTransitionUsageSuccessionSourceSpecialization]
    kind: prose-vs-ocl
    reference: >-
      When a transition starts at a feature chain, its source is the chain's last feature (SysML
      8.3.18.9). By 8.4.14.3 the succession starts at the chain itself, so the two differ.
  - rules: [checkTransitionUsageActionSpecialization]
    kind: prose-vs-ocl
    reference: >-
      For a transition in a state whose source is not a state, the rule demands decisionTransitions
      (SysML 8.3.18.9). Clause 8.4.14.3 decides by the owner alone, and demands stateTransitions.
  - rules:
      - checkConstraintUsageCheckedConstraintSpecialization
      - checkViewUsageSubviewSpecialization
      - checkRenderingUsageSubrenderingSpecialization
    kind: prose-vs-ocl
    reference: >-
      The rules cover every usage with such an owner. SysML 8.4.16.2, 8.4.22.2 and 8.4.22.6 limit them
      to composite usages.
  - rules: [checkSatisfyRequirementUsageBindingConnector, deriveSatisfyRequirementUsageSatisfyingFeature]
    kind: prose-vs-ocl
    reference: >-
      The OCL needs a binding that the satisfy usage itself owns. SysML 8.4.17.3 says that the binding
      for the subject's feature value suffices, and the subject owns that one (KerML 8.4.4.11).
  - rules: [deriveRequirementDefinitionFramedConcern, deriveRequirementUsageFramedConcern]
    kind: prose-vs-ocl
    reference: >-
      The OCL includes inherited concerns. But framedConcern subsets requiredConstraint, which holds
      only owned ones (SysML 8.3.21.8, 8.3.21.9).
  - rules:
      - deriveCaseUsageObjectiveRequirement
      - deriveAnalysisCaseDefinitionResultExpression
      - deriveAnalysisCaseUsageResultExpression
      - deriveViewDefinitionViewRendering
      - deriveViewUsageViewRendering
    kind: prose-vs-ocl
    reference: >-
      The OCL reads featureMembership, which includes inherited memberships. The prose of the rule or
      of the property says owned (SysML 8.3.22.3, 8.3.23.2, 8.3.23.3, 8.3.26.7, 8.3.26.11).
  - rules: [checkRenderingUsageRedefinition]
    kind: prose-vs-ocl
    reference: >-
      The OCL needs a direct redefinition of Views::View::viewRendering. SysML 8.4.22.6 redefines the
      rendering of the specialized view instead, and so allows an indirect one.
  - rules: [deriveViewUsageExposedElement]
    kind: prose-vs-ocl
    reference: >-
      The operation includeAsExposed tests a filter only on metadata that is owned through an Annotation.
      SysML 7.26.2 filters by an element's own metaclass, as in filter @SysML::PartUsage.
