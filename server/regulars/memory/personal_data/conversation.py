"""Carries context from line to line: a question waits for its answer, and a datum is known when it is said again."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence, Set
from operator import attrgetter
from typing import NamedTuple

from regulars.memory.participants import is_player
from regulars.memory.personal_data import lexicon, tagger
from regulars.memory.personal_data.network import Array
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.tagger import LINES_BEFORE, Earlier, Reading
from regulars.memory.personal_data.words import Author, Line, Word

LOOK_BACK = 8  # The turns before a line that decide what is masked in it.
# Words of these classes give nothing away by themselves.
_GENERIC = {"stop", "link", "at", "mine", "region", "month", "street", "maybe_street", "school", "maybe_school_type"}
_GENERIC |= {"school_type", "mail_host", "domain", "dot"}
_start = attrgetter("start")


class _Heard(NamedTuple):
    turn: int
    speaker: str
    summary: Array
    told: set[str]  # The words by which its data are known again.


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
        self._heard.append(_Heard(turn, speaker, reading.summary, set(_telling(words, found)) if found else set()))
        return [*found, *_repeats(words, set[str]().union(*(each.told for each in recent)))]


def _key(word: Word) -> str:
    return word.figures or word.key


def _is(key: str, labels: Set[str]) -> bool:
    return not labels.isdisjoint(lexicon.phrases().get(key, ()))


def _telling(words: Sequence[Word], found: Sequence[Span]) -> Iterator[str]:
    """Yield a datum of one word, and the telling words of a longer one. A given name is not among them."""
    for start, end in found:
        keys = [
            _key(word) for word in words[bisect_left(words, start, key=_start) : bisect_left(words, end, key=_start)]
        ]
        telling = keys if len(keys) == 1 else [key for key in keys if len(key) > 2 and not _is(key, _GENERIC)]
        yield from telling[len(telling) > 1 and _is(telling[0], {"given_names"}) :]


def _repeats(words: Sequence[Word], told: set[str]) -> Iterator[Span]:
    for at, word in enumerate(words if told else ()):
        is_amount = word.figures and any(_is(each.key, {"game"}) for each in words[at + 1 : at + 2])
        if not is_amount and (_key(word) in told or word.key.removesuffix("s") in told):
            yield Span(word.start, word.end)
