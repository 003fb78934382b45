repository: https://github.com/Systems-Modeling/SysML-v2-Pilot-Implementation
language: Java
package:
  kind: conda
  channel: conda-forge
  name: jupyter-sysml-kernel
  binary: share/jupyter/kernels/sysml/jupyter-sysml-kernel-{version}-all.jar
  library: share/jupyter/kernels/sysml/sysml.library
# The rules are read from this release's jar, and the standard library from its export.
metamodel:
  release: "0.57.0"
  path: model/SysML_xmi.uml
  sha256: "9af2918e38a3b3957323f0db7b0f6ba7f8ea30e03d666a55fb340a6b8a2f916d"
releases:
  - label: "0.56.0"
    commit: e240af334b80a16851747a59eb8acbcbb06f3626
    source_url: https://github.com/Systems-Modeling/SysML-v2-Pilot-Implementation/releases/tag/2026-01
    builds:
      any:
        package: "4e9821e2bd499d0ee94e9cd832686279f50305c484fb63678b632730bdf80100"
        binary: "d9ee3432b680ceaad3a66796e10b250481b694d79d43ca2128756a40ac8d8667"
        library: "343c1f5c85e1525878c60e3b129667e05085cd1ba2a97d59146aab8d69cde8c1"
  - label: "0.57.0"
    commit: fc3c14af5b31801309a62fa13ce9b7ef4ac1a1b7
    source_url: https://github.com/Systems-Modeling/SysML-v2-Pilot-Implementation/releases/tag/2026-02
    builds:
      any:
        package: "8d6ac883fc68d5b313a6db5558cb7a1147f0e34bd33ba6c9a5898f6a17c23ccc"
        binary: "8fb922ffb5a05e899a75f60dec5497d669a06ef36160245a3cd987ef9364c34e"
        library: "343c1f5c85e1525878c60e3b129667e05085cd1ba2a97d59146aab8d69cde8c1"
