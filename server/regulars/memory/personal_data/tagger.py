"""Judges whether a line is a disclosure, and which words are the data. benchmarks/personal_data/train.py trains it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from regulars.memory.personal_data import network
from regulars.memory.personal_data.network import Array, Batch, Weights, chance, layer, relu
from regulars.memory.personal_data.patterns import Span
from regulars.memory.personal_data.words import Line

WEIGHTS_FILE = "tagger.npz"
LINES_BEFORE = 5  # A question waits this long for its answer, since others speak in between.
# The least chances that are acted on. They were chosen on benchmarks/personal_data/tuning.jsonl.
DISCLOSURE = 0.4
DATUM, IN_A_DATUM = 0.18, 0.1  # Low, since a word too many costs little in a line that is masked anyway.
_TYPED_AS_ONE = re.compile(r"\w+(?:[.@#$&*+/-]\w+)*", re.ASCII)
_LONGEST_WITHHELD = 40  # Words. In a longer line with no datum, nothing is plain.


class Earlier(NamedTuple):
    summary: Array
    is_own: bool  # The same speaker said it.
    distance: int  # 0 for the line just before.


class Readings:
    """Lines that the network has read together, which costs little more than one of them."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines, self._batch = lines, Batch.of([[word.traits for word in line.words] for line in lines])
        self._words, self.summaries = network.read(weights(), self._batch)

    def find(self, before: Sequence[Sequence[Earlier]] = ()) -> list[list[Span]]:
        """Return each line's data. `before` has the earlier lines of each."""
        known, starts = weights(), self._batch.text_starts
        scores, gists = line_scores(known, self.summaries, self._contexts(before))
        by_word = chance(word_scores(known, self._words, gists[self._batch.text_of]))
        by_line = (chance(scores) + np.maximum.reduceat(by_word, starts)) / 2
        return [
            _data_in(line, by_word[start : start + len(line.words)]) if of_line >= DISCLOSURE else line.sure
            for line, start, of_line in zip(self.lines, starts.tolist(), by_line.tolist(), strict=True)
        ]

    def _contexts(self, before: Sequence[Sequence[Earlier]]) -> Array:
        contexts = np.zeros((len(self.lines), len(weights()["context"])), np.float32)
        if rows := [row for row, own in enumerate(before) if own]:
            expected = as_context(weights(), *map(np.array, zip(*chain.from_iterable(before), strict=True)))
            contexts[rows] = np.maximum.reduceat(expected, np.cumsum([0, *(len(before[row]) for row in rows[:-1])]))
        return contexts


@cache
def weights() -> Weights:
    return network.load(files(__package__) / WEIGHTS_FILE)


def as_context(weights: Weights, summaries: Array, is_own: Array, distances: Array) -> Array:
    """Return what each earlier line would lead one to expect. A line's context is the greatest of these."""
    own, other = (layer(weights, name, summaries) for name in ("own_line", "other_line"))
    return relu(own * is_own[:, None] + other * ~is_own[:, None] + weights["distance"][distances])


def line_scores(weights: Weights, summaries: Array, contexts: Array) -> tuple[Array, Array]:
    """Return each line's score as a disclosure, and the gist by which its words are judged."""
    gist = relu(layer(weights, "gist", summaries) + contexts @ weights["context"])
    return layer(weights, "is_disclosure", gist)[..., 0], gist @ weights["gist_of_word"]


def word_scores(weights: Weights, words: Array, gists: Array) -> Array:
    return layer(weights, "is_datum", relu(layer(weights, "word", words) + gists))[..., 0]


def _data_in(line: Line, by_word: Array) -> list[Span]:
    """Return a disclosure's data, or all of it if no word stands out."""
    if not line.text.strip():
        return line.sure
    # Half a phone number must not stay.
    marked = [
        (word, max(each, IN_A_DATUM * bool(word.figures)))
        for word, each in zip(line.words, by_word.tolist(), strict=True)
    ]
    runs = (list(run) for _, run in groupby(marked, lambda each: each[1] >= IN_A_DATUM))
    found = [Span(run[0][0].start, run[-1][0].end) for run in runs if max(each for _, each in run) >= DATUM]
    # "lily.f" is one handle, even if only "lily" looks like one.
    wholes = [Span(*run.span()) for run in _TYPED_AS_ONE.finditer(line.text) if _overlaps(found, *run.span())]
    return [*line.sure, *found, *wholes] or [Span(0, len(line.text))] * (len(line.words) <= _LONGEST_WITHHELD)


def _overlaps(spans: Sequence[Span], start: int, end: int) -> bool:
    after = bisect_left(spans, (end,))
    return after > 0 and spans[after - 1].end > start
