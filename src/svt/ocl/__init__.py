"""The specification's OCL rules: parsed, type-checked, compiled and run on exports. It is pure."""
