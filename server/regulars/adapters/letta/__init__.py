"""Letta's two forms, which share no protocol."""
