"""Erasure, session memory and archival."""
