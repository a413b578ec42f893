"""Which lines and notes bear on a question."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.search.query import LONGEST_READ, Query, Vocabulary
from regulars.memory.search.signals import HALF_WEIGHT, Matches, Signals, rarity
from regulars.memory.text import opening, terms

# Chosen by `python -m benchmarks.recall.weights`. A line's score is the log of its odds of being needed, by its size.
WEIGHTS = Signals(
    words=0.27,
    nearby=0.6,
    answer=0.27,
    scene=0.6,
    speaker=1.35,
    own_account=0.6,
    company=0.25,
    cast=1.35,
    date=3.9,
    when=1.3,
    news=1.7,
    question=-0.3,
    length=-0.9,
    scene_length=-1.1,
    meaning=0.6,
)
MOST_SCORED = 500  # Lines. Scoring more finds hardly any more.


class Ranked(NamedTuple):
    server: str
    turn: int
    score: float  # 1 for the best.
    signals: tuple[float, ...]


@dataclass(slots=True)
class Hit:
    line: Line
    score: float
    signals: tuple[float, ...] = ()
    outdated: bool = False  # A fact that it told has been superseded.

    @property
    def rounded_score(self) -> float:
        return float(f"{self.score:.3g}")

    @property
    def matches(self) -> bool:
        """Whether it holds a word of the query or answers a question that does, and is not merely near one."""
        signals = Signals(*self.signals)
        return not self.signals or signals.words > 0 or signals.answer > 0

    def reasons(self) -> list[str]:
        """The signals that tie it to the question, strongest first."""
        gains = sorted(zip(map(mul, WEIGHTS, self.signals), Signals._fields, strict=False), reverse=True)
        return [name for gain, name in gains if gain > 0 and name != "news"]


def rank_lines(matches: Matches, limit: int) -> list[Ranked]:
    """The lines that bear on the question, best first, and the newer of two that are as good."""
    text = matches.transcript
    scored = sorted(
        ((_weigh(signals), text.times[position], position, signals) for position, signals in candidates(matches)),
        reverse=True,
    )
    return [
        Ranked(text.servers[position], text.turns[position], math.exp(score - scored[0][0]), signals)
        for score, _, position, signals in scored[:limit]
    ]


def candidates(matches: Matches) -> Iterator[tuple[int, tuple[float, ...]]]:
    """The lines of the likeliest scenes, by position, with their signals."""
    text, room = matches.transcript, MOST_SCORED
    promises = (
        (_weigh(best), text.times[text.stretches[number].start], number) for number, best in matches.promising()
    )
    for _, _, number in sorted(promises, reverse=True):
        yield from matches.signals(number)
        if (room := room - (text.stretches[number].end - text.stretches[number].start)) <= 0:
            return


def _weigh(signals: tuple[float, ...]) -> float:
    total: float = sum(map(mul, WEIGHTS, signals))
    return total


def rank_notes(query: Query, notes: Sequence[Note]) -> list[tuple[Note, float]]:
    """The notes that bear on the question, best first, each with its score as a share of the best."""
    texts = [_lore_terms(note.text) if note.kind == "lore" else _note_terms(note.text) for note in notes]
    vocabulary = Vocabulary(texts, query.sought)
    scores = [0.0] * len(notes)
    for sought in query.sought:
        forms = sought.near_forms(vocabulary, sought.term in vocabulary.terms) | {sought.term: 1}
        found = {n: held for n, text in enumerate(texts) if (held := text.intersection(forms))}
        weight = rarity(len(found), len(notes)) * (HALF_WEIGHT if sought.frames else 1)
        for n, held in found.items():
            scores[n] += weight * max(map(forms.__getitem__, held)) / (1 + len(texts[n]) / 100)
    named = query.named(())
    subject = query.subject(named)
    scored = [
        (note, score * (2 if subject and note.subject == subject else 1) + (note.subject in named))
        for note, score in zip(notes, scores, strict=True)
    ]
    scored = sorted((each for each in scored if each[1] > 0), key=lambda each: (-each[1], -each[0].at))
    return [(note, score / scored[0][1]) for note, score in scored]


def _note_terms(text: str) -> frozenset[str]:
    return frozenset(terms(opening(text, LONGEST_READ)))


@lru_cache(maxsize=2048)
def _lore_terms(text: str) -> frozenset[str]:
    """Lore is long, is read for every question, and holds nothing of a player's."""
    return frozenset(terms(text))
