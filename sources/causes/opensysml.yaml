# Why rules fail on OpenSysML's exports of the witness models. One entry is one cause.
labelled_by: model
causes:
  - title: "Relationships have an owner and an owning namespace"
    whose: tool
    build: opensysml@0.11.0
    rules: [deriveElementOwner, deriveOwningNamespace]
    explanation: >-
      The import in Bakery has no owningRelationship, so it has no owner and no owningNamespace
      (KerML 8.3.2.1.2). The export gives the package for both. It also gives an owner to
      memberships and other owned relationships.
  - title: "A membership is given as the owner of its member"
    whose: tool
    build: opensysml@0.11.0
    rules: [deriveElementOwner]
    explanation: >-
      The owner of the entry action Lighthouse::Lamp::polish is the state definition, and that of
      the filter condition in Almanac::Checked is the package (KerML 8.3.2.1.2). The export gives
      the membership between them.
  - title: "The lists of owned members and features leave some out"
    whose: tool
    build: opensysml@0.11.0
    rules:
      - deriveNamespaceOwnedMember
      - deriveTypeOwnedFeatureMembership
      - deriveTypeOwnedFeature
      - deriveElementQualifiedName
      - deriveTransitionUsageSuccession
    explanation: >-
      Lighthouse::Lamp owns its entry action, its transition kindle owns a succession, and an if
      action owns its condition, each through an exported membership. The export leaves these and
      others out of ownedMember, ownedFeature or ownedFeatureMembership (KerML 8.3.2.4.5,
      8.3.3.1.10). The qualifiedName and succession that it gives then contradict those lists.
  - title: "An about clause makes no Annotation"
    whose: tool
    build: opensysml@0.11.0
    rules: [deriveAnnotatingElementAnnotatedElement]
    explanation: >-
      Almanac::Reminder is about Tower and Shelf, so it must own an Annotation for each (SysML
      8.2.2.4). The export names both in annotatedElement but holds no Annotation, and without one a
      comment is about its namespace.
  - title: "Parameters that the notation implies have no direction"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateParameterMembershipParameterDirection]
    explanation: >-
      The condition and branches of an if action in Bakery::Bake, the events of a message and the
      subject of a satisfy usage are owned through ParameterMemberships. So their direction must be
      in (KerML 8.3.4.6.4). The export gives them none.
  - title: "The payload of an accept action is an output"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateParameterMembershipParameterDirection, deriveAcceptActionUsageReceiverArgument]
    explanation: >-
      The payload of Bakery::Bake::hear is its first input, whether it is in, by the rule, or inout,
      by SysML 8.4.13.6. The export makes it out. The receiver is then the first input, and there is
      no second argument.
  - title: "A for loop has no loop variable"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateForLoopActionUsageLoopVariable]
    explanation: >-
      The loop `for tray in loaves` in Bakery::Bake must own tray as its first feature, a
      ReferenceUsage (SysML 8.2.2.17.7). The export has no element for it, only its name under the
      tool's own key sysx:loopVariable.
  - title: "An assignment has no membership for its referent"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateAssignmentActionUsageReferent]
    explanation: >-
      Bakery::Bake::count assigns to loaves, so it must have a plain Membership of that feature
      (SysML 8.2.2.17.5). The export has it own an expression that refers to loaves instead.
  - title: "A connection definition is not sufficient"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateConnectionDefinitionIsSufficient]
    explanation: >-
      Every ConnectionDefinition, such as Mill::Feeds, must have isSufficient = true, which is also
      its default (SysML 8.3.13.3). The export has false.
  - title: "An objective is not composite"
    whose: tool
    build: opensysml@0.11.0
    rules: [validateObjectiveMembershipIsComposite]
    explanation: >-
      The objective Harbour::Survey::sound must be composite (SysML 8.3.22.4). The export has
      isComposite false, and gives it the direction in.
