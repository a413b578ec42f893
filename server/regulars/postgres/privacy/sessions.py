"""Whose session has ended, and which NPCs must forget it."""

from collections.abc import Iterable

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def hold_npcs(
    connection: Connection, game: str, server: str, named: Iterable[str], quitting: Iterable[str], closing: bool
) -> None:
    await connection.execute(SQL["hold_npcs"], game, server, list(named), list(quitting), closing)


async def npcs_knowing(connection: Connection, game: str, server: str, player: str) -> list[str]:
    return [npc for (npc,) in await connection.fetch(SQL["npcs_knowing"], game, server, player)]


async def take_players_of(connection: Connection, game: str, server: str) -> list[str]:
    return [player for (player,) in await connection.fetch(SQL["players_of_server"], game, server)]


async def playing_on(connection: Connection, game: str, left: str, player: str, at: float) -> str | None:
    server: str | None = await connection.fetchval(SQL["playing_on"], game, left, player, at)
    return server


async def put_off(connection: Connection, game: str, server: str, player: str) -> None:
    await connection.execute(SQL["put_off"], game, server, player)


async def ended(connection: Connection, game: str, player: str) -> None:
    await connection.execute(SQL["ended"], game, player)


async def clear_quits(connection: Connection, game: str, server: str) -> None:
    await connection.execute(SQL["clear_quits"], game, server)
