"""Admins add, correct, pin and retire notes, and teach lore, through the draft that the summarizers use."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from regulars.errors import Problem
from regulars.memory.notes.day_words import DAY
from regulars.memory.notes.details import Details
from regulars.memory.notes.draft import Draft, Update, UpdateError, Window
from regulars.memory.notes.lore import Passage
from regulars.memory.notes.note import OWN_SHELF, Note, QuestState
from regulars.memory.notes.promises import subject_of
from regulars.memory.notes.relabelling import relabelled
from regulars.memory.notes.relative_dates import due_time, undated
from regulars.memory.notes.tombstones import tombstone
from regulars.memory.participants import as_participant
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import compaction, history
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.rollback import drop_summaries_of
from regulars.postgres.notes.shelves import current_notes, ensure_npc, notes_by_id, rivals_of
from regulars.postgres.privacy.erasure import require_not_erased
from regulars.postgres.privacy.notes import blank_if_named
from regulars.services.records.lore import Taught, check_room

_PARTICIPANT_ID = re.compile(r"-?[0-9]+|npc:.+")


async def add_notes(
    connection: Connection, game: str, npc: str, updates: Sequence[Update], *, at: float | None = None
) -> list[Note]:
    """Add notes in the caller's transaction, and return those that were new.

    A note that an admin has written about a participant before is left out, even if it has since ended, so that
    importing a file again changes nothing.
    """
    notes = await _drafted(connection, game, npc, updates, at)
    change = await _begin(connection, game, npc, len(notes))
    subjects = {note.subject for note in notes if note.subject is not None}
    earlier = await history.admins_notes_about(connection, game, npc, subjects)
    return await _store(change, _without(notes, [*earlier, *await _in_force(change, notes)]))


async def add_note(database: Database, game: str, npc: str, update: Update) -> Note:
    """Add a note, or return the existing one if the NPC already has this very note."""

    async def add(connection: Connection) -> Note:
        (note,) = await _drafted(connection, game, npc, [update], None)
        change = await _begin(connection, game, npc, 1)
        rivals = await _in_force(change, [note])
        same = [each for each in rivals if (each.text, each.state, each.hearings) == (note.text, note.state, ())]
        if same and same[0].pinned >= note.pinned:
            return same[0]
        # An admin's note always wins, even over one that is pinned or dated later by the game's clock.
        at, pinned = max(each.at for each in (note, *rivals)), any(each.pinned for each in (note, *rivals))
        return (await _store(change, [replace(note, at=at, pinned=pinned)]))[0]

    return await database.atomically(add)


async def change_note(
    database: Database,
    game: str,
    npc: str,
    id: int,
    *,
    text: str | None,
    state: QuestState | None,
    pinned: bool | None,
    relation: str | None = None,
    due: float | Literal[""] | None = None,
    receiver: str | None = None,
) -> Note:
    """Change a note. A correction is a new note that supersedes the old one and keeps its sources."""

    async def work(connection: Connection) -> Note:
        change = await Change.begin(connection, game, npc, 1)
        note, tellings = await _current(change, id)
        if state is not None and note.kind != "quest":
            raise Problem("bad_request", f"state is for quests, and note {id} is of the kind {note.kind}.")
        if relation is not None and "relation" not in note.details:
            raise Problem("bad_request", f"relation is for relationships, and note {id} is of the kind {note.kind}.")
        if (due, receiver) != (None, None) and "maker" not in note.details:
            raise Problem("bad_request", f"due and receiver are for promises, and note {id} is not one.")
        if pinned is not None:
            await history.pin(change, tellings, pinned)
            await change.touch_groups()
            note = replace(note, pinned=pinned)
        details = note.details
        now = (note.text, note.state, details.get("relation"), details.get("due", ""), details.get("receiver"))
        if all(new in (None, old) for new, old in zip((text, state, relation, due, receiver), now, strict=True)):
            return note
        wording = text or note.text
        new_due = (_due_after(note, wording) if due is None else due) or None
        if new_due != details.get("due"):
            wording = undated(wording)  # The summarizer's date would contradict the new one.
        corrected = _corrected(npc, note, tellings, wording, relation)
        if new_due:
            corrected.details["due"] = new_due
        else:
            corrected.details.pop("due", None)
        if receiver is not None and receiver != details["receiver"]:
            corrected = await _promised_to(change, corrected, receiver)
        if corrected.key != note.key:  # It is filed under another player now, so it supersedes nothing.
            await _retire(change, tellings)
        await drop_summaries_of(change, [each.id for each in tellings])
        return (await _store(change, [replace(corrected, state=state or note.state)]))[0]

    return await database.atomically(work)


async def retire_note(database: Database, game: str, npc: str, id: int) -> Note:
    """Take every telling of a note out of the NPC's memory. They stay in the history."""

    async def retire(connection: Connection) -> Note:
        change = await Change.begin(connection, game, npc, 1)
        note, tellings = await _current(change, id)
        await _retire(change, tellings)
        await drop_summaries_of(change, [each.id for each in tellings])
        if any(each.run is not None for each in tellings):
            await change.insert(change.numbered([tombstone(note, max(each.at for each in tellings))], None), [])
        await change.touch_groups()
        return (await notes_by_id(connection, game, npc, [id]))[0]

    return await database.atomically(retire)


async def add_lore(
    connection: Connection, game: str, npc: str, passages: Sequence[Passage], title: str, *, replacing: bool
) -> Taught:
    """Add lore, which anyone may be told. With `replacing`, retire the passages that this title no longer has."""
    check_room(len(passages), "an NPC")
    updates = [
        Update("lore", each.text, "", pinned=each.always, details=_lore_details(each, title)) for each in passages
    ]
    notes = await asyncio.to_thread(_apply, updates, Draft(Window(npc, (), {}), admin_at=time.time()))
    notes = list({note.key: note for note in notes}.values())
    change = await _begin(connection, game, npc, len(notes))
    shelved = await current_notes(connection, game, npc, [])
    # A passage that an admin has corrected keeps its key, so teaching the file again leaves the correction.
    new, keys = _without(notes, shelved, corrected_too=True), {note.key for note in notes}
    outdated = [note for note in shelved if note.details.get("title") == title and note.key not in keys]
    retired = outdated if replacing else []
    added = {note.key for note in new} - {note.key for note in shelved}
    check_room(len(shelved) - len(retired) + len(added), "an NPC")
    # A known passage is stored again if the file now gives it other keywords, or makes it constant or not.
    held = {note.key: _marks(note) for note in shelved if note.details.get("title") == title and not note.inherits}
    remarked = {note.key: note for note in notes if held.get(note.key, _marks(note)) != _marks(note)}
    await _retire(change, [*retired, *(note for note in shelved if note.key in remarked)])
    await _store(change, [*new, *(replace(note, at=time.time()) for note in remarked.values() if note not in new)])
    return Taught(len(new), len(notes) - len(new), len(outdated), len(retired))


async def retire_lore(connection: Connection, game: str, npc: str, notes: Sequence[Note]) -> None:
    await _retire(await Change.begin(connection, game, npc), notes)


def _lore_details(passage: Passage, title: str) -> Details:
    if not (passage.keywords or passage.always):
        return {"title": title}
    return {"title": title, "keywords": list(passage.keywords), "constant": passage.always}


def _marks(note: Note) -> tuple[object, ...]:
    return note.details.get("keywords"), note.details.get("constant")


async def _drafted(
    connection: Connection, game: str, npc: str, updates: Sequence[Update], at: float | None
) -> list[Note]:
    ends = (end for update in updates if update.link for end in (update.link.source, update.link.target))
    ids = {*filter(_PARTICIPANT_ID.fullmatch, ends), *(update.subject for update in updates if update.subject)}
    await require_not_erased(connection, game, ids)
    met = await compaction.names(connection, game, npc, ids)
    everyone = {id: id for id in ids} | {as_participant(npc): npc} | met
    return _apply(updates, Draft(Window(npc, (), everyone), admin_at=time.time() if at is None else at))


def _corrected(npc: str, note: Note, tellings: Sequence[Note], text: str, relation: str | None) -> Note:
    """Make a note's correction.

    It keeps the time of what it corrects, so that what the player says next can still supersede it.
    """
    update = Update(note.kind, text, "", note.subject, weight=note.weight, rewrites=note.id)
    names = {note.subject: note.subject} if note.subject else {}
    (draft,) = _apply([update], Draft(Window(npc, (), names, [note]), admin_at=note.at))
    details = (note.details if draft.text == note.text else draft.details) | {"corrected": time.time()}
    if draft.text != note.text:
        details.pop("names_erased", None)
    if "relation" in details:
        details["relation"] = relation or relabelled(note.details["relation"], note.text, draft.text)
    if "times" in details:
        details["times"] = sum(each.times for each in tellings)
    at, weight = max(each.at for each in tellings), max(each.weight for each in tellings)
    return replace(draft, at=at, weight=weight, pinned=note.pinned, details=details)


def _due_after(note: Note, text: str) -> float | None:
    """Return a note's due time once it has this text. It changes only if the text names another day than before."""
    due = note.details.get("due")
    utc_offset = int((DAY / 2 - due) % DAY - DAY / 2) if due else 0  # A due time is the speaker's midnight.
    before, after = (due_time(undated(each), note.at, utc_offset) for each in (note.text, text))
    return due if before == after or not (due or "maker" in note.details) else after


async def _promised_to(change: Change, note: Note, receiver: str) -> Note:
    names = await compaction.names(*change.where, [receiver])
    if receiver == note.details["maker"] or receiver not in (*names, as_participant(change.npc)):
        raise Problem("bad_request", "receiver should be this NPC or someone whom it has met, and not the maker.")
    await require_not_erased(change.connection, change.game, [receiver])
    details = note.details.copy()
    details["receiver"] = receiver
    details["names"] = {receiver: change.npc} | details.get("names", {}) | names
    return replace(note, subject=subject_of(details["maker"], receiver), details=details)


def _apply(updates: Sequence[Update], draft: Draft) -> list[Note]:
    try:
        return [draft.apply(update) for update in updates]
    except UpdateError as error:
        raise Problem("bad_note", str(error)) from None


def _without(notes: Sequence[Note], stored: Sequence[Note], *, corrected_too: bool = False) -> list[Note]:
    had = {(note.key, note.text) for note in stored if note.run is None}
    corrected = {note.key for note in stored if corrected_too and note.inherits}
    fresh = {(note.key, note.text): note for note in notes if note.key not in corrected}
    return [note for sameness, note in fresh.items() if sameness not in had]


async def _begin(connection: Connection, game: str, npc: str, new_notes: int) -> Change:
    await ensure_npc(connection, game, npc)
    return await Change.begin(connection, game, npc, new_notes)


async def _in_force(change: Change, notes: Sequence[Note]) -> list[Note]:
    return [each for each in await rivals_of(*change.where, notes) if each.ended is None]


async def _current(change: Change, id: int) -> tuple[Note, list[Note]]:
    """Return the note, and all its current tellings."""
    note = await history.require_note(*change.where, id)
    if note.ended is not None:
        raise Problem("note_ended", f"Note {id} is {note.ended}. Only a current note can be changed.", 409)
    return note, await _in_force(change, [note])


async def _retire(change: Change, notes: Sequence[Note]) -> None:
    await history.retire(change, notes, time.time())
    await blank_if_named(*change.where, notes)


async def _store(change: Change, notes: Sequence[Note]) -> list[Note]:
    stored, ended = await change.add(notes)
    await blank_if_named(*change.where, ended)
    if any(OWN_SHELF in note.holders for note in stored):
        check_room(await history.count_on_own_shelf(*change.where), "an NPC")
    await change.touch_groups()
    return stored
