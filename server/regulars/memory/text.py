"""From what players type to search terms, in any script."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

# Marks that typists leave out, and invisible characters. Thai and Indic marks are vowels, so they stay.
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'", "`": "'"})
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = re.compile(f"[{_UNSPACED}]+|{_LETTER}+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_STOP = frozenset(
    """a an and are as at be been but by did do does for from had has have he her him his how i if in is it its me my
    of on or our s she so t that the their them they this to us was we were what when where which who why will with
    would you your""".split()  # noqa: SIM905
)


def fold(text: str) -> str:
    """The text without differences of case, width and accent."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    return unicodedata.normalize("NFC", _DROPPED.sub("", decomposed)).translate(_PLAIN)


def terms(text: str) -> tuple[str, ...]:
    """Stemmed search terms in order, without stop words."""
    return tuple(term for word in _WORD.findall(fold(text)) for term in _terms_of(word))


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(word):
        return (*word, *(word[i : i + 2] for i in range(len(word) - 1)))
    return () if word in _STOP else (Stemmer.Stemmer("english", 0).stemWord(word),)
