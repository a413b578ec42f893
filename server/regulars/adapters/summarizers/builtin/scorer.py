"""How likely a clause is to tell something lasting, or a question to ask for it: a logistic regression.

It sees the classes of words, and so judges words that it was never trained on. benchmarks/notes/train.py fits it.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from regulars.adapters.summarizers.builtin.clauses import SELF, THINGS
from regulars.adapters.summarizers.builtin.lexicon import Word

_IGNORED = frozenset(["filler", "degree", ",", ".", "?"])
_SPECIFIC = THINGS - {"noun", "person"}


def features(words: Sequence[Word], asks: bool = False) -> set[str]:
    words = [word for word in words if word.tag not in _IGNORED]
    classes = [word.tag for word in words]
    marked = [word.tag + (f"-{word.ending}" if word.ending else "") for word in words]
    # Any run of nouns is one thing, so that the shape of "my old red boat is fast" is that of "my boat is fast".
    shape = ["^"]
    for word, tag in zip(words, marked, strict=True):
        tag = ("thing" + ("-ing" if word.ending == "ing" else "")) if word.tag in THINGS else tag
        if tag != shape[-1]:
            shape.append(tag)
    shape.append("$")
    own = "self" if not SELF.isdisjoint(classes) else "other"
    found = {"bias", f"things {min(sum(tag in THINGS for tag in classes), 4)}", f"length {min(len(words) // 2, 6)}"}
    found.add(f"known things {min(sum(tag in _SPECIFIC for tag in classes), 2)}")
    found.update(classes, marked, (f"{own} {tag}" for tag in marked))
    found.update(f"={word.base}" for word in words if word.tag not in THINGS and word.tag != "number")
    found.update(f"{one}>{other}" for sequence in (shape, marked) for one, other in pairwise(sequence))
    found.update(">".join(shape[at : at + 3]) for at in range(len(shape) - 2))
    return {f"?{each}" for each in found} if asks else found


def score(words: Sequence[Word], asks: bool = False) -> float:
    weights = _weights()
    return 1 / (1 + math.exp(-sum(weights.get(each, 0) for each in features(words, asks)) / 100))


def leaning(chance: float, log_odds: float) -> float:
    """The chance, given further evidence of this strength."""
    odds = math.exp(log_odds)
    return chance * odds / (1 - chance + chance * odds)


@cache
def _weights() -> dict[str, int]:
    """In hundredths. Integers add up to the same in any order, on any machine."""
    weights: dict[str, int] = json.loads((files(__package__) / "data" / "weights.json").read_text("utf-8"))
    return weights
