"""From what players type to search terms, in any script.

The search index stores these terms, so a change to what `terms` gives needs a migration that empties the index.
"""

import gzip
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import chain, pairwise

import Stemmer

from regulars.memory.languages import any_of, entries

STOP_WORDS = frozenset(entries("words", "stop"))
_STOP_CHARACTERS = frozenset(entries("words", "stop_characters"))
_QUESTION_OPENERS = frozenset(entries("words", "question_openers"))
_FIRST_PERSON = frozenset(entries("words", "first_person"))
_BASE_FORMS = {
    form: base
    for base, forms in (each.split(":") for each in entries("words", "base_forms"))
    for form in forms.split(",")
}

LEET = str.maketrans("013457@$!", "oieastasi")  # Children write "k1ll" to get past a chat filter.

SHORTEST_MISSPELT, LONGEST_WORD = 4, 24
_FOLDED_AT_ONCE = 16

# Marks that typists leave out, and invisible characters. Thai and Indic marks are vowels, so they stay.
_DROPPED = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'"})
_HAN, _KANA, _HANGUL = "\u3005\u3400-\u9fff\U00020000-\U0002ffff", "\u3041-\u3096\u30a1-\u30fa\u30fc", "\uac00-\ud7a3"
_SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = _HAN + _KANA + _HANGUL + _SOUTHEAST_ASIAN
_LETTER = f"[^\\W\\d_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff]"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff"
_WORD = re.compile(f"[{UNSPACED}]+|(?:{_LETTER})+\\d*|\\d+|[{_EMOJI}]")
_ASCII_WORD = re.compile("[a-z]+[0-9]*|[0-9]+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_STANDS_ALONE = re.compile(f"[{_HAN}{_HANGUL}]").match
_QUESTION_MARK = re.compile("[?？؟]")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_NAME_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|\d+")
_STOP_PHRASES = re.compile(
    "|".join(sorted(entries("words", "stop_phrases"), key=lambda phrase: (-len(phrase), phrase)))
)
_IN_STOP_PHRASES = frozenset("".join(entries("words", "stop_phrases")))
_FIRST_PERSON_UNSPACED = re.compile(any_of("words", "first_person_unspaced"))
_TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
# For each script: its stemmer, and the letters that a typo can bring in. Latin is stemmed as English.
_SCRIPTS = {
    "LATIN": ("english", "abcdefghijklmnopqrstuvwxyz"),
    "CYRILLIC": ("russian", "абвгдежзиіклмнопрстуфхцчшщъыьэюя"),
    "GREEK": ("greek", "αβγδεζηθικλμνξοπρστυφχψω"),
    "ARABIC": ("arabic", "ابتثجحخدذرزسشصضطظعغفقكلمنهويةى"),
    "DEVANAGARI": ("hindi", ""),
}


def fold(text: str) -> str:
    """Return the text without differences of case, width and accent."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    return unicodedata.normalize("NFC", _DROPPED.sub("", decomposed)).translate(_PLAIN)


def lower(text: str) -> str:
    """Return the text in lower case at the same length, so that positions in one hold for the other."""
    return text.replace("İ", "i").lower()


def folded_size(text: str) -> int:
    """Estimate the text's length once folded, from a sample of it."""
    if text.isascii():
        return len(text)
    sample = text[:: len(text) // 64 + 1]
    return len(text) * max(len(unicodedata.normalize("NFKC", sample)) // len(sample), 1)


def opening(text: str, size: int) -> str:
    """Return as much of the text's start as folds to about `size` characters. One character can fold to eighteen."""
    text = text[:size]
    if text.isascii() or unicodedata.is_normalized("NFKC", text):
        return text
    for start in range(0, len(text), _FOLDED_AT_ONCE):
        size -= len(unicodedata.normalize("NFKC", text[start : start + _FOLDED_AT_ONCE]))
        if size < 0:
            return text[: start + _FOLDED_AT_ONCE]
    return text


def asks(text: str) -> bool:
    """Tell whether the text is a question. Players leave out the question mark."""
    if _QUESTION_MARK.search(text):
        return True
    first = words(text[:LONGEST_WORD])[:1]
    return not _QUESTION_OPENERS.isdisjoint(first) and text[-1] not in ".!"


def words(text: str) -> list[str]:
    """Return folded words and emoji. A run of a script without spaces counts as one word."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(fold(text))


def terms(text: str) -> tuple[str, ...]:
    """Return stemmed search terms in order, without stop words."""
    return tuple(chain.from_iterable(map(terms_of, words(text))))


def terms_of(word: str) -> tuple[str, ...]:
    return _pairs(word) if word >= "\u0e00" and _IS_UNSPACED(word) else _stem(word[:LONGEST_WORD])


def sure_terms(name: str) -> list[str]:
    """Return the terms that every text with this name has. Without spaces, a stop phrase may take some of its ends."""
    return [term for term in terms(name) if _IN_STOP_PHRASES.isdisjoint(term)]


@lru_cache(maxsize=1024)
def name_terms(name: str) -> frozenset[str]:
    """Return the terms by which a name is called: "MiraTheBold_77" answers to "mira" too."""
    return frozenset(term for term in terms(f"{name} {_NAME_JOINTS.sub(' ', name)}") if not term.isdigit())


def speaks_of_self(said: Sequence[str]) -> bool:
    """Tell whether a line's words include one for the speaker, such as "my"."""
    return not _FIRST_PERSON.isdisjoint(said) or bool(_FIRST_PERSON_UNSPACED.search(" ".join(said)))


def misspellings(word: str) -> frozenset[str]:
    """Return the terms of every word one slip away: a letter dropped, added, changed or swapped."""
    if len(word) > LONGEST_WORD or not word.isalpha() or _IS_UNSPACED(word) or not (own := _stem(word)):
        return frozenset()
    language, letters = _script(word)
    slips = _slips(word, letters)
    stems = Stemmer.Stemmer(language, 0).stemWords(list(slips)) if language else slips
    return frozenset(stems).union(slips_of(own[0]) if len(own[0]) > SHORTEST_MISSPELT else ()).difference(own)


@lru_cache(maxsize=64)  # Lines, notes and lore are each searched for the same terms.
def slips_of(term: str) -> frozenset[str]:
    """Return what is one slip away from the term itself. Unlike `misspellings`, this does not stem."""
    if len(term) < SHORTEST_MISSPELT or not term.isalpha() or _IS_UNSPACED(term):
        return frozenset()
    return frozenset(_slips(term, _script(term)[1]))


def corrected(word: str, known: Collection[str]) -> str:
    """Return the known word that `word` is a typo of, or else `word`. In a short word, only swapped letters count."""
    word = _STRETCHED.sub(r"\1", word[:LONGEST_WORD])
    if word in known:
        return word
    # One slip changes at most two of a word's letters. Testing that first spares most words the making of their slips.
    letters = set(word)
    alike = (each for each in known if abs(len(each) - len(word)) < 2 and len(letters.symmetric_difference(each)) <= 2)
    near = [each for each in alike if each in slips_of(word)]
    is_long = len(word) > SHORTEST_MISSPELT
    likely = (each for each in near if (is_long and len(each) > SHORTEST_MISSPELT + 1) or sorted(each) == sorted(word))
    return min(likely, default=word)


def _slips(word: str, letters: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]  # The first letter is rarely the wrong one.
    slips = {left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1}
    if len(word) >= SHORTEST_MISSPELT:
        slips.update(*(_with_each(letters, left, right) for left, right in cuts))
        slips.update(left + right[1:] for left, right in cuts if len(word) > SHORTEST_MISSPELT or left[-1] == right[:1])
    if len(word) > SHORTEST_MISSPELT:
        slips.update(*(_with_each(letters, left, right[1:]) for left, right in cuts[:-1]))
    return slips


def _with_each(letters: str, left: str, right: str) -> list[str]:
    return [left + letter + right for letter in letters]


def _script(word: str) -> tuple[str, str]:
    return _SCRIPTS.get(unicodedata.name(word[0], "").partition(" ")[0], ("", ""))


@lru_cache(maxsize=8192)  # Chat uses few distinct words, and stemming is most of the cost of reading a line.
def _stem(word: str) -> tuple[str, ...]:
    word = _STRETCHED.sub(r"\1", word)
    if word in STOP_WORDS:
        return ()
    word = _BASE_FORMS.get(word, word)
    language, _ = _script(word)
    # A stemmer of its own each time: one must not be shared between threads.
    return (Stemmer.Stemmer(language, 0).stemWord(word) if language else word,)


def _pairs(run: str) -> tuple[str, ...]:
    """Return the terms of unspaced text, in which pairs of neighbouring characters stand in for words."""
    parts = _STOP_PHRASES.split(run.translate(_TO_HIRAGANA))
    alone = (each for part in parts for each in part if _STANDS_ALONE(each) and each not in _STOP_CHARACTERS)
    return (
        *alone,
        *(a + b for part in parts for a, b in pairwise(part) if not (a in _STOP_CHARACTERS and b in _STOP_CHARACTERS)),
    )


def english_word_list() -> bytes:
    """Read pyspellchecker's English list: a JSON object of each word's uses in its corpus."""
    return gzip.decompress(files("spellchecker").joinpath("resources/en.json.gz").read_bytes())
