"""What the game vouches for: values, quests, standing and news."""
