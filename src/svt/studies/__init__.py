"""Imported answers, sealed cases and pre-registered studies."""
