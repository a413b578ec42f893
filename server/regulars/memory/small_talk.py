"""What is left of a line without its small talk."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from regulars.memory.languages import any_of, entries
from regulars.memory.text import terms, terms_of, words

LONGEST_READ = 1000  # Characters of one line. The rest stays searchable.

_CHATTER = frozenset(terms(" ".join(entries("small_talk", "chatter"))))
_PASSING = frozenset(entries("small_talk", "passing"))
_LAUGHTER = re.compile(any_of("small_talk", "laughter") + r"|\W+")
_SHORT = 10  # Words.


def content(text: str) -> frozenset[str]:
    """Return the terms that carry meaning."""
    return content_of(words(text))


def content_of(said: Iterable[str]) -> frozenset[str]:
    """Return the terms that carry meaning, of a line that `words` has already split."""
    return frozenset(chain.from_iterable(map(_content_of_word, said)))


@lru_cache(maxsize=8192)  # A greeting reads some hundreds of words, and chat uses few distinct ones.
def _content_of_word(word: str) -> tuple[str, ...]:
    return tuple(term for term in terms_of(word) if term not in _CHATTER and not _LAUGHTER.fullmatch(term))


def is_passing(said: Sequence[str]) -> bool:
    """Tell whether a line's words are only about the moment, such as "brb" or "so laggy"."""
    return len(said) <= _SHORT and not _PASSING.isdisjoint(said)
