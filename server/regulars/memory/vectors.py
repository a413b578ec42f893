"""What a line means, as a vector from a sentence encoder, and the small form in which vectors are stored."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]  # One row of length 1 for each text, so the product of two rows is their cosine.

DIMENSIONS = 384  # Of the built-in encoder.
_STEP = 0.335  # In standard deviations. With 16 levels, this step loses the least of a normal distribution.
_LEVELS = np.array([divmod(byte, 16) for byte in range(256)], np.float32) - 7.5  # The two numbers in each byte.


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return one row for each text. It takes about a millisecond a text, so call it in a thread."""


def unit(rows: NDArray[np.floating]) -> Vectors:
    scaled: Vectors = (rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-9)[..., None]).astype(np.float32)
    return scaled


def pack(vectors: Vectors) -> list[bytes]:
    """Round each number to four bits. The cosine between a vector and its packed form is about 0.99."""
    levels = np.clip(np.floor(vectors * np.sqrt(vectors.shape[1]) / _STEP) + 8, 0, 15).astype(np.uint8)
    return [row.tobytes() for row in levels[:, 0::2] << 4 | levels[:, 1::2]]


def unpack(packed: Sequence[bytes | None]) -> Vectors:
    """Undo `pack`. A line with no vector gets a row of zeros, which is like nothing."""
    size = max((len(each) for each in packed if each), default=DIMENSIONS // 2)
    pairs = np.frombuffer(b"".join([each or bytes(size) for each in packed]), np.uint8)
    levels = _LEVELS.take(pairs, axis=0).reshape(-1, 2 * size)
    if not all(packed):
        levels[[not each for each in packed]] = 0
    return unit(levels)
