# The wheel does not name its commit, so the start of the binary's digest stands for one.
repository: https://github.com/mycr0ft/sysmlpy
language: Python
package:
  kind: wheel
  name: sysmlpy
  binary: sysmlpy
releases:
  - label: "0.97.1"
    commit: 5b83f7ce9f23b79e98b1ced9618ee88155b0f0a8
    source_url: https://github.com/mycr0ft/sysmlpy
    builds:
      any:
        package: "b1f81b5deec52ac6d0a0c41776c03a45c1191a104fd95f6437cf2ab2e25166e3"
        binary: "5b83f7ce9f23b79e98b1ced9618ee88155b0f0a89a3b274121ca7b29587d8091"
