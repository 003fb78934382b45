"""mercurio."""
