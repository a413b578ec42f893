"""The erasures that are waiting, and a record of those done which holds no id."""

import hmac
import secrets
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple

from asyncpg import Record

from regulars.memory.participants import as_participant
from regulars.memory.privacy.late_events import Erasure
from regulars.postgres.database import Connection
from regulars.postgres.npcs import owned_by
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
    """Keep the names with the player's notice, if there is one, and return them with those of earlier tries."""
    return {*names, *(await connection.fetchval(SQL["add_names"], game, player, list(names)) or ())}


async def retry_notice(connection: Connection, notice: Notice, due_in_s: float) -> None:
    await connection.execute(SQL["retry_notice"], notice.game, notice.player, due_in_s)


async def waiting(connection: Connection, game: str) -> tuple[int, float]:
    """Return how many notices there are, and the age of the oldest in seconds."""
    ((count, oldest_s),) = await connection.fetch(SQL["waiting"], game)
    return count, oldest_s


async def record(connection: Connection, notice: Notice) -> None:
    """Record that the player and their pets are erased as of now, with when each was last seen."""
    game, player, origin = notice
    salt = await connection.fetchval(SQL["salts"], game) or secrets.token_bytes(16)
    for pet in ("", *await owned_by(connection, game, player)):
        each = as_participant(pet) if pet else player
        last_seen = await connection.fetchval(SQL["last_seen"], game, each, pet)
        await connection.execute(SQL["record"], game, last_seen, salt, _digest(salt, each), origin)


async def finish(connection: Connection, notice: Notice) -> None:
    await record(connection, notice)
    await connection.execute(SQL["delete_notice"], notice.game, notice.player)


async def erasures_of(connection: Connection, game: str, players: Collection[str]) -> dict[str, Erasure]:
    """Return the latest erasure of each of these players who has had one."""
    rows = await _find(connection, game, players)
    return {player: Erasure(row["erased"].timestamp(), row["last_seen"]) for player, row in rows.items()}


async def last_erased(connection: Connection, game: str, players: Collection[str]) -> dict[str, datetime]:
    return {player: row["erased"] for player, row in (await _find(connection, game, players)).items()}


async def _find(connection: Connection, game: str, players: Collection[str]) -> dict[str, Record]:
    found = []
    for (salt,) in await connection.fetch(SQL["salts"], game) if players else ():
        by_digest = {_digest(salt, player): player for player in players}
        rows = await connection.fetch(SQL["find"], game, salt, list(by_digest))
        found += [(by_digest[row["digest"]], row) for row in rows]
    return dict(sorted(found, key=lambda each: each[1]["erased"]))


def _digest(salt: bytes, player: str) -> bytes:
    return hmac.digest(salt, player.encode(), "sha256")
