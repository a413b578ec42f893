"""Finding and ranking the lines that bear on a question."""
