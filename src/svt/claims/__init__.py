"""Authoring and reviewing claims."""
