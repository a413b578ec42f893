"""The lore that every NPC of a game knows."""

from collections.abc import Sequence

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def lore_by_title(connection: Connection, game: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for title, text in await connection.fetch(SQL["all"], game):
        found.setdefault(title, []).append(text)
    return found


async def add_lore(connection: Connection, game: str, title: str, passages: Sequence[str]) -> None:
    await connection.execute(SQL["add"], game, title, passages)


async def delete_lore(connection: Connection, game: str, title: str, passages: Sequence[str]) -> None:
    await connection.execute(SQL["delete"], game, title, passages)
