"""A note as a row of plain text about its subject, for scripts and games."""

from collections.abc import Iterable

from regulars.memory.notes.note import Note
from regulars.memory.notes.threads import LATER, threads

_OUTCOMES = {"done": " (kept)", "failed": " (not kept)"}


def in_words(note: Note) -> str:
    """Word a note, as in `"i have a cat"` or `attacked Brom, 3 times`. Quotation marks show a mere claim."""
    if (maker := note.details.get("maker")) is not None:
        outcome = " (taken back)" if note.details.get("taken_back") else _OUTCOMES.get(note.state or "", "")
        return f"{'promised' if maker == note.subject else 'was promised'} {note.text}{outcome}"
    return note.text if note.times == 1 else f"{note.text}, {note.times} times"


def as_rows(notes: Iterable[Note]) -> str:
    """Word notes a row each, and those on one matter in the same row."""
    return "\n".join(LATER.join(map(in_words, thread)) for thread in threads(notes))
