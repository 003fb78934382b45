"""Reports, exports and queries generated from the ledger."""
