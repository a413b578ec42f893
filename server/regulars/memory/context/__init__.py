"""The briefing that an NPC is given."""
