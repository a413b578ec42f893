"""Judges whether a line is a disclosure, and which words are the data. benchmarks/personal_data/train.py trains it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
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
DATUM, IN_A_DATUM = 0.25, 0.1  # Low, since a word too many costs little in a line that is masked anyway.
_TYPED_AS_ONE = re.compile(r"\w+(?:[.@#$&*+/-]\w+)*", re.ASCII)
_LONGEST_WITHHELD = 40  # Words. In a longer line with no datum, nothing is plain.


class Earlier(NamedTuple):
    summary: Array
    is_own: bool  # The same speaker said it.
    distance: int  # 0 for the line just before.


class Reading(NamedTuple):
    line: Line
    words: Array
    summary: Array

    @classmethod
    def of(cls, line: Line) -> "Reading":
        words, (summary,) = network.read(weights(), Batch.of([[word.traits for word in line.words]]))
        return cls(line, words, summary)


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


def chances(reading: Reading, before: Sequence[Earlier]) -> tuple[float, Array]:
    """Return the chance that the line is a disclosure, and for each word, that it is a datum."""
    known, context = weights(), np.zeros(len(weights()["context"]), np.float32)
    if before:
        context = as_context(known, *map(np.array, zip(*before, strict=True))).max(axis=0)
    score, gist = line_scores(known, reading.summary, context)
    by_word = chance(word_scores(known, reading.words, gist))
    return float(chance(score) + by_word.max()) / 2, by_word


def find(reading: Reading, before: Sequence[Earlier] = ()) -> list[Span]:
    """Return the line's data, or all of a disclosure in which no word stands out."""
    line, (of_line, by_word) = reading.line, chances(reading, before)
    if of_line < DISCLOSURE or not line.text.strip():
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
