"""Tells a name that is also an ordinary word ("Fish") from a distinctive one ("Kevlar99")."""

import re
from functools import cache, lru_cache

from regulars.memory.languages import entries
from regulars.memory.small_talk import content
from regulars.memory.text import STOP_WORDS, english_word_list

_SLANG = frozenset(entries("words", "slang"))
_word_list = cache(english_word_list)  # Searched as text, since parsed it would take seven times the memory.
_COMMON = 4000  # Uses in the word list's corpus. Most given names are rarer.


@lru_cache(maxsize=4096)  # A miss searches the whole word list, and an erasure asks again for each line.
def is_ordinary(key: str) -> bool:
    """Tell whether a folded name is made of English words, or of the commonest words of other languages."""
    return all(map(_is_ordinary_word, re.findall(r"[^\s'.,!?]+", key)))


def is_function_word(key: str) -> bool:
    """Tell whether a folded name is a word such as "the", or small talk such as "guys" or "hola"."""
    return key in STOP_WORDS or (key.isascii() and len(key) < 3) or (key.isalpha() and not content(key))


def _is_ordinary_word(word: str) -> bool:
    if is_function_word(word) or word in _SLANG or len(word) == 1 or not any(map(str.isalpha, word)):
        return True
    if word.isascii() and "our" in word and _uses(word.replace("our", "or")) >= _COMMON:  # A British spelling.
        return True
    if not (word.isascii() and word.isalpha() and (uses := _uses(word))):
        return False
    # The list has given names too. They take a possessive, but no plural or other ending.
    forms = (f"{word}s", f"{word}es", f"{word}ed", f"{word}ing", f"{word}ly", f"{word[:-1]}ies")
    return uses >= _COMMON or not _uses(f"{word}'s") or any(map(_uses, forms))


def _uses(word: str) -> int:
    start = _word_list().find(f'"{word}": '.encode())
    found = re.compile(rb"\d+").search(_word_list(), start) if start >= 0 else None
    return int(found[0]) if found else 0
