"""What earlier imports have brought."""

from collections.abc import Sequence

from regulars.memory.events import Event
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import receipt_key
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def unseen(connection: Connection, game: str, server: str, events: Sequence[Event]) -> list[Event]:
    asked = [event.npc for event in events], [receipt_key(server, event.id or "") for event in events]
    seen = {position for (position,) in await connection.fetch(SQL["seen"], game, *asked)}
    return [event for position, event in enumerate(events, 1) if position not in seen]
