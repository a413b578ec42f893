"""Taking notes and runs back, for a rollback or an erasure. Each function works inside the caller's transaction."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from regulars.memory.notes.note import OWN_SHELF, Ending, Note
from regulars.memory.notes.whispers import settle_apart
from regulars.postgres.database import Connection
from regulars.postgres.notes.changes import Change, Shelving
from regulars.postgres.notes.shelves import notes_by_id, rivals_of, to_note
from regulars.postgres.npcs import raise_epoch
from regulars.postgres.sql import statements

SQL = statements(__file__)
_BY_ANOTHER: tuple[Ending, ...] = ("superseded", "repeated")  # The ways in which one note can end another.


@dataclass(slots=True)
class Undone:
    runs: set[int] = field(default_factory=set)
    notes: set[int] = field(default_factory=set)
    restored: set[int] = field(default_factory=set)  # Notes that went back on shelves.
    lines: int = 0  # Pending again.
    lines_pruned: int = 0


async def roll_back(connection: Connection, game: str, npc: str, run: int) -> Undone:
    """Undo a run, so that what it superseded is current again. Admins' notes stay, and no compaction is scheduled."""
    await raise_epoch(connection, game, npc)
    change = await Change.begin(connection, game, npc)
    undone = await _with_heirs(change, run)
    notes = await notes_by_id(connection, game, npc, undone.notes)
    undone.restored = {note.id for note in await delete_notes(change, notes, _BY_ANOTHER)}
    runs = await connection.fetch(SQL["lines_of_runs"], game, npc, list(undone.runs))
    refs = [ref for _, left in runs for ref in left]
    undone.lines, undone.lines_pruned = len(refs), sum(compacted for compacted, _ in runs) - len(refs)
    await make_pending(change, refs, due=False)
    await change.touch_groups()
    await connection.execute(SQL["mark_rolled_back"], game, npc, list(undone.runs))
    return undone


async def drop_summaries_of(change: Change, notes: Collection[int]) -> None:
    """Delete the summaries of notes that an admin has corrected or retired.

    Their other parts go back on their shelves.
    """
    summaries: dict[int, Note] = {}
    while notes:
        found = {each.id: each for each in await heirs_of(change, notes) if each.kind == "summary" and each.run}
        summaries, notes = summaries | found, found.keys()
    await delete_notes(change, summaries.values(), reviving=())


async def notes_of_runs(connection: Connection, game: str, npc: str, runs: Iterable[int]) -> set[int]:
    return {row["id"] for row in await connection.fetch(SQL["notes_of_runs"], game, npc, list(runs))}


async def heirs_of(change: Change, notes: Collection[int]) -> list[Note]:
    rows = await change.connection.fetch(SQL["heirs"], change.game, change.npc, list(notes)) if notes else []
    return [to_note(row) for row in rows]


async def delete_notes(change: Change, notes: Collection[Note], reviving: tuple[Ending, ...]) -> list[Note]:
    """Delete notes, and return those that went back on shelves.

    These are a deleted summary's parts, and the notes that the deleted ones had ended in one of the `reviving` ways. A
    superseded scene note always goes back.
    """
    if not notes:
        return []
    connection, where = change.connection, (change.game, change.npc)
    shelved = await connection.fetchmany(SQL["delete_note"], [(*where, note.id, _any_holder(note)) for note in notes])
    endings = {note.id: _BY_ANOTHER if note.kind == "scene" else reviving for note in notes}
    revived = await _revive(change, endings)
    summaries = {note.id: note for note in notes if note.kind == "summary"}
    holders = {holder for id, holder in shelved if id in summaries}
    part_ids = [id for summary in summaries.values() for id in summary.inherits]
    parts = [note for note in await notes_by_id(connection, *where, part_ids) if note.ended is None] if holders else []
    shelvings = {note.id: Shelving(note, note.holders & holders) for note in parts}
    shelvings |= {note.id: Shelving(note, note.holders) for note in revived}
    await change.insert([], list(shelvings.values()))
    await change.end(settle_apart(await rivals_of(connection, *where, revived), []).ended)
    return [each.note for each in shelvings.values()]


async def settle_again(change: Change, notes: Collection[int]) -> None:
    """Decide again which notes supersede which, after the times of these have changed."""
    revived = await _revive(change, dict.fromkeys(notes, _BY_ANOTHER))
    await change.insert([], [Shelving(note, note.holders) for note in revived])
    await change.end(settle_apart(await rivals_of(*change.where, revived), []).ended)


async def make_pending(change: Change, refs: Collection[int], *, due: bool) -> None:
    """Have these lines compacted again: with `due` at once, and otherwise when their group next is."""
    if not refs:
        return
    where = change.game, change.npc
    turns: dict[str, list[int]] = {}
    for server, turn in await change.connection.fetch(SQL["make_pending"], *where, list(refs), min(refs)):
        turns.setdefault(server, []).append(turn)
    groups = [(*where, server, min(each), max(each), due) for server, each in sorted(turns.items())]
    await change.connection.executemany(SQL["rewind_group"], groups)


async def _revive(change: Change, endings: Mapping[int, tuple[Ending, ...]]) -> list[Note]:
    """Make current again, and return, the notes that each of these had ended in one of the given ways."""
    rows = await change.connection.fetchmany(
        SQL["free_the_ended"], [(change.game, change.npc, *each) for each in endings.items()]
    )
    return [note for note in map(to_note, rows) if note.ended is None]


async def _with_heirs(change: Change, run: int) -> Undone:
    """Find all that undoing a run takes along.

    A note that inherits takes its whole run, or that run's lines would stay marked as compacted with no note.
    """
    undone, runs, notes = Undone(), {run}, set[int]()
    while runs or notes:
        notes = (notes | await notes_of_runs(*change.where, runs)) - undone.notes
        undone.runs |= runs
        undone.notes |= notes
        heirs = await heirs_of(change, notes)
        notes = {each.id for each in heirs if each.run is not None} - undone.notes
        runs = {each.run for each in heirs if each.run is not None and each.kind != "summary"} - undone.runs
    return undone


def _any_holder(note: Note) -> list[str]:
    """Return everyone on whose shelf the note may stand. A summary's shelves are not just its `holders`."""
    heard = (id for each in note.hearings for id in each.participants)
    return sorted({OWN_SHELF, *note.holders, *heard})
