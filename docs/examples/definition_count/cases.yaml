intents:
  - id: definitions-declared
    question: Which definitions does a package declare?
    concerns: posterior-state
cases:
  - id: two-part-definitions
    description: A package that declares two part definitions has two.
    intent: definitions-declared
    method: definition-count
    keyword: part
    count: 2
    files:
      model.sysml: |
        package Kiln {
            part def Door;
            part def Shelf;
            port def Vent;
        }
