"""What earlier imports have brought."""

from collections.abc import Collection, Sequence

from regulars.memory.events import Event
from regulars.memory.groups.imported_logs import StoredLine
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import receipt_key
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def unseen(connection: Connection, game: str, server: str, events: Sequence[Event]) -> list[Event]:
    asked = [event.npc for event in events], [receipt_key(server, event.id or "") for event in events]
    seen = {position for (position,) in await connection.fetch(SQL["seen"], game, *asked)}
    return [event for position, event in enumerate(events, 1) if position not in seen]


async def before_meeting(connection: Connection, game: str, npcs: list[str], players: list[str]) -> float | None:
    """Return a time just before one of these NPCs first met one of these players, if any has."""
    found: float | None = await connection.fetchval(SQL["before_meeting"], game, npcs, players)
    return found


async def lines_on(connection: Connection, game: str, npc: str, servers: Collection[str]) -> list[StoredLine]:
    return [StoredLine(*row) for row in await connection.fetch(SQL["lines"], game, npc, list(servers))]
