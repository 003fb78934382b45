"""The specification documents: their text, the quote check and the catalogue of rules."""
