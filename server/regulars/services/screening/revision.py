"""Stores new marks on lines that may have been used already, and takes back what was made of them."""

from collections.abc import Collection, Sequence

from regulars.memory.notes.note import Note
from regulars.memory.privacy.entries import StoredEntry
from regulars.memory.privacy.purge import Span
from regulars.memory.screening.marks import as_told
from regulars.memory.text import words
from regulars.postgres import screening as store
from regulars.postgres.notes import rollback
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import notes_by_id
from regulars.postgres.privacy import journal
from regulars.services.npcs import read_settings

_CITED_FOR = 12  # Turns after a line in which another run may still cite it, as the question to an answer.


async def revise(change: Change, lines: Sequence[tuple[StoredEntry, StoredEntry]]) -> None:
    """Store the second of each pair in place of the first. Notes that must go are made again from their other lines."""
    if not (lines := [(before, after) for before, after in lines if before != after]):
        return
    withheld = [after for before, after in lines if "withheld" in after.body and "withheld" not in before.body]
    freed = [after for before, after in lines if "withheld" in before.body and "withheld" not in after.body]
    masks = (await read_settings(*change.where)).personal_data == "mask"
    masked = {after.ref: _told_words(before) - _told_words(after) for before, after in lines if masks}
    notes = await _notes_near(change, [*withheld, *(after for _, after in lines if masked.get(after.ref))])
    # A model's notes may draw on any line that it saw.
    by_model = await store.runs_by_model(*change.where, {line.run for line in withheld if line.run})
    refs = {line.ref for line in withheld}
    doomed = [
        note
        for note in notes
        if (note.run in by_model and not note.recorded)
        or any(ref in refs or not masked.get(ref, set()).isdisjoint(words(note.text)) for ref in note.sources)
    ]
    again = {line.ref: line for line in (*freed, *await _delete(change, doomed)) if line.run is not None}
    await journal.shorten_runs(*change.where, (line.run for line in again.values()))
    await journal.change_entries(*change.where, [], [after for _, after in lines])
    await rollback.make_pending(change, again.keys(), due=True)
    if doomed:
        await change.touch_groups()


def _told_words(line: StoredEntry) -> set[str]:
    return set(words(as_told(line.body, keeps_personal_data=False)["text"]))


async def _notes_near(change: Change, lines: Collection[StoredEntry]) -> list[Note]:
    if not (spans := [Span(line.server, line.turn, line.turn + _CITED_FOR) for line in lines]):
        return []
    runs = {each.run for each in await journal.entries_in(*change.where, spans, player="") if each.run}
    return await notes_by_id(*change.where, await rollback.notes_of_runs(*change.where, runs))


async def _delete(change: Change, notes: Sequence[Note]) -> list[StoredEntry]:
    """Delete the notes and their heirs, but for an admin's. Return the lines to compact again."""
    doomed: dict[int, Note] = {}
    while notes:
        doomed |= {note.id: note for note in notes}
        heirs = await rollback.heirs_of(change, [note.id for note in notes])
        notes = [each for each in heirs if each.run is not None and each.id not in doomed]
    await rollback.delete_notes(change, doomed.values(), reviving=("superseded", "repeated"))
    cited = {ref for note in doomed.values() for ref in note.sources}
    lines = await journal.entries_by_ref(*change.where, cited)
    # An inherited source still has its own note. So does an action that a note on chat cites, and it would count twice.
    return [
        line
        for note in doomed.values()
        for ref in note.sources
        if (line := lines.get(ref)) and line.run == note.run and (line.type == "chat" or note.recorded)
    ]
