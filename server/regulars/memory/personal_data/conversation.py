"""Carries context from line to line: a question waits for its answer, and a datum is known when it is said again."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from regulars.memory.participants import is_player
from regulars.memory.personal_data.network import Array
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.tagger import LINES_BEFORE, Earlier, Readings
from regulars.memory.personal_data.words import Author, Line, Word

LOOK_BACK = 8  # The turns before a line that decide what is masked in it.
_CHARACTERS_AT_ONCE = 4000  # More would take more memory, and be no faster.
_SMALL_WORDS = {"i", "mine", "stop", "link", "at"}
# A word of these classes gives nothing away by itself.
_GENERIC = {"region", "month", "street", "maybe_street", "school", "maybe_school_type", "school_type", "mail_host"}
_GENERIC |= {"domain", "dot"}


class _Heard(NamedTuple):
    turn: int
    speaker: str
    summary: Array
    told: dict[str, bool]  # The words of its data, and whether each tells something by itself.


class Said(NamedTuple):
    screener: "Screener"  # Its group's.
    turn: int
    speaker: str
    text: str
    is_action: bool = False

    @property
    def author(self) -> Author:
        return "game" if self.is_action else "player" if is_player(self.speaker) else "npc"


class Screener:
    """Reads one group's lines in order."""

    def __init__(self) -> None:
        self._heard = deque[_Heard](maxlen=LOOK_BACK)

    def read(self, turn: int, speaker: str, text: str) -> list[Span]:
        return next(read_all([Said(self, turn, speaker, text)]))

    def hear(self, line: _Heard) -> list[_Heard]:
        """Add a line, and return the recent ones before it, newest first."""
        recent = [each for each in reversed(self._heard) if line.turn - each.turn <= LOOK_BACK]
        self._heard.append(line)
        return recent


def read_all(lines: Sequence[Said]) -> Iterator[list[Span]]:
    """Yield the data in each line. They may be of many groups, with each group's in order."""
    ends = accumulate(len(line.text) for line in lines)
    for _, some in groupby(lines, lambda _: next(ends) // _CHARACTERS_AT_ONCE):
        yield from _read_together(list(some))


def _read_together(lines: Sequence[Said]) -> Iterator[list[Span]]:
    readings = Readings([Line.of(line.text, line.author) for line in lines])
    # A copy, so that a group which falls quiet does not keep the whole batch in memory.
    heard = [
        _Heard(line.turn, line.speaker, row.copy(), {}) for line, row in zip(lines, readings.summaries, strict=True)
    ]
    recents = [[] if line.is_action else line.screener.hear(own) for line, own in zip(lines, heard, strict=True)]
    before = [
        [Earlier(each.summary, each.speaker == line.speaker, at) for at, each in enumerate(recent[:LINES_BEFORE])]
        if line.author == "player"
        else []
        for line, recent in zip(lines, recents, strict=True)
    ]
    for line, own, recent, found in zip(readings.lines, heard, recents, readings.find(before), strict=True):
        own.told.update(_told(line.words, found))
        yield [*found, *_repeats(line.words, {key: tells for each in recent for key, tells in each.told.items()})]


def _key(word: Word) -> str:
    return word.figures or word.key


def _told(words: Sequence[Word], found: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    places = {at for span in found for at in range(*span)}
    for is_datum, run in groupby(words if found else (), lambda word: word.start in places):
        datum = [word for word in run if is_datum and word.key.isalnum() and not word.is_among(_SMALL_WORDS)]
        for word in datum:
            is_given_name = word is datum[0] and word.is_among({"given_names"})
            is_weak = (
                len(word.key) < 3 or word.is_among(_GENERIC) or (is_given_name and not datum[-1].is_among(_GENERIC))
            )
            yield _key(word), len(datum) == 1 or not is_weak


def _repeats(words: Sequence[Word], told: Mapping[str, bool]) -> Iterator[Span]:
    """Yield each telling word of recent data, and any two of their words in a row. "12 gold" repeats no age."""
    keys = [_key(word) if _key(word) in told else word.key.removesuffix("s") for word in words] if told else []
    for is_told, run in groupby(range(len(keys)), lambda at: keys[at] in told):
        first, *rest = run
        is_amount = words[first].figures and any(each.is_among({"game"}) for each in words[first + 1 : first + 2])
        if is_told and (rest or (told[keys[first]] and not is_amount)):
            yield Span(words[first].start, words[first + len(rest)].end)
