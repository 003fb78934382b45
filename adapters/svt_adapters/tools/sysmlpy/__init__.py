"""sysmlpy."""
