"""Takes the notes of compacted lines away, a stretch of the journal at a time, so that they are made afresh."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from regulars.memory.notes.note import Note
from regulars.postgres.database import Connection
from regulars.postgres.notes import rollback
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import notes_by_id, rivals_of
from regulars.postgres.sql import statements

SQL = statements(__file__)


class RefRange(NamedTuple):
    """The refs that are left to rebuild."""

    after: int
    until: int


class Cleared(NamedTuple):
    rest: RefRange | None
    lines: int  # Looked at.
    lines_kept: int  # Of those, the ones whose notes stay.
    notes: int  # Removed.


async def span_left(connection: Connection, game: str, npc: str) -> RefRange:
    """Return the refs that an interrupted rebuild has left to do, or else those of the whole journal."""
    row = await connection.fetchrow(SQL["progress"], game, npc)
    return RefRange(*row) if row else RefRange(0, 0)


async def count_lines(connection: Connection, game: str, npc: str, span: RefRange) -> int:
    return int(await connection.fetchval(SQL["count_lines"], game, npc, *span))


async def last_run(connection: Connection, game: str, npc: str) -> int:
    return int(await connection.fetchval(SQL["last_run"], game, npc))


async def made_after(connection: Connection, game: str, npc: str, run: int) -> tuple[int, int]:
    """Return the notes that the runs after this one added, and their tokens."""
    ((notes, tokens),) = await connection.fetch(SQL["made_after"], game, npc, run)
    return notes, tokens


async def clear_next(connection: Connection, game: str, npc: str, span: RefRange, limit: int) -> Cleared:
    """Make the next lines pending and record the progress, in the caller's transaction."""
    change = await Change.begin(connection, game, npc)
    rows = await connection.fetch(SQL["compacted_lines"], game, npc, *span, limit)
    runs = {row["ref"]: row["run"] for row in rows}
    ids = await rollback.notes_of_runs(connection, game, npc, set(runs.values()))
    notes = [note for note in await notes_by_id(connection, game, npc, ids) if not runs.keys().isdisjoint(note.sources)]
    notes = [note for note in notes if note.kind != "summary"]
    kept = await _lines_to_keep(change, notes)
    stale = [note for note in notes if kept.isdisjoint(note.sources)]
    summaries = await _summaries_of(change, [note.id for note in stale])
    for summary in summaries:  # The outermost first, so that each one's parts go back on the shelves.
        await rollback.delete_notes(change, [summary], reviving=())
    await rollback.delete_notes(change, stale, ("superseded", "repeated"))
    await rollback.make_pending(change, runs.keys() - kept, due=True)
    rest = RefRange(max(runs), span.until) if len(runs) == limit else None
    await connection.execute(SQL["set_progress"], game, npc, *(rest or (None, None)))
    return Cleared(rest, len(runs), len(kept & runs.keys()), len(stale) + len(summaries))


async def _lines_to_keep(change: Change, notes: Sequence[Note]) -> set[int]:
    """Return the lines behind notes that cannot be made again: an admin has changed them, or one of their lines is
    pruned.
    """
    edited = {each.key for each in await rivals_of(*change.where, notes) if each.run is None or each.pinned}
    corrected = await rollback.heirs_of(change, [note.id for note in notes])
    edited |= {each.key for each in corrected if each.run is None}
    cited = list({ref for note in notes for ref in note.sources})
    existing = {
        row["ref"] for row in await change.connection.fetch(SQL["existing_lines"], change.game, change.npc, cited)
    }
    return {
        ref
        for note in notes
        # Keep a deed's note: it would be made the same again, and its count may include lines that were pruned.
        if note.key in edited or "times" in note.details or not existing.issuperset(note.sources)
        for ref in note.sources
    }


async def _summaries_of(change: Change, ids: Collection[int]) -> list[Note]:
    """Find the summaries that hold these notes, newest first.

    Skip one that an admin pinned, or that lost a part to pruning.
    """
    found: dict[int, Note] = {}
    while ids:
        heirs = [each for each in await rollback.heirs_of(change, ids) if each.kind == "summary" and each.run]
        parts = await notes_by_id(*change.where, (id for each in heirs for id in each.inherits))
        left = {part.id for part in parts}
        whole = {each.id: each for each in heirs if not each.pinned and left.issuperset(each.inherits)}
        found, ids = found | whole, whole.keys() - found.keys()
    return [found[id] for id in sorted(found, reverse=True)]
