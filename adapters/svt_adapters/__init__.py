"""Adapters for SysML v2 tools, and the comparators that judge what they observe."""
