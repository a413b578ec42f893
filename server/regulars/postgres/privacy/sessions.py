"""Whose session has ended, and which NPCs must forget it."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.records.news import refresh_blocks
from regulars.postgres.sql import statements

SQL = statements(__file__)
LONGEST_TELEPORT_S = 3600.0


class Acquaintance(NamedTuple):
    npc: str
    player: str
    has_talk: bool  # Otherwise the NPC has only their name and records.
    memory_span: str


async def npcs_knowing(connection: Connection, game: str, players: Collection[str]) -> list[Acquaintance]:
    return [Acquaintance(*row) for row in await connection.fetch(SQL["npcs_knowing"], game, list(players))]


async def take_players_of(connection: Connection, game: str, server: str) -> list[str]:
    """Return the players whose session may end when this server closes."""
    return [player for (player,) in await connection.fetch(SQL["players_of_server"], game, server)]


async def still_playing(connection: Connection, game: str, server: str, left: Mapping[str, float]) -> dict[str, str]:
    """Return the server of each player who is still in the game. `left` has when each left `server`."""
    rows = await connection.fetch(SQL["still_playing"], game, server, list(left), list(left.values()))
    return {row["id"]: row["server"] for row in rows}


async def left_behind(connection: Connection, game: str, left: Mapping[str, float]) -> set[tuple[str, str]]:
    """Find the NPCs that have not seen a player since they `left`, where the player came back much later.

    For those NPCs the old session is over, although the player is in the game again.
    """
    rows = (
        await connection.fetch(SQL["left_behind"], game, list(left), list(left.values()), LONGEST_TELEPORT_S)
        if left
        else []
    )
    return {(npc, player) for npc, player in rows}


async def put_off(connection: Connection, game: str, servers: Mapping[str, str]) -> None:
    """Note that each player's session ends, at the latest, when the server that they are now on closes."""
    await connection.executemany(SQL["put_off"], [(game, *each) for each in sorted(servers.items())])


async def ended(connection: Connection, game: str, players: Collection[str]) -> None:
    if rows := await connection.fetch(SQL["ended"], game, list(players)):
        await refresh_blocks(connection, game, {npc for (npc,) in rows})


async def close_conversations(connection: Connection, game: str, server: str, pairs: Iterable[tuple[str, str]]) -> None:
    await connection.executemany(SQL["close_conversations"], [(game, npc, server, player) for npc, player in pairs])
