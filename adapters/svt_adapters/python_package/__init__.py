"""What the tools that are Python packages share. None is imported into svt's own process."""
