"""Puts the date beside words such as "tomorrow", so that a note stays true. The words themselves never change."""

import re
from collections import defaultdict
from collections.abc import Iterator

from regulars.memory.labels import day_of
from regulars.memory.languages import any_of
from regulars.memory.notes.day_words import DAY, DayMention, day_mentions
from regulars.memory.notes.quotes import QUOTE

_BEFORE_A_NAME = re.compile(rf"\b{any_of('dates', 'before_a_name')}\W+$", re.IGNORECASE)
_ADDED = re.compile(r" \[(?:(?: and )?(?:around )?(?:\d\d? )?(?:[A-Z][a-z]{2} )?\d{4})+\]")
_POSSESSIVE = re.compile(r"(?:['’]s\b)?")


def dated(text: str, at: float, utc_offset: int = 0) -> str:
    """Add each date after its words, or after the quote that holds them: `"see you tomorrow" [6 Jan 2025]`.

    The day is the speaker's own where `utc_offset` is known.
    """
    local, dates = at + utc_offset, defaultdict[int, list[str]](list)
    quotes = [range(*each.span()) for each in QUOTE.finditer(text)]
    for mention in _mentions(text, local):
        end = mention.end + len((_POSSESSIVE.match(text, mention.end) or [""])[0])
        end = next((each.stop for each in quotes if mention.start in each), end)
        dates[end].append(_date(mention, local))
    for end, found in sorted(dates.items(), reverse=True):
        if not _ADDED.match(text, end):
            text = f"{text[:end]} [{' and '.join(dict.fromkeys(found))}]{text[end:]}"
    return text


def undated(text: str) -> str:
    """Return the words as they were said, without the dates that `dated` put in."""
    return _ADDED.sub("", text)


def due_time(text: str, at: float, utc_offset: int = 0) -> float | None:
    """Return the end of the last future day that the text names, if it names any."""
    ahead = [each.days + each.slack for each in _mentions(text, at + utc_offset) if each.days >= 0]
    return ((at + utc_offset) // DAY + max(ahead) + 1) * DAY - utc_offset if ahead else None


def _mentions(text: str, local: float) -> Iterator[DayMention]:
    return (each for each in day_mentions(text, local) if not _BEFORE_A_NAME.search(text[: each.start][-20:]))


def _date(mention: DayMention, local: float) -> str:
    """Word a date no more exactly than the speaker did: "next month" gets no day."""
    day = day_of(local + mention.days * DAY)
    if mention.slack > 7:
        day = day.split(" ", 1 if mention.slack < 100 else 2)[-1]
    return f"around {day}" if mention.slack else day
