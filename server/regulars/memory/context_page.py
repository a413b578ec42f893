"""A page of fixed size: rows are offered in order of worth, and printed in order of reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from regulars.memory.journal import Line
from regulars.memory.notes import Note


class Section(Enum):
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


class Page:
    def __init__(self, size: int) -> None:
        self.room = size + 1  # The last row has no line break.
        self.rows: list[Row] = []
        self._sections: set[Section] = set()
        self._headings: dict[tuple[Section, object], str] = {}

    def cost(self, row: Row) -> int:
        """The characters that the row would take, with the headings that it would bring in."""
        cost = len(row.text) + 1
        if row.section not in self._sections and row.section.value:
            cost += len(row.section.value) + 1
        if row.topic.heading and (row.section, row.topic.key) not in self._headings:
            cost += len(row.topic.heading) + 1
        return cost

    def add(self, row: Row) -> bool:
        if (cost := self.cost(row)) > self.room:
            return False
        self.room -= cost
        self.rows.append(row)
        self._sections.add(row.section)
        self._headings.setdefault((row.section, row.topic.key), row.topic.heading)
        return True

    def read(self, section: Section) -> list[Row]:
        """The section's rows in order, those of one topic together."""
        rows = sorted((row for row in self.rows if row.section is section), key=lambda row: row.order)
        places = {key: place for place, key in enumerate(dict.fromkeys(row.topic.key for row in rows))}
        return sorted(rows, key=lambda row: places[row.topic.key])

    def print(self, sections: Iterable[Section]) -> str:
        printed: list[str] = []
        for section in filter(self._sections.__contains__, sections):
            printed.append(section.value)
            for key, rows in groupby(self.read(section), lambda row: row.topic.key):
                printed += [self._headings[section, key], *(row.text for row in rows)]
        return "\n".join(filter(None, printed))
