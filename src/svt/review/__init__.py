"""The review: a person reads claims in the terminal, one screen each, and answers."""
