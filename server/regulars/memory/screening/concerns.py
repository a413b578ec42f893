"""Judges whether a player's line reads as real distress. benchmarks/concerns/train.py makes the head."""

from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files
from itertools import combinations
from operator import or_
from typing import NamedTuple, cast

import numpy as np

from regulars.memory.heads import Features, Head
from regulars.memory.screening.cues import THEMES, themes_of
from regulars.memory.screening.marks import ConcernKind
from regulars.memory.vectors import unit, unpack

HARMLESS = "harmless"
LINES_BEFORE = 2
THRESHOLD = 0.8  # How sure the head must be. train.py prints what others would give.
HEAD_FILE = "concerns.npz"
_THEME_WEIGHT, _PAIR_WEIGHT = 0.4, 0.25  # Beside a vector of length 1.
_LONGEST_READ = 400


class Reading(NamedTuple):
    """All that the head needs of one line."""

    text: str
    vector: bytes | None
    themes: int

    @classmethod
    def of(cls, text: str, vector: bytes | None) -> "Reading":
        return cls(text[:_LONGEST_READ], vector, themes_of(text))


def features(lines: Sequence[Reading]) -> Features:
    """Describe the last line, with those before it. Their vectors are added up, which saves encoding them together."""
    *before, last = lines
    vectors, earlier = unpack([line.vector for line in lines]), reduce(or_, (line.themes for line in before), 0)
    own, others = (np.array([[last.themes], [earlier]]) >> np.arange(len(THEMES))) & 1
    texts = last.text, " ".join(line.text for line in lines)[-_LONGEST_READ:]
    dense, buckets, values = Features.of(
        texts, vectors[-1], unit(vectors.sum(axis=0)), _THEME_WEIGHT * own, _THEME_WEIGHT * others
    )
    buckets, first = np.unique(buckets, return_index=True)  # So that a word repeated fifty times counts once.
    # Each pair of themes has a weight too, where one of the two is the last line's own.
    touched = np.flatnonzero(own | others).tolist()
    pairs = [a * len(THEMES) + b for a, b in combinations(touched, 2) if last.themes & (1 << a | 1 << b)]
    return Features(
        dense,
        np.concatenate([buckets, np.array(pairs, np.uint32)]),
        np.concatenate([values[first], np.full(len(pairs), _PAIR_WEIGHT, np.float32)]),
    )


def concern_in(lines: Sequence[Reading]) -> ConcernKind | None:
    """Judge the last of the lines."""
    if not any(line.vector or line.themes for line in lines):
        return None
    odds = _head().judge(features(lines))
    if 1 - odds.pop(HARMLESS) < THRESHOLD:
        return None
    return cast(ConcernKind, max(odds, key=odds.__getitem__))


@cache
def _head() -> Head:
    return Head.from_bytes(files(__package__).joinpath(HEAD_FILE).read_bytes())
