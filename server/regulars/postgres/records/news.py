"""A game's news."""

import time
from collections.abc import Collection, Sequence
from typing import Any

from regulars.memory.records.news import News
from regulars.memory.text import terms
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements
from regulars.tasks import paced

SQL = statements(__file__)
_MANY_ITEMS = 10


def to_news(row: Any) -> News:
    """Read a row, or a JSON object, with the columns npc, text, at, until, about and circle."""
    return News(row["npc"], row["text"], row["at"], row["until"], tuple(dict.fromkeys(row["about"])), row["circle"])


async def lock_news(connection: Connection, game: str) -> dict[str, float]:
    """Return the `until` of each item, by id."""
    await connection.execute(SQL["lock"], game)
    return {row["id"]: row["until"] for row in await connection.fetch(SQL["ends"], game)}


async def add_news(connection: Connection, game: str, items: Sequence[News]) -> None:
    await drop_expired_news(connection, game)
    now = time.time()
    found = await paced(lambda: [sorted(set(terms(it.text))) for it in items], slow=len(items) > _MANY_ITEMS)
    rows = [
        (game, it.npc, it.id, it.text, it.at, it.until, it.about, own_terms, now, it.circle)
        for it, own_terms in zip(items, found, strict=True)
    ]
    await connection.executemany(SQL["add"], rows)
    await refresh_blocks(connection, game, {each.npc for each in items})


async def current_news(connection: Connection, game: str, npc: str | None, circles: Sequence[str] = ()) -> list[News]:
    """Return the news that one NPC knows, or with None all of it, newest first."""
    return [to_news(row) for row in await connection.fetch(SQL["current"], game, npc, circles)]


async def news_about(connection: Connection, game: str, participant: str) -> list[News]:
    return [to_news(row) for row in await connection.fetch(SQL["about"], game, participant)]


async def delete_news(connection: Connection, game: str, id: str) -> News | None:
    if (row := await connection.fetchrow(SQL["delete"], game, id)) is None:
        return None
    await refresh_blocks(connection, game, [row["npc"]])
    return to_news(row)


async def delete_news_about(connection: Connection, game: str, participant: str) -> int:
    rows = await connection.fetch(SQL["delete_about"], game, participant)
    await refresh_blocks(connection, game, {npc for (npc,) in rows})
    return len(rows)


async def drop_expired_news(connection: Connection, game: str) -> None:
    await refresh_blocks(connection, game, {npc for (npc,) in await connection.fetch(SQL["drop_expired"], game)})


async def games_with_expired_news(connection: Connection) -> list[str]:
    return [game for (game,) in await connection.fetch(SQL["games_with_expired"])]


async def refresh_blocks(connection: Connection, game: str, npcs: Collection[str]) -> None:
    """Have Letta's blocks of these NPCs written again. An empty id stands for every NPC."""
    if npcs:
        await connection.execute(SQL["touch_groups"], game, list(npcs))
