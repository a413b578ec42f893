"""Notes: what they are, and how they are added, superseded and trimmed."""
