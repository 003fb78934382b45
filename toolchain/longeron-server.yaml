# The API server in the wheel of longeron.yaml. It is tested as an implementation of its own.
repository: https://github.com/sanbales/longeron
language: Python
package:
  kind: wheel
  name: longeron
  binary: longeron
releases:
  - label: "0.11.0"
    commit: d329370c73165665e89d6468af5dc9ec5d1ffccc
    source_url: https://github.com/sanbales/longeron
    builds:
      any:
        package: "a2f7718db8052bfe4e8f87613be31b212973cd1232f89155110fb21d066c29f5"
        binary: "d329370c73165665e89d6468af5dc9ec5d1ffcccfb049b83a73d24f750c99b57"
