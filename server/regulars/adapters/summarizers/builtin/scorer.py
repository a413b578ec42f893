"""Small logistic regressions that judge a clause. benchmarks/notes/train.py fits them.

They see words and the classes of words, and so can judge words that they were never trained on.
"""

import json
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise, repeat
from typing import Literal

from regulars.adapters.summarizers.builtin.clauses import SELF, THINGS
from regulars.adapters.summarizers.builtin.lexicon import LINES_CACHED, Word

# lasting: it tells something lasting of its speaker. asks: it asks for such a thing. story: it is worth retelling.
# adds, corrects, retracts: what it does to the speaker's last statement.
Model = Literal["lasting", "asks", "story", "adds", "corrects", "retracts"]

_IGNORED = frozenset(["filler", "degree", ",", ".", "?"])
_SPECIFIC = THINGS - {"noun", "person"}
_STEM, _ENDING = 5, 2  # Letters. They stand in for a stemmer of any language, and get past many typos.


def features(words: Sequence[Word]) -> set[str]:
    return set(_features(tuple(words)))


@lru_cache(maxsize=8)  # Several models judge one clause in turn.
def _features(all_words: tuple[Word, ...]) -> set[str]:
    words = [word for word in all_words if word.tag not in _IGNORED]
    return _of_classes(words) | _of_spellings(words)


def _of_classes(words: Sequence[Word]) -> set[str]:
    classes = [word.tag for word in words]
    marked = [f"{word.tag}-{word.ending}" if word.ending else word.tag for word in words]
    # Any run of nouns is one thing, so that the shape of "my old red boat is fast" is that of "my boat is fast".
    shape = ["^"]
    for word, tag in zip(words, marked, strict=True):
        tag = ("thing-ing" if word.ending == "ing" else "thing") if word.tag in THINGS else tag
        if tag != shape[-1]:
            shape.append(tag)
    shape.append("$")
    own = "other" if SELF.isdisjoint(classes) else "self"
    return {
        "bias",
        f"things {min(sum(tag in THINGS for tag in classes), 4)}",
        f"known things {min(sum(tag in _SPECIFIC for tag in classes), 2)}",
        f"length {min(len(words) // 2, 6)}",
        *classes,
        *[f"{own} {tag}" for tag in marked],
        *map(">".join, [*pairwise(shape), *pairwise(marked), *zip(shape, shape[1:], shape[2:], strict=False)]),
    }


def _of_spellings(words: Sequence[Word]) -> set[str]:
    stems = [word.tag if word.tag in ("person", "number") else word.base[:_STEM] for word in words]
    return {
        *[f"={stem}" for stem in stems],
        *map("_".join, pairwise(["^", *stems, "$"])),
        *[f"~{word.base[-_ENDING:]}" for word in words if word.tag == "noun"],
        *[
            f":{word.text.lower()[:_STEM]}"
            for word in words
            if word.tag != "person" and word.text[:2].lower() != word.base[:2]
        ],
    }


def score(words: Sequence[Word], model: Model = "lasting") -> float:
    return _score(tuple(words), model)


@lru_cache(maxsize=LINES_CACHED)
def _score(words: tuple[Word, ...], model: Model) -> float:
    return chance(_features(words), model)


def chance(found: Iterable[str], model: Model) -> float:
    return 1 / (1 + math.exp(-sum(map(_weights(model).get, found, repeat(0))) / 100))


def leaning(chance: float, log_odds: float) -> float:
    """The chance, given further evidence of this strength."""
    odds = math.exp(log_odds)
    return chance * odds / (1 - chance + chance * odds)


@cache
def _weights(model: Model) -> dict[str, int]:
    """In hundredths. Integers add up to the same in any order, on any machine."""
    by_weight = json.loads((files(__package__) / "weights" / f"{model}.json").read_text("utf-8"))
    return {feature: weight for weight, features in by_weight for feature in features}
