"""The test methods."""
