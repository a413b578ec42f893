"""Who owes what to whom, and which later line settles it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from regulars.memory.audience import narrowest
from regulars.memory.journal import Line
from regulars.memory.notes.day_words import COUNTS, day_mentions
from regulars.memory.notes.note import MOST_SOURCES, Note, QuestState, named_in
from regulars.memory.notes.relative_dates import due_time, undated
from regulars.memory.participants import is_player
from regulars.memory.text import name_terms, terms, words

_HANDING_OVER = frozenset(
    terms("give gift hand bring deliver return pay repay sell lend offer serve donate send show rent fetch get buy")
)
_HOLDING_FOR = frozenset(terms("save keep reserve hold owe find make bake cook"))  # Kept by handing the thing over.
_FRAMING = frozenset(
    terms(
        "promise swear pinky word ill gonna going go come back next time later soon sure definitely day week ok "
        "want best nice good really first one little more new around"
    )
)


def promise_details(maker: str, receiver: str, line: Line) -> dict[str, Any]:
    """The `details` of a promise made in this line. Its note has the kind `quest`."""
    due = due_time(line.text, line.at, line.utc_offset)
    return {"maker": maker, "receiver": receiver} | ({} if due is None else {"due": due})


def subject_of(maker: str, receiver: str) -> str:
    """A promise is filed under the player in it."""
    return maker if is_player(maker) else receiver


def open_promises(notes: Iterable[Note], line: Line) -> list[Note]:
    """Those that the line's speaker had made by then, oldest first."""
    made = (note for note in notes if note.state == "open" and note.details.get("maker") == line.speaker)
    return sorted((note for note in made if note.at <= line.at and not note.pinned), key=lambda note: note.at)


def what_is_promised(text: str, names: Iterable[str] = ()) -> list[str]:
    """Its terms, without those of promising, of dates and of the people in it."""
    text = undated(text)
    for mention in reversed(list(day_mentions(text, 0))):
        text = text[: mention.start] + text[mention.end :]
    left_out = _FRAMING.union(*map(name_terms, names), *map(terms, names))
    return [term for term in terms(text) if term not in left_out]


def is_kept_by(promise: Note, action: Line, names: Mapping[str, str]) -> bool:
    """Whether the action does what was promised, for the one to whom it was promised, and in full."""
    maker, receiver = promise.details["maker"], promise.details["receiver"]
    others = {*named_in(action.text, names), *filter(None, [action.to])} - {maker}
    if others and receiver not in others:
        return False
    people = [*names.values(), *promise.details.get("names", {}).values()]
    promised, done = what_is_promised(promise.text, people), what_is_promised(action.text, people)
    if not (promised and done):
        return False
    verb, handed_over = promised[0], done[0] in _HANDING_OVER
    if verb != done[0] and not (handed_over and (verb in _HANDING_OVER or verb in _HOLDING_FOR)):
        return False
    things = [term for term in promised[1:] if _number(term) is None]
    if not things:
        return verb == done[0]
    count, given = _count(promised), _count(done) or int(not {"a", "an", "one"}.isdisjoint(words(action.text)))
    return 2 * len(set(things).intersection(done)) >= len(set(things)) + (
        len(things) == 2 and things[1] not in done
    ) and not (0 < given < count)


def settled_by(promise: Note, line: Line, state: QuestState) -> Note:
    """The note that supersedes an open promise. It may be told only where both the promise and the line may."""
    return replace(
        promise,
        at=line.at,
        state=state,
        sources=tuple(sorted({*promise.sources, line.ref}))[-MOST_SOURCES:],
        hearings=narrowest([*promise.hearings, line.hearing]),
        inherits=(promise.id,) if promise.id else (),
        weight=0.6,
        details=promise.details | ({"taken_back": True} if state == "failed" else {}),
        id=0,
        run=None,
    )


def _number(term: str) -> int | None:
    return int(term) if term.isascii() and term.isdigit() else COUNTS.get(term)


def _count(found: Iterable[str]) -> int:
    return next(filter(None, map(_number, found)), 0)
