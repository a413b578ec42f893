"""Embedding models, for the `semantic` extra."""
