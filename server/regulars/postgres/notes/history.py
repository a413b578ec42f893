"""What admins read and change of notes, beyond the shelves."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regulars.errors import Problem
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note, NoteKind
from regulars.memory.notes.tombstones import is_tombstone
from regulars.postgres.admin.patterns import containing
from regulars.postgres.database import Connection
from regulars.postgres.journal import posted_line, to_line
from regulars.postgres.notes.changes import Change, Shelving
from regulars.postgres.notes.shelves import notes_by_id, to_note
from regulars.postgres.screening import Screen, with_screening
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def page_of_notes(
    connection: Connection,
    game: str,
    npc: str,
    *,
    limit: int,
    before: int | None = None,
    subject: str | None = None,
    kind: NoteKind | None = None,
    ended_too: bool = False,
    words: Iterable[str] = (),
) -> list[Note]:
    """Return a page of notes, newest first, without tombstones."""
    statement = SQL["page_about" if subject else "page_of_relationships" if kind == "relationship" else "page"]
    filters = kind, ended_too, [containing(word) for word in words], *filter(None, [subject])
    notes: list[Note] = []
    before = before or 2**63 - 1
    while len(notes) < limit:
        rows = await connection.fetch(statement, game, npc, before, limit, *filters)
        notes += [note for note in map(to_note, rows) if not is_tombstone(note)]
        if len(rows) < limit:
            break
        before = rows[-1]["id"]
    return notes[:limit]


async def history_of(connection: Connection, game: str, npc: str, note: Note, limit: int) -> list[Note]:
    """Return every note on the same matter, newest first."""
    given = game, npc, note.kind, note.matter, note.told_by, limit
    if note.subject is None:
        return [to_note(row) for row in await connection.fetch(SQL["on_matter"], *given)]
    return [to_note(row) for row in await connection.fetch(SQL["on_matter_about"], *given, note.subject)]


async def replaced_by(connection: Connection, game: str, npc: str, id: int, limit: int) -> list[Note]:
    return [to_note(row) for row in await connection.fetch(SQL["replaced_by"], game, npc, id, limit)]


async def admins_notes_about(connection: Connection, game: str, npc: str, subjects: Iterable[str]) -> list[Note]:
    return [to_note(row) for row in await connection.fetch(SQL["by_admins_about"], game, npc, list(subjects))]


async def lines_by_ref(
    connection: Connection, game: str, npc: str, refs: Iterable[int], *, as_posted: bool = False
) -> list[Line]:
    """Return lines that have been screened, or for an admin any lines `as_posted`."""
    rows = await connection.fetch(with_screening(SQL["lines"]), game, npc, list(refs))
    return list(map(posted_line if as_posted else to_line, rows))


async def latest_lines(
    connection: Connection, screen: Screen, game: str, npc: str, server: str | None, limit: int
) -> list[Line]:
    """Return the last usable lines of that group, or else of the one that changed last."""
    server = server or await connection.fetchval(SQL["latest_server"], game, npc)
    rows = await connection.fetch(with_screening(SQL["latest_lines"]), game, npc, server, limit)
    return [line for line in await screen(connection, game, rows) if not line.withheld]


async def count_on_own_shelf(connection: Connection, game: str, npc: str) -> int:
    return int(await connection.fetchval(SQL["own_shelf_count"], game, npc))


async def pin(change: Change, notes: Sequence[Note], pinned: bool) -> None:
    """Pin or unpin notes, and put them back on any shelf that had no room for them."""
    await change.connection.execute(SQL["pin"], change.game, change.npc, [note.id for note in notes], pinned)
    await change.insert([], [Shelving(replace(note, pinned=pinned), note.holders) for note in notes])


async def retire(change: Change, notes: Sequence[Note], now: float) -> None:
    await change.end([replace(note, ended="retired") for note in notes])
    await change.connection.execute(SQL["mark_retired"], change.game, change.npc, [note.id for note in notes], now)


async def require_note(connection: Connection, game: str, npc: str, id: int) -> Note:
    found = await notes_by_id(connection, game, npc, [id])
    if not found or is_tombstone(found[0]):
        raise Problem("unknown_note", f"This NPC has no note {id}.", 404)
    return found[0]
