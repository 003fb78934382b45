"""Shrinking a model. `reducer.py` and `edits.py` know no tool and no ledger."""
