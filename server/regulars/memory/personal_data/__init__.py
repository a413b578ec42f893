"""Masks what a player tells of their real self: name, age, home, school, phone, mail, handles, passwords and cards.

`patterns` finds data of a fixed shape. `tagger` finds the rest by the traits of `words`, and withholds a disclosure in
which it finds no datum. `conversation` carries context from one line to the next.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from regulars.memory.personal_data.conversation import LOOK_BACK, Screener
from regulars.memory.personal_data.patterns import Span, matches
from regulars.memory.personal_data.tagger import Readings
from regulars.memory.personal_data.words import SUBJECT, Author, Line

__all__ = ["LOOK_BACK", "MARK", "RULES_VERSION", "Screener", "compile_rules", "mask", "mask_values", "without"]

MARK = "[redacted]"
# Raise this when a pattern or the tagger changes, so that stored lines are screened again.
RULES_VERSION = 8

_LONGEST_CACHED = 400
# The tagger is not shown our own marks and dates, nor a quoted word or two, which only their question could explain.
_UNREAD = re.compile(r'\[(?:redacted|someone|[\w ]{3,16} 20\d\d)\]|(?<=said )"[^\s"]+(?: [^\s"]+)?"')
_QUOTED = re.compile(r'"([^"]+)"')


def compile_rules() -> None:
    """Load the word lists and the tagger, so that the first line need not wait for them."""
    mask("a misspelt pasword and numbr")


def mask(text: str, author: Author = "player", about: Iterable[str] = ()) -> str:
    """Mask one text alone, such as a note. `about` names the players whom it may describe, as in "Mira is 12"."""
    return (_mask if len(text) > _LONGEST_CACHED else _mask_cached)(text, author, tuple(about))


def _mask(text: str, author: Author, about: tuple[str, ...]) -> str:
    read = _UNREAD.sub(lambda match: "…" * len(match[0]), text)
    for name in filter(None, about):
        read = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", SUBJECT * len(name), read)
    parts = [
        (0, Line.of(read, author)),
        *((each.start(1), Line.of(each[1], "player")) for each in _QUOTED.finditer(read)),
    ]
    found = [span for span, each in matches(text) if each.is_sure]
    for (at, _), own in zip(parts, Readings([line for _, line in parts]).find(), strict=True):
        found += (Span(at + start, at + end) for start, end in own)
    return without(text, found)


_mask_cached = lru_cache(maxsize=1024)(_mask)


def mask_values(value: Any) -> Any:
    """Mask every text in a JSON value, such as an action's `data`, which may quote what a player typed."""
    if isinstance(value, dict):
        return {key if key.isidentifier() else mask_values(key): mask_values(each) for key, each in value.items()}
    if isinstance(value, list):
        return [mask_values(each) for each in value]
    return mask(value, "game") if isinstance(value, str) else value


def without(text: str, found: Iterable[Span]) -> str:
    """Return the text with one mark for each datum, or for each run of them that touch."""
    parts, done = list[str](), 0
    for start, end in sorted(found):
        if not parts or text[done:start].strip(" ,-"):
            parts += [text[done:start], MARK]
        done = max(done, end)
    return "".join([*parts, text[done:]])
