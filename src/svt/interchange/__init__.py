"""The survey of what models lose on their way between tools."""
