"""Cuts a line into words, sees through disguised spellings, and lists the traits by which each word is known."""

import re
from bisect import bisect, bisect_left
from collections.abc import Set
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from regulars.memory.personal_data import lexicon, patterns
from regulars.memory.personal_data.network import hashed
from regulars.memory.personal_data.patterns import Span
from regulars.memory.text import LEET, UNSPACED

Author = Literal["player", "npc", "game"]

SUBJECT = "§"  # Stands for the name of the player whom a note is about.

_LETTER = rf"[^\W\d_{UNSPACED}]"
_RUN = re.compile(
    rf"(?<![\w'’]){_LETTER}(?P<gap>[ .*_-]){_LETTER}(?:(?P=gap){_LETTER}(?![\w'’])){{2,}}"  # "s a r a h"
    rf"|(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u00ad\u200b-\u200d\u20e3\u24b6-\u24e9\ufe0f]|(?<={_LETTER})['’$!@]{{1,2}}(?={_LETTER}))+"
    rf"|(?P<sign>\S)(?P=sign)*"
)
_PIECES = re.compile(r"\d+|@|[^\d@]+")
_DOUBLED = re.compile(r"(.)\1+")
_DRAWN_OUT = re.compile(r"(\D\D)\1{3,}")  # A long laugh would otherwise look like a password.
_VOWEL = re.compile("(?<=.)[aeiouy]")
_DISGUISED = {"app", "password", "phone", "mail", "mail_host", "address", "school", "street", "full_name", "name"}
_RANKS = (150, 500, 1500, 4000, 12_000, 22_000, lexicon.UNKNOWN)
_LONGEST_CACHED = 40


class Word(NamedTuple):
    key: str
    start: int
    end: int
    traits: list[int]

    def is_among(self, classes: Set[str]) -> bool:
        return not classes.isdisjoint(lexicon.phrases().get(self.key, ()))

    @property
    def figures(self) -> str | None:
        """The number that it is, in figures or in words. A short word, such as "to", is seldom one."""
        return self.key if self.key.isdecimal() else lexicon.numbers().get(self.key) if len(self.key) > 3 else None


class Line(NamedTuple):
    text: str
    words: list[Word]
    sure: list[Span]  # What a recognizer found that needs no context.

    @classmethod
    def of(cls, text: str, author: Author) -> "Line":
        words, end = list[Word](), -1
        for match in _RUN.finditer(text):
            at, typed = match.start(), match[0]
            parts = (_parts if len(typed) <= _LONGEST_CACHED else _parts.__wrapped__)(typed, bool(match["gap"]))
            for key, size, traits in parts:
                words.append(Word(key, at, at + size, [*traits, _trait(author), *[_trait("glued")] * (at == end)]))
                at = end = at + size
        if not words:
            return cls(text, [Word("", 0, 0, [_trait(author)])], [])
        _add_phrases(words)
        for word, following in pairwise(words):
            word.traits.extend(hashed([f"{word.key} {following.key}"]))
        found, starts = list(patterns.matches(text)), [word.start for word in words]
        for (start, end), recognizer in found:
            for word in words[bisect_left(starts, start) : bisect_left(starts, end)]:
                word.traits.append(_trait(f"shape {recognizer.name}"))
        words[0].traits.append(_trait("first"))
        words[-1].traits.append(_trait("last"))
        return cls(text, words, [span for span, recognizer in found if recognizer.is_sure])


@cache
def _trait(name: str) -> int:
    return hashed([name])[0]


def _add_phrases(words: list[Word]) -> None:
    known = lexicon.phrases()
    for start, word in enumerate(words):
        phrase, end = word.key, start + 1
        while phrase in known and end < len(words):
            phrase, end = f"{phrase} {words[end].key}", end + 1
            for label in known.get(phrase, ()):
                for each in words[start:end]:
                    each.traits.append(_trait(f"phrase {label}"))


@lru_cache(maxsize=8192)  # Chat uses few distinct words.
def _parts(typed: str, is_spelt_out: bool) -> list[tuple[str, int, list[int]]]:
    """Return the key, typed length and traits of each word in a run of letters and figures, such as "im12"."""
    key = lexicon.key(typed[::2] if is_spelt_out else typed).replace("\u20e3", "")  # It makes "5" an emoji.
    key = _DRAWN_OUT.sub(r"\1\1\1", key) if key[:1].isalnum() else key[:1]
    if meant := _meant(key):
        return [(meant, len(typed), hashed([*_traits(meant, typed), "disguised"]))]
    if is_spelt_out or len(pieces := _PIECES.findall(typed)) == 1:
        return [(key, len(typed), hashed([*_traits(key, typed), *["spelt out"] * is_spelt_out]))]
    plain = key.translate(LEET)
    whole = ["mixed", *(f"mixed {label}" for label in lexicon.phrases().get(plain, ()))]
    return [(each := lexicon.key(piece), len(piece), hashed([*_traits(each, piece), *whole])) for piece in pieces]


def _traits(key: str, typed: str) -> list[str]:
    labels = [f"label {label}" for label in lexicon.phrases().get(key, ())]
    if key.isdecimal():
        size = f"{min(len(key), 12)} figures"
        return [size, f"{size} {key[: 2 if len(key) in (2, 4) else 1]}", *["round"] * key.endswith("00")]
    if key in lexicon.numbers():
        labels += _traits(lexicon.numbers()[key], typed)
    case = "lower" if typed.islower() else "title" if typed.istitle() else "upper" if typed.isupper() else "other"
    rank = bisect(_RANKS, lexicon.ranks().get(key, lexicon.UNKNOWN))
    spelling = f"={key}", f"{key[:4]}-", f"-{key[-2:]}", f"-{key[-4:]}", f"~{_VOWEL.sub('', _skeleton(key))[:8]}"
    script = ord(key[:1] or " ") >> 8
    return [*spelling, *labels, f"case {case}", f"rank {rank}", f"size {min(len(key), 14) // 2} {script}"]


def _skeleton(word: str) -> str:
    return _DOUBLED.sub(r"\1", word.translate(LEET))


def _meant(word: str) -> str | None:
    """Return the telling word that this one disguises or misspells: "d1sc0rd", "numbr", "naaame"."""
    is_odd = len(word) > 3 and word not in lexicon.ranks() and word not in lexicon.phrases() and not word.isdecimal()
    return _by_skeleton().get(_skeleton(word)) if is_odd else None


@cache
def _by_skeleton() -> dict[str, str]:
    found: dict[str, str] = {}
    telling = (word for word, labels in lexicon.phrases().items() if not _DISGUISED.isdisjoint(labels))
    for word in sorted((word for word in telling if len(word) > 3 and word.isalpha()), key=len, reverse=True):
        inner = range(1, len(word) - 1) if len(word) > 5 else ()
        dropped = (word[:at] + word[at + 1 :] for at in inner)
        swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inner)
        found |= dict.fromkeys(map(_skeleton, (*dropped, *swapped, word)), word)
    return found
