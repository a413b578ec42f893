"""What a voice is told, and what Letta may keep."""
