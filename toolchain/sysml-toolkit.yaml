# The release CLI. No release is listed, because no digest of its binary has been verified.
# It is downloaded only when it is asked for by name and version.
repository: https://github.com/Open-MBEE/sysml-toolkit
language: Rust
release_page: /releases/tag/v{label}
assets:
  linux-x86_64: x86_64-unknown-linux-gnu
  linux-aarch64: aarch64-unknown-linux-gnu
  macos-x86_64: x86_64-apple-darwin
  macos-aarch64: aarch64-apple-darwin
  windows-x86_64: x86_64-pc-windows-msvc
