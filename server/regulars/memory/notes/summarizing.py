"""What a summarizer is to the rest of the service."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from regulars.memory.audience import Hearing
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Draft
from regulars.memory.notes.note import Note
from regulars.memory.participants import is_player

LINES_BEFORE = 8  # How far an answer or a correction can reach back across the start of a window.
LONGEST_PAUSE_S = 600
DOERS_A_WINDOW = 200  # Each doer of a shared deed gets a note, and a run must end within its lease.


class SummarizerError(Exception):
    """A run that made nothing fit to store. The message holds no chat, so it may be logged."""

    def __init__(self, message: str, *, outage: bool = False, hopeless: bool = False, wait_s: float = 0) -> None:
        super().__init__(message)
        self.outage = outage  # The model's service is at fault, whatever the window.
        self.hopeless = hopeless  # Another try at this window would only cost more.
        self.wait_s = wait_s  # As the service asked.


@dataclass(slots=True)
class Meter:
    """What a run has spent, whether or not it succeeds."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    trace: list[dict[str, Any]] | None = None  # A list asks for the model's calls to be kept.

    @property
    def tokens(self) -> int:
        """Return what counts towards the budget. A token read from the cache costs a tenth."""
        return self.input_tokens + self.output_tokens + self.cached_tokens // 10


class Summarizer(Protocol):
    name: str
    most_lines: int
    most_characters: int
    uses_model: bool  # If so it is shown the notes so far, spends tokens and can fail.
    seconds: float  # The longest that one call of a method may take.

    async def compact(self, draft: Draft, meter: Meter) -> None:
        """Add to the draft the notes that its window is worth."""

    async def roll_up(self, parts: Sequence[Note], meter: Meter) -> Note:
        """Write one summary that stands for these notes, which come oldest first."""

    async def close(self) -> None: ...


def next_window(pending: Sequence[Line], summarizer: Summarizer, failures: int = 0) -> list[Line]:
    """Take the first pending line, and as many later ones with the same `private_to` as the summarizer allows.

    Lines of players who may not chat with each other go into different windows, so that no note mixes them. Each of the
    first two failures halves the window, in case it was too much for the model.
    """
    window: list[Line] = []
    hearings: set[Hearing] = set()
    room, most = (limit >> min(failures, 2) for limit in (summarizer.most_characters, summarizer.most_lines))
    doers = 0
    for line in pending:
        if line.hearing.private_to != pending[0].hearing.private_to:
            continue
        if line.hearing in hearings or not any(_kept_apart(line.hearing, each) for each in hearings):
            room -= len(line.text) + (len(str(line.data)) if line.data else 0)
            doers += len(line.others)
            if window and (room < 0 or len(window) == most or doers > DOERS_A_WINDOW):
                break
            window.append(line)
            hearings.add(line.hearing)
    return window


def lines_before(window: Sequence[Line], compacted: Sequence[Line]) -> list[Line]:
    """Return the compacted lines that the window may continue. A whisper continues only whispers."""
    first = window[0]
    return [
        line
        for line in compacted[-LINES_BEFORE:]
        if 0 < first.turn - line.turn <= LINES_BEFORE
        and abs(first.at - line.at) <= LONGEST_PAUSE_S
        and line.hearing.private_to == first.hearing.private_to
        and not _kept_apart(line.hearing, first.hearing)
    ]


def _kept_apart(one: Hearing, other: Hearing) -> bool:
    return any(a.left_out and a.bars(frozenset(filter(is_player, b.audience))) for a, b in ((one, other), (other, one)))
