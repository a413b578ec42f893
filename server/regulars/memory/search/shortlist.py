"""Which passages of a long history are worth reading for a question."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from regulars.memory.search.passages import Address, members
from regulars.memory.search.query import Query, Sought
from regulars.memory.search.signals import HALF_WEIGHT, Unread, rarity

MOST_LINES, MOST_PASSAGES = 3200, 80  # A history within both is read whole.
LINES_BY_WORDS, PASSAGES_BY_WORDS = 800, 32  # What is read of a longer one, the newest included.
NEWEST_KEPT, PASSAGES_BY_MEANING = 2, 8
MOST_MISSPELT, PASSAGES_FOR_TYPOS = 2, 150
IN_PERIOD = 5.0  # Worth as much as a rare term.
_FITS, _LINES = attrgetter("fits"), attrgetter("lines")  # For speed: a regular has thousands of listings.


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
    fits: int  # One bit for each pattern, the first lowest.

    @property
    def address(self) -> Address:
        return self.server, self.number


def patterns_of(query: Query) -> list[Pattern]:
    """One for each term alone, and then one for each with its near forms, which are worth less."""
    exact = [Pattern(frozenset([each.term])) for each in query.sought]
    return exact + [Pattern(each.kin | {each.term}, each.root) for each in query.sought]


def is_short(listings: Sequence[Listing]) -> bool:
    return len(listings) <= MOST_PASSAGES and sum(map(_LINES, listings)) <= MOST_LINES


def unknown_terms(query: Query, listings: Sequence[Listing]) -> list[Sought]:
    """Those that no passage has, and that may be typos. Looking for typos costs too much to do it for all."""
    holding = _count_fits(query, listings)[len(query.sought) :]
    unknown = [sought for sought, count in zip(query.sought, holding, strict=True) if not count and sought.typos]
    return unknown[:MOST_MISSPELT]


def likeliest(listings: Sequence[Listing]) -> list[Address]:
    """Where to look for a misspelt word: in the passages with most of the other words, and of equals the newer."""
    best = sorted(listings, key=lambda each: (each.fits.bit_count(), each.last_at), reverse=True)
    return [each.address for each in best[:PASSAGES_FOR_TYPOS]]


def with_typos(
    query: Query, listings: Sequence[Listing], misspelt: Sequence[Sought], found: Mapping[Address, int]
) -> list[Listing]:
    """`found` has one bit for each of the `misspelt`. A word that no passage has counts in full by its typos."""
    bits = [(1 | 1 << len(query.sought)) << query.sought.index(each) for each in misspelt]
    return [
        each._replace(fits=each.fits | sum(bits[place] for place in members(more)))
        if (more := found.get(each.address))
        else each
        for each in listings
    ]


def shortlist(
    query: Query, listings: Sequence[Listing], closeness: Mapping[Address, float] | None = None
) -> tuple[list[Address], Unread]:
    """The newest few, those with the rarest of the question's terms, and those closest to it in meaning."""
    if is_short(listings):
        return [each.address for each in listings], Unread()
    holding = _count_fits(query, listings)
    weights = [
        rarity(count, len(listings)) * (HALF_WEIGHT if sought.frames else 1) / 2  # An exact match fits twice.
        for sought, count in zip(query.sought * 2, holding, strict=True)
    ]
    worths = {
        fits: sum(weight for place, weight in enumerate(weights) if fits >> place & 1)
        for fits in set(map(_FITS, listings))
    }

    def worth(each: Listing) -> float:
        timely = query.period.closeness(each.first_at, each.last_at) if query.period else 0
        return worths[each.fits] + IN_PERIOD * timely

    newest_first = sorted(listings, key=attrgetter("last_at"), reverse=True)
    chosen = {each.address: each for each in newest_first[:NEWEST_KEPT]}
    room = LINES_BY_WORDS - sum(each.lines for each in chosen.values())
    fitting = newest_first if query.period else filter(_FITS, newest_first)
    for each in sorted(fitting, key=worth, reverse=True)[: PASSAGES_BY_WORDS - NEWEST_KEPT]:
        if room > 0 and worth(each) and each.address not in chosen:
            chosen[each.address] = each
            room -= each.lines
    if closeness:
        closest = set(heapq.nlargest(PASSAGES_BY_MEANING, closeness, key=closeness.__getitem__))
        chosen |= {each.address: each for each in listings if each.address in closest}
    read = list(chosen.values())
    left = zip(query.sought, holding, _count_fits(query, read), strict=False)
    lines = sum(map(_LINES, listings)) - sum(map(_LINES, read))
    return list(chosen), Unread(lines, len(listings) - len(read), {each.term: had - seen for each, had, seen in left})


def _count_fits(query: Query, listings: Sequence[Listing]) -> list[int]:
    """For each pattern, the passages that fit it."""
    alike = Counter(map(_FITS, listings)).items()
    return [sum(count for fits, count in alike if fits >> place & 1) for place in range(2 * len(query.sought))]
