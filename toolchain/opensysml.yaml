# `builds` are the kernel wheels. `other_binaries` are the digests of sysml-grpc that the
# `opensysml` client package publishes for the same release.
repository: https://github.com/Open-MBEE/OpenSysML
language: Go
release_page: /releases/tag/v{label}
package:
  kind: wheel
  name: jupyter-opensysml-kernel
  binary:
    linux: jupyter_opensysml_kernel/bin/sysml-jupyter-kernel
    macos: jupyter_opensysml_kernel/bin/sysml-jupyter-kernel
    windows: jupyter_opensysml_kernel/bin/sysml-jupyter-kernel.exe
# A release that has no kernel wheel is reached through its gRPC server.
assets:
  linux-x86_64: sysml-grpc-linux-amd64
  linux-aarch64: sysml-grpc-linux-arm64
  macos-x86_64: sysml-grpc-darwin-amd64
  macos-aarch64: sysml-grpc-darwin-arm64
  windows-x86_64: sysml-grpc-windows-amd64.exe
releases:
  - label: "0.10.0"
    commit: 08ef397841767b829e492bbecf6d723483b4421e
    source_url: https://github.com/Open-MBEE/OpenSysML/releases/tag/v0.10.0
    builds:
      linux-x86_64:
        package: "6b583c67cd74f713a47a223969401fc02ce44173b789b9bbf8830b4b7696b40f"
        binary: "c679127b17e9918b70813ae76954af6d14f427f5ae4a0fb4ff8f87d3ced2e6f4"
      linux-aarch64:
        package: "396657a5c538db7b574759a5946f02261fa8f3adf6b0428d575852386df329c3"
        binary: "b7a5550b4b3ffd1fdc0afcb1e81bc0cfd3493137d218101984a953aec9c19ef4"
      macos-x86_64:
        package: "924a2d48c908c9a4516e1ab48914eb5cfe5c29dd7a1406acedbf538862fdb8bf"
        binary: "b963394de2dbe9016e9fc9d891066e9cac56b9111958f67bb97e09c5d0311b85"
      macos-aarch64:
        package: "9406c857e4cbf0004ad85f3d17930446176e006e99f30cbb86af85c3e9875ff6"
        binary: "937b7d9594b70fd7f94f82293ae2f1c13a7bdccf8d6f4481879333ca81b69da5"
      windows-x86_64:
        package: "86635634655e4a896a2b6f865cde09b5714945427a6fdb2490bea57f5b61bbbb"
        binary: "35205d31051b4736b63fa740361f49e62dcece87cd39fd2f79e759e365e301e4"
    other_binaries:
      linux-x86_64: "bf78a702360435d0a8c31da5940741c4e10634715bc898459fa76e715fefe0ae"
      linux-aarch64: "46ae0a1d6740d4c0ea6d8337c306f5361412931c773a2fbbaf9e9597204875d2"
      macos-x86_64: "3df0b81ec095c957619ea5f3c4b661b41882b4cdf348a6118f60233cad83fdab"
      macos-aarch64: "eeadd204e007dd3fd9e8cc001bb37ef6cafa1f6736df36fa5c6a8268e005b334"
      windows-x86_64: "87b2d29941d7b05fc5afebc4075a2847adcec2f7017a231451097b84f5e7a6ed"
  - label: "0.10.1"
    commit: 1c45b6e1749fc8adc9b82d4af22fbe180b56a0e2
    source_url: https://github.com/Open-MBEE/OpenSysML/releases/tag/v0.10.1
    builds:
      linux-x86_64:
        package: "adb0787450660f594ce60e32ca9290f3114ce3abbf6be5857a7747acb9ba9761"
        binary: "cdc4e8f9a1e4a57873006fed0da878e5976dac163e4595e05a9097009a74525d"
      linux-aarch64:
        package: "f382ed557b289cda461875ffa2a856aaed8b26c40a060f3efb042983e3ff23eb"
        binary: "eb63291bafe04eb2d13fbcf92968b5c907a5030e1caf85145713302a046457ca"
      macos-x86_64:
        package: "ba2475789e839cbf835a1922f72b236cd4b8cacec87dfe2cc9f1f53def596d17"
        binary: "fd8041a27f7964bb566482da79dff5ed128a5ed0bc4cfb99c4cb5f5c4b9786eb"
      macos-aarch64:
        package: "f3e6e8864b3beec5f12cec03d42f2bc9fedd923b5adfb61f2bd5318cae86da45"
        binary: "6fe99ae8b0b12486747e0aca52ef763c463155aa5d0d27e47e8e616b10ae40c7"
      windows-x86_64:
        package: "b75b030577211dcc26773445e142916d09dd4dd9e00643b3de26e11277ccbf04"
        binary: "6fb548175c825ab9955311a2d8f5444f57bbcefdb0455e13a48db1a57f1626a1"
    other_binaries:
      linux-x86_64: "1469eb7516a439fc372bc99812bf8bb5b4d2fb1b7279af29b2f055d6edbd1134"
      linux-aarch64: "0d8cb393e9bc3cfaf415d923d230b01a07feb455dd7a38c1fdd8306d3a20fcbb"
      macos-x86_64: "1dda8b2e340d95648c0bbb6df0f019c2e25c784ad73a5a9b3adce505d54d1be4"
      macos-aarch64: "1a0a03d46979be54273b1e3a76fee69412989b769809996a6fee51229c79122c"
      windows-x86_64: "28fc5040cbfa4852200765c0d5f4a23bef2b4a7996babff89cbcda7492b1db73"
  - label: "0.11.0"
    commit: ddf4df00037d6ddbfb1fa9d743a4389f75c9e2dc
    source_url: https://github.com/Open-MBEE/OpenSysML/releases/tag/v0.11.0
    builds:
      linux-x86_64:
        package: "55297fc8b5cb41abff5ac224b0c0fc69d9ffa614a216e6cd1402be9a46646790"
        binary: "b13373a3e8e9c096036be20a0e595495c4cd4f7d45ed29fe00986e700c036a8e"
      linux-aarch64:
        package: "e7c94500c26bc1aba20e95c948223a8f21bdad30a5c1b52ce715d93d81417a56"
        binary: "95eaf07908a75147c3d4f10021d79c995d00545c1356f8def68cfa962783ed76"
      macos-x86_64:
        package: "42ef224f9dc24885f14cdfeea1f3557c28bd441d4517d3a3b204310e21f1d518"
        binary: "b605a8b8c9a8982107c831d3ec81a39f1063f13a23faa956cc1da0582a5073cd"
      macos-aarch64:
        package: "df31444bfe255f400aa5a18960c8e9b07b75982c903fa10c64926f8aa718f3bd"
        binary: "d8b4021d51cba5c2d0b27b28ae664c3bdc7f86bc3f8814c84d42ec2c388098a3"
      windows-x86_64:
        package: "cb82ee18c2326f57331d26b266cf50cc37b677dc4326d283c6b909fe7101825f"
        binary: "45ac349454723e8b8d6dfb7608eb5bff148d8868a6ecebe4348668abbb273f7e"
    other_binaries:
      linux-x86_64: "d290a7cdb2389eade2f1ff6dc67339c78188f8c0ad42a19b4118b712f10d688e"
      linux-aarch64: "52519c6eae944787caeb6a41937a84e3daa91cc69b20691cc2836e1600da2256"
      macos-x86_64: "d6547166b870ed866fa20409a4b5d7b5b793935288199ae4b90975326f9d2bc0"
      macos-aarch64: "730a604976003162ab96d073b136ae49fffa040e627e4e23a5009ae8e296ca9a"
      windows-x86_64: "953a99efa627c12152f3b148175a014332995c2a6a6f6cb5c69a0e45bdd82919"
