# What the server of longeron imports. Each release is pinned by hash in the .txt file of this name and its label.
package:
  kind: requirements
releases:
  - label: "0.11.0"
