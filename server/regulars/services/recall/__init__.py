"""Search and contexts."""
