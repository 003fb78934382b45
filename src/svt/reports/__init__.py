"""Everything that is compiled from the ledger."""
