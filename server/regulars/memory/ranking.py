"""Which lines and notes bear on a question."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from regulars.memory.journal import Line
from regulars.memory.notes import Note
from regulars.memory.text import terms


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    speaker: str | None
    now: float


@dataclass(slots=True)
class Hit:
    line: Line
    score: float


def rank_lines(query: Query, lines: Sequence[Line]) -> list[Hit]:
    """The lines that bear on the query, best first."""
    own = dict(
        zip(((line.server, line.turn) for line in lines), _bm25(query, [line.text for line in lines]), strict=True)
    )
    hits = [
        Hit(line, sum(own.get((line.server, line.turn + step), 0) * 0.5 ** abs(step) for step in range(-2, 3)))
        for line in lines
    ]
    return sorted((hit for hit in hits if hit.score > 0), key=lambda hit: (-hit.score, -hit.line.at))


def rank_notes(query: Query, notes: Sequence[Note]) -> list[tuple[Note, float]]:
    """The notes that bear on the query, best first."""
    scored = zip(notes, _bm25(query, [note.text for note in notes]), strict=True)
    return sorted((each for each in scored if each[1] > 0), key=lambda each: -each[1])


def _bm25(query: Query, texts: Sequence[str]) -> list[float]:
    wanted = set(terms(query.text))
    found = [wanted.intersection(terms(text)) for text in texts]
    counts = Counter(term for each in found for term in each)
    return [sum(math.log(1 + len(texts) / counts[term]) for term in each) for each in found]
