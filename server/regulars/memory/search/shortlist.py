"""Which passages of a long history are worth reading for a question."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from regulars.memory.search.passages import Address
from regulars.memory.search.query import Query, Sought
from regulars.memory.search.signals import HALF_WEIGHT, Unread, rarity

MOST_LINES, MOST_PASSAGES = 3200, 80  # A history within both is read whole.
FEWER = 0.5  # Of those limits, for a history that is not: the shortlist has already done half of the work.
NEWEST_KEPT = 4
MOST_MISSPELT = 2
IN_PERIOD = 5.0  # Worth as much as a rare term.


class Pattern(NamedTuple):
    """A passage fits if it has one of the terms, or one that begins with the root."""

    terms: frozenset[str]
    root: str | None = None


class Listing(NamedTuple):
    """What a survey says of one passage."""

    server: str
    number: int
    needed: int | None  # If it is missing or behind: the turn that it must reach. Then the rest means nothing.
    lines: int
    first_at: float
    last_at: float
    fits: list[bool]  # For each pattern.

    @property
    def address(self) -> Address:
        return self.server, self.number


def pattern_of(sought: Sought, misspelt: bool = False) -> Pattern:
    return Pattern(sought.kin.union([sought.term], sought.typos if misspelt else ()), sought.root)


def is_short(listings: Sequence[Listing]) -> bool:
    return len(listings) <= MOST_PASSAGES and sum(each.lines for each in listings) <= MOST_LINES


def unknown_terms(query: Query, listings: Sequence[Listing]) -> list[Sought]:
    """Those that no passage has, and that may be typos. Looking for typos costs too much to do it for all."""
    found = map(any, zip(*(each.fits for each in listings), strict=True))
    unknown = [sought for sought, known in zip(query.sought, found, strict=True) if not known and sought.typos]
    return unknown[:MOST_MISSPELT]


def shortlist(query: Query, listings: Sequence[Listing]) -> tuple[list[Address], Unread]:
    """The newest few, then those with the rarest of the question's terms, and of equals the newer."""
    if is_short(listings):
        return [each.address for each in listings], Unread()
    holding = _count_fits(listings)
    weights = [
        rarity(count, len(listings)) * (HALF_WEIGHT if sought.frames else 1)
        for sought, count in zip(query.sought, holding, strict=True)
    ]

    def worth(each: Listing) -> float:
        closeness = query.period.closeness(each.first_at, each.last_at) if query.period else 0
        return sum(compress(weights, each.fits)) + IN_PERIOD * closeness

    newest = sorted(listings, key=lambda each: each.last_at, reverse=True)
    chosen, room = [], MOST_LINES * FEWER
    for each in newest[:NEWEST_KEPT] + sorted(newest[NEWEST_KEPT:], key=worth, reverse=True):
        chosen.append(each)
        if (room := room - each.lines) <= 0 or len(chosen) >= MOST_PASSAGES * FEWER:
            break
    left = zip(query.sought, holding, _count_fits(chosen), strict=True)
    lines = sum(each.lines for each in listings) - sum(each.lines for each in chosen)
    unread = Unread(lines, len(listings) - len(chosen), {sought.term: had - read for sought, had, read in left})
    return [each.address for each in chosen], unread


def _count_fits(listings: Sequence[Listing]) -> list[int]:
    return [column.count(True) for column in zip(*(each.fits for each in listings), strict=True)]
