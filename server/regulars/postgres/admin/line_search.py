"""An NPC's lines that hold some words, newest first. It reads the journal itself, so it needs no index."""

from collections.abc import Iterable
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.participants import is_player
from regulars.postgres.admin.patterns import containing
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)

MOST_SCANNED = 200_000


class ScanLimit(NamedTuple):
    ref: int
    at: float


async def matching_lines(
    connection: Connection, game: str, npc: str, words: Iterable[str], speaker: str | None, before: int, limit: int
) -> tuple[list[Record], ScanLimit | None]:
    """Find lines with these words. Also return where the scan ended, if it did not reach the oldest entries."""
    given = game, npc, before, [containing(word) for word in words], limit, speaker
    if speaker and is_player(speaker):
        return await connection.fetch(SQL["of_player"], *given), None
    if len(rows := await connection.fetch(SQL["of_anyone"], *given, MOST_SCANNED)) == limit:
        return rows, None
    last = await connection.fetchrow(SQL["scan_limit"], game, npc, before, MOST_SCANNED)
    return rows, ScanLimit(*last) if last else None
