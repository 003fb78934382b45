# The wheel does not name its commit, so the start of the binary's digest stands for one.
# It has no library, and is given that of the newest Pilot: `library` is the digest of that.
repository: https://github.com/jade-codes/syster-cli
language: Rust
package:
  kind: wheel
  name: syster-cli
  binary:
    linux: syster_cli-{version}.data/scripts/syster
    windows: syster_cli-{version}.data/scripts/syster.exe
releases:
  - label: "0.5.1a0"
    commit: 4c02f1b19efe8386e92df167d4552c9b0f550ae3
    source_url: https://github.com/jade-codes/syster-cli
    builds:
      linux-x86_64:
        package: "4e5e3c60e7d9774295d4d019b91aeadff005fb1603d2dcc8e3a6eb314643dd62"
        binary: "4c02f1b19efe8386e92df167d4552c9b0f550ae316ee600b7a82a772b3b2f059"
        library: &library "343c1f5c85e1525878c60e3b129667e05085cd1ba2a97d59146aab8d69cde8c1"
      linux-aarch64:
        package: "cd25471b4d7a1ac3b52a4b912188449cb81a9a5a5a78bf674778794982e63758"
        binary: "3903337b1407bc09e7872bfff3dc648948f37a71a59faca6d3d31ba471407a54"
        library: *library
      macos-x86_64:
        package: "0ef487f816bf3f97b9a4e56f57100b18879f8b7239daa8471acd98b85b0df999"
        binary: "9869515f760163d30a300942d8e02c16a3581db2879e4a2504165186e8374a13"
        library: *library
      macos-aarch64:
        package: "a2257531e77185e902300f9ff05b2d05e9c3362243d9e6647f5fc27012aaf146"
        binary: "0df65d447f1ce71870f1b004a8523704bdc326eb11e12f9b6465a6b0f5c127c2"
        library: *library
      windows-x86_64:
        package: "5947c1abeb236706e0d67c3ffeff5379c5ae6af313f3b9a6b9545b4578ada639"
        binary: "88a04c70ef69d4fce6def6cbc087eab64bc173ef896dfc3010c09f029054ca7f"
        library: *library
