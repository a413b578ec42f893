"""The SQL of records, news and the lore of a whole game."""
