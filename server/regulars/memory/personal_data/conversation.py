"""Carries context from line to line: a question waits for its answer, and a datum is known when it is said again."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from regulars.memory.participants import is_player
from regulars.memory.personal_data import lexicon, tagger
from regulars.memory.personal_data.network import Array
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.tagger import LINES_BEFORE, Earlier, Reading
from regulars.memory.personal_data.words import Author, Line, Word

LOOK_BACK = 8  # The turns before a line that decide what is masked in it.
_COMMON = 3000  # A word of a lower rank, such as "king", gives nothing away by itself.
_GENERIC = {"street", "maybe_street", "region", "mail_host", "domain", "dot", "month", "school_type", "given_names"}


class _Heard(NamedTuple):
    turn: int
    speaker: str
    summary: Array
    told: set[str]  # The words and pairs of words by which its data are known again.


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
        # An NPC's own age and address are fiction.
        words, found = reading.line.words, tagger.find(reading, before) if author == "player" else reading.line.sure
        self._heard.append(_Heard(turn, speaker, reading.summary, set(_telling(words, found)) if found else set()))
        return [*found, *_repeats(words, set[str]().union(*(each.told for each in recent)))]


def _key(word: Word) -> str:
    return lexicon.numbers().get(word.key, word.key) if len(word.key) > 3 else word.key


def _telling(words: Sequence[Word], found: Sequence[Span]) -> Iterator[str]:
    """Yield each datum that is one word, and the rare words and the pairs of a longer one."""
    for is_datum, run in groupby(words, lambda word: any(start <= word.start < end for start, end in found)):
        if not is_datum or len(keys := [_key(word) for word in run]) > LOOK_BACK:
            continue
        for key in keys:
            is_rare = lexicon.ranks().get(key, _COMMON) >= _COMMON and _GENERIC.isdisjoint(
                lexicon.phrases().get(key, ())
            )
            if len(keys) == 1 or (is_rare and len(key) > 3):
                yield key
        pairs = pairwise(key for key in keys if key.isalnum())
        yield from (f"{a} {b}" for a, b in pairs if "stop" not in lexicon.phrases().get(a, ()))


def _repeats(words: Sequence[Word], told: set[str]) -> Iterator[Span]:
    for word, following in zip(words, [*words[1:], words[-1]], strict=True) if told else ():
        if f"{_key(word)} {_key(following)}" in told:
            yield Span(word.start, following.end)
        elif _key(word) in told or word.key.removesuffix("s") in told:
            yield Span(word.start, word.end)
