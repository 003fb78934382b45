"""The published grammars: reading them, making sentences of them, and parsing with them."""
