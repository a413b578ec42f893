"""The lines that a context or a search may tell: a group's latest, and those that the index has found."""

from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.journal import Line
from regulars.memory.personal_data import LOOK_BACK
from regulars.memory.search.passages import TURNS, Address
from regulars.postgres.database import Connection
from regulars.postgres.groups import GroupView
from regulars.postgres.journal import to_line
from regulars.postgres.personal_data import masked_lines
from regulars.postgres.recall.search import Index, as_columns
from regulars.postgres.sql import statements

SQL = statements(__file__)
_LATEST, _AT = (SQL[name].format_map(SQL) for name in ("latest", "at"))
_FEWEST_LINES = 10

Place = tuple[str, int]  # A server and a turn.


class Found(NamedTuple):
    line: Line
    outdated: bool  # A fact that it told has been superseded.


@dataclass(frozen=True, slots=True)
class Latest:
    """All of one group's lines after a turn, not yet masked. They spare a search from reading them again."""

    server: str = ""
    after_turn: int = 0
    found: dict[Place, Found] = field(default_factory=dict)  # Newest first.

    def passage(self, address: Address) -> list[Line] | None:
        """Its lines in order, if they are all here."""
        server, number = address
        if server != self.server or max(number * TURNS, 1) <= self.after_turn:
            return None
        return [line for line, _ in reversed(self.found.values()) if line.turn // TURNS == number]


async def read_latest(connection: Connection, group: GroupView, after_turn: int, limit: int, fewest: int) -> Latest:
    """Enough for `masked_talk`, which needs the turns before too, and in any case the `fewest` last turns."""
    after_turn, limit = min(after_turn - LOOK_BACK, group.turn - fewest), max(limit + LOOK_BACK, fewest)
    rows = await connection.fetch(_LATEST, group.game, group.npc, group.server, after_turn, limit)
    return Latest(group.server, rows[-1]["turn"] - 1 if len(rows) == limit else after_turn, _by_place(rows))


async def masked_talk(
    connection: Connection, group: GroupView, latest: Latest, after_turn: int, limit: int, most_chars: int
) -> list[Line]:
    """Oldest first. It stops short of `limit` once they hold `most_chars`, but not before the fewest that serve."""
    lines, count = [line for line, _ in latest.found.values()], 0
    for line in lines[:limit]:
        if line.turn <= after_turn or (most_chars < 0 and count >= _FEWEST_LINES):
            break
        count, most_chars = count + 1, most_chars - len(line.text)
    return await masked_lines(connection, group.game, group.npc, lines[:count][::-1], lines[count : count + LOOK_BACK])


async def lines_at(
    connection: Connection, index: Index, places: Collection[Place], clean: Container[Place], at_hand: Latest
) -> list[Found]:
    """In the order of `places`, and masked. Those at the `clean` places are known to hold no personal data."""
    read = at_hand.found
    if missing := [place for place in places if place not in read]:
        read = read | _by_place(await connection.fetch(_AT, *index, *as_columns(missing)))
    found = {place: read[place] for place in places if place in read}
    if doubtful := [line for place, (line, _) in found.items() if place not in clean]:
        for line in await masked_lines(connection, *index, doubtful):
            found[line.server, line.turn] = Found(line, found[line.server, line.turn].outdated)
    return list(found.values())


def _by_place(rows: list[Record]) -> dict[Place, Found]:
    found = (Found(to_line(row), row["outdated"]) for row in rows)
    return {(each.line.server, each.line.turn): each for each in found}
