"""Voices that need no Letta."""
