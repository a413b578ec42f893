"""Who owes what to whom, and which later line settles it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from regulars.memory.audience import narrowest
from regulars.memory.journal import Line
from regulars.memory.notes.day_words import COUNTS, day_mentions
from regulars.memory.notes.details import Details
from regulars.memory.notes.judging import Said, judge, promise_features
from regulars.memory.notes.note import MOST_SOURCES, Note, QuestState, named_in
from regulars.memory.notes.relative_dates import due_time
from regulars.memory.participants import is_player
from regulars.memory.text import words
from regulars.memory.vectors import unpack

KEPT, CALLED_OFF = 0.45, 0.6  # The least chance at which a promise is settled.


def promise_details(maker: str, receiver: str, line: Line) -> Details:
    """Return the `details` of a promise made in this line. Its note has the kind `quest`."""
    details: Details = {"maker": maker, "receiver": receiver}
    due = due_time(line.text, line.at, line.utc_offset)
    return details if due is None else details | {"due": due}


def subject_of(maker: str, receiver: str) -> str:
    """Return the player under whom a promise is filed: its maker, or its receiver if the NPC made it."""
    return maker if is_player(maker) else receiver


def open_promises(notes: Iterable[Note], line: Line) -> list[Note]:
    """Return the open promises that the line's speaker had made by then, oldest first."""
    made = (note for note in notes if note.state == "open" and note.details.get("maker") == line.speaker)
    return sorted((note for note in made if note.at <= line.at and not note.pinned), key=lambda note: note.at)


def kept_by(action: Line, owed: Sequence[Note], names: Mapping[str, str]) -> Note | None:
    """Return the promise that an action fits best, as kept or partly kept. It must be done for the right receiver."""
    others = {*named_in(action.text, names), *filter(None, [action.to])} - {action.speaker}
    owed = [each for each in owed if not others or each.details["receiver"] in others]
    if not (promise := _likeliest(owed, action, Said(action.text, unpack([action.vector])[0]), "keeps", KEPT)):
        return None
    given = _count(action.text)
    if given and (so_far := promise.details.get("given", 0) + given) < _count(Said.of(promise).text):
        partly = settled_by(promise, action, "open")
        return replace(partly, at=promise.at, weight=promise.weight, details=promise.details | {"given": so_far})
    return settled_by(promise, action, "done")


def called_off_by(line: Line, said: Said, owed: Sequence[Note]) -> Note | None:
    promise = _likeliest(owed, line, said, "withdraws", CALLED_OFF)
    return settled_by(promise, line, "failed") if promise else None


def _likeliest(owed: Sequence[Note], line: Line, said: Said, label: str, least: float) -> Note | None:
    earlier = (each for each in owed if line.ref not in each.sources)
    judged = [(judge("promise", promise_features(Said.of(each), said))[label], each) for each in earlier]
    chance, promise = max(judged, key=lambda each: each[0], default=(0.0, None))
    return promise if chance >= least else None


def settled_by(promise: Note, line: Line, state: QuestState) -> Note:
    """Make the note that supersedes an open promise. Only those who heard the promise and the line may be told."""
    return replace(
        promise,
        at=line.at,
        state=state,
        sources=tuple(sorted({*promise.sources, line.ref}))[-MOST_SOURCES:],
        hearings=narrowest([*promise.hearings, line.hearing]),
        inherits=(promise.id,) if promise.id else (),
        weight=0.6,
        details=promise.details | {"taken_back": True} if state == "failed" else promise.details,
        id=0,
        run=None,
    )


def _count(text: str) -> int:
    """Return the number of things that a text names, or 0. The 3 of "in 3 days" is not one."""
    for mention in reversed(list(day_mentions(text, 0))):
        text = text[: mention.start] + text[mention.end :]
    numbers = [int(word) if word.isdecimal() and len(word) < 10 else COUNTS.get(word, 0) for word in words(text)]
    return next((each for each in numbers if each > 1), max(numbers, default=0))
