"""longeron."""
