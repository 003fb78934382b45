# The label and the commit are those of the toolkit inside the wheel; `version` is the wheel's.
# The library in the Windows wheel has other line ends, and so another digest.
repository: https://github.com/Open-MBEE/sysml-toolkit
language: Rust
package:
  kind: wheel
  name: sysml
  binary:
    linux: sysml/_native/libsysmlv2_abi.so
    macos: sysml/_native/libsysmlv2_abi.dylib
    windows: sysml/_native/sysmlv2_abi.dll
  library: sysml/stdlib
releases:
  - label: "0.10.0"
    version: "0.1.0"
    commit: af10d06e9a2ab5a1eafac6f5296004d2c34c6d79
    source_url: https://github.com/Open-MBEE/sysml-toolkit/commit/af10d06e9a2ab5a1eafac6f5296004d2c34c6d79
    builds:
      linux-x86_64:
        package: "6a7e7a51108eff53dba45eb8986b445bdbd63df49b7397bc12af24dd9b2e3f55"
        binary: "3f73863699f0f5c82662969439dc040ca4108be86041fe3d905087478bb37194"
        library: "a21fa51a8c7ab9004722bf654e61865a16f15d683a11d2f243985856c224c9db"
      macos-x86_64:
        package: "a4ddf16669afbc856d9ba539e2c876cc925482faea9e6b83a634b4f87ca70057"
        binary: "cb4b90bc5a7da48895388fc454385b61124875fd1dc795c52b7421a7e10eca8a"
        library: "a21fa51a8c7ab9004722bf654e61865a16f15d683a11d2f243985856c224c9db"
      macos-aarch64:
        package: "5a74cbd0f58d59c64f09d6b967f7da48e56b089076ffe7d1cf575138707ccfdb"
        binary: "74b1001811d04dc07b1f1202c572459bbabfd47f9e3db207f76ebfac8ccc3b9f"
        library: "a21fa51a8c7ab9004722bf654e61865a16f15d683a11d2f243985856c224c9db"
      windows-x86_64:
        package: "630b155f7637ce4dc9f782a460eace1e95d7511e269d2accc308f7b97ea624be"
        binary: "934fbd75e726a83606e61b0a84fe505d28b3d520ed6a0198f776637d95e1e7ed"
        library: "536a33f762621bd5575cd40921ac0c9176876c8258e1827d0e7cf88b1a89e0ab"
