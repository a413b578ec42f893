"""The SQL of replies."""
