"""Reads a chat line as words with classes. Chat spellings and other languages go by their English meaning."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from regulars.memory.personal_data import MARK
from regulars.memory.text import fold

# A line is read for its facts, for the story, and again before its group's next window. These hold a few megabytes.
LINES_CACHED, LONGEST_CACHED = 1536, 120


class Word(NamedTuple):
    base: str  # Its plain English form if it has a class, or else its own.
    tag: str  # Its class, "noun" if it has none, or a punctuation mark.
    ending: str  # "ing", "ed" or "".
    text: str  # As it was typed. The words of "im" share theirs.
    start: int
    end: int


def _rows(name: str) -> Iterator[tuple[str, str, list[str]]]:
    section = ""
    for row in (files(__package__) / "data" / name).read_text("utf-8").splitlines():
        if row.startswith("["):
            section = row.strip("[]")
        elif row and not row.startswith("#"):
            key, _, entries = row.partition(": ")
            yield section, key, entries.split()


_CLASSES = {word: tag for _, tag, entries in _rows("classes.txt") for word in entries} | {"jk": "filler", "wh": "wh"}
_LANGUAGES: dict[str, dict[str, str]] = {}
for _language, _meaning, _spellings in _rows("spellings.txt"):
    for _spelling in _spellings:
        _LANGUAGES.setdefault(_language, {})[_spelling] = _meaning
        if _language != "english":  # "we're" and "were" differ.
            _LANGUAGES[_language].setdefault(_spelling.replace("'", ""), _meaning)
_ENGLISH = {word: word for word in _CLASSES} | _LANGUAGES.pop("english")
_UNSPACED = _LANGUAGES.pop("unspaced")
_LANGUAGES_OF: dict[str, list[str]] = {}
for _language, _table in _LANGUAGES.items():
    for _spelling in _table:
        _LANGUAGES_OF.setdefault(_spelling, []).append(_language)
_PHRASE_STARTS = frozenset(key.split("_")[0] for key in (*_ENGLISH, *_LANGUAGES_OF) if "_" in key)

# The classes that make a clause worth keeping are also found with one letter missing.
_MISSPELT = {
    word[:at] + word[at + 1 :]: word
    for word, tag in _CLASSES.items()
    if len(word) > 6 and tag in ("favorite", "like", "fear", "pursue", "trait", "kin", "always")
    for at in range(1, len(word) - 1)
}
# In another language these English words are loans. The short words of grammar are not.
_LOANS = frozenset(
    ["filler", "favorite", "tech", "now", "nowadays", "pet", "job", "class", "group", "topic", "insult", "game_over"]
)

_SCRIPTS = "\u0e01-\u0e7f\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_TOKEN = re.compile(
    rf"(?P<hidden>{re.escape(MARK)}|#{{2,}})|(?P<run>[{_SCRIPTS}]+)|\b(?:Mrs?|Ms|Dr|St)\.|w/o?|/s\b"
    rf"|\d+(?:[.,:]\d+)+|\d+%|[^\W_{_SCRIPTS}](?:[^\W{_SCRIPTS}]|['’](?=[^\W\d]))*"
    r"|(?P<mark>[.!?;\n。！？…]+|[,，、:]| [-–—] )"
)
_UNSPACED_WORD = re.compile(f"({'|'.join(sorted(_UNSPACED, key=len, reverse=True))})")
_LAUGHTER = re.compile(
    r"(?:a|[bm][uw]?a)?(?:[hj]+[aeio]+){2,}h?|l+(?:o+l+)+z?|(?:wk)+w?|(?:rs)+|k{3,}|x+d+|[хап]{4,}|[ㅋᄏw]+"
)
_STRETCHED = re.compile(r"([^\W\d])\1+")
_ENDINGS = (("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("s", ""), ("es", ""), ("ies", "y"))
_GRAMMAR = frozenset(
    _CLASSES[word]
    for word in "i me my you your it he him his this be was do a the and to of in for so or as up no wh".split()  # noqa: SIM905
)


def read(text: str) -> list[Word]:
    return list(_read(text) if len(text) <= LONGEST_CACHED else _read.__wrapped__(text))


@lru_cache(maxsize=LINES_CACHED)
def _read(text: str) -> list[Word]:
    tokens = list(_TOKEN.finditer(text))
    keys = [_key(token[0]) for token in tokens]
    foreign, words, end = _language_of(keys), list[Word](), 0
    for at, token in enumerate(tokens):
        if token.start() < end:  # Part of a phrase.
            continue
        kind, key, (start, end) = token.lastgroup, keys[at], token.span()
        if kind is None:
            if key in _PHRASE_STARTS:
                key, size = _phrase(keys, at, foreign)
                end = tokens[at + size - 1].end()
            for meaning in _meanings(key, foreign):
                words.append(Word._make((*meaning, text[start:end], start, end)))
        elif kind == "run":
            words += _read_unspaced(token)
        else:
            words.append(Word("", _mark(token[0]) if kind == "mark" else "hidden", "", token[0], start, end))
    return words


@lru_cache(maxsize=8192)
def _key(token: str) -> str:
    return {"w/": "with", "w/o": "without"}.get(key := fold(token), key)


def _mark(text: str) -> str:
    return "?" if "?" in text or "？" in text else "." if text[0] in ".!;\n。！…" else ","


def _language_of(keys: list[str]) -> str:
    """The language that knows more of the words than English does, or "" for English."""
    pairs = [f"{key}_{after}" for key, after in pairwise(keys) if key in _PHRASE_STARTS]
    known = [key for key in (*keys, *pairs, *pairs) if key in _LANGUAGES_OF]
    if all(key in _ENGLISH for key in known):
        return ""
    language, count = Counter(each for key in known for each in _LANGUAGES_OF[key]).most_common(1)[0]
    english = sum(_meanings(key, "")[0][1] not in (*_LOANS, "noun", "number", ".") for key in keys if key[0].isalpha())
    return language if count > english or count == english > 1 else ""


def _phrase(keys: list[str], at: int, language: str) -> tuple[str, int]:
    table = _LANGUAGES.get(language, _ENGLISH)
    for size in range(min(len(keys) - at, 4), 1, -1):
        if (key := "_".join(keys[at : at + size])) in table:
            return key, size
    return keys[at], 1


@lru_cache(maxsize=8192)
def _meanings(key: str, language: str) -> tuple[tuple[str, str, str], ...]:
    """The base, class and ending of each word that a spelling stands for."""
    if key[0].isdigit():
        return ((key, _CLASSES.get(key, "number"), ""),)
    table = _LANGUAGES.get(language, _ENGLISH)
    spellings = [key, key.removesuffix("'s")]
    if _STRETCHED.search(key) and (re.search(r"(.)\1\1", key) or key[-1] == key[-2] not in "lsfe"):
        spellings += [_STRETCHED.sub(r"\1\1", key), _STRETCHED.sub(r"\1", key), key.rstrip(key[-1]) + key[-1]]
    if meaning := next(filter(None, map(table.get, spellings)), None):
        return tuple(_classed(word) for word in meaning.split())
    if _LAUGHTER.fullmatch(key) or key == "/s":
        return (("lol", "filler", ""),)
    word = _classed(spellings[1])
    return (
        (word,)
        if not language or word[1] in _LOANS or (key in _ENGLISH and _ENGLISH[key] == "favorite")
        else ((key, "noun", ""),)
    )


def _classed(word: str) -> tuple[str, str, str]:
    word = _MISSPELT.get(word, word) if word not in _CLASSES else word
    if word in _CLASSES:
        return word, _CLASSES[word], ""
    ending = "ing" if word.endswith("ing") and len(word) > 5 else "ed" if word.endswith("ed") and len(word) > 4 else ""
    for suffix, instead in _ENDINGS:
        if word.endswith(suffix) and len(stem := word[: -len(suffix)]) > 1:
            for base in (stem + instead, stem[:-1] if stem[-1] == stem[-2] and suffix[-1] != "s" else ""):
                if len(base) > 1 and base in _CLASSES and _CLASSES[base] not in (*_GRAMMAR, "filler"):
                    return base, _CLASSES[base], "ing" if suffix == "ing" else ending
    return word, "noun", ending


def _read_unspaced(run: re.Match[str]) -> Iterator[Word]:
    start = run.start()
    for piece in filter(None, _UNSPACED_WORD.split(run[0])):
        for base, tag, _ in map(_classed, _UNSPACED[piece].split()) if piece in _UNSPACED else [(piece, "noun", "")]:
            yield Word(base, tag, "", piece, start, start + len(piece))
        start += len(piece)
