"""Finds a line by the id of its event."""

from collections.abc import Iterable

from regulars.memory.journal import Line
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import receipt_key
from regulars.postgres.journal import posted_line
from regulars.postgres.screening import Screen, with_screening
from regulars.postgres.sql import statements

_LINE = with_screening(statements(__file__)["line_of_event"])


async def find_line(connection: Connection, game: str, npc: str, server: str, event_id: str) -> Line | None:
    """Return the line that an event became, as it was posted, while the event's id is remembered."""
    row = await connection.fetchrow(_LINE, game, npc, server, receipt_key(server, event_id))
    return posted_line(row) if row else None


async def find_screened_lines(
    connection: Connection, screen: Screen, game: str, npc: str, server: str, event_ids: Iterable[str]
) -> dict[str, Line]:
    """Return the lines that these events became, by event id, as an NPC may be told them."""
    rows = {
        id: row
        for id in dict.fromkeys(event_ids)
        if (row := await connection.fetchrow(_LINE, game, npc, server, receipt_key(server, id)))
    }
    return dict(zip(rows, await screen(connection, game, list(rows.values())), strict=True))
