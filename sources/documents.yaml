# The editions that svt knows. An edition is one exact file: the same version may exist as several.
#
# url:         where the publisher offers the PDF, below the address on its cover
# page_offset: a page's position in the file, less its printed number
- id: formal-2026-03-01
  number: formal/2026-03-01
  title: Kernel Modeling Language (KerML), Version 1.0
  sha256: 3bcc96f989bfa9d05cd28e026df3351b795fe8d494187b87bff3db7d96373697
  local_path: sources/local/formal-26-03-01.pdf
  url: https://www.omg.org/spec/KerML/1.0/PDF
  where: >-
    https://www.omg.org/spec/KerML/1.0/, or doc/1-Kernel_Modeling_Language.pdf
    in Systems-Modeling/SysML-v2-Release at tag 2026-04
  page_offset: 26

- id: formal-2026-03-02
  number: formal/2026-03-02
  title: "OMG Systems Modeling Language (SysML), Version 2.0, Part 1: Language Specification"
  sha256: 46e6c0476a6f1f34f367d57e039d56659bff75e41d2e4b3d37ca4cadea84a83a
  local_path: sources/local/formal-26-03-02.pdf
  url: https://www.omg.org/spec/SysML/2.0/Language/PDF
  where: >-
    https://www.omg.org/spec/SysML/2.0/, or doc/2a-OMG_Systems_Modeling_Language.pdf
    in Systems-Modeling/SysML-v2-Release at tag 2026-04
  page_offset: 32

- id: formal-2026-03-04
  number: formal/2026-03-04
  title: Systems Modeling Application Programming Interface (API) and Services, Version 1.0
  sha256: 1a93ffb9214573ec38b00b89f7ce4c7b7ff6559ccbff534a6a97e08e1f145e0a
  local_path: sources/local/formal-26-03-04.pdf
  url: https://www.omg.org/spec/SystemsModelingAPI/1.0/PDF
  where: >-
    https://www.omg.org/spec/SystemsModelingAPI/1.0/, or doc/3-Systems_Modeling_API_and_Services.pdf
    in Systems-Modeling/SysML-v2-Release at tag 2026-04
  page_offset: 14

# Known only by the hash that Open-MBEE/sysmlv2-testing pins.
- id: kerml-1-1-beta2
  number: KerML v1.1 Beta 2 (Release 2026-07) — no OMG document number assigned (beta)
  title: Kernel Modeling Language (KerML)
  sha256: e8b7f33d9dac1a3fdd4eaa64b052608a989b92c580de91fdadb7038d33df99af
  local_path: sources/local/kerml-1.1-beta2.pdf
  url: null
  where: look in doc/ of Systems-Modeling/SysML-v2-Release at release 2026-07
  page_offset: null
