"""Judges whether a player's line reads as real distress. benchmarks/concerns/train.py makes the head."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from importlib.resources import files
from operator import or_
from typing import NamedTuple, cast

import numpy as np

from regulars.memory.heads import BUCKETS, Head, Table
from regulars.memory.screening.cues import THEMES, themes_of
from regulars.memory.screening.marks import ConcernKind
from regulars.memory.vectors import unit, unpack

HARMLESS = "harmless"
LINES_BEFORE = 2
THRESHOLD = 0.8  # How sure the head must be. train.py prints what others would give.
HEAD_FILE = "concerns.npz"
_THEME_WEIGHT, _PAIR_WEIGHT = 0.4, 0.25  # Beside a vector of length 1.
_LONGEST_READ = 400
_AT_ONCE = 64  # Talks. More would take more memory, and be no faster.


class Reading(NamedTuple):
    """All that the head needs of one line."""

    text: str
    vector: bytes | None
    themes: int

    @classmethod
    def of(cls, text: str, vector: bytes | None) -> "Reading":
        return cls(text[:_LONGEST_READ], vector, themes_of(text))


def features(talks: Sequence[Sequence[Reading]]) -> Table:
    """Describe each talk's last line, with those before it. Their vectors are added up, which saves encoding them."""
    vectors, ends = unpack([line.vector for lines in talks for line in lines]), np.cumsum(list(map(len, talks)))
    themes = [(last.themes, reduce(or_, (line.themes for line in before), 0)) for *before, last in talks]
    own, others = (np.array(themes).T[..., None] >> np.arange(len(THEMES))) & 1
    wholes = [" ".join(line.text for line in lines)[-_LONGEST_READ:] for lines in talks]
    dense, rows, buckets, values = Table.of(
        [[lines[-1].text for lines in talks], wholes],
        vectors[ends - 1],
        unit(np.add.reduceat(vectors, [0, *ends[:-1]])),
        _THEME_WEIGHT * own,
        _THEME_WEIGHT * others,
    )
    _, first = np.unique(rows * BUCKETS + buckets, return_index=True)  # A word repeated fifty times counts once.
    # Each pair of themes has a weight too, where one of the two is the last line's own.
    is_own, is_touched = own.astype(bool), (own | others).astype(bool)
    is_pair = np.triu((is_own[:, None] & is_touched[..., None]) | (is_own[..., None] & is_touched[:, None]), 1)
    rows_of_pairs, pairs = np.nonzero(is_pair.reshape(len(talks), -1))
    return Table(
        dense,
        np.concatenate([rows[first], rows_of_pairs]),
        np.concatenate([buckets[first], pairs.astype(np.uint32)]),
        np.concatenate([values[first], np.full(len(pairs), _PAIR_WEIGHT, np.float32)]),
    )


def concerns_in(talks: Sequence[Sequence[Reading]]) -> Iterator[ConcernKind | None]:
    """Judge the last line of each talk."""
    for start in range(0, len(talks), _AT_ONCE):
        some = talks[start : start + _AT_ONCE]
        for lines, odds in zip(some, _head().judge_all(features(some)), strict=True):
            is_concern = 1 - odds.pop(HARMLESS) >= THRESHOLD and any(line.vector or line.themes for line in lines)
            yield cast(ConcernKind, max(odds, key=odds.__getitem__)) if is_concern else None


@cache
def _head() -> Head:
    return Head.from_bytes(files(__package__).joinpath(HEAD_FILE).read_bytes())
