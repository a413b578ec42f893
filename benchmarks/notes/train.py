"""Fits the built-in summarizer's scorers to the lines in training/, and writes their weights.

python -m benchmarks.notes.train [--validate] [MODEL ...]

The lines are model-written and model-labelled, for this project. The same lines always give the same weights.
"""

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, get_args

from regulars.adapters.summarizers.builtin import follow_ups, scorer
from regulars.adapters.summarizers.builtin.lexicon import Word, read
from regulars.adapters.summarizers.builtin.revisions import revision_in

WEIGHTS = Path(scorer.__file__).parent / "weights"
MODELS: tuple[scorer.Model, ...] = get_args(scorer.Model)  # Follow-ups are judged with the help of the first.

# For each model, the files of lines to say yes to, and those to say no to.
_FILES: dict[str, tuple[list[str], list[str]]] = {
    "lasting": (["lasting"], ["passing"]),
    "asks": (["asks_lasting"], ["asks_passing"]),
    "story": (["story_worthy"], ["story_chatter"]),
    **{
        kind: ([kind], [other for other in (*follow_ups.EFFECTS, "unrelated") if other != kind])
        for kind in follow_ups.EFFECTS
    },
}
_EPOCHS, _RATE, _DECAY, _FOLDS = 10, 0.2, 0.01, 5
_SMALLEST = 8  # Hundredths. Smaller weights change nothing but the files' size.
_KNOWN_THINGS = ("pet", "job", "class", "gear", "topic")


class Example(NamedTuple):
    readings: list[list[str]]  # Its features, and those of its variants.
    label: int


def examples(model: scorer.Model) -> list[Example]:
    yes, no = _FILES[model]
    return [Example(each, name in yes) for name in (*yes, *no) for each in _readings(name)]


@cache
def _readings(name: str) -> list[list[list[str]]]:
    rows = (Path(__file__).parent / "training" / f"{name}.txt").read_text("utf-8").splitlines()
    return [list(map(sorted, _features(text))) for row in rows if not row.startswith("#") for text in row.split(" | ")]


def _features(text: str) -> Iterator[set[str]]:
    told, follows, after = text.partition(" > ")
    if follows:
        yield follow_ups.features(read(told), after, read(after), revision_in(after, read(after)))
        return
    # "thing" stands for a pronoun whose meaning an earlier line gave.
    placeholder = "favorite thing" not in text and "my thing" not in text
    words = [_unknown(word) if placeholder and word.text == "thing" else word for word in read(text)]
    yield scorer.features(words)
    # Players name far more things than any list holds, so a clause is also shown with unknown ones.
    unknown = [_unknown(word) if word.tag in _KNOWN_THINGS else word for word in words]
    if unknown != words and any(word.tag in ("i", "my", "you", "your") for word in words):
        yield scorer.features(unknown)


def _unknown(word: Word) -> Word:
    return word._replace(base="", tag="noun", text="")


def fit(known: Sequence[Example]) -> dict[str, int]:
    """Logistic regression by AdaGrad, with weight decay. A feature that only one line has is left out."""
    seen = Counter(feature for each in known for feature in each.readings[0])
    rows = [([name for name in names if seen[name] > 1], each.label) for each in known for names in each.readings]
    weights, squares, dice = dict.fromkeys(seen, 0.0), dict.fromkeys(seen, 0.1), random.Random(1)
    for _ in range(_EPOCHS):
        dice.shuffle(rows)
        for names, label in rows:
            error = 1 / (1 + math.exp(-sum(map(weights.__getitem__, names)))) - label
            for name in names:
                slope = error + _DECAY * weights[name]
                squares[name] += slope * slope
                weights[name] -= _RATE * slope / math.sqrt(squares[name])
    rounded = {name: round(weight * 100) for name, weight in sorted(weights.items())}
    return {name: weight for name, weight in rounded.items() if abs(weight) >= _SMALLEST}


def as_json(weights: dict[str, int]) -> str:
    """A row for each weight, with the features that have it."""
    groups = groupby(sorted(weights, key=weights.__getitem__), weights.__getitem__)
    rows = (json.dumps([weight, list(features)], ensure_ascii=False) for weight, features in groups)
    return "[\n" + ",\n".join(rows) + "\n]\n"


def validate(known: Sequence[Example]) -> float:
    """The share that comes out right in cross-validation."""
    right = 0
    for fold in range(_FOLDS):
        weights = fit([each for at, each in enumerate(known) if at % _FOLDS != fold])
        for readings, label in known[fold::_FOLDS]:
            right += (sum(weights.get(name, 0) for name in readings[0]) >= 0) == label
    return right / len(known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", default=MODELS, metavar="MODEL", help=", ".join(MODELS))
    parser.add_argument("--validate", action="store_true", help="Also report each model's cross-validation.")
    given = parser.parse_args()
    for model in given.models:
        weights = fit(known := examples(model))
        (WEIGHTS / f"{model}.json").write_text(as_json(weights), "utf-8", newline="\n")
        right = f", {validate(known):.3f} right in cross-validation" if given.validate else ""
        print(f"{model}: {len(known)} lines, {len(weights)} weights{right}")


if __name__ == "__main__":
    main()
