"""Who owes what to whom, and which later line settles it."""

from collections.abc import Iterable, Mapping, Sequence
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
_PAYING = frozenset(terms("pay repay"))
_GIVING = _PAYING.union(terms("give gift hand bring deliver return"))
_HOLDING_FOR = frozenset(terms("save keep reserve hold owe find make bake cook"))  # Kept by handing the thing over.
_FRAMING = frozenset(
    terms(
        "promise swear pinky word ill gonna going go come back next time later soon sure definitely day week ok "
        "want best nice good really first one little more new around rest"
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


def after_action(promise: Note, action: Line, names: Mapping[str, str]) -> Note | None:
    """The promise as kept, or as partly kept. None unless the action does it for the one to whom it was made."""
    maker, receiver = promise.details["maker"], promise.details["receiver"]
    others = {*named_in(action.text, names), *filter(None, [action.to])} - {maker}
    if (others and receiver not in others) or action.ref in promise.sources:
        return None
    people = [*names.values(), *promise.details.get("names", {}).values()]
    promised = what_is_promised(promise.details.get("meaning", promise.text), people)
    done = what_is_promised(action.text, people)
    if not (promised and done and _matches(promised, done, translated="meaning" in promise.details)):
        return None
    given = _count(done) or int(not {"a", "an", "one"}.isdisjoint(words(action.text)))
    if given and (so_far := promise.details.get("given", 0) + given) < _count(promised):
        partly = settled_by(promise, action, "open")
        return replace(partly, at=promise.at, weight=promise.weight, details=promise.details | {"given": so_far})
    return settled_by(promise, action, "done")


def _matches(promised: Sequence[str], done: Sequence[str], *, translated: bool) -> bool:
    verb = promised[0]
    if verb != done[0] and not (done[0] in _HANDING_OVER and (verb in _HANDING_OVER or verb in _HOLDING_FOR)):
        return False
    things = [term for term in promised[1:] if _number(term) is None]
    if not things:  # As "i'll get you some". Only paying keeps a promise to pay.
        return verb == done[0] or (
            verb in _HANDING_OVER and (verb in _PAYING) == (done[0] in _PAYING) and done[0] in _GIVING
        )
    if translated and _count(promised) == _count(done) > 1:
        return True  # The thing is named in another language than the game's, but the number is the same.
    return 2 * len(set(things).intersection(done)) >= len(set(things)) + (len(things) == 2 and things[1] not in done)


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
