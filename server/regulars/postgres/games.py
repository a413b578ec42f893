"""Games, and the list of each one's keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.keys import Origin, Role
from regulars.postgres.sql import statements

SQL = statements(__file__)


class StoredGame(NamedTuple):
    id: str
    place_ids: list[str]
    webhook_secret: str | None
    created: float
    npcs: int


@dataclass(frozen=True, slots=True)
class KeyRecord:
    id: str
    role: Role
    label: str
    origin: Origin
    created: float
    revoked: float | None


async def games(connection: Connection, only: str | None) -> list[StoredGame]:
    return [StoredGame(*row) for row in await connection.fetch(SQL["games"], only)]


async def add_game(connection: Connection, game: str, place_ids: Sequence[str]) -> bool:
    return await connection.fetchval(SQL["add_game"], game, place_ids) is not None


async def set_place_ids(connection: Connection, game: str, place_ids: Sequence[str]) -> None:
    await connection.execute(SQL["set_place_ids"], game, place_ids)


async def set_webhook_secret(connection: Connection, game: str, secret: str | None) -> None:
    await connection.execute(SQL["set_webhook_secret"], game, secret)


async def keys(connection: Connection, game: str) -> list[KeyRecord]:
    return [KeyRecord(*row) for row in await connection.fetch(SQL["keys"], game)]


async def revoke(connection: Connection, game: str, key_id: str) -> None:
    await connection.execute(SQL["revoke"], game, key_id)
