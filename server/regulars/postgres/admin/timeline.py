"""One group's journal, read backwards, and what compaction made of it."""

from collections.abc import Collection
from dataclasses import dataclass

from asyncpg import Record

from regulars.memory.notes.note import Ending, NoteKind
from regulars.memory.notes.runs import Report
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)

_MOST_NOTES_OF_A_RUN = 12


@dataclass(slots=True)
class MadeNote:
    id: int
    kind: NoteKind
    subject: str | None
    text: str
    ended: Ending | None


@dataclass(slots=True)
class Compaction:
    id: int
    report: Report
    notes: list[MadeNote]


async def entries_before(
    connection: Connection, game: str, npc: str, server: str, turn: int, ref: int, limit: int
) -> list[Record]:
    return await connection.fetch(SQL["entries"], game, npc, server, turn, ref, limit)


async def compactions(connection: Connection, game: str, npc: str, runs: Collection[int]) -> list[Compaction]:
    rows = await connection.fetch(SQL["runs"], game, npc, sorted(runs), _MOST_NOTES_OF_A_RUN)
    return [Compaction(id, Report(**report), [MadeNote(*note) for note in notes]) for id, report, notes in rows]
