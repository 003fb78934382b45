"""Bring your own model: check it, shrink a disagreement, and look for new ones."""
