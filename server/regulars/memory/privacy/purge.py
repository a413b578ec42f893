"""A purge: the work of taking one player out of one NPC's memory, queued at the moment that the NPC forgets them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from regulars.memory.notes.note import Note

# Each scope takes more than the one before. `chat` takes what the player said and heard said, and the notes made of it.
# `talk` also takes their deeds and all notes on them. `session` also takes who they are, and masks their name around
# their visits. `erasure` goes on to mask it everywhere.
PurgeScope = Literal["chat", "talk", "session", "erasure"]
ENDS_ACQUAINTANCE = ("session", "erasure")

TURNS_AFTER_A_STAY = 200  # Others go on talking about someone who has left.
TURNS_IN_VIEW = 50  # How far back a reply or a compaction reads beyond the lines that are pending.
TURNS_A_STEP, SPANS_A_STEP = 400, 20


class Span(NamedTuple):
    """Some turns of one NPC's group on one server."""

    server: str
    first_turn: int
    last_turn: int


@dataclass(frozen=True, slots=True)
class Purge:
    game: str
    npc: str
    player: str
    scope: PurgeScope
    last_ref: int  # Later entries and notes are from after the player came back, and stay.
    last_note: int
    names: Sequence[str]
    stays: Sequence[Span]

    @property
    def masks(self) -> bool:
        return self.scope in ENDS_ACQUAINTANCE

    @property
    def servers(self) -> list[str]:
        return sorted({stay.server for stay in self.stays})

    def covers(self, note: Note) -> bool:
        """Tell whether a note dates from before the purge.

        A run that was committing just then has later ids, but cites no later line.
        """
        if self.scope == "chat" and (note.kind in ("deed", "milestone") or not note.sources):
            return False
        return note.id <= self.last_note or (bool(note.sources) and max(note.sources) <= self.last_ref)

    def steps(self) -> Iterator[list[Span]]:
        margin = TURNS_AFTER_A_STAY if self.masks else 0
        return in_steps(stay._replace(last_turn=stay.last_turn + margin) for stay in self.stays)


def in_steps(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Yield each turn of the spans once, in portions that one short transaction can handle."""
    step: list[Span] = []
    for server, first, last in _merged(spans):
        for start in range(first, max(first, last) + 1, TURNS_A_STEP):
            piece = Span(server, start, min(last, start + TURNS_A_STEP - 1))
            turns = sum(each.last_turn - each.first_turn + 1 for each in (*step, piece))
            if step and (len(step) == SPANS_A_STEP or turns > 5 * TURNS_A_STEP):
                yield step
                step = []
            step.append(piece)
    if step:
        yield step


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.server == merged[-1].server and span.first_turn <= merged[-1].last_turn + 1:
            merged[-1] = merged[-1]._replace(last_turn=max(span.last_turn, merged[-1].last_turn))
        else:
            merged.append(span)
    return merged
