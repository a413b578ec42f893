"""Trains the guard's tagger on `training/`, and writes its weights into the package.

uv run --with torch python -m benchmarks.personal_data.train

Afterwards raise RULES_VERSION, so that stored lines are judged again.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from benchmarks.personal_data.examples import Example
from benchmarks.personal_data.fitting import dropped, new_weights, pooled, read, train
from benchmarks.personal_data.rounds import Rounds
from regulars.memory.personal_data import tagger
from regulars.memory.personal_data.network import Array, Batch, Weights
from regulars.memory.personal_data.words import Author, Line

WIDTH, ROUNDS, BATCH = 64, 14, 192


def word_labels(example: Example, line: Line) -> list[float]:
    """Return 1 for a datum, 0 for another word, and -1 where a template does not tell."""
    data = example.talk[-1].data
    flags = [any(start < word.end and word.start < end for start, end in data) for word in line.words]
    if example.is_exact:
        return list(map(float, flags))
    return [
        1 if flag else -1 if any(flags[max(at - 2, 0) : at + 3]) or not data else 0 for at, flag in enumerate(flags)
    ]


def loss_of(weights: Weights, examples: Sequence[Example]) -> Array:
    judged = [Line.of(each.talk[-1].text, each.talk[-1].author) for each in examples]
    rows: dict[tuple[str, Author], int] = {}
    earlier = [
        (number, rows.setdefault((said.text, said.author), len(rows)), said.speaker == each.talk[-1].speaker, distance)
        for number, each in enumerate(examples)
        for distance, said in enumerate(reversed(each.talk[:-1]))
    ]
    lines = [*judged, *(Line.of(*each) for each in rows)]
    batch = Batch.of([[word.traits for word in line.words] for line in lines])
    words, summaries = read(weights, batch)
    owners, places, is_own, distances = map(torch.tensor, zip(*earlier, strict=True))
    contexts = tagger.as_context(weights, summaries[len(judged) + places], is_own, distances)
    scores, gists = tagger.line_scores(
        weights, summaries[: len(judged)], dropped(pooled(contexts, owners, len(judged), "amax"))
    )
    labels = torch.tensor([label for each in zip(examples, judged, strict=True) for label in word_labels(*each)])
    by_word = tagger.word_scores(weights, words[: len(labels)], gists[batch.text_of[: len(labels)]])
    of_words = cross_entropy(by_word[labels >= 0], labels[labels >= 0], reduction="sum") / len(judged)
    return cross_entropy(scores, torch.tensor([float(each.is_disclosure) for each in examples])) + of_words / 2


def losses(weights: Weights, examples: Rounds) -> Iterator[tuple[float, Array]]:
    chosen = examples.round()
    for start in range(0, len(chosen), BATCH):
        others = examples.others()
        yield (
            start / len(chosen),
            loss_of(weights, [examples.varied(each, others) for each in chosen[start : start + BATCH]]),
        )


def main() -> None:
    square, wide = (WIDTH, WIDTH), 2 * WIDTH
    layers = {"own_line": (wide, WIDTH), "other_line": (wide, WIDTH), "gist": (wide, wide), "word": square}
    layers |= {"is_disclosure": (wide, 1), "is_datum": (WIDTH, 1)}
    matrices = {"distance": (tagger.LINES_BEFORE, WIDTH), "context": (WIDTH, wide), "gist_of_word": (wide, WIDTH)}
    examples = Rounds()
    others = examples.others()
    said = [examples.varied(each, others).talk[-1] for each in examples.round()]
    sample = (word.traits for each in said for word in Line.of(each.text, each.author).words)
    weights = new_weights(sample, WIDTH, layers, matrices)
    train(weights, partial(losses, weights, examples), ROUNDS, Path(tagger.__file__).with_name(tagger.WEIGHTS_FILE))


if __name__ == "__main__":
    main()
