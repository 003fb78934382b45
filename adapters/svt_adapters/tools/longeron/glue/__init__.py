"""What the bridge calls. It imports longeron, so it runs only in the tool's own process."""
