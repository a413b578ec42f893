"""Fits the built-in summarizer's scorer to the clauses in training/, and writes its weights.

python -m benchmarks.notes.train

The clauses are model-written and model-labelled, for this project. The same clauses always give the same weights.
"""

import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from regulars.adapters.summarizers.builtin import scorer
from regulars.adapters.summarizers.builtin.lexicon import Word, read

WEIGHTS = Path(scorer.__file__).parent / "data" / "weights.json"
_FILES = {"lasting": (False, 1), "passing": (False, 0), "asks_lasting": (True, 1), "asks_passing": (True, 0)}
_EPOCHS, _RATE, _DECAY, _FOLDS = 25, 0.15, 0.006, 5
_KNOWN_THINGS = ("pet", "job", "class", "gear", "topic")

Example = tuple[list[Word], bool, int]


def examples() -> Iterator[Example]:
    for name, (asks, label) in _FILES.items():
        for row in (Path(__file__).parent / "training" / f"{name}.txt").read_text("utf-8").splitlines():
            for text in row.split(" | ") if not row.startswith("#") else ():
                # "thing" stands for a pronoun whose meaning an earlier line gave.
                placeholder = "thing" in text.split() and "favorite thing" not in text and "my thing" not in text
                words = [
                    word._replace(tag="noun") if placeholder and word.text == "thing" else word for word in read(text)
                ]
                yield words, asks, label


def fit(known: Sequence[Example]) -> dict[str, int]:
    """Logistic regression by AdaGrad, with weight decay."""
    rows = [(sorted(scorer.features(words, asks)), label) for words, asks, label in known]
    seen = Counter(feature for features, _ in rows for feature in features)
    for words, asks, label in known:
        # Players name far more things than any list holds, so each lasting clause is also shown with unknown ones.
        unknown = [word._replace(tag="noun") if word.tag in _KNOWN_THINGS else word for word in words]
        if unknown != words and any(word.tag in ("i", "my", "you", "your") for word in words):
            rows.append((sorted(scorer.features(unknown, asks)), label))
    rows = [([each for each in features if seen[each] > 1], label) for features, label in rows]
    weights, squares, dice = defaultdict[str, float](float), defaultdict[str, float](float), random.Random(1)
    for _ in range(_EPOCHS):
        dice.shuffle(rows)
        for features, label in rows:
            error = 1 / (1 + math.exp(-sum(weights[each] for each in features))) - label
            for each in features:
                slope = error + _DECAY * weights[each]
                squares[each] += slope * slope
                weights[each] -= _RATE * slope / math.sqrt(squares[each] + 0.1)
    return {name: rounded for name, weight in sorted(weights.items()) if (rounded := round(weight * 100))}


def main() -> None:
    known, right = list(examples()), 0
    for fold in range(_FOLDS):
        weights = fit([each for at, each in enumerate(known) if at % _FOLDS != fold])
        for words, asks, label in known[fold::_FOLDS]:
            right += (sum(weights.get(each, 0) for each in scorer.features(words, asks)) >= 0) == label
    weights = fit(known)
    WEIGHTS.write_text(json.dumps(weights, indent=0, ensure_ascii=False) + "\n", "utf-8", newline="\n")
    print(f"{len(known)} clauses, {len(weights)} weights, {right / len(known):.3f} right in cross-validation")


if __name__ == "__main__":
    main()
