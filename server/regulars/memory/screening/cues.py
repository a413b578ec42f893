"""The themes that a line touches, in any language that has a `concerns.toml`.

The encoder blurs who does what to whom, and knows only English. A parent, with violence and without a game, is the
same sign in every language.
"""

import re
from collections import defaultdict

from regulars.memory import languages
from regulars.memory.text import LEET, fold

THEMES = tuple(languages.tables("concerns")["en"])
_LONGEST_READ, _LONGEST_PHRASE = 1000, 4
_TOKEN = re.compile(r"[\w@$]+(?:!+[\w@$]+)*|[\U0001f300-\U0001faff]")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af]")  # Or, in Korean, with endings.
_APOSTROPHES = str.maketrans("", "", "'’`")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}$")


def _index() -> tuple[dict[str, int], dict[str, int], dict[str, int]]:
    """Return the themes, one bit for each, of whole phrases, of prefixes, and of cues that count inside a word."""
    whole, prefixes, inside = (defaultdict[str, int](int) for _ in range(3))
    for bit, theme in enumerate(THEMES):
        for entry in languages.entries("concerns", theme):
            table = inside if _UNSPACED.match(fold(entry)) else prefixes if entry.endswith("*") else whole
            table[fold(entry).replace("_", " ").removesuffix("*")] |= 1 << bit
    return dict(whole), dict(prefixes), dict(inside)


_WHOLE, _PREFIXES, _INSIDE = _index()
_OPENERS = {phrase.partition(" ")[0] for phrase in (*_WHOLE, *_PREFIXES) if " " in phrase}
_PREFIX_SIZES = sorted({len(prefix) for prefix in _PREFIXES})


def themes_of(text: str) -> int:
    """Return one bit for each of `THEMES`."""
    folded = fold(text[:_LONGEST_READ]).translate(_APOSTROPHES)
    said, found = [_undisguised(word) for word in _TOKEN.findall(folded)], 0
    for start, word in enumerate(said):
        for size in range(1, _LONGEST_PHRASE + 1 if word in _OPENERS else 2):
            found |= _themes_of_phrase(" ".join(said[start : start + size]))
    if _UNSPACED.search(folded):
        for cue, themes in _INSIDE.items():
            found |= themes * (cue in folded)
    return found


def _undisguised(word: str) -> str:
    word = word if word.isalpha() or word.isdigit() else word.translate(LEET)
    return word if word.startswith("kk") else _STRETCHED.sub(r"\1", word)


def _themes_of_phrase(phrase: str) -> int:
    found = _WHOLE.get(phrase, 0)
    for size in _PREFIX_SIZES:
        found |= _PREFIXES.get(phrase[:size], 0)
    return found
