"""Ties as rows, and the reading of a player's company. Other statements take in its pieces, to save a round trip."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple, TypedDict

from regulars.memory.audience import Hearing
from regulars.memory.company.company import Company
from regulars.memory.company.deeds import MOST_DEEDS, SharedDeed, shared_by
from regulars.memory.company.ties import HALF_LIFE_S, MOST_COMPANIONS, SAME_SITTING_S, SAME_VISIT_S, Tie
from regulars.memory.groups.signs import LARGEST_PARTY
from regulars.postgres.database import Connection
from regulars.postgres.journal import to_line
from regulars.postgres.sql import statements

SQL = statements(__file__)
TURNS_READ = 200  # Of a group whose compaction is far behind, for deeds that have no note yet.
Pair = tuple[str, str]  # An NPC and a player.

ADD = SQL["add"].format(
    rows="{rows}", half_life_s=HALF_LIFE_S, same_visit_s=SAME_VISIT_S, same_sitting_s=SAME_SITTING_S
)


class TieRow(TypedDict):
    server: str
    npc: str
    participant: str
    other: str
    name: str
    first_at: float
    last_at: float
    together: int
    weight: float
    latest: float


class Edge(NamedTuple):
    source: str
    source_name: str
    target: str
    target_name: str
    together: int
    last_at: float
    weight: float


def tie_rows(npc: str, server: str, ties: Mapping[str, Mapping[str, Tie]]) -> Iterator[TieRow]:
    each = ((participant, tie) for participant, theirs in ties.items() for tie in theirs.values())
    for participant, (other, name, first_at, last_at, together, weight, latest) in each:
        yield {
            "npc": npc,
            "name": name,
            "other": other,
            "latest": latest,
            "server": server,
            "weight": weight,
            "last_at": last_at,
            "first_at": first_at,
            "together": together,
            "participant": participant,
        }


def company_sql(wanted: str, *, deeds: bool = True) -> str:
    """Give an expression for `to_companies`. `wanted` is SQL for rows of an NPC and a player, and $1 is the game."""
    actions = SQL["actions"].format(turns_read=TURNS_READ, most_deeds=MOST_DEEDS, most_doers=2 * LARGEST_PARTY)
    pieces = {
        "deeds": SQL["deeds"].format(most_deeds=MOST_DEEDS),
        "actions": actions.replace("$2", "wanted.npc"),
    }
    pieces = pieces if deeds else dict.fromkeys(pieces, "null::jsonb")
    return SQL["company"].format(wanted=wanted, half_life_s=HALF_LIFE_S, most_companions=MOST_COMPANIONS, **pieces)


def to_companies(found: list[Any] | None) -> dict[Pair, Company]:
    return {
        (npc, player): Company(
            [Tie(*each) for each in ties or ()],
            [_to_deed(*each) for each in deeds or ()],
            list(shared_by(player, map(to_line, actions or ()))),
        )
        for npc, player, ties, deeds, actions in found or ()
    }


def _to_deed(text: str, at: float, others: list[str], names: dict[str, str], hearings: list[Any]) -> SharedDeed:
    return SharedDeed(text, at, {id: names[id] for id in others}, tuple(map(Hearing.from_json, hearings)))


_READ = "select " + company_sql("unnest($2::text[], $3::text[])")


async def read_companies(connection: Connection, game: str, wanted: Collection[Pair]) -> dict[Pair, Company]:
    """Read the company of each player at each NPC, leaving out those who have none."""
    return to_companies(await connection.fetchval(_READ, game, *zip(*wanted, strict=True))) if wanted else {}


async def time_and_group_of(connection: Connection, game: str, npc: str, player: str) -> tuple[float, set[str]]:
    """Give the game's time as a known player last saw it, and the members of the group that they are in, if any."""
    ((now, members),) = await connection.fetch(SQL["time_and_group"], game, npc, player)
    return now, set(members)


async def ties_of(connection: Connection, game: str, npc: str, player: str) -> list[Tie]:
    """List all of a player's ties, also those that are too weak to make a companion."""
    return [Tie(*row) for row in await connection.fetch(SQL["of_player"], game, npc, player)]


async def latest_pairs(connection: Connection, game: str, npc: str, player: str | None, limit: int) -> list[Edge]:
    statement = SQL["latest_pairs"].format(half_life_s=HALF_LIFE_S)
    return [Edge(*row) for row in await connection.fetch(statement, game, npc, player, limit)]


async def forget_ties(connection: Connection, game: str, wanted: Collection[Pair]) -> None:
    if wanted:
        await connection.executemany(SQL["forget"], [(game, *each) for each in sorted(wanted)])
