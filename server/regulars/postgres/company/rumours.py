"""Which NPC knows which rumour, and the queue of gossip that ingest leaves for the worker."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from regulars.memory.company.rumours import FADES_AFTER_S, MOST_PASSED_ON, MOST_STEPS, Circles, Hop, Rumour, Teller
from regulars.memory.journal import Line
from regulars.postgres.database import Connection
from regulars.postgres.groups import parse_settings
from regulars.postgres.journal import to_line
from regulars.postgres.sql import statements

SQL = statements(__file__)
MOST_IN_CIRCLES = 1000  # NPCs of one game. Each gets a row for each rumour.
MOST_OF_THOSE_PRESENT = 5


class GossipKey(NamedTuple):
    npc: str
    server: str
    turn: int  # 0 for a meeting.
    other: str


class Gossip(NamedTuple):
    npc: str
    other: str  # The participant whom it met. Empty for a line.
    at: float
    ref: int | None
    about: list[str] | None


class Story(NamedTuple):
    """What all the rows of one rumour share."""

    ref: int
    witness: str
    about: Sequence[str]
    at: float
    expires: datetime  # When its rows are deleted. Readers go by `at` and the game server's own time.


class Witnessed(NamedTuple):
    line: Line
    witness: str
    heard_by: int


async def lock(connection: Connection, game: str) -> None:
    await connection.execute(SQL["lock"], game)


async def games_with_gossip(connection: Connection) -> list[str]:
    return [game for (game,) in await connection.fetch(SQL["games_with_gossip"])]


async def waiting(connection: Connection, game: str, most: int) -> list[GossipKey]:
    return [GossipKey(*row) for row in await connection.fetch(SQL["waiting"], game, most)]


async def take_gossip(connection: Connection, game: str, keys: Sequence[GossipKey]) -> list[Gossip]:
    """Take these off the queue, unless another worker has."""
    return [Gossip(*row) for row in await connection.fetch(SQL["take_gossip"], game, *zip(*keys, strict=True))]


async def has_rumours(connection: Connection, game: str) -> bool:
    return bool(await connection.fetchval(SQL["any"], game))


async def read_circles(connection: Connection, game: str) -> Circles:
    rows = await connection.fetch(SQL["npcs_in_circles"], game, MOST_IN_CIRCLES)
    return Circles({npc: parse_settings(settings) for npc, settings in rows})


async def to_pass_on(connection: Connection, game: str, teller: str, hearer: str, at: float) -> list[tuple[Story, int]]:
    """List what the teller can tell the hearer, each with the steps that it has come."""
    limits = FADES_AFTER_S, MOST_STEPS, MOST_PASSED_ON
    rows = await connection.fetch(SQL["to_pass_on"], game, teller, hearer, at, *limits)
    return [(Story(*story), steps) for *story, steps in rows]


async def add(connection: Connection, game: str, hops: Iterable[tuple[Story, Hop]]) -> None:
    """Keep, for an NPC that hears a rumour twice, the earlier telling."""
    await connection.executemany(SQL["add"], [(game, *story, *hop) for story, hop in hops])


def known_sql(now: str, players: str, newest: str) -> str:
    """Give an expression for `to_rumours`. The arguments are SQL, $1 is the game and $2 the NPC."""
    limits = {"fades_after_s": FADES_AFTER_S, "most": MOST_OF_THOSE_PRESENT}
    return SQL["known"].format(now=now, players=players, newest=newest, line=SQL["line"], **limits)


def to_rumours(found: list[Any] | None) -> list[Rumour]:
    return [
        Rumour(to_line(entry), Teller(npc_id=teller, name=name) if teller else None, steps)
        for entry, steps, teller, name in found or ()
    ]


_KNOWN = "select " + known_sql("$3::float8", "$4::text[]", "$5")
_NEWEST = SQL["newest"].format(line=SQL["line"])


async def known_to(
    connection: Connection, game: str, npc: str, now: float, players: Sequence[str], newest: int
) -> list[Rumour]:
    """List, newest first, the rumours of these players and so many of anyone."""
    return to_rumours(await connection.fetchval(_KNOWN, game, npc, now, players, newest))


async def witnessed(
    connection: Connection, game: str, ref: int | None, player: str | None, limit: int | None
) -> list[Witnessed]:
    rows = await connection.fetch(_NEWEST, game, ref, player, limit)
    return [Witnessed(to_line(row), row["npc"], row["heard_by"]) for row in rows]


async def path_of(connection: Connection, game: str, ref: int) -> list[Hop]:
    return [Hop(*row) for row in await connection.fetch(SQL["path"], game, ref)]


async def forget_rumours(
    connection: Connection, game: str, wanted: list[tuple[str, str]]
) -> dict[tuple[str, str], set[str]]:
    """Delete the rumours that began with each witness about each player. Return the NPCs that had heard one."""
    await lock(connection, game)
    hearers = {each: set[str]() for each in wanted}
    for witness, player, npc in await connection.fetchmany(SQL["forget"], [(game, *each) for each in wanted]):
        hearers[witness, player].add(npc)
    return hearers


async def drop_faded(connection: Connection) -> None:
    for (game,) in await connection.fetch(SQL["games_with_faded"]):
        await connection.execute(SQL["drop_faded"], game)
