"""A page of fixed size: rows are offered in order of worth, and printed in order of reading."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from regulars.memory.journal import Line
from regulars.memory.notes.note import Note

GAP = "…"  # Without it, a line could seem to answer a question that it did not follow.


class Section(StrEnum):
    """In reading order. What changes with every question comes last, so that a prompt cache keeps the rest."""

    PLACE = ""
    PEOPLE = "## Who is here"
    WORLD = "## What you know"
    FACTS = "## What you know of them"
    PROMISES = "## Open promises"
    STORY = "## The story so far"
    RELATED = "## Also worth knowing now"
    EARLIER = "## Said earlier (may have changed)"
    TALK = "## The talk now"


class Topic(NamedTuple):
    """A run of rows under a heading of its own, within a section."""

    key: object = None
    heading: str = ""


NO_TOPIC = Topic()


@dataclass(slots=True, eq=False)
class Row:
    section: Section
    text: str
    order: tuple[float, ...] = ()
    topic: Topic = NO_TOPIC
    source: Line | Note | None = None
    names: tuple[str, ...] = ()  # The participants whom it names.
    turn: int | None = None  # For a row of an excerpt, where a gap must show.


class Page:
    def __init__(self, size: int) -> None:
        self.room = size + 1  # The last row has no line break.
        self._sections: dict[Section, list[Row]] = {}
        self._turns: set[tuple[object, int | None]] = set()
        self._headings: dict[tuple[Section, object], str] = {}

    def cost(self, row: Row) -> int:
        """The characters that the row would take, with the headings that it would bring in."""
        cost = len(row.text) + 1
        if row.section not in self._sections and row.section:
            cost += len(row.section) + 1
        if row.topic.heading and (row.section, row.topic.key) not in self._headings:
            cost += len(row.topic.heading) + 1
        elif row.turn is not None and self._turns.isdisjoint((row.topic.key, row.turn + step) for step in (-1, 1)):
            cost += len(GAP) + 1
        return cost

    def add(self, row: Row) -> bool:
        if (cost := self.cost(row)) > self.room:
            return False
        self.room -= cost
        self._sections.setdefault(row.section, []).append(row)
        self._turns.add((row.topic.key, row.turn))
        self._headings.setdefault((row.section, row.topic.key), row.topic.heading)
        return True

    def read(self, section: Section) -> list[Row]:
        """The section's rows in order, those of one topic together."""
        rows = sorted(self._sections.get(section, ()), key=lambda row: row.order)
        places = {key: place for place, key in enumerate(dict.fromkeys(row.topic.key for row in rows))}
        return sorted(rows, key=lambda row: (places[row.topic.key], row.turn or 0))

    def print(self, sections: Iterable[Section]) -> str:
        printed: list[str] = []
        for section in filter(self._sections.__contains__, sections):
            printed.append(section)
            for key, rows in groupby(self.read(section), lambda row: row.topic.key):
                printed += [self._headings[section, key], *_with_gaps(rows)]
        return "\n".join(filter(None, printed))


def _with_gaps(rows: Iterable[Row]) -> Iterator[str]:
    last = None
    for row in rows:
        if row.turn is not None and last is not None and row.turn > last + 1:
            yield GAP
        yield row.text
        last = row.turn
