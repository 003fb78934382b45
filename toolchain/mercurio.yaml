repository: https://github.com/mercurio-labs/mercurio-host-adapters
language: Rust
package:
  kind: wheel
  name: mercurio-sysml
  binary: mercurio
releases:
  - label: "0.85.0"
    commit: a0654bcfae4512f525cb3aeec19f0860501b7da9
    source_url: https://github.com/mercurio-labs/mercurio-host-adapters/releases/tag/v0.85.0
    builds:
      linux-x86_64:
        package: "e3f85a3c72889e88258c86e3eb879e7dee138f433db67cd1dcdeebc5309fc289"
        binary: "c8302d0099429dec5a2a5b8e8039265bbd56d156b80f4885c0983813e99421e7"
      linux-aarch64:
        package: "a3181910eae14679ea3ec43cd97e0736e62bb42bb2f6762749db134a4dec5cd0"
        binary: "462c664c458c39aef7dbafe8d1b5b02441a394c253a7e77790b668f75da25ed2"
      macos-aarch64:
        package: "4458d1abad6431cc8126ac704d99bea6888df77c887618d55ef23f005988d776"
        binary: "f04b28f72a15125388db06a85318916b713f55862aded630ed817d6491edf20c"
      windows-x86_64:
        package: "9d407f0b8315d38b34e25a32e92d1ffa8bbc1f7e9c8de7ab8626c81b1baf1157"
        binary: "3dfe2433c0dd5a576d32a84f6d8dd4c371635da2db163c9201d9d25c3db7e547"
