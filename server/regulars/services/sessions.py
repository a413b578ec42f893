"""`memory_span: session`."""

from regulars.postgres.database import Link


async def end_sessions(link: Link, game: str, server_id: str, participant: str | None, at: float) -> None:
    """Forgets the player who quit, or with None all of a closed server's players, for each NPC of that span."""
