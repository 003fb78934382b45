# Misprints of bnf/*-textual-bnf.kebnf in SysML-v2-Release 2026-04. The repairs are model-written.
# A fragment is matched with its white space collapsed. SysML inherits KerML's repairs.
repairs:
  - notation: KerML
    production: FunctionOperationExpression
    fragment: InvocationTypeMember
    replacement: InstantiatedTypeMember
    support: No production has that name. InvocationExpression names its function with InstantiatedTypeMember.
  - notation: KerML
    production: MetaclassificationExpression
    fragment: ClassificationTestOperator
    replacement: MetaclassificationTestOperator
    support: Nothing else uses MetaclassificationTestOperator, so `@@` of KerML Table 5 could not be written.
  - notation: KerML
    production: LibraryPackage
    fragment: "'standard' )"
    replacement: "'standard' )?"
    support: It sets a flag, and KerML 7.4.14 keeps `standard` for the standard libraries.
  - notation: SysML
    production: LibraryPackage
    fragment: "'standard' )"
    replacement: "'standard' )?"
    support: It sets a flag, and KerML 7.4.14 keeps `standard` for the standard libraries.
  - notation: SysML
    production: FilterPackage
    fragment: FilterPackageImport
    replacement: ImportDeclaration
    support: No production has that name. KerML's FilterPackage has ImportDeclaration in this place.
  - notation: SysML
    production: FramedConcernUsage
    fragment: CalculationUsageDeclaration
    replacement: ConstraintUsageDeclaration
    support: No production has that name. ConcernUsage is declared with ConstraintUsageDeclaration.
  - notation: SysML
    production: DefinitionElement
    fragment: "| FlowDefinition"
    replacement: "| AllocationDefinition | FlowDefinition"
    support: Nothing uses AllocationDefinition, though SysML 7.15.2 declares one.
  - notation: SysML
    production: AnnotatingElement
    fragment: MetadataFeature
    replacement: MetadataUsage
    support: MetadataFeature is KerML's, and nothing uses SysML's MetadataUsage.
  - notation: SysML
    production: ExpressionBody
    fragment: FunctionBodyPart
    replacement: CalculationBodyPart
    support: KerML's body would let every KerML declaration into a SysML expression, and no usage.
  - notation: SysML
    production: EntryTransitionMember
    fragment: "'then' ownedRelatedElement += TargetSuccession"
    replacement: "'then' ConnectorEndMember"
    support: TargetSuccession has a `then` of its own, and SysML 7.18.2 writes only one.
  - notation: SysML
    production: FlowEndSubsetting
    fragment: "[QualifiedName]"
    replacement: "[QualifiedName] '.'"
    support: The other alternative ends in a dot, as does KerML's FlowEnd.
  - notation: SysML
    production: ForVariableDeclarationMember
    fragment: UsageDeclaration
    replacement: ForVariableDeclaration
    support: Nothing uses ForVariableDeclaration, which derives the same text.
  - notation: SysML
    production: SatisfyRequirementUsage
    fragment: "'assert' ( isNegated ?= 'not' )"
    replacement: "'assert'? ( isNegated ?= 'not' )?"
    support: SysML 7.21.4 writes `satisfy` without either word.
  - notation: SysML
    production: SendNode
    fragment: ActionUsageDeclaration?
    replacement: ActionNodeUsageDeclaration?
    support: SysML 7.17.7 starts a named send action with `action`, as SendNodeDeclaration does.
  - notation: SysML
    production: CaseBodyItem
    fragment: ActionBodyItem
    replacement: CalculationBodyItem
    support: A case is a calculation, and SysML 7.23.2 gives one a `return` parameter.
  - notation: SysML
    production: OccurrenceUsagePrefix
    fragment: BasicUsagePrefix ( isIndividual ?= 'individual' )? ( portionKind = PortionKind { isPortion = true } )?
    replacement: ( EndUsagePrefix | BasicUsagePrefix 'individual'? PortionKind? )
    support: SysML 7.13.2 declares ends with `end part`.
  - notation: SysML
    production: DefaultReferenceUsage
    fragment: RefPrefix
    replacement: ( 'end' | RefPrefix )
    support: SysML 7.13.1 declares ends with `end` and no other keyword.
