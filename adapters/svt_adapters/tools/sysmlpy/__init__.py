"""sysmlpy, a Python package that parses both notations and analyzes SysML."""
