"""Import cases from a local checkout of a public corpus, with the corpus's own expectations."""
