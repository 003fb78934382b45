# Why rules fail on the Pilot's exports of the witness models. One entry is one cause.
labelled_by: model
causes:
  - title: "An annotating element does not know the Annotation that owns it"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveAnnotatingElementAnnotatedElement]
    explanation: >-
      The documentation in the dependency Almanac::supply is owned by an Annotation, which is
      therefore its owningAnnotatingRelationship and its first annotation (KerML 8.3.2.3.2). The
      export leaves both empty, so nothing supports its annotatedElement.
  - title: "A rendering takes the name of the rendering that it references"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveElementName]
    explanation: >-
      In Atlas::Chart, `render engraved` declares no name, so it is named by its first redefinition,
      viewRendering (SysML 7.6.5). RenderingUsage has no naming rule of its own. The export names it
      engraved.
  - title: "ownedDisjoining is always empty"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveTypeOwnedDisjoining]
    explanation: >-
      Garden::Shrub owns a Disjoining from Herb, which belongs in ownedDisjoining (KerML
      8.3.3.1.10). The export lists it only in ownedRelationship.
  - title: "Standalone typing and featuring are ignored"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveFeatureType, deriveFeatureFeaturingType]
    explanation: >-
      Pond::pads is typed by Lily, and Pond::spawn is featured by Frog, through relationships
      declared on their own. KerML 8.3.3.3.4 counts all typings and typeFeaturings, owned or not.
      The export types pads and its subset blooms by Anything, and gives spawn no featuringType.
  - title: "A cross feature's multiplicity has the end's featuring types"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [validateFeatureMultiplicityDomain]
    explanation: >-
      In Canal::Tows, the cross feature of the end horse is featured by Barge, so its multiplicity
      must be too (KerML 8.4.4.12.1). The export has that multiplicity featured by Tows.
  - title: "The value expression of a usage has no featuring type"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkExpressionTypeFeaturing, validateSubsettingFeaturingTypes]
    explanation: >-
      The value of Apiary::meadow::name must have the same featuringTypes as that attribute, which
      are the snapshots of meadow (KerML 8.4.4.11). The export gives it none. A value such as
      hives#(1) then cannot access the feature that it refers to.
  - title: "A connector has no default featuring type if a related feature has none"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveConnectorDefaultFeaturingType, checkConnectorTypeFeaturing]
    explanation: >-
      In Harbour::quay, a binding relates skiff, which has no featuringType, to the result of the
      expression that refers to it. Both are featured within that expression, so it is the
      defaultFeaturingType and should feature the binding (KerML 8.4.4.6.1). The export gives none,
      here and for the bindings of most feature values.
  - title: "A succession flow specializes only flowTransfers"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkSuccessionFlowSpecialization, checkSuccessionSpecialization]
    explanation: >-
      Canal::Lock::surge must specialize Transfers::flowTransfersBefore, and through it
      happensBeforeLinks (KerML 8.4.4.10.2). The export has it subset flowTransfers instead.
  - title: "An interaction does not specialize Performance"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkBehaviorSpecialization, checkClassSpecialization]
    explanation: >-
      Canal::Passing must specialize both Links::BinaryLink and Performances::Performance (KerML
      8.4.4.10.1). The export has only BinaryLink, so it is not an Occurrence either.
  - title: "A classification test with no operand gets an expression that refers to nothing"
    whose: tool
    build: pilot-implementation@0.57.0
    rules:
      - deriveFeatureReferenceExpressionReferent
      - validateFeatureReferenceExpressionReferentIsFeature
      - checkFeatureReferenceExpressionBindingConnector
      - checkFeatureReferenceExpressionResultSpecialization
    explanation: >-
      For `filter @Inspected` in Almanac::Checked, the grammar makes no operand (KerML 8.2.5.8.1).
      The export adds a FeatureReferenceExpression whose referent is Anything::self. It has no
      Membership for that referent, no binding to it and no subsetting of it.
  - title: "A typed expression is called model-level evaluable"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveExpressionIsModelLevelEvaluable]
    explanation: >-
      Canal::toll and Canal::open have a declared type, and a plain Expression is evaluable only if
      all its specializations are implied (KerML 8.3.4.7.3). The export says that both are
      evaluable.
  - title: "The binding of a result expression is not an owned feature"
    whose: tool
    build: pilot-implementation@0.57.0
    rules:
      - checkFunctionResultBindingConnector
      - checkExpressionResultBindingConnector
      - checkConnectorTypeFeaturing
      - validateSubsettingFeaturingTypes
    explanation: >-
      Canal::Toll and Apiary::weight must have, as an ownedFeature, a binding between their result
      and that of their result expression (KerML 8.4.4.8). The export owns it through a plain
      OwningMembership. In these two it has no featuringType either, so its ends cannot access what
      they bind.
  - title: "ActionDefinition.action is always empty"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveActionDefinitionAction]
    explanation: >-
      The action of Bakery::Bake must hold those of its usages that are ActionUsages, such as knead
      (SysML 8.3.17.3). The export lists them in usage and leaves action empty.
  - title: "A trigger is not bound to the receiver of its accept action"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkAcceptActionUsageReceiverBindingConnector]
    explanation: >-
      Tides::Ferry::linger accepts a time trigger, so it must own a binding between its receiver and
      the trigger's (SysML 8.4.13.6). The export has no such binding.
  - title: "A transition's succession is bound to a redefinition of transitionLink"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkTransitionUsageSuccessionBindingConnector]
    explanation: >-
      The succession of Lighthouse::Lamp::kindle must be bound to the inherited feature
      transitionLink (SysML 8.4.14.3, Table 33). The export adds an unnamed usage that redefines
      transitionLink, and binds that instead.
  - title: "A verified requirement does not subset requirementVerifications"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [checkRequirementUsageRequirementVerificationSpecialization]
    explanation: >-
      In Harbour::Trial, `verify seaworthy` must specialize
      VerificationCase::obj::requirementVerifications (SysML 8.4.20.2). The export has it specialize
      only seaworthy and subrequirements.
  - title: "A connection definition is not sufficient"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [validateConnectionDefinitionIsSufficient]
    explanation: >-
      Every ConnectionDefinition, such as Mill::Feeds, must have isSufficient = true, which is also
      its default (SysML 8.3.13.3). The export has false.
  - title: "A view definition's viewRendering is not the referenced rendering"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [deriveViewDefinitionViewRendering]
    explanation: >-
      Atlas::Chart has `render engraved`, so its viewRendering is Atlas::engraved (SysML 8.3.26.7).
      The export gives the unnamed usage that references it.
  - title: "A constraint in an attribute definition is composite"
    whose: tool
    build: pilot-implementation@0.57.0
    rules: [validateAttributeDefinitionFeatures]
    explanation: >-
      Orchard::Harvest is an attribute definition that asserts a constraint, and every feature of an
      attribute definition is referential (SysML 7.7.2). The export makes the constraint composite,
      and the Pilot reports no error.
  - title: "An association's targets drop repeats that its related types keep"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [deriveRelationshipRelatedElement]
    explanation: >-
      Canal::Crew relates Barge, Horse and Horse, and the export lists all three, as relatedType
      must (KerML 8.3.4.4.2). The rule joins source and target, and targetType holds Horse once.
  - title: "The featuring rule for multiplicities reads owningType"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [checkMultiplicityTypeFeaturing]
    explanation: >-
      The multiplicity of Bakery::Bake::hot has no owningType, so the rule forbids it any
      featuringType. KerML 8.4.4.12.1 demands those of the feature that owns it, and the export has
      them.
  - title: "The chain for an initial value is not well formed"
    whose: specification
    build: pilot-implementation@0.57.0
    rules:
      - validateFeatureChainingFeatureConformance
      - checkConnectorTypeFeaturing
      - validateSubsettingFeaturingTypes
    explanation: >-
      The binding for the initial value of Orchard::oldTree::rings must be featured by the chain
      that.startShot (KerML 8.4.4.11), and in the export it is. But `that` is not typed by Occurrence,
      so neither startShot nor the bound feature is featured within what the rules demand.
  - title: "isFeaturedWithin ignores indirect featuring"
    whose: specification
    build: pilot-implementation@0.57.0
    rules:
      - checkConnectorTypeFeaturing
      - deriveConnectorDefaultFeaturingType
      - validateSubsettingFeaturingTypes
    explanation: >-
      The export has the bindings of Lighthouse::Lamp::kindle featured by Lamp, as SysML 8.4.14.3
      shows. The transition's own features are featured by Lamp only indirectly, which the prose
      allows and the OCL does not. The binding in a feature reference expression fails in the same
      way.
  - title: "Two snapshot features tie as the default featuring type"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [deriveConnectorDefaultFeaturingType]
    explanation: >-
      The connection Mill::mill::feed relates two variable parts, each featured by its own feature
      for the snapshots of mill. Both qualify, and KerML 8.4.4.6.1 does not choose. The OCL takes
      the first, and the export has the last.
  - title: "Implied specializations in expressions reach inaccessible features"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [validateSubsettingFeaturingTypes]
    explanation: >-
      In Apiary::meadow, the result of hives#(1) must subset the result of its argument, and a
      feature nested in hives.frames must redefine frames (KerML 8.3.4.8, 8.4.4.9.6). The export has
      both. By canAccess, neither can access the feature that it must specialize.
  - title: "An input that gets no argument redefines nothing"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [validateInvocationExpressionParameterRedefinition]
    explanation: >-
      Yield(frames = 8) in Apiary::meadow leaves bonus to its default, as KerML 8.4.4.11 allows. The
      export rightly lists bonus as an inherited input, and the rule demands that it redefine a
      parameter of Yield.
  - title: "An expression's behavior holds only one value"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [deriveStepBehavior]
    explanation: >-
      Smoke(3) in Apiary::meadow is typed by Smoke and by Evaluation, and the rule gives both. But
      function redefines behavior, and KerML 8.4.4.9.5 says that it is Evaluation, which is what the
      export has.
  - title: "The grammar makes no receiver for an accept action without via"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [validateAcceptActionUsageParameters]
    explanation: >-
      Tides::Ferry::linger has no via, so the grammar gives it only a payload parameter (SysML
      8.2.2.17.4), and so does the export. The rule demands two owned inputs.
  - title: "The control node rules read the wrong multiplicity"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [validateDecisionNodeOutgoingSuccessions, validateMergeNodeIncomingSuccessions]
    explanation: >-
      The successions from choose and to finished in Bakery::Bake are written with [0..1]. The
      export puts that on the end's cross feature, as the grammar says (SysML 8.2.2.13.1). The rules
      read the multiplicity of the end itself.
  - title: "The guard rule demands a multiplicity that nothing supplies"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [validateTransitionFeatureMembershipGuardExpression]
    explanation: >-
      The guard of Lighthouse::Lamp::kindle refers to a Boolean attribute, which is all that the
      prose asks (SysML 8.3.18.8). The OCL also needs its result to own a multiplicity of 1..1. The
      grammar makes none, and the export has none.
  - title: "The satisfy rules miss the binding of the subject's value"
    whose: specification
    build: pilot-implementation@0.57.0
    rules:
      - checkSatisfyRequirementUsageBindingConnector
      - deriveSatisfyRequirementUsageSatisfyingFeature
    explanation: >-
      For `satisfy seaworthy by skiff` in Harbour::quay, SysML 8.4.17.3 says that the binding for
      the subject's value suffices. The export has that binding in the subject, and gives skiff as
      the satisfyingFeature. The OCL looks only at the members of the satisfy usage itself.
  - title: "The OCL counts inherited framed concerns"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [deriveRequirementUsageFramedConcern]
    explanation: >-
      Harbour::seaworthy inherits the concern safety, and the OCL includes it. But framedConcern
      subsets requiredConstraint, which holds only owned constraints (SysML 8.3.21.9). The export
      lists only owned concerns.
  - title: "A view's filter cannot test an element's metaclass"
    whose: specification
    build: pilot-implementation@0.57.0
    rules: [deriveViewUsageExposedElement]
    explanation: >-
      Atlas::sketch has `filter @SysML::PartUsage`, as in SysML 7.26.2, and the export exposes its
      three part usages. The OCL tests a filter only on an element's metadata. These have none, so
      it exposes nothing.
