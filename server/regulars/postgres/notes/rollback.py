"""Taking runs back, for a rollback or an erasure. Each function works inside the caller's transaction."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from regulars.memory.audience import Hearing
from regulars.memory.notes.note import Ending, Note
from regulars.memory.notes.superseding import settle
from regulars.memory.text import fold
from regulars.postgres.database import Connection
from regulars.postgres.notes.shelves import Change, Shelving, notes_by_id, rivals_of, stored_hearings, to_note
from regulars.postgres.npcs import raise_epoch
from regulars.postgres.sql import statements

SQL = statements(__file__)


@dataclass(slots=True)
class Undone:
    runs: set[int] = field(default_factory=set)
    notes: set[int] = field(default_factory=set)
    lines: int = 0  # Pending again.
    lines_pruned: int = 0


async def roll_back(connection: Connection, game: str, npc: str, run: int) -> Undone:
    """What the runs superseded is current again. Admins' notes stay. Nothing is made due."""
    change = await _begin(connection, game, npc)
    undone = await _with_heirs(change, {run}, set(), admins_too=False)
    await _delete_notes(change, undone.notes, reviving=("superseded", "repeated"))
    await _make_pending(change, undone, due=False)
    await connection.execute(SQL["mark_rolled_back"], game, npc, list(undone.runs))
    return undone


async def forget_participant(
    connection: Connection, game: str, npc: str, participant: str, runs: Iterable[int] = (), names: Iterable[str] = ()
) -> Undone:
    """Leaves nothing of the participant in notes, shelves or runs, and has the others' lines compacted again.

    `runs` are those whose windows mentioned them; those in which they spoke or were spoken to are found here.
    `names` are all that they have had, since a note can quote a line that has been pruned.
    """
    change = await _begin(connection, game, npc)
    involving = {row["id"] for row in await connection.fetch(SQL["runs_involving"], game, npc, participant)}
    concerning = [to_note(row) for row in await connection.fetch(SQL["notes_concerning"], game, npc, participant)]
    mention = re.compile(
        "|".join(rf"(?<![a-z0-9_]){re.escape(fold(name))}(?![a-z0-9_])" for name in {participant, *names} if name)
    )
    theirs = {note.id for note in concerning if _is_of(note, participant, mention)}
    undone = await _with_heirs(change, involving.union(runs), theirs, admins_too=True)
    heard = [note for note in concerning if note.id not in undone.notes and _was_heard_by(note, participant)]
    await connection.executemany(
        SQL["set_hearings"], [(game, npc, note.id, stored_hearings(_without(participant, note))) for note in heard]
    )
    # A superseded fact stays so: the line that changed it may be gone, and then nothing would end it again.
    await _delete_notes(change, undone.notes, reviving=("repeated",))
    await _make_pending(change, undone, due=True)
    await connection.execute(SQL["clear_records"], game, npc, participant, list(undone.runs))
    return undone


async def drop_summaries_of(change: Change, notes: Collection[int]) -> None:
    """For notes that an admin has corrected or retired. The summaries' other parts go back on their shelves."""
    doomed: set[int] = set()
    while notes:
        heirs = await change.link.fetch(SQL["heirs"], change.game, change.npc, list(notes))
        notes = {id for id, run, kind in heirs if kind == "summary" and run is not None}
        doomed.update(notes)
    if doomed:
        await _delete_notes(change, doomed, reviving=())


async def notes_of_runs(connection: Connection, game: str, npc: str, runs: Iterable[int]) -> set[int]:
    return {row["id"] for row in await connection.fetch(SQL["notes_of_runs"], game, npc, list(runs))}


async def _begin(connection: Connection, game: str, npc: str) -> Change:
    await raise_epoch(connection, game, npc)
    return await Change.begin(connection, game, npc)


async def _with_heirs(change: Change, runs: set[int], notes: set[int], *, admins_too: bool) -> Undone:
    """A note that inherits takes its whole run along, or that run's lines would stay marked with no note."""
    undone = Undone()
    while runs or notes:
        notes = (notes | await notes_of_runs(change.link, change.game, change.npc, runs)) - undone.notes
        undone.runs |= runs
        undone.notes |= notes
        heirs = await change.link.fetch(SQL["heirs"], change.game, change.npc, list(notes))
        notes = {id for id, run, _ in heirs if run is not None or admins_too} - undone.notes
        runs = {run for _, run, kind in heirs if run is not None and kind != "summary"} - undone.runs
    return undone


async def _delete_notes(change: Change, ids: set[int], reviving: tuple[Ending, ...]) -> None:
    connection, game, npc = change.link, change.game, change.npc
    if not ids:
        return
    ((parts, holders),) = await connection.fetch(SQL["delete_notes"], game, npc, list(ids))
    freed = map(to_note, await connection.fetch(SQL["free_the_ended"], game, npc, list(ids), reviving))
    revived = [note for note in freed if note.ended is None]
    unrolled = [note for note in await notes_by_id(connection, game, npc, parts) if note.ended is None]
    shelvings = {note.id: Shelving(note, note.holders.intersection(holders)) for note in unrolled}
    shelvings |= {note.id: Shelving(note, note.holders) for note in revived}
    await change.insert([], list(shelvings.values()))
    await change.end(settle(await rivals_of(connection, game, npc, revived), []).ended)


async def _make_pending(change: Change, undone: Undone, *, due: bool) -> None:
    ((found, compacted),) = await change.link.fetch(
        SQL["make_pending"], change.game, change.npc, list(undone.runs), due
    )
    undone.lines, undone.lines_pruned = found, compacted - found
    await change.touch_groups()


def _is_of(note: Note, participant: str, mention: re.Pattern[str]) -> bool:
    if participant in (note.subject, note.told_by, *note.details.get("names", ())):
        return True
    if any(each.private_to == participant for each in note.hearings):
        return True
    ends = (note.details.get("from", ""), note.details.get("to", ""))
    return bool(mention.search(fold("\n".join([note.text, note.matter, *ends]))))


def _was_heard_by(note: Note, participant: str) -> bool:
    return any(participant in each.participants for each in note.hearings)


def _without(participant: str, note: Note) -> list[Hearing]:
    return [each.without(participant) for each in note.hearings]
