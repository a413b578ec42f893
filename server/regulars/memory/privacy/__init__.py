"""What forgetting a player does to lines and notes."""
