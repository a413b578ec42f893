"""The SQL of the link to Letta."""
