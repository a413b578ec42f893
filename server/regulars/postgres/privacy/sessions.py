"""Whose session has ended, and which NPCs must forget it."""

from collections.abc import Iterable

from regulars.postgres.database import Link
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def hold_npcs(
    link: Link, game: str, server: str, named: Iterable[str], quitting: Iterable[str], closing: bool
) -> None:
    await link.execute(SQL["hold_npcs"], game, server, list(named), list(quitting), closing)


async def npcs_knowing(link: Link, game: str, server: str, player: str) -> list[str]:
    return [npc for (npc,) in await link.fetch(SQL["npcs_knowing"], game, server, player)]


async def take_players_of(link: Link, game: str, server: str) -> list[str]:
    return [player for (player,) in await link.fetch(SQL["players_of_server"], game, server)]


async def playing_on(link: Link, game: str, left: str, player: str, at: float) -> str | None:
    server: str | None = await link.fetchval(SQL["playing_on"], game, left, player, at)
    return server


async def put_off(link: Link, game: str, server: str, player: str) -> None:
    await link.execute(SQL["put_off"], game, server, player)


async def ended(link: Link, game: str, player: str) -> None:
    await link.execute(SQL["ended"], game, player)


async def clear_quits(link: Link, game: str, server: str) -> None:
    await link.execute(SQL["clear_quits"], game, server)
