"""A conformance-testing ledger for SysML v2 tools."""
