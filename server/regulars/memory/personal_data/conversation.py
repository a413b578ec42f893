"""Carries context from line to line: a question waits for its answer, and a datum is known when it is said again."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from regulars.memory.participants import is_player
from regulars.memory.personal_data import tagger
from regulars.memory.personal_data.network import Array
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.tagger import LINES_BEFORE, Earlier, Reading
from regulars.memory.personal_data.words import Author, Line, Word

LOOK_BACK = 8  # The turns before a line that decide what is masked in it.
_SMALL_WORDS = {"i", "mine", "stop", "link", "at"}
# A word of these classes gives nothing away by itself.
_GENERIC = {"region", "month", "street", "maybe_street", "school", "maybe_school_type", "school_type", "mail_host"}
_GENERIC |= {"domain", "dot"}


class _Heard(NamedTuple):
    turn: int
    speaker: str
    summary: Array
    told: dict[str, bool]  # The words of its data, and whether each tells something by itself.


class Screener:
    """Reads one group's lines in order."""

    def __init__(self) -> None:
        self._heard = deque[_Heard](maxlen=LOOK_BACK)

    def read(self, turn: int, speaker: str, text: str, *, is_action: bool = False) -> list[Span]:
        author: Author = "game" if is_action else "player" if is_player(speaker) else "npc"
        reading = Reading.of(Line.of(text, author))
        if is_action:
            return tagger.find(reading)
        recent = [each for each in reversed(self._heard) if turn - each.turn <= LOOK_BACK]
        before = [Earlier(each.summary, each.speaker == speaker, at) for at, each in enumerate(recent[:LINES_BEFORE])]
        words, found = reading.line.words, tagger.find(reading, before if author == "player" else ())
        self._heard.append(_Heard(turn, speaker, reading.summary, dict(_told(words, found))))
        return [*found, *_repeats(words, {key: tells for each in recent for key, tells in each.told.items()})]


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
