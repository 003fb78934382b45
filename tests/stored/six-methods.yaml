written_by: model
intents:
  - {id: doors, question: 'What of doors?', concerns: admissibility}
  - {id: values, question: 'What of values?', concerns: posterior-state}
citations:
  - {id: door, document: kiln, section: '1.1', page: '1', quote: A kiln must have a door.}
  - id: one-objective
    rule: validateCaseDefinitionOnlyOneObjective
    quote: A CaseDefinition must have at most one featureMembership that is a ObjectiveMembership.
cases:
  - id: accepted
    description: A kiln with a door is accepted.
    intent: doors
    grounds: [door]
    category: kilns
    method: structural-check
    expected: clean
    files: {model.sysml: "package Kiln {\n    part def Door;\n}\n"}
  - id: rejected
    description: A door of an unknown type is rejected.
    intent: doors
    grounds: [door]
    category: kilns
    method: structural-check
    expected: violated
    phase: resolution
    places: [model.sysml:3]
    files: {model.sysml: "package Kiln {\n    part def Door;\n    part front : Missing;\n}\n"}
    twin: {model.sysml: "package Kiln {\n    part def Door;\n    part front : Door;\n}\n"}
  - id: another-rule
    description: This model has one objective, and a variant outside a variation.
    intent: doors
    grounds: [one-objective]
    method: structural-check
    expected: violated
    phase: validation
    places: [model.sysml:2]
    warning_suffices: true
    files: {model.sysml: "package Kiln {\n    case def Firing { objective hot; variant part p; }\n}\n"}
    twin: {model.sysml: "package Kiln {\n    case def Firing { objective hot; }\n}\n"}
  - id: value
    description: The door is 2.5 wide.
    intent: values
    grounds: [door]
    method: constraint-eval
    subject: Kiln
    expression: width
    expected: 2.5
    tolerance: 0.01
    files: &wide {model.sysml: "package Kiln {\n    attribute width = 2.5;\n}\n"}
  - id: states
    description: The door opens.
    intent: values
    grounds: [door]
    method: state-execution
    subject: Kiln::Door
    events: [Pull]
    expected: [shut, open]
    files:
      model.sysml: "package Kiln {\n    item def Pull;\n    state def Door { entry; then shut; state shut; state open;\n        transition first shut accept Pull then open; }\n}\n"
  - id: targets
    description: The front door redefines the width.
    intent: values
    grounds: [door]
    method: reference-resolution
    resolves: [{subject: 'Kiln::front::@0', targets: ['Kiln::Door::width']}]
    files:
      model.sysml: "package Kiln {\n    part def Door { attribute width; }\n    part front : Door { attribute :>> width; }\n}\n"
  - id: cycle
    description: The door survives an export.
    intent: values
    grounds: [door]
    method: interchange-cycle
    via: json
    expected: lossless
    facts: ['Kiln::front typing Kiln::Door']
    files: {model.sysml: "package Kiln {\n    part def Door;\n    part front : Door;\n}\n"}
  - id: question
    description: How wide is the door, and what is it made of?
    intent: values
    grounds: [door]
    method: model-query
    subject: Kiln
    answer_schema:
      width: {type: Float, expected: 2.5, expression: width}
      material: {type: Str, expected: brick}
    files: *wide
