"""The SQL of taking in events."""
