"""Pinned tools: what is known, how it is installed, and what is really on disk."""
