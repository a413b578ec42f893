"""What one NPC holds on one player."""

from dataclasses import dataclass

from asyncpg import Record

from regulars.memory.notes.note import Note
from regulars.postgres.database import Link
from regulars.postgres.notes.shelves import to_note
from regulars.postgres.sql import statements

SQL = statements(__file__)


@dataclass(frozen=True, slots=True)
class Stay:
    server_id: str
    at: float
    first_turn: int
    last_turn: int | None  # None while they are there.


async def entries(link: Link, game: str, npc: str, player: str) -> list[Record]:
    return await link.fetch(SQL["entries"], game, npc, player)


async def stays(link: Link, game: str, npc: str, player: str) -> list[Stay]:
    return [Stay(*row) for row in await link.fetch(SQL["stays"], game, npc, player)]


async def notes(link: Link, game: str, npc: str, player: str) -> list[Note]:
    return [to_note(row) for row in await link.fetch(SQL["notes"], game, npc, player)]
