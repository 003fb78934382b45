# Why rules fail on the toolkit's exports of the witness models. Model-labelled.
labelled_by: model
causes:
  - title: "Nested usages and steps do not subset the library feature for their owner"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAcceptActionUsageSubactionSpecialization
      - checkActionUsageOwnedActionSpecialization
      - checkActionUsageSubactionSpecialization
      - checkAnalysisCaseUsageSubAnalysisCaseSpecialization
      - checkAssignmentActionUsageSubactionSpecialization
      - checkCalculationUsageSubcalculationSpecialization
      - checkCaseUsageSubcaseSpecialization
      - checkConstraintUsageCheckedConstraintSpecialization
      - checkEventOccurrenceUsageSpecialization
      - checkExhibitStateUsageSpecialization
      - checkFeaturePortionSpecialization
      - checkFeatureSuboccurrenceSpecialization
      - checkForLoopActionUsageSubactionSpecialization
      - checkIfActionUsageSubactionSpecialization
      - checkIncludeUseCaseSpecialization
      - checkItemUsageSubitemSpecialization
      - checkOccurrenceUsageSuboccurrenceSpecialization
      - checkPartUsageSubpartSpecialization
      - checkPerformActionUsageSpecialization
      - checkPortUsageOwnedPortSpecialization
      - checkPortUsageSubportSpecialization
      - checkRenderingUsageSubrenderingSpecialization
      - checkRequirementUsageSubrequirementSpecialization
      - checkSendActionUsageSubactionSpecialization
      - checkStateUsageExclusiveStateSpecialization
      - checkStateUsageOwnedStateSpecialization
      - checkStateUsageSubstateSpecialization
      - checkStepEnclosedPerformanceSpecialization
      - checkStepOwnedPerformanceSpecialization
      - checkStepSubperformanceSpecialization
      - checkTerminateActionUsageSubactionSpecialization
      - checkTransitionUsageActionSpecialization
      - checkTransitionUsageStateSpecialization
      - checkUseCaseUsageSubUseCaseSpecialization
      - checkVerificationCaseUsageSubVerificationCaseSpecialization
      - checkViewUsageSubviewSpecialization
      - checkViewpointUsageViewpointSatisfactionSpecialization
      - checkWhileLoopActionUsageSubactionSpecialization
    explanation: >-
      The composite action Bakery::Bake::knead subsets only Actions::actions, where SysML 8.4.13.2
      demands Action::subactions. Most other nested kinds are alike. The toolkit's API declines to
      give isImpliedIncluded for a usage, but the export sets it on every element, which claims all
      implied relationships (KerML 8.3.2.1.2).
  - title: "Actors, stakeholders and the constraints of a requirement do not subset the library feature for their role"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkConcernUsageFramedConcernSpecialization
      - checkConstraintUsageRequirementConstraintSpecialization
      - checkPartUsageActorSpecialization
      - checkPartUsageStakeholderSpecialization
      - checkRequirementUsageRequirementVerificationSpecialization
    explanation: >-
      The actor Harbour::Seaworthy::skipper subsets only Parts::parts, and the assumed constraint
      calm only constraintChecks. SysML 8.3.11.3 and 8.3.20.4 demand RequirementCheck::actors and
      RequirementCheck::assumptions. Stakeholders, framed concerns and verified requirements are
      alike.
  - title: "Attribute and enumeration definitions and usages lack their library supertype"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAttributeUsageSpecialization
      - checkDataTypeSpecialization
      - checkTypeSpecialization
      - deriveTypeInheritedMembership
    explanation: >-
      The attribute definition Bakery::Bell has no specialization at all, and Bakery::Bake::loaves
      subsets only Base::things. SysML 8.4.3 demands Base::DataValue and Base::dataValues. The
      export nevertheless lists the members of those two as inherited.
  - title: "A feature does not subset the library feature for the kind of its type"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkFeatureDataValueSpecialization
      - checkFeatureObjectSpecialization
      - checkFeatureOccurrenceSpecialization
    explanation: >-
      Canal::Wharf::horse is typed by a structure and Canal::Drain::spill by a data type, and each
      subsets only Base::things. KerML 8.3.3.3.4 demands Objects::objects and Base::dataValues, and
      Occurrences::occurrences for a feature typed by a class.
  - title: "Control nodes, while loops and if-else actions get too general a library feature"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkActionUsageSpecialization
      - checkControlNodeSpecialization
      - checkDecisionNodeSpecialization
      - checkForkNodeSpecialization
      - checkIfActionUsageSpecialization
      - checkJoinNodeSpecialization
      - checkMergeNodeSpecialization
      - checkWhileLoopActionUsageSpecialization
    explanation: >-
      The fork Bakery::Bake::split, the other control nodes and the while loop subset only
      Performances::performances, so they are not even actions. SysML 8.4.13 demands Action::forks,
      whileLoopActions and so on. The if with an else subsets ifThenActions, not ifThenElseActions.
  - title: "The successions of decision and merge nodes do not subset the node's link"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkDecisionNodeOutgoingSuccessionSpecialization
      - checkMergeNodeIncomingSuccessionSpecialization
    explanation: >-
      The successions out of Bakery::Bake::choose and into finished subset only happensBeforeLinks.
      SysML 8.3.17.7 and 8.3.17.13 demand a chain from the node to its outgoingHBLink or
      incomingHBLink.
  - title: "A viewpoint usage is treated as a plain Boolean expression"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkConstraintUsageSpecialization
      - checkRequirementUsageSpecialization
      - checkViewpointUsageSpecialization
      - validateRequirementUsageSubjectParameterPosition
    explanation: >-
      Inn::Kitchen::guest subsets Performances::booleanEvaluations, and no viewpoint, requirement or
      constraint of the library. SysML 8.4.22.4 demands Views::viewpointChecks. So it also inherits
      no subject.
  - title: "Associations and flow definitions get too general a library supertype"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAssociationBinarySpecialization
      - checkAssociationStructureBinarySpecialization
      - checkAssociationStructureSpecialization
      - checkClassSpecialization
      - checkFeatureEndSpecialization
      - checkStructureSpecialization
      - validateFeatureEndMultiplicity
    explanation: >-
      The binary association Canal::Tows and the association structure Canal::Rope specialize only
      Links::Link, where KerML 8.4.4.5 demands BinaryLink and BinaryLinkObject. The flow definition
      Mill::Pour, with two ends, specializes only MessageAction. So their ends redefine no library
      end, and inherit no multiplicity.
  - title: "KerML connectors and all bindings lack their library feature"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkBindingConnectorSpecialization
      - checkConnectorBinaryObjectSpecialization
      - checkConnectorBinarySpecialization
      - checkConnectorObjectSpecialization
      - checkConnectorSpecialization
      - checkFeatureEndSpecialization
      - checkFeatureSpecialization
      - checkTypeSpecialization
      - validateFeatureEndMultiplicity
    explanation: >-
      The connector Canal::Wharf::rope and the written bindings subset only Base::things, and the
      bindings that the toolkit implies subset nothing. KerML 8.4.4.6 demands Links::links or a
      narrower feature, such as selfLinks. So their ends redefine no library end, and inherit no
      multiplicity.
  - title: "The ends of an n-ary association or connector do not subset participant"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkFeatureEndSpecialization, validateFeatureEndMultiplicity]
    explanation: >-
      The ends of Canal::Crew and Mill::mill::housing have no specialization of
      Links::Link::participant, which KerML 8.3.3.3.4 demands of every end of an association or
      connector.
  - title: "A multiplicity does not subset naturals"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkMultiplicitySpecialization]
    explanation: >-
      The multiplicity of Bakery::Bake::hot, like every other range, subsets only Base::things.
      KerML 8.4.4.12.1 demands Base::naturals.
  - title: "Individuals, time slices and snapshots are exported as ordinary occurrences"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkOccurrenceDefinitionIndividualSpecialization
      - checkOccurrenceDefinitionMultiplicitySpecialization
      - checkOccurrenceUsageSnapshotSpecialization
      - checkOccurrenceUsageTimeSliceSpecialization
      - validateOccurrenceUsageIsPortion
    explanation: >-
      The time slice Orchard::oldTree::youth has isPortion false, which the grammar sets (SysML
      8.2.2.9.2), and does not subset Occurrence::timeSlices. The snapshot planting is alike. The
      individual definition OldTree does not specialize Occurrences::Life, and lacks the
      multiplicity that 8.2.2.9.1 makes.
  - title: "A standalone specialization is taken for an owned one"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkFeatureSpecialization, checkTypeSpecialization, deriveTypeInheritedMembership]
    explanation: >-
      Pond::Lily and Pond::blooms specialize only through standalone declarations. The toolkit gives
      them no implied specialization, yet lists inherited members. Only owned specializations give
      supertypes and inheritance (KerML 7.3.2.3, 8.3.3.1.10).
  - title: "A conjugated type gets an implied specialization"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateSpecificationSpecificNotConjugated]
    explanation: >-
      Pond::Sink conjugates Spring, and the export adds a Subclassification of Base::Anything. KerML
      8.3.3.1.8 forbids a conjugated type to be the specific type of a specialization.
  - title: "Features that the library names by role are not redefined"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAcceptActionUsageTriggerActionSpecialization
      - checkActionUsageStateActionRedefinition
      - checkFeatureFlowFeatureRedefinition
      - checkForLoopActionUsageVarRedefinition
      - checkPayloadFeatureRedefinition
      - checkRenderingUsageRedefinition
      - checkRequirementUsageObjectiveRedefinition
      - checkTransitionUsageTransitionFeatureSpecialization
      - deriveElementName
      - validateCaseDefinitionOnlyOneObjective
      - validateCaseUsageOnlyOneObjective
      - validateNamespaceDistinguishibility
    explanation: >-
      The payload of Canal::Lock::sluice must redefine Transfer::payload (KerML 8.4.4.10.2), and the
      export has no such redefinition. Flow features, entry, do and exit actions, loop variables,
      objectives, view renderings and the parts of a transition also lack their relationship to the
      library. Several still get the library feature's name, so their owner has two members of one
      name, or two objectives.
  - title: "An end or a result redefines that of only one supertype"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkFeatureEndRedefinition, checkFeatureResultRedefinition]
    explanation: >-
      The ends of Mill::mill::feed redefine those of Feeds but not those of binaryConnections, which
      feed also subsets. The result of Apiary::estimate is alike. The rules ask for a direct
      redefinition for each supertype, and KerML 8.4.2 exempts redefinitions from the removal of
      redundant relationships.
  - title: "No cross subsetting is implied for a cross feature"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkFeatureCrossingSpecialization
      - checkFeatureOwnedCrossFeatureSpecialization
      - checkFeatureOwnedCrossFeatureTypeFeaturing
    explanation: >-
      The end Canal::Tows::horse owns a cross feature, but has no CrossSubsetting and no
      crossFeature. The cross feature has neither the type of its end nor that of the other end as
      its featuring type. KerML 8.4.4.5.1 demands all three.
  - title: "The cross multiplicity of a connector end is put on the end itself"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateFeatureEndMultiplicity]
    explanation: >-
      In first [1] choose then [0..1] glaze, in Bakery::Bake, the target end owns the multiplicity
      0..1. The grammar puts it on a cross feature (SysML 8.2.2.13.1), and an end itself must be
      1..1.
  - title: "Almost no type featuring is implied"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkConnectorTypeFeaturing
      - checkExpressionTypeFeaturing
      - checkFeatureFeatureMembershipTypeFeaturing
      - checkUsageVariationUsageTypeFeaturing
      - deriveFeatureFeaturingType
      - validateSubsettingFeaturingTypes
      - validateUsageIsReferential
    explanation: >-
      Bakery::Knead::raw has its owner as featuringType, but no TypeFeaturing to derive that from
      (KerML 8.3.3.3.4). A variable feature, such as the end Mill::Feeds::hopper, gets its owner
      too, not the owner's snapshots. Value expressions, variants, the successions of transitions
      and implied bindings have no featuring type at all.
  - title: "A standalone type featuring is ignored"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveFeatureFeaturingType]
    explanation: >-
      The featuring Pond::Laid makes spawn featured by Frog, and the export holds that relationship.
      Yet the featuringType of spawn is empty, though KerML 8.3.3.3.4 counts every TypeFeaturing of
      a feature.
  - title: "A feature value implies no binding and no subsetting"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkFeatureValuationSpecialization, checkFeatureValueBindingConnector]
    explanation: >-
      Apiary::meadow::name has a value and no declared type. KerML 8.4.4.11 demands a binding to the
      value's result and a subsetting of that result, and the export has neither.
  - title: "Result expressions, transitions, triggers and satisfactions get no implied binding"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAcceptActionUsageReceiverBindingConnector
      - checkExpressionResultBindingConnector
      - checkFunctionResultBindingConnector
      - checkInvocationExpressionBehaviorBindingConnector
      - checkSatisfyRequirementUsageBindingConnector
      - checkTransitionUsageSourceBindingConnector
      - checkTransitionUsageSuccessionBindingConnector
    explanation: >-
      Apiary::Yield has a result expression and owns no binding at all, against KerML 8.4.4.8.1. Nor
      do the transition Lighthouse::Lamp::kindle (SysML 8.4.14.3), the timed accept actions, the
      invocation of Smoke, or the satisfy usages and their subjects. The only bindings that the
      toolkit implies are those of feature reference expressions.
  - title: "Invocations and constructors own no result"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkConstructorExpressionResultSpecialization
      - checkFeatureChainExpressionResultSpecialization
      - checkIndexExpressionResultSpecialization
      - checkInvocationExpressionBehaviorResultSpecialization
      - checkSelectExpressionResultSpecialization
      - deriveExpressionResult
      - validateConstructorExpressionOwnedFeatures
      - validateExpressionResultParameterMembership
      - validateInstantiationExpressionResult
    explanation: >-
      The export has no result parameter for new Hive(...) in Apiary::meadow::swarm or for most
      operators, and they inherit none. KerML 8.2.5.8 makes one, and a constructor's arguments
      belong to it. The exported result is then the expression itself or a library function's
      result, with none of the specializations of 8.4.4.9.
  - title: "An invocation is not typed by what it invokes"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkInvocationExpressionSpecialization
      - deriveExpressionIsModelLevelEvaluable
      - deriveInvocationExpressionArgument
      - validateInvocationExpressionParameterRedefinition
    explanation: >-
      The sum in Apiary::Yield subsets only Performances::evaluations. KerML 8.4.4.9.5 demands that
      it specialize the function, and that its positional arguments redefine the function's inputs.
      Without those, the exported argument and isModelLevelEvaluable follow from nothing in the
      export.
  - title: "A feature chain expression has no target feature in its source parameter"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkFeatureChainExpressionResultSpecialization
      - checkFeatureChainExpressionSourceTargetRedefinition
      - checkFeatureChainExpressionTargetRedefinition
    explanation: >-
      The source parameter of hives.frames, in Apiary::meadow::sizes, owns no feature. KerML
      8.4.4.9.6 demands one that redefines both frames and the target of the library function.
  - title: "A classification test with no operand gets a reference to nothing"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkFeatureReferenceExpressionBindingConnector
      - checkFeatureReferenceExpressionResultSpecialization
      - deriveExpressionIsModelLevelEvaluable
      - deriveFeatureReferenceExpressionReferent
      - validateElementFilterMembershipConditionIsModelLevelEvaluable
      - validateFeatureReferenceExpressionReferentIsFeature
    explanation: >-
      For filter @Inspected, in Almanac::Checked, the toolkit adds a feature reference expression
      with no membership for its referent. The grammar makes no such operand (KerML 8.2.5.8.1), and
      every reference needs a referent (8.3.4.8.5). The filter is then exported as not evaluable at
      model level.
  - title: "Parameters that the notation implies have no direction"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkFeatureValuationSpecialization
      - deriveIfActionUsageIfArgument
      - deriveTypeDirectedFeature
      - deriveTypeInput
      - deriveTypeOutput
      - deriveWhileLoopActionUsageUntilArgument
      - deriveWhileLoopActionUsageWhileArgument
      - validateParameterMembershipParameterDirection
      - validateRedefinitionDirectionConformance
    explanation: >-
      The three parameters of the send action Bakery::Bake::ring have no direction, though a
      ParameterMembership demands in (KerML 8.3.4.6.4). The export lists them as inputs all the
      same. Assignments, ifs, loops, triggers, the subject of a satisfy usage and the result of a
      filter's operand are alike.
  - title: "The condition of an if or a while is wrapped in a reference usage"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - deriveIfActionUsageIfArgument
      - deriveWhileLoopActionUsageUntilArgument
      - deriveWhileLoopActionUsageWhileArgument
    explanation: >-
      In Bakery::Bake the first parameter of if hot is a reference usage whose value is the
      expression. By SysML 8.2.2.17.7 the expression itself is the parameter, and the rules look for
      it there.
  - title: "An assignment has no membership for its referent"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAssignmentActionUsageReferentRedefinition
      - deriveAssignmentActionUsageReferent
      - validateAssignmentActionUsageReferent
    explanation: >-
      In Bakery::Bake::count the feature loaves is exported as the value of the target parameter.
      SysML 8.2.2.17.5 makes it the member of a plain Membership, which is the referent. The
      exported referent is the assignment itself.
  - title: "A trigger is exported as a second parameter of its accept action"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - deriveAcceptActionUsagePayloadArgument
      - deriveElementName
      - deriveInvocationExpressionArgument
      - validateInvocationExpressionOwnedFeatures
      - validateRedefinitionDirectionConformance
      - validateTriggerInvocationExpressionWhenArgument
    explanation: >-
      In Tides::Ferry::linger the trigger is a parameter that redefines receiver, and its argument
      is itself a parameter. SysML 8.2.2.17.4 makes the trigger the value of the payload, and the
      argument the value of a parameter. The condition of a when trigger must also be wrapped in a
      reference to an expression, and is not.
  - title: "A transition with a trigger has one parameter too few"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkTransitionUsagePayloadSpecialization, validateTransitionUsageParameters]
    explanation: >-
      Lighthouse::Lamp::kindle owns one parameter, named dusk, which redefines transitionLinkSource.
      SysML 8.2.2.18.3 makes two, and the second must subset the payload of the trigger (8.4.14.3).
  - title: "A message is not abstract"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateConnectorRelatedFeatures]
    explanation: >-
      The message Inn::Kitchen::call has no related features and is exported as concrete. SysML
      8.2.2.16 makes every message abstract, which is what lets it have none.
  - title: "A feature in a metadata body declares a name and redefines nothing"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateMetadataFeatureBody]
    explanation: >-
      In @Inspected { year = 1921; }, on Almanac::Tower::beacon, year is exported as a new feature
      of that name. SysML 8.2.2.27 makes it a redefinition of Inspected::year, with no declared
      name.
  - title: "The type of a feature ignores implied subsettings and keeps redundant types"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveFeatureType, validatePartUsagePartDefinition]
    explanation: >-
      Bakery::Bake::shop subsets Parts::parts, so KerML 8.3.3.3.4 gives it the type Part, but its
      exported type and partDefinition are empty. The results of feature references keep Anything
      beside a narrower type. The toolkit's API declines to give the type of shop, but the export
      states an empty list.
  - title: "Inherited members do not follow the exported specializations"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - deriveExpressionResult
      - deriveTypeInheritedMembership
      - validateConnectorBinarySpecialization
      - validateExpressionResultParameterMembership
      - validateNamespaceDistinguishibility
      - validateTriggerInvocationExpressionAfterArgument
    explanation: >-
      Most expressions, results and multiplicities list no inherited members, though they specialize
      library features that have some (KerML 8.3.3.1.10). So the argument in Tides::Ferry::linger
      has no unit. The invariant Canal::level lacks its inherited result, and Canal::Lock::surge
      also inherits the two ends of flowTransfers that flowTransfersBefore redefines.
  - title: "A root namespace lists no imported memberships"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveNamespaceImportedMembership]
    explanation: >-
      The file namespaces.sysml imports ScalarValues::Integer at its root. The export holds the
      import, but the root's importedMembership is empty (KerML 8.3.2.4.5).
  - title: "Directions are not reversed through a conjugated port"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveTypeInput, deriveTypeOutput]
    explanation: >-
      Mill::Stone::inlet is typed by ~Chute, so the out item grain is one of its inputs (KerML
      8.3.3.1.10). The export lists it as an output.
  - title: "A conjugation or an inverting names itself as its source"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - deriveFeatureOwnedFeatureInverting
      - deriveTypeDirectedFeature
      - deriveTypeInheritedMembership
      - deriveTypeOutput
    explanation: >-
      The featureInverted of the inverting in Garden::Bed::shed is that relationship itself, and so
      is the conjugatedType of the conjugation in Pond::Sink. Each must be the owner (KerML
      8.3.3.3.6, 8.3.3.1.2). So Sink has no supertype to get its features from.
  - title: "Effective names do not follow the naming feature"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveElementName]
    explanation: >-
      The ends of bindings are named thisThing and sameThing, though they redefine nothing (KerML
      8.3.3.3.4). The verified requirement in Harbour::Trial has no name, though it takes that of
      seaworthy, which it references (SysML 8.3.20.4).
  - title: "The ends of successions and bindings may vary in time"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveUsageMayTimeVary, validateFeatureIsVariable]
    explanation: >-
      The ends of the successions in Bakery::Bake have mayTimeVary and isVariable true. Both need an
      owner that specializes Occurrence (SysML 8.3.6.4), which a succession or a binding does not.
  - title: "A subject or a referent that is missing is exported as the element itself"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - deriveAssignmentActionUsageReferent
      - deriveFeatureReferenceExpressionReferent
      - deriveRequirementUsageSubjectParameter
    explanation: >-
      The viewpoint Inn::Kitchen::guest has no subject in the export, and its subjectParameter is
      guest itself. The rule gives null then (SysML 8.3.21.9). The toolkit uses the same placeholder
      for a missing referent.
  - title: "A constraint in an attribute definition is composite"
    whose: tool
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateAttributeDefinitionFeatures]
    explanation: >-
      The asserted constraint in Orchard::Harvest has isComposite true. SysML 7.7.2 makes every
      usage in the body of an attribute definition referential.
  - title: "The two rules on the featuring of a multiplicity contradict each other"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateFeatureMultiplicityDomain]
    explanation: >-
      The multiplicity of Bakery::Bake::hot has no featuring type, as the OCL of
      checkMultiplicityTypeFeaturing demands. This rule, like KerML 8.4.4.12.1, demands those of
      hot. No export can satisfy both.
  - title: "The binding of a feature reference can have no valid featuring type"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules: [checkConnectorTypeFeaturing]
    explanation: >-
      The guard of Bakery::Bake::whenHot binds hot, featured by Bake, to its own result, as KerML
      8.4.4.9.3 demands. The rule's prose allows an indirect featuring type, but its OCL needs one
      type that features both directly, and there is none.
  - title: "The grammar makes fewer parameters than the rules count"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAcceptActionUsageReceiverBindingConnector
      - checkTransitionUsageSourceBindingConnector
      - validateAcceptActionUsageParameters
      - validateTransitionUsageParameters
    explanation: >-
      Tides::Ferry::linger has no via, so SysML 8.2.2.17.4 gives it one parameter and its trigger
      one argument, where the rules need two. The guarded succession Bakery::Bake::whenHot gets no
      parameter (8.2.2.17.8), where they need one.
  - title: "The rules on an assignment need features that the grammar does not make"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkAssignmentActionUsageAccessedFeatureRedefinition
      - checkAssignmentActionUsageReferentRedefinition
      - checkAssignmentActionUsageStartingAtRedefinition
    explanation: >-
      The target parameter of Bakery::Bake::count owns no features. The rules need the two nested
      ones that SysML 8.4.13.7 shows, but the grammar (8.2.2.17.5) does not make them.
  - title: "The OCL for a guard asks for more than its prose"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules: [validateTransitionFeatureMembershipGuardExpression]
    explanation: >-
      The result of the guard of Bakery::Bake::whenHot subsets hot, a Boolean [1], and the prose of
      SysML 8.3.18.8 asks only for a Boolean. The OCL also needs the result to own a multiplicity,
      which nothing gives it.
  - title: "The rules on a satisfy usage need a binding that it need not own"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules:
      - checkSatisfyRequirementUsageBindingConnector
      - deriveSatisfyRequirementUsageSatisfyingFeature
    explanation: >-
      The satisfy usages in Harbour::quay export skiff as their satisfyingFeature, as written. The
      OCL looks for a binding that the usage owns, but SysML 8.4.17.3 says that the binding of the
      subject's value suffices, and the subject owns that.
  - title: "The OCL for a view's filter cannot select by metaclass"
    whose: specification
    build: sysml-toolkit-sdk@0.10.0
    rules: [deriveViewUsageExposedElement]
    explanation: >-
      Atlas::sketch filters by @SysML::PartUsage, and the toolkit exposes the three part usages, as
      SysML 7.26.2 describes. The OCL tests the filter only on metadata that an element owns through
      an Annotation, and so gives nothing.
