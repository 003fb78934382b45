"""Adapters for SysML v2 tools: they run a tool and parse its output, but never judge it."""
