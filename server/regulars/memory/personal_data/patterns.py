"""The recognizers of data with a fixed shape: mail addresses, phone numbers, card numbers and links to profiles."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import phonenumbers

from regulars.memory import languages
from regulars.memory.personal_data.lexicon import TOPIC


class Span(NamedTuple):
    start: int
    end: int


class Recognizer(NamedTuple):
    name: str
    pattern: re.Pattern[str]
    is_valid: Callable[[str], bool] = bool
    is_sure: bool = True  # If not, it is a hint to the tagger, which reads the words around it.


def _is_phone(text: str) -> bool:
    for country in languages.entries(TOPIC, "countries")[: 1 if text[0] == "+" else None]:
        try:
            if phonenumbers.is_valid_number(phonenumbers.parse(text, country)):
                return True
        except phonenumbers.NumberParseException:
            continue
    return False


def _is_card(text: str) -> bool:
    """Apply Luhn's check."""
    digits = [int(each) for each in reversed(text) if each.isdecimal()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0


_PROFILES = r"discord\.gg|t\.me|wa\.me|twitch\.tv|(?:discord|instagram|tiktok|snapchat|youtube|facebook|twitter)\.com"
RECOGNIZERS = (
    Recognizer("mail", re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,4}\.[^\W\d_]{2,24}\b")),
    Recognizer("profile", re.compile(rf"\b(?:{_PROFILES})/\S+", re.IGNORECASE)),
    # Masked even if no such number exists, since a typo would leave the rest of a real one readable.
    Recognizer("phone", re.compile(r"(?<![\w-])(?:1-)?(?:\d{3}[-.]|\(\d{3}\) ?)\d{3}[-.]\d{4}(?![\w-])")),
    Recognizer("phone", re.compile(r"(?<!\w)\+\d(?:[ ().-]{0,2}\d){8,14}\b"), _is_phone),
    Recognizer("phone", re.compile(r"(?<![\w-])[2-9]\d\d [2-9]\d\d (?!\d000)\d{4}\b"), _is_phone),
    Recognizer("card", re.compile(r"\b[3-6]\d{3}(?:[ -]?\d{4}){3}\b"), _is_card),
    Recognizer("phone?", re.compile(r"(?<!\d)\d(?:[ ().-]{0,2}\d){8,12}(?!\d)"), _is_phone, is_sure=False),
    Recognizer("digits", re.compile(r"\d(?:[ ()./-]{0,3}\d){6,}"), is_sure=False),
)
_ANY_SIGN = re.compile(r"[@/]|\d[\d\W]{6}")


def matches(text: str) -> Iterator[tuple[Span, Recognizer]]:
    for recognizer in RECOGNIZERS if _ANY_SIGN.search(text) else ():
        found = recognizer.pattern.finditer(text)
        yield from ((Span(*match.span()), recognizer) for match in found if recognizer.is_valid(match[0]))
