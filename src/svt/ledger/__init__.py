"""The ledger on disk: Turtle segments, the gate, the index, verification and migration."""
