"""What a window's notes and lines do to the stored notes: repeat, replace or join a fact, or settle a promise."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from regulars.memory import languages
from regulars.memory.journal import Line
from regulars.memory.notes import promises
from regulars.memory.notes.draft import Draft
from regulars.memory.notes.judging import Said, change_features, judge, matter_features
from regulars.memory.notes.note import Note, distinct
from regulars.memory.notes.quotes import own_quotes
from regulars.memory.notes.threads import thread_of
from regulars.memory.small_talk import content
from regulars.memory.text import asks, speaks_of_self, terms, words

# The least chance at which each judgement is acted on. A wrong replacement loses a true fact, while two dated
# quotes side by side mislead nobody.
SAME_MATTER, REPEATS, REPLACES, NEW_VALUE = 0.5, 0.5, 0.9, 0.85
MAY_CHANGE, SURELY_SAME_MATTER = 0.08, 0.95
_MOST_COMPARED = 6  # Of a player's facts, the closest in meaning.
_LINKING = frozenset(terms(" ".join(languages.entries("notes", "linking"))))


class Sought(NamedTuple):
    """Which current notes `reconcile` needs."""

    people: set[str]  # Their open promises.
    facts: bool  # And their other notes.


def sought_for(draft: Draft) -> Sought:
    people = {note.subject for note in draft.notes if note.quoted and note.subject is not None}
    people.update(line.speaker for line in _questions_about_self(draft))
    facts = bool(people)
    for line in [*_actions(draft), *(line for line, _ in draft.calling_off)]:
        # What the NPC promised is filed under the player.
        people.update(line.hearing.audience if line.speaker == draft.window.own_id else [line.speaker])
    return Sought(people, facts)


def most_notes(draft: Draft) -> int:
    """Return how many notes `reconcile` can give."""
    return len(draft.notes) + len(draft.calling_off) + len(_actions(draft))


def reconcile(draft: Draft, current: Sequence[Note]) -> tuple[list[Note], list[Note]]:
    """Return the notes to store, and the current ones that their subject asked about, which gain weight."""
    notes: list[Note] = []
    for note in draft.notes:
        if note.quoted:
            note = _placed(note, _rivals(note, [*current, *notes]))
        # What was taken back before it was ever stored leaves no trace.
        if not note.doubtful and (note.ended is None or note.ends):
            notes.append(note)
    for line in _actions(draft):
        notes += filter(None, [promises.kept_by(line, _owed([*current, *notes], line), draft.window.names)])
    for line, said in draft.calling_off:
        notes += filter(None, [promises.called_off_by(line, said, _owed([*current, *notes], line))])
    asked = [(line, content(line.text)) for line in _questions_about_self(draft)]
    return notes, [note for note in current if any(_asks_about(note, *each) for each in asked)]


def _actions(draft: Draft) -> list[Line]:
    return [line for line in draft.window.lines if line.type == "action"]


def _questions_about_self(draft: Draft) -> list[Line]:
    chat = (line for line in draft.window.lines if line.type == "chat" and line.speaker != draft.window.own_id)
    return [line for line in chat if asks(line.text) and speaks_of_self(words(line.text)) and content(line.text)]


def _asks_about(note: Note, line: Line, topic: frozenset[str]) -> bool:
    shows_through = line.hearing.private_to is not None and not note.private
    return line.speaker == note.subject and not shows_through and not topic.isdisjoint(content(note.text))


def _owed(notes: Iterable[Note], line: Line) -> list[Note]:
    """What a whisper settled stays open before others, so of the private quests a public line sees only open ones."""
    quests = (note for note in notes if note.kind == "quest" and not note.ended)
    seen = (note for note in quests if line.hearing.private_to or not note.private or note.state == "open")
    return promises.open_promises(distinct(seen), line)


def _rivals(note: Note, others: Sequence[Note]) -> list[Note]:
    """Select the quoted notes that one teller gave about one subject."""
    ended = {matter for each in others if note.private or not each.private for matter in each.ends}

    def parties(each: Note) -> tuple[str | None, ...]:
        return each.subject, each.told_by, each.state, each.details.get("maker"), each.details.get("receiver")

    alike = (each for each in others if each.quoted and not each.ended and each.matter not in ended)
    return [each for each in alike if parties(each) == parties(note)]


def _placed(note: Note, rivals: Sequence[Note]) -> Note:
    """Relate a new note to the earlier ones on its matter."""
    if grown := [each for each in rivals if _has_grown_into(each, note)]:
        return _after(grown[-1], replace(note, doubtful=False, ends=tuple(each.matter for each in grown)))
    if note.ended:
        return note
    if twin := next((each for each in rivals if each.key == note.key), None):
        note = _after(twin, note)
    said, others = Said.of(note), [(each, Said.of(each)) for each in rivals if each.key != note.key]
    closest = sorted(others, key=lambda each: -float(each[1].vector @ said.vector))[:_MOST_COMPARED]
    judged = [(judge("matter", matter_features(theirs, said))["same"], each, theirs) for each, theirs in closest]
    for alike, older, theirs in sorted((each for each in judged if each[0] >= SAME_MATTER), key=lambda each: each[0]):
        change = judge("change", change_features(theirs, said))
        verdict = _verdict(theirs, said, change) if _may_give_way(older, note) else None
        if verdict == "same" and not twin:
            note = replace(note, matter=older.matter)
        elif verdict == "replaces" and note.kind != "quest":
            note = replace(note, ends=(*note.ends, older.matter))
        signs = 1 - change["related"] >= MAY_CHANGE, alike >= SURELY_SAME_MATTER
        # What others see depends on no whisper.
        if any(signs) and note.kind != "quest" and (note.private or not older.private):
            # "i sold the boat" hardly reads as a fact, but it puts an earlier one right.
            note = _after(older, replace(note, doubtful=note.doubtful and not all(signs)))
    return note


def _has_grown_into(older: Note, note: Note) -> bool:
    """Whether the last window made a note of a statement that has since gone on, or been taken back."""
    return set(older.sources) < set(note.sources) and own_quotes(older.text)[:1] == own_quotes(note.text)[:1]


def _may_give_way(older: Note, note: Note) -> bool:
    return older.kind == note.kind and older.at <= note.at and not older.pinned


def _verdict(older: Said, newer: Said, change: dict[str, float]) -> str | None:
    """Say whether the newer fact surely repeats (`same`) or `replaces` the older.

    Whatever the head says, the newer must name everything that the older named. Or it must be the same sentence with
    one value changed, as when a favourite colour changes.
    """
    was, now = (set(terms(each.text)) - _LINKING for each in (older, newer))
    if was <= now:
        return "same" if change["same"] >= REPEATS else "replaces" if change["replaces"] >= REPLACES else None
    one_value = len(was - now) == len(now - was) == 1 and len(was & now) > 1
    one_value &= _LINKING.isdisjoint(terms(older.text))  # A player can love, or name, any number of things.
    return "replaces" if one_value and change["replaces"] >= NEW_VALUE else None


def _after(older: Note, note: Note) -> Note:
    thread = thread_of(older)
    return note if thread == note.matter else replace(note, details=note.details | {"thread": thread})
