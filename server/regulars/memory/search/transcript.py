"""The lines of some passages that the listeners may be told, in order, as arrays with one item for each line."""

import math
from collections.abc import Callable, Collection, Iterable
from itertools import accumulate, chain, compress
from operator import lshift, or_

import numpy as np
from numpy.typing import NDArray

from regulars.memory.audience import Listeners
from regulars.memory.search.passages import Passage
from regulars.memory.search.sketches import expand
from regulars.memory.vectors import Vectors

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


class Transcript:
    """`skip` is a server, and the turn from which its lines are known already. They are left out too."""

    def __init__(self, passages: Iterable[Passage], listeners: Listeners, skip: tuple[str, int] | None = None) -> None:
        self.passages: list[Passage] = []
        self._usable: list[int] = []
        for passage in sorted(passages, key=lambda each: each.address):
            usable = passage.usable(listeners)
            if skip and passage.server == skip[0]:
                usable &= (1 << sum(turn < skip[1] for turn in passage.turns)) - 1
            if usable:
                self.passages.append(passage)
                self._usable.append(usable)
        *self._starts, self._all = accumulate((len(each.turns) for each in self.passages), initial=0)
        self._kept = np.flatnonzero(self._unpacked(self._usable))
        self.passage_of = np.searchsorted(self._starts, self._kept, side="right") - 1
        self.turns, self.times = self.numbers(lambda each: each.turns), self.numbers(lambda each: each.times)
        self.sizes = self.numbers(lambda each: each.sizes)
        self._positions = np.arange(len(self))
        self._scene_start, self._scene_end = self._scenes()

    def __len__(self) -> int:
        return len(self._kept)

    def flags(self, lines_of: Callable[[Passage], int]) -> Flags:
        return self._unpacked(map(lines_of, self.passages))[self._kept]

    def numbers(self, numbers_of: Callable[[Passage], list[int]]) -> Numbers:
        return np.fromiter(chain.from_iterable(map(numbers_of, self.passages)), float, self._all)[self._kept]

    def holding(self, terms: Collection[str]) -> Flags:
        sets = [0] * len(self.passages)
        for term in terms:
            sets = list(map(or_, sets, [each.terms.get(term, 0) for each in self.passages]))
        return self._unpacked(sets)[self._kept]

    def spoken_by(self, who: str | None) -> Flags:
        return self.flags(lambda each: each.spoken.get(who or "", 0))

    def speakers(self) -> set[tuple[str, str]]:
        """Return each speaker with every name that they have had."""
        return {
            (who, name)
            for passage, usable in zip(self.passages, self._usable, strict=True)
            for who, name in passage.names.items()
            if passage.spoken[who] & usable
        }

    def vectors(self, dimensions: int) -> tuple[NDArray[np.intp], Vectors]:
        """Return the positions of the lines that have a vector, and those vectors."""
        # Vectors of another size are left out: the model's folder can have been given another model.
        fit = [len(each.sketch.signs) == each.encoded.bit_count() * math.ceil(dimensions / 8) for each in self.passages]
        encoded = self._unpacked(each.encoded * fits for each, fits in zip(self.passages, fit, strict=True))
        vectors = expand([each.sketch for each in compress(self.passages, fit)], dimensions)
        positions = np.flatnonzero(encoded[self._kept])
        return positions, vectors[np.cumsum(encoded)[self._kept[positions]] - 1]

    def around(self, values: Flags | Numbers, first: int, last: int) -> Numbers:
        """Sum, for each line, the values of the lines from `first` to `last` places away within its scene."""
        sums = np.zeros((*values.shape[:-1], len(self) + 1))
        np.cumsum(values, axis=-1, out=sums[..., 1:])
        start, end = (
            np.minimum(np.maximum(self._positions + step, self._scene_start), self._scene_end)
            for step in (first, last + 1)
        )
        return sums.take(end, axis=-1) - sums.take(start, axis=-1)

    def lingering(self, values: Numbers, fade: float) -> Numbers:
        """Carry each value on to the later lines of its scene, times `fade` for each line, until the next value."""
        latest = np.maximum.accumulate((values > 0) * self._positions, axis=-1)
        left: Numbers = (fade**self._positions)[self._positions - latest] * (latest >= self._scene_start)
        return np.take_along_axis(values, latest, axis=-1) * left

    def _unpacked(self, sets: Iterable[int]) -> Flags:
        lines = sum(map(lshift, sets, self._starts))
        as_bytes = np.frombuffer(lines.to_bytes(self._all // 8 + 1, "little"), np.uint8)
        return np.unpackbits(as_bytes, count=self._all, bitorder="little").view(bool)

    def _scenes(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return where each line's scene starts and ends. A scene also ends where a passage is missing."""
        addresses = {each.address for each in self.passages}
        runs = np.cumsum([(each.server, each.number - 1) not in addresses for each in self.passages])[self.passage_of]
        opens = (np.diff(runs, prepend=-1) != 0) | (np.diff(self.numbers(lambda each: each.scenes), prepend=-1) != 0)
        edges, scene_of = np.append(np.flatnonzero(opens), len(self)), np.cumsum(opens)
        return edges[scene_of - 1], edges[scene_of]
