"""syster."""
