"""Readers of models that adapters and methods share: names, values, tokens and exports."""
