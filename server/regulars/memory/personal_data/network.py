"""A small convolutional network that reads each word with its neighbours, in the manner of spaCy's taggers.

Unlike a head, it learns which words must stand together. Its arithmetic works on NumPy arrays and on PyTorch
tensors, so that training runs the same code as the service.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources.abc import Traversable
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = Any  # NumPy's or PyTorch's.
Weights = Mapping[str, Array]
Word = Sequence[int]  # Its traits, hashed.

REACHES = (1, 2, 4, 1)  # How far each layer looks to either side, in words.


def hashed(traits: Iterable[str]) -> list[int]:
    return [zlib.crc32(trait.encode(errors="replace")) for trait in traits]


class Batch(NamedTuple):
    """Texts laid end to end. Each has at least one word, and each word at least one trait."""

    traits: NDArray[np.intp]
    word_starts: NDArray[np.intp]  # In `traits`.
    text_starts: NDArray[np.intp]  # Among the words.
    text_of: NDArray[np.intp]  # For each word.

    @classmethod
    def of(cls, texts: Sequence[Sequence[Word]]) -> Self:
        words, sizes = list(chain.from_iterable(texts)), [len(text) for text in texts]
        return cls(
            np.fromiter(chain.from_iterable(words), np.intp),
            np.cumsum([0, *map(len, words[:-1])]),
            np.cumsum([0, *sizes[:-1]]),
            np.repeat(np.arange(len(texts)), sizes),
        )


def layer(weights: Weights, name: str, rows: Array) -> Array:
    return rows @ weights[name] + weights[f"{name}_bias"]


def relu(rows: Array) -> Array:
    return rows.clip(min=0)


def convolve(weights: Weights, words: Array, apart: Mapping[int, Array]) -> Array:
    """Mix each word's row with its neighbours'. `apart` is what `in_one_text` gives."""
    for depth, reach in enumerate(REACHES):
        mixed = layer(weights, f"own{depth}", words)
        mixed[reach:] += (words[:-reach] @ weights[f"left{depth}"]) * apart[reach]
        mixed[:-reach] += (words[reach:] @ weights[f"right{depth}"]) * apart[reach]
        words = words + relu(mixed)
    return words


def in_one_text(batch: Batch) -> dict[int, Array]:
    """For each reach, flag the pairs of words that far apart which belong to the same text."""
    return {reach: (batch.text_of[reach:] == batch.text_of[:-reach])[:, None] for reach in set(REACHES)}


def rows_of(weights: Weights, traits: NDArray[np.intp]) -> NDArray[np.intp]:
    """Find each trait's row. Those that were rare in training share the first, which is all zeros."""
    rows = np.searchsorted(weights["known"][:-1], traits)
    return np.where(weights["known"][rows] == traits, rows, 0)


def read(weights: Weights, batch: Batch) -> tuple[Array, Array]:
    """Return a row for each word, and for each text the greatest and the mean of its words' rows."""
    embedded = np.add.reduceat(weights["traits"][rows_of(weights, batch.traits)], batch.word_starts)
    words = convolve(weights, layer(weights, "widen", embedded), in_one_text(batch))
    means = np.add.reduceat(words, batch.text_starts) / np.bincount(batch.text_of).astype(np.float32)[:, None]
    return words, np.concatenate([np.maximum.reduceat(words, batch.text_starts), means], axis=1)


def chance(scores: Array) -> Array:
    return (1 + np.tanh(scores / 2)) / 2


def load(file: Traversable) -> Weights:
    with file.open("rb") as saved:
        return {
            name: array.astype(np.intp if name == "known" else np.float32) for name, array in np.load(saved).items()
        }
