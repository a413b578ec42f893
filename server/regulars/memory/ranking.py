"""Which lines and notes bear on a question."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from regulars.memory.journal import Line
from regulars.memory.notes import Note
from regulars.memory.query import Query, Vocabulary
from regulars.memory.signals import HALF_WEIGHT, Field, Signals, Stretch, rarity
from regulars.memory.text import terms

# Chosen by `python -m benchmarks.recall_weights`. A line's score is the log of its odds of being needed, by its size.
WEIGHTS = Signals(
    words=0.3,
    nearby=0.6,
    answer=0.3,
    scene=0.6,
    speaker=1.3,
    own_account=0.7,
    company=0.25,
    cast=1.4,
    date=4.0,
    when=1.3,
    news=1.7,
    question=-0.4,
    length=-0.8,
    scene_length=-1.0,
    meaning=0.8,
)
MOST_SCORED = 500  # Lines of the likeliest scenes. Scoring more finds nothing more.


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

    def reasons(self) -> list[str]:
        """The signals that did most for it."""
        gains = sorted(zip(map(mul, WEIGHTS, self.signals), Signals._fields, strict=False), reverse=True)
        return [name for gain, name in gains[:3] if gain > 0]


def rank_lines(field: Field, limit: int, weights: Signals = WEIGHTS) -> list[Ranked]:
    """The lines that bear on the question, best first, and the newer of two that are as good."""
    scored = sorted(
        (
            (sum(map(mul, weights, signals)), field.times[position], position, signals)
            for position, signals in candidates(field, weights)
        ),
        reverse=True,
    )
    return [
        Ranked(field.servers[position], field.turns[position], math.exp(score - scored[0][0]), signals)
        for score, _, position, signals in scored[:limit]
    ]


def candidates(field: Field, weights: Signals = WEIGHTS) -> Iterator[tuple[int, tuple[float, ...]]]:
    def promise(stretch: Stretch) -> tuple[float, int]:
        score = (weights.words + weights.nearby) * stretch.best_words + weights.meaning * stretch.best_meaning
        score += weights.scene * stretch.scene + weights.cast * stretch.cast + weights.date * stretch.date
        score += weights.company * stretch.company + weights.speaker * stretch.subject
        return score + weights.scene_length * stretch.length, field.times[stretch.start]

    room = MOST_SCORED
    for stretch in sorted(field.promising(), key=promise, reverse=True):
        yield from field.signals(stretch)
        if (room := room - (stretch.end - stretch.start)) <= 0:
            return


def rank_notes(query: Query, notes: Sequence[Note]) -> list[tuple[Note, float]]:
    """The notes that bear on the question, best first, each with its score as a share of the best."""
    texts = [_lore_terms(note.text) if note.kind == "lore" else frozenset(terms(note.text)) for note in notes]
    vocabulary = Vocabulary(texts, query.sought)
    scores = [0.0] * len(notes)
    for sought in query.sought:
        forms = sought.forms(vocabulary)
        found = {n: held for n, text in enumerate(texts) if (held := text.intersection(forms))} if forms else {}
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


@lru_cache(maxsize=2048)
def _lore_terms(text: str) -> frozenset[str]:
    """Lore is long, is read for every question, and holds nothing of a player's."""
    return frozenset(terms(text))
