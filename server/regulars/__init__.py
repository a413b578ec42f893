"""A memory service for the NPCs of Roblox games."""
