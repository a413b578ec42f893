"""The SQL of search and contexts."""
