"""longeron, a Python package that checks, evaluates, simulates and exports SysML."""
