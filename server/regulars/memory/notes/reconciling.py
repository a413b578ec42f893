"""What a window's lines do to the notes that are stored already: end them, settle a promise, or add weight."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from regulars.memory.journal import Line
from regulars.memory.notes import promises
from regulars.memory.notes.draft import Draft
from regulars.memory.notes.note import Note, distinct
from regulars.memory.text import terms, words

_OPPOSITES = {"likes": "dislikes", "dislikes": "likes", "holds": "denies", "denies": "holds"}
_LISTING = frozenset(["and", "y", "e", "et", "und", "dan", "и"])
_RECENT_S = 600  # "I take it back" is about a promise only if that was just made.


class Concerns(NamedTuple):
    """Which current notes `reconcile` needs: of these people's, the denials, the open promises and these claims."""

    people: set[str]
    claims: list[str]
    everything: bool  # A question or a denial can be about any of their notes.


def concerns_of(draft: Draft) -> Concerns:
    facts = [note for note in draft.notes if note.topic]
    people = {note.subject for note in facts if note.subject is not None} | {line.speaker for line, _ in draft.asked}
    for line in [*_actions(draft), *(line for line, _ in draft.taken_back)]:
        # What the NPC promised is filed under the player.
        people.update(line.hearing.audience if line.speaker == draft.window.own_id else [line.speaker])
    denying = any(note.details.get("stance") in ("dislikes", "denies") for note in facts)
    return Concerns(people, [note.details["claim"] for note in facts], denying or bool(draft.asked))


def most_notes(draft: Draft) -> int:
    """How many notes `reconcile` can give."""
    return len(draft.notes) + len(draft.taken_back) + sum(1 for _ in _actions(draft))


def reconcile(draft: Draft, current: Sequence[Note]) -> tuple[list[Note], list[Note]]:
    """The notes to store, and the current ones that their subject asked about, which gain weight."""
    notes: list[Note] = []
    for note in draft.notes:
        notes.append(_related(note, [*current, *notes]) if note.topic else note)
    for line in _actions(draft):
        kept = (promises.after_action(each, line, draft.window.names) for each in _owed([*current, *notes], line))
        notes += islice(filter(None, kept), 1)
    for line, topic in draft.taken_back:
        meant = [each for each in _owed([*current, *notes], line) if _is_meant(each, line, topic)]
        notes += [promises.settled_by(each, line, "failed") for each in meant[-1:]]
    asked_about = [
        note
        for note in current
        if any(line.speaker == note.subject and topic.intersection(terms(note.text)) for line, topic in draft.asked)
    ]
    return notes, asked_about


def _actions(draft: Draft) -> Iterable[Line]:
    return (line for line in draft.window.lines if line.type == "action")


def _owed(notes: Iterable[Note], line: Line) -> list[Note]:
    return promises.open_promises(distinct(note for note in notes if note.kind == "quest" and not note.ended), line)


def _is_meant(promise: Note, line: Line, topic: frozenset[str]) -> bool:
    if topic:
        return not topic.isdisjoint(terms(promise.text))
    return "promise" in line.text.lower() or line.at - promise.at < _RECENT_S


def _related(note: Note, others: Sequence[Note]) -> Note:
    """The same claim in other words joins the earlier note's matter. The opposite claim ends it."""
    alike = [
        each for each in others if (each.kind, each.subject, each.told_by) == (note.kind, note.subject, note.told_by)
    ]
    matter = next((each.matter for each in alike if each.details.get("claim") == note.details["claim"]), note.matter)
    ended = [each.matter for each in alike if _contradicts(note, each)]
    return replace(note, matter=matter, ends=(*note.ends, *ended))


def _contradicts(new: Note, old: Note) -> bool:
    # "I don't have a pony" does not end the wish for one, and "I don't want a pony" does.
    if not old.sources or old.recorded or ("plan" in old.details) != ("gives_up" in new.details):
        return False
    stance = old.details.get("stance", "likes" if old.matter.startswith("taste ") else "holds")
    if stance != _OPPOSITES[new.details.get("stance", "holds")] or not new.topic.issubset(terms(old.text)):
        return False
    return _LISTING.isdisjoint(words(old.text))  # The rest of a list still holds, so both notes stay.
