"""Which notes on one matter stay current. The outcome does not depend on the order in which they arrive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regulars.memory.audience import Hearing
from regulars.memory.notes.note import Ending, Key, Note
from regulars.memory.text import terms, words

MOST_TELLINGS = 6


class Settlement(NamedTuple):
    new: list[Note]  # All of them. Those that lost are marked with why, and by which.
    ended: list[Note]  # The stored notes that lost, marked likewise.


def settle(stored: Sequence[Note], new: Sequence[Note]) -> Settlement:
    """The new notes must have their ids already.

    A retired note among the stored ends every note on its matter that is no newer, so that compacting the
    same lines again does not bring back what an admin removed.
    """
    rivals: defaultdict[Key, list[Note]] = defaultdict(list)
    for note in (*stored, *new):
        rivals[note.key].append(note)
    losers = {note.id: note for each in rivals.values() if len(each) > 1 for note in _losers(each)}
    return Settlement([losers.pop(note.id, note) for note in new], list(losers.values()))


def _losers(rivals: list[Note]) -> Iterator[Note]:
    retired_at = max((note.at for note in rivals if note.ended == "retired"), default=None)
    kept: list[Note] = []
    current = [note for note in rivals if note.ended is None]
    for note in sorted(current, key=lambda note: _precedence(note, current), reverse=True):
        if retired_at is not None and note.run is not None and note.at <= retired_at:
            yield replace(note, ended="retired")
        elif kept and (ending := _ending(note, kept)):
            yield replace(note, ended=ending, superseded_by=kept[0].id)
        else:
            kept.append(note)


def _precedence(note: Note, rivals: list[Note]) -> tuple[bool, bool, float, float, bool, int]:
    # Of two accounts of one stretch of a scene the more telling wins, not the later.
    worth = note.weight if note.kind == "scene" else 0
    return note.pinned, _has_bearing(note, rivals), worth, note.at, note.run is None, note.id


def _has_bearing(note: Note, rivals: list[Note]) -> bool:
    """Saying "I am not a baker" ends being a baker, but not being a smith."""
    if "denies" not in note.details:
        return True
    denied = set(note.details["denies"].split())
    return any(denied.issubset(terms(other.text)) for other in rivals if "denies" not in other.details)


def _ending(note: Note, kept: list[Note]) -> Ending | None:
    spare = len(kept) >= MOST_TELLINGS or any(_reaches_as_far(other, note) for other in kept)
    if note.kind == "scene":
        return "superseded" if spare else None
    if note.state != kept[0].state or words(note.text) != words(kept[0].text):
        return "superseded"
    return "repeated" if spare else None


def _reaches_as_far(note: Note, other: Note) -> bool:
    """Whether `note` may be told to everyone whom `other` may."""
    return all(any(_within(theirs, ours) for theirs in other.hearings) for ours in note.hearings)


def _within(narrow: Hearing, wide: Hearing) -> bool:
    if narrow.private_to is None and not wide.left_out <= narrow.left_out:
        return False
    if wide.private_to is not None:
        return narrow.private_to == wide.private_to
    return narrow.audience <= wide.audience if narrow.private_to is None else narrow.private_to in wide.audience
