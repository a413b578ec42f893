"""The parts that rules are made of. Every repetition has a bound, so a search is linear in the length of a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase
from typing import Literal

from regulars.memory.personal_data import wordings
from regulars.memory.text import fold

Kind = Literal["age", "phone", "email", "handle", "password", "name", "address", "school"]

SUBJECT = "§"  # Stands for the name of the player whom a note is about.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"

_KEYS = re.compile(rf"[^\W\d_{UNSPACED}]+|[\d@#{UNSPACED}]")
_UNUSUAL = re.compile("[^ -~]+")
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_ONLY_LETTERS = {code: code if chr(code).isalpha() else " " for code in range(128)}
_FREQUENT = frozenset(wordings.NOT_A_NAME.split()) - {"old", "live"}


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    plain = " " if character.isspace() else fold(character)
    return plain if len(plain) == 1 else character


def plain(text: str) -> str:
    """Without case, accents and full-width forms, and with every character still in its place."""
    if text.isascii() and text.isprintable():
        return text.lower()
    return _UNUSUAL.sub(lambda run: "".join(map(_plain_character, run[0])), text).translate(_LOWER)


def keys_in(plain_text: str) -> set[str]:
    """Its words, digits and signs, by which the few rules worth trying are chosen."""
    if plain_text.isascii():  # The same, five times as fast.
        return {*plain_text.translate(_ONLY_LETTERS).split(), *filter(plain_text.__contains__, "0123456789@#")}
    return set(_KEYS.findall(plain_text))


def _rarest(phrase: str) -> str:
    keys: list[str] = _KEYS.findall(phrase)
    return max(reversed(keys), key=lambda key: (key not in _FREQUENT, len(key)))


class Words:
    """A list from `wordings`. In a pattern it matches any one of its phrases."""

    def __init__(self, *lists: str) -> None:
        spelt = plain(" ".join(lists)).split()
        self.phrases = frozenset(spelt) | {phrase.replace("'", "") for phrase in spelt}
        self.keys = frozenset(map(_rarest, self.phrases))
        # Grouped by first letter, which spares the search most of the alternatives.
        groups = groupby(sorted(self.phrases, key=lambda phrase: (phrase[0], -len(phrase), phrase)), lambda p: p[0])
        choices = "|".join(f"{first}(?:{'|'.join(re.escape(each[1:]) for each in rest)})" for first, rest in groups)
        self._pattern = r"(?:(?<![^\W\d])(?:" + choices.replace("_", r"[\s-]") + r")(?![^\W\d]))"

    def __str__(self) -> str:
        return self._pattern


@dataclass(frozen=True)
class Rule:
    """What `pattern` captures is a datum. In the pattern, a space stands for a short run of them."""

    kind: Kind
    pattern: str
    needs: tuple[frozenset[str], ...] = ()  # A line is searched only if it has a key from each of these.
    bare: bool = False  # Nothing says whose datum it is, so it counts only in a player's own words.
    unless: Words | None = None  # A word in or right after the datum that shows it to be harmless.

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern.replace(" ", r"\s{1,3}"))

    def matches(self, plain_text: str) -> Iterator[re.Match[str]]:
        for match in self.compiled.finditer(plain_text):
            start, end = span_of(match)
            following = _FOLLOWING.match(plain_text, end)
            beside = plain_text[start : following.end() if following else end]
            if self.unless is None or self.unless.keys.isdisjoint(keys_in(beside)):
                yield match


_FOLLOWING = re.compile(r"\s(?:of|for|de|der)\s(?:the\s)?\w{1,20}")


def span_of(match: re.Match[str]) -> tuple[int, int]:
    return match.span(match.lastindex or 0)


def needing(*choices: Words | Iterable[str]) -> tuple[frozenset[str], ...]:
    return tuple(each.keys if isinstance(each, Words) else frozenset(each) for each in choices)


NOT_A_NAME, MAKE_BELIEVE, FILLER = Words(wordings.NOT_A_NAME), Words(wordings.MAKE_BELIEVE), Words(wordings.FILLERS)
DIGIT = frozenset("0123456789")

START = r"(?<![\w'])"
STOP = r"(?=\s{0,3}(?:$|[^\w\s'%/:+*$-](?!\d)|[:-](?!\w)))"  # The line ends here, or has punctuation or an emoji.
END = rf"(?:{STOP}|(?= {NOT_A_NAME}))"
WORD = rf"(?!{NOT_A_NAME})[^\W\d_][\w'-]{{0,24}}(?![\w'-])"
PART = rf"(?:(?:st|mt|dr|[a-z])\.|\d{{1,3}}(?:st|nd|rd|th)\b|{WORD})"  # Of the name of a street or a school.
PARTICLE = rf"(?:{Words(wordings.PARTICLES)} )"
NAME = rf"{PARTICLE}{{0,2}}{PART}(?: {PARTICLE}{{0,2}}{PART}){{0,3}}"
TOKEN = rf"(?!{NOT_A_NAME}(?![\w@#]|\.\w))[\w@#$][^\s,;\"]{{1,62}}(?<![.?):])(?<!\w!)(?![\w@#])"
# No ordinary word looks like this: "mira_77", "@mira", "mira.b", "mira#1234".
_ODD = r"(?:[^\W\d_]{2}\d|_|#\d|\w\w\.\w\w|\d[^\W\d_]{3})"
HANDLE = rf"(?<![\w@#.])(?:@\w[\w.]{{1,30}}\w|(?=\w{{0,30}}[^\W\d_]{{2}})(?=\w{{0,30}}{_ODD})\w[\w.#]{{2,38}}\w)"

MY = rf"(?:{Words(wordings.POSSESSIVE)}|{SUBJECT}'s)"
OF_MINE = rf"(?: {Words(wordings.POSSESSIVE_AFTER)})"
IS = rf"(?:(?:'?s\b| {Words(wordings.IS)})\s{{0,3}}[:=]?|\s{{0,3}}[:=-])\s{{0,3}}[\"']?"
MAYBE_IS = rf"(?:{IS}| )"
