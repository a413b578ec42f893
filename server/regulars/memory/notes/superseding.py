"""Which notes on one matter stay current. The outcome does not depend on the order in which they arrive."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regulars.memory.audience import Hearing, combined
from regulars.memory.notes.note import MOST_SOURCES, Ending, Key, Note
from regulars.memory.text import words

MOST_TELLINGS = 6
WEIGHT_GAINED = 0.05  # By a note that is told again or asked about.


class Settlement(NamedTuple):
    new: list[Note]  # All of them. Those that lost are marked with why, and by which.
    ended: list[Note]  # The stored notes that lost, marked likewise.


def settle(stored: Sequence[Note], new: Sequence[Note]) -> Settlement:
    """Decide which notes stay current once the new ones, which have their ids already, are added.

    A retired note among the stored ends every note on its matter that is no newer, so that compacting the same lines
    again does not bring back what an admin removed.
    """
    rivals: defaultdict[Key, dict[int, Note]] = defaultdict(dict)
    for note in stored:
        rivals[note.key][note.id] = note
    for note in new:
        _add(note, rivals)
    notes = {id: note for each in rivals.values() for id, note in each.items()}
    notes |= {note.id: note for each in rivals.values() if len(each) > 1 for note in _losers([*each.values()])}
    ended = [notes[note.id] for note in stored if notes[note.id].ended != note.ended]
    return Settlement([notes[note.id] for note in new], ended)


def _add(note: Note, rivals: defaultdict[Key, dict[int, Note]]) -> None:
    same = [each for each in rivals[note.key].values() if each.ended is None and _says_the_same(each, note)]
    if "times" in note.details:
        note, absorbed = _counted(note, [each for each in same if each.run is not None and not each.pinned])
        rivals[note.key] |= {each.id: replace(each, ended="repeated", superseded_by=note.id) for each in absorbed}
    elif same and note.kind != "scene":
        note = replace(note, weight=min(max(each.weight for each in (note, *same)) + WEIGHT_GAINED, 1))
    for key in set(note.keys_at_stake) - {note.key}:
        for other in list(rivals[key].values()):
            if other.ended is None and other.at <= note.at and not other.pinned:
                extended = note.ended is None and set(words(other.text)).issubset(words(note.text))
                ending: Ending = "repeated" if extended and set(other.sources) <= set(note.sources) else "superseded"
                rivals[key][other.id] = replace(other, ended=ending, superseded_by=note.id)
    rivals[note.key][note.id] = note


def _counted(deed: Note, earlier: list[Note]) -> tuple[Note, list[Note]]:
    """Merge earlier notes of a deed into its new one, and return that with the notes that it absorbed.

    Only those with the same audience are merged, until there are too many audiences to keep apart.
    """
    absorbed = [each for each in earlier if each.hearings == deed.hearings]
    if len(earlier) - len(absorbed) >= MOST_TELLINGS:
        absorbed = [each for each in earlier if each.private == deed.private]
    if not absorbed:
        return deed, []
    every = [*absorbed, deed]
    details = deed.details | {"times": sum(each.times for each in every)}
    if parties := sorted({id for each in every for id in each.details.get("parties", ())}):
        details["parties"] = parties  # An erasure finds the note by them.
    total = replace(
        deed,
        details=details,
        at=max(each.at for each in every),
        sources=tuple(sorted({ref for each in every for ref in each.sources}))[-MOST_SOURCES:],
        hearings=(combined([hearing for each in every for hearing in each.hearings]),),
        inherits=tuple(each.id for each in absorbed),
        weight=min(max(each.weight for each in every) + WEIGHT_GAINED / 5, deed.weight + 0.15),
    )
    return total, absorbed


def _says_the_same(one: Note, other: Note) -> bool:
    if (one.state, one.details.get("given")) != (other.state, other.details.get("given")):
        return False
    # A quote is given another's matter only when it is judged to repeat it.
    return (one.quoted and other.quoted) or words(one.text) == words(other.text)


def _losers(rivals: list[Note]) -> Iterator[Note]:
    retired_at = max((note.at for note in rivals if note.ended == "retired"), default=None)
    kept: list[Note] = []
    current = [note for note in rivals if note.ended is None]
    # A claim does not supersede what the game recorded. It can supersede an admin's note, and the other way round.
    latest_admin = max((note.at for note in current if note.run is None), default=-1.0)
    for note in sorted(current, key=lambda note: _precedence(note, latest_admin), reverse=True):
        if retired_at is not None and note.run is not None and note.at <= retired_at:
            yield replace(note, ended="retired")
        elif kept and (ending := _ending(note, kept)):
            yield replace(note, ended=ending, superseded_by=kept[0].id)
        else:
            kept.append(note)


def _precedence(note: Note, latest_admin: float) -> tuple[bool, bool, float, float, bool, int]:
    # Of two notes on the same part of a scene, the weightier wins, not the later.
    worth = note.weight if note.kind == "scene" else 0
    return note.pinned, note.recorded and note.at > latest_admin, worth, note.at, note.run is None, note.id


def _ending(note: Note, kept: list[Note]) -> Ending | None:
    spare = len(kept) >= MOST_TELLINGS or any(_reaches_as_far(other, note) for other in kept)
    if note.kind == "scene":
        return "superseded" if spare else None
    if not _says_the_same(note, kept[0]):
        return "superseded"
    return "repeated" if spare and "times" not in note.details else None


def _reaches_as_far(note: Note, other: Note) -> bool:
    """Tell whether `note` may be told to everyone whom `other` may."""
    return all(any(_within(theirs, ours) for theirs in other.hearings) for ours in note.hearings)


def _within(narrow: Hearing, wide: Hearing) -> bool:
    if narrow.private_to is None and not wide.left_out <= narrow.left_out:
        return False
    if wide.private_to is not None:
        return narrow.private_to == wide.private_to
    return narrow.audience <= wide.audience if narrow.private_to is None else narrow.private_to in wide.audience
