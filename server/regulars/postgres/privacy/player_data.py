"""What one NPC holds on one player."""

from dataclasses import dataclass

from asyncpg import Record

from regulars.memory.notes.note import Note
from regulars.postgres.database import Connection
from regulars.postgres.notes.shelves import to_note
from regulars.postgres.sql import statements

SQL = statements(__file__)


@dataclass(frozen=True, slots=True)
class PlayerStay:
    server_id: str
    at: float
    first_turn: int
    last_turn: int | None  # None while they are there.


async def entries(connection: Connection, game: str, npc: str, player: str) -> list[Record]:
    return await connection.fetch(SQL["entries"], game, npc, player)


async def stays(connection: Connection, game: str, npc: str, player: str) -> list[PlayerStay]:
    return [PlayerStay(*row) for row in await connection.fetch(SQL["stays"], game, npc, player)]


async def notes(connection: Connection, game: str, npc: str, player: str) -> list[Note]:
    return [to_note(row) for row in await connection.fetch(SQL["notes"], game, npc, player)]
