"""Asking a language model, with tools over MCP. It is the subject under test, never a judge.

Nothing here can reach an answer key, and nothing that runs, compares or records imports it.
Most of it needs the extra `svt[assistants]`.
"""
