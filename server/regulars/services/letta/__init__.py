"""The link to Letta."""
