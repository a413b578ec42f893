"""Small classifiers, called heads, that judge text by its vector and by its spelling.

The encoder knows only English, so the n-grams of words and characters carry the other languages.
"""

import io
import math
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regulars.memory.text import fold, words

BUCKETS = 1 << 16  # N-grams are hashed into this many weights, so no vocabulary is stored.
_LONGEST_GRAM, _LONGEST_READ = 5, 400
_MIX = np.array(0x9E3779B1, np.uint32)
_NO_GRAMS = np.zeros(0, np.uint32), np.zeros(0, np.float32)


class Features(NamedTuple):
    dense: NDArray[np.float32]
    buckets: NDArray[np.uint32]
    values: NDArray[np.float32]  # One for each of `buckets`.

    @classmethod
    def of(cls, texts: Sequence[str], *dense: ArrayLike) -> Self:
        """Describe one example. Each text has weights of its own; `dense` takes vectors and lists of numbers."""
        grams = [_grams(text[:_LONGEST_READ], field) for field, text in enumerate(texts)]
        buckets, values = grams[0] if len(grams) == 1 else map(np.concatenate, zip(_NO_GRAMS, *grams, strict=True))
        return cls(np.concatenate(dense or [()], dtype=np.float32), buckets, values)


class Table(NamedTuple):
    """The features of many examples, which are much quicker to make and to judge together."""

    dense: NDArray[np.float32]
    rows: NDArray[np.intp]  # The example of each of `buckets`.
    buckets: NDArray[np.uint32]
    values: NDArray[np.float32]

    @classmethod
    def of(cls, fields: Sequence[Sequence[str]], *dense: ArrayLike) -> Self:
        """Like `Features.of`, where each of `fields` and `dense` has a row for each example."""
        parts = []
        for field, given in enumerate(fields):
            texts = [fold(text[:_LONGEST_READ]) for text in given]
            phrases, sizes = [_phrases(text, field) for text in texts], [len(text) + 2 for text in texts]
            owners = np.repeat(np.arange(len(texts)), sizes)
            runs = np.concatenate(_runs("  ".join(texts), field))
            firsts = np.concatenate([owners[: len(owners) - skip] for skip in range(min(_LONGEST_GRAM, len(owners)))])
            is_in_one_text = firsts == np.concatenate([owners[skip:] for skip in range(_LONGEST_GRAM)])
            for rows, hashes in (
                (np.repeat(np.arange(len(texts)), list(map(len, phrases))), np.fromiter(chain(*phrases), np.uint32)),
                (firsts[is_in_one_text], runs[is_in_one_text]),
            ):
                parts.append((rows, hashes >> 16, (np.bincount(rows) ** -0.5).astype(np.float32)[rows]))
        return cls(np.concatenate(dense, axis=1, dtype=np.float32), *map(np.concatenate, zip(*parts, strict=True)))

    def examples(self) -> list[Features]:
        order = np.argsort(self.rows, kind="stable")
        places = np.split(order, np.cumsum(np.bincount(self.rows))[:-1])
        return [Features(row, self.buckets[at], self.values[at]) for row, at in zip(self.dense, places, strict=True)]


@lru_cache(maxsize=256)  # Several heads read the same line in a row.
def _grams(text: str, field: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the buckets and values of one text's n-grams."""
    phrases = _phrases(text := fold(text), field)
    buckets = np.concatenate([np.array(phrases, np.uint32), *_runs(text, field)]) >> 16
    values, count = np.empty(len(buckets), np.float32), len(phrases)
    values[:count], values[count:] = count**-0.5, (len(buckets) - count) ** -0.5  # So a long text weighs no more.
    buckets.flags.writeable = values.flags.writeable = False
    return buckets, values


def _phrases(text: str, field: int) -> list[int]:
    """Hash the words and the pairs of words."""
    said = words(text)
    return [zlib.crc32(each.encode(), field) for each in (*said, *map(" ".join, pairwise(["^", *said, "$"])))]


def _runs(text: str, field: int) -> list[NDArray[Any]]:
    """Hash the runs of one to five characters, with a space at each end of the text."""
    characters = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), np.uint32)
    runs = [(characters + (field << 21)) * _MIX]
    for length in range(1, _LONGEST_GRAM):
        runs.append((runs[-1][:-1] ^ characters[length:]) * _MIX)
    return runs


@dataclass(frozen=True, slots=True)
class Head:
    """Logistic regression on all features, plus, in some heads, a network of one hidden layer on the dense ones.

    The network can learn that two things must hold together.
    """

    labels: tuple[str, ...]
    dense: NDArray[np.float32]
    grams: NDArray[np.float16]
    bias: NDArray[np.float32]
    hidden: NDArray[np.float32] | None = None  # Its last row is the layer's bias.
    output: NDArray[np.float32] | None = None

    def judge(self, features: Features) -> dict[str, float]:
        """Return the probability of each label."""
        grams = self.grams.take(features.buckets, axis=0).astype(np.float32)
        return self._chances((self._scores(features.dense) + features.values.dot(grams)).tolist())

    def judge_all(self, table: Table) -> list[dict[str, float]]:
        grams = self.grams.take(table.buckets, axis=0).astype(np.float32).T * table.values
        sums = np.array([np.bincount(table.rows, of_label) for of_label in grams]).T
        return list(map(self._chances, (self._scores(table.dense) + sums).tolist()))

    def _scores(self, dense: NDArray[np.float32]) -> NDArray[np.float32]:
        scores: NDArray[np.float32] = self.bias + dense.dot(self.dense)
        if self.hidden is not None and self.output is not None:
            scores += np.maximum(dense @ self.hidden[:-1] + self.hidden[-1], 0) @ self.output
        return scores

    def _chances(self, scores: list[float]) -> dict[str, float]:
        most = max(scores)
        total = sum(odds := [math.exp(each - most) for each in scores])
        return {label: each / total for label, each in zip(self.labels, odds, strict=True)}

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        arrays = dict(np.load(io.BytesIO(saved)))
        return cls(tuple(arrays.pop("labels").tolist()), **arrays)

    def to_bytes(self) -> bytes:
        saved, arrays = io.BytesIO(), {name: each for name, each in asdict(self).items() if each is not None}
        np.savez_compressed(saved, **arrays)
        return saved.getvalue()
