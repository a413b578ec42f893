"""The erasures that are waiting, and a record of those done which holds no id."""

import hmac
import secrets
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)
Origin = Literal["webhook", "admin"]


class Notice(NamedTuple):
    game: str
    player: str
    origin: Origin


async def add_notice(connection: Connection, notice: Notice, due_in_s: float) -> None:
    await connection.execute(SQL["add_notice"], *notice, due_in_s)


async def claim_notice(connection: Connection, lease_s: float) -> Notice | None:
    for game, player in await connection.fetch(SQL["due_notices"]):
        if row := await connection.fetchrow(SQL["claim_notice"], game, player, lease_s):
            return Notice(*row)
    return None


async def add_names(connection: Connection, game: str, player: str, names: Collection[str]) -> set[str]:
    """Keeps the names with the player's notice, if there is one, and gives them with those of earlier tries."""
    return {*names, *(await connection.fetchval(SQL["add_names"], game, player, list(names)) or ())}


async def retry_notice(connection: Connection, notice: Notice, due_in_s: float) -> None:
    await connection.execute(SQL["retry_notice"], notice.game, notice.player, due_in_s)


async def waiting(connection: Connection, game: str) -> tuple[int, float]:
    """How many notices there are, and the age of the oldest in seconds."""
    ((count, oldest_s),) = await connection.fetch(SQL["waiting"], game)
    return count, oldest_s


async def record(connection: Connection, notice: Notice) -> None:
    """Puts the record in the notice's place."""
    game, player, origin = notice
    salt = await connection.fetchval(SQL["salts"], game) or secrets.token_bytes(16)
    await connection.execute(SQL["record"], game, player, salt, _digest(salt, player), origin)


async def last_erased(connection: Connection, game: str, players: Collection[str]) -> dict[str, datetime]:
    found: dict[str, datetime] = {}
    for (salt,) in await connection.fetch(SQL["salts"], game):
        by_digest = {_digest(salt, player): player for player in players}
        for digest, erased in await connection.fetch(SQL["find"], game, salt, list(by_digest)):
            player = by_digest[digest]
            found[player] = max(erased, found.get(player, erased))
    return found


def _digest(salt: bytes, player: str) -> bytes:
    return hmac.digest(salt, player.encode(), "sha256")
