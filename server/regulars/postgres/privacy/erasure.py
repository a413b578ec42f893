"""Where a game holds a player, and what an erasure clears beyond any one NPC."""

from collections.abc import Iterable

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def npcs_holding(connection: Connection, game: str, player: str) -> list[str]:
    return [npc for (npc,) in await connection.fetch(SQL["npcs_holding"], game, player)]


async def servers_with(connection: Connection, game: str, npc: str, player: str) -> list[str]:
    """Those on which the player is in the NPC's group now."""
    return [server for (server,) in await connection.fetch(SQL["open_stays"], game, npc, player)]


async def close_stays(connection: Connection, game: str, npc: str, servers: Iterable[str], player: str) -> None:
    await connection.executemany(SQL["close_stays"], [(game, npc, server, player) for server in servers])


async def clear_quits(connection: Connection, game: str, player: str) -> None:
    servers = await connection.fetch(SQL["servers_with_quit"], game, player)
    await connection.executemany(SQL["clear_quit"], [(game, server, player) for (server,) in servers])
