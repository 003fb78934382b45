"""`svt interchange`: measure what models lose when they pass between tools."""
