"""Public corpora, read from a user's own checkout as cases whose expectations are theirs."""
