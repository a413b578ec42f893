"""Keeps personal data out of notes: those that a model has just written, and those that were stored long ago."""

from collections.abc import Iterable
from dataclasses import replace

from regulars.memory.labels import days_of
from regulars.memory.notes.note import Note
from regulars.memory.participants import is_player
from regulars.memory.personal_data import MARK, mask


def without_personal_data(notes: Iterable[Note]) -> list[Note]:
    """Leave out the facts that hold personal data.

    Stories, deeds and admins' notes say more, so they are masked instead.
    """
    return [kept for note in notes if (kept := note if is_screened(note) else _screened(note))]


def screened_once(notes: Iterable[Note]) -> list[Note]:
    """Do the same for notes that a summarizer has just made, and mark them so that no reader does it again."""
    kept = filter(None, (note if note.quoted else _screened(note) for note in notes))  # Quotes are of screened lines.
    return [replace(note, details=note.details | {"screened": True}) for note in kept]


def is_screened(note: Note) -> bool:
    """Tell whether a note needs no masking. An admin's correction inherits `screened`, but has new words."""
    return note.kind == "lore" or (note.run is not None and "screened" in note.details)


def _screened(note: Note) -> Note | None:
    names = note.details.get("names", {})
    players = [name for participant, name in names.items() if is_player(participant)]
    of_a_player = is_player(note.subject) if note.subject else bool(players)
    by_admin, is_story = not note.hearings, note.kind in ("scene", "summary")
    if not (of_a_player or (is_story and not by_admin)):
        return note
    # A summary begins with the dates that were added to it, whose many digits would pass for a phone number.
    dates = f"{days_of(note.details['since'], note.at)}: " if "since" in note.details else ""
    dates = dates if note.text.startswith(dates) else ""
    named = [name for name in players if name in note.text]  # So the notes of a deed's doers share one masking.
    text = dates + mask(note.text.removeprefix(dates), "game" if note.recorded else "player", named)
    if not (is_story or by_admin or note.recorded):
        return None if MARK in text else note
    return note if text == note.text else replace(note, text=text)
