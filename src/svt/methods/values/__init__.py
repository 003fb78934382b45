"""Expected values: reading them from a case, and comparing them with a tool's."""
