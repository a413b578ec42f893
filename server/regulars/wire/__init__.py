"""The forms in which games and scripts send things, and what they mean."""
