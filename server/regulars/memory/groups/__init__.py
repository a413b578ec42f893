"""Who is near an NPC on one server, and what each event does to that."""
