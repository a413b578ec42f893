"""Parses and validates what games and scripts send."""
