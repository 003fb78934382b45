"""What a model loses on its way round a cycle of tools. Nothing here does I/O."""
