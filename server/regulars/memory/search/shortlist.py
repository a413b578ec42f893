"""Which passages of a long history are worth reading for a question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from operator import attrgetter
from typing import NamedTuple

from regulars.memory.search.date_ranges import DAY
from regulars.memory.search.passages import Address, members
from regulars.memory.search.query import Query, Sought
from regulars.memory.search.signals import FRAMING, Unread, rarity

# These limits bound the time of a search.
MOST_LINES, MOST_PASSAGES = 3200, 80  # A history within both is read whole.
LINES_READ, PASSAGES_READ, NEWEST_KEPT = 1600, 40, 2  # Of a longer one.
MOST_MISSPELT, PASSAGES_FOR_TYPOS = 2, 150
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
    """Return one for each term alone, and then one for each with its near forms, which are worth less."""
    exact = [Pattern(frozenset([each.term])) for each in query.sought]
    return exact + [Pattern(frozenset([each.term]), each.root) for each in query.sought]


def is_short(listings: Sequence[Listing]) -> bool:
    return len(listings) <= MOST_PASSAGES and sum(map(_LINES, listings)) <= MOST_LINES


def unknown_terms(query: Query, listings: Sequence[Listing]) -> list[Sought]:
    """Return those that no passage has, and that may be typos. It costs too much to look for the typos of all."""
    holding = _count_fits(query, listings)[len(query.sought) :]
    unknown = [sought for sought, count in zip(query.sought, holding, strict=True) if not count and sought.typos]
    return unknown[:MOST_MISSPELT]


def likeliest(listings: Sequence[Listing]) -> list[Address]:
    """Choose where to look for a misspelt word: in the newest passages with most of the other words."""
    best = sorted(listings, key=lambda each: (each.fits.bit_count(), each.last_at), reverse=True)
    return [each.address for each in best[:PASSAGES_FOR_TYPOS]]


def with_typos(
    query: Query, listings: Sequence[Listing], misspelt: Sequence[Sought], found: Mapping[Address, int]
) -> list[Listing]:
    """Count a passage that has a typo of a `misspelt` term as having the term. `found` has a bit for each term."""
    bits = [(1 | 1 << len(query.sought)) << query.sought.index(each) for each in misspelt]
    return [
        each._replace(fits=each.fits | sum(bits[place] for place in members(more)))
        if (more := found.get(each.address))
        else each
        for each in listings
    ]


def shortlist(query: Query, listings: Sequence[Listing], closest: Sequence[Listing]) -> tuple[list[Address], Unread]:
    """Choose the newest few, and then in turns by the question's rarest terms, its time and its meaning.

    `closest` has the passages in order of meaning.
    """
    if is_short(listings):
        return [each.address for each in listings], Unread()
    holding = _count_fits(query, listings)
    weights = [
        rarity(count, len(listings)) * (FRAMING if sought.frames else 1) / 2  # An exact match fits twice.
        for sought, count in zip(query.sought * 2, holding, strict=True)
    ]
    worths = {
        fits: sum(weight for place, weight in enumerate(weights) if fits >> place & 1)
        for fits in set(map(_FITS, listings))
    }
    newest = sorted(listings, key=attrgetter("last_at"), reverse=True)
    by_words = sorted(newest, key=lambda each: -worths[each.fits])
    period = query.period
    by_time = [each for each in by_words if period.overlaps(each.first_at, each.last_at, DAY)] if period else []
    chosen, room = dict[Address, Listing](), LINES_READ
    for each in filter(None, chain(newest[:NEWEST_KEPT], *zip_longest(filter(_FITS, by_words), by_time, closest))):
        if room <= 0 or len(chosen) == PASSAGES_READ:
            break
        room -= 0 if each.address in chosen else each.lines
        chosen[each.address] = each
    read = list(chosen.values())
    left = zip(query.sought, holding, _count_fits(query, read), strict=False)
    lines = sum(map(_LINES, listings)) - sum(map(_LINES, read))
    return list(chosen), Unread(lines, len(listings) - len(read), {each.term: had - seen for each, had, seen in left})


def _count_fits(query: Query, listings: Sequence[Listing]) -> list[int]:
    """Count the passages that fit each pattern."""
    alike = Counter(map(_FITS, listings)).items()
    return [sum(count for fits, count in alike if fits >> place & 1) for place in range(2 * len(query.sought))]
