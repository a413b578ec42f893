"""What a window's lines do to the notes that are stored already: end them, settle a promise, or add weight."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regulars.memory.journal import Line
from regulars.memory.notes import promises
from regulars.memory.notes.draft import Draft
from regulars.memory.notes.note import Note, QuestState, distinct
from regulars.memory.text import terms, words

_OPPOSITES = {"likes": "dislikes", "dislikes": "likes", "holds": "denies", "denies": "holds"}
_LISTING = frozenset(["and", "y", "e", "et", "und", "dan", "и"])
_RECENT_S = 600  # "I take it back" is about a promise only if that was just made.


def people_concerned(draft: Draft) -> set[str]:
    """Those whose current notes `reconcile` needs. Most windows need nobody's."""
    found = {note.subject for note in draft.notes if note.subject is not None and note.topic}
    found.update(line.speaker for line, _ in draft.asked)
    for line in [*_actions(draft), *(line for line, _ in draft.taken_back)]:
        # What the NPC promised is filed under the player.
        found.update(line.hearing.audience if line.speaker == draft.window.own_id else [line.speaker])
    return found


def reconcile(draft: Draft, current: Sequence[Note]) -> list[Note]:
    """Completes the draft. Gives the stored notes that were asked about, and so gain weight."""
    for place, note in enumerate(draft.notes):
        if note.topic:
            draft.notes[place] = _related(note, [*current, *draft.notes[:place]])
    for line in _actions(draft):
        owed = _owed(draft, current, line)
        _settle(draft, [each for each in owed if promises.is_kept_by(each, line, draft.window.names)][:1], line, "done")
    for line, topic in draft.taken_back:
        owed = _owed(draft, current, line)
        meant = [each for each in owed if topic.intersection(terms(each.text))]
        if not topic:
            explicit = "promise" in line.text.lower()
            meant = [each for each in owed if explicit or line.at - each.at < _RECENT_S]
        _settle(draft, meant[-1:], line, "failed")
    return [
        note
        for note in current
        if note.kind not in ("scene", "summary")
        and any(line.speaker == note.subject and topic.intersection(terms(note.text)) for line, topic in draft.asked)
    ]


def _actions(draft: Draft) -> Iterable[Line]:
    return (line for line in draft.window.lines if line.type == "action")


def _owed(draft: Draft, current: Sequence[Note], line: Line) -> list[Note]:
    return promises.open_promises(distinct(note for note in (*current, *draft.notes) if note.kind == "quest"), line)


def _settle(draft: Draft, settled: Iterable[Note], line: Line, state: QuestState) -> None:
    draft.notes += [promises.settled_by(each, line, state) for each in settled]


def _related(note: Note, others: Sequence[Note]) -> Note:
    """The same claim in other words joins the earlier note's matter. The opposite claim ends it."""
    alike = [
        each for each in others if (each.kind, each.subject, each.told_by) == (note.kind, note.subject, note.told_by)
    ]
    matter = next((each.matter for each in alike if each.details.get("claim") == note.details["claim"]), note.matter)
    ended = [each.matter for each in alike if _contradicts(note, each)]
    return replace(note, matter=matter, ends=(*note.ends, *ended))


def _contradicts(new: Note, old: Note) -> bool:
    if not old.sources or old.recorded or old.details.get("plan"):
        return False
    stance = old.details.get("stance", "likes" if old.matter.startswith("taste ") else "holds")
    if stance != _OPPOSITES[new.details.get("stance", "holds")] or not new.topic.issubset(terms(old.text)):
        return False
    return _LISTING.isdisjoint(words(old.text))  # The rest of a list still holds, so both notes stay.
