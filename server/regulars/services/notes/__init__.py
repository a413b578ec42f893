"""Compaction and notes."""
