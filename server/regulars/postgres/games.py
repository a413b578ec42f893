"""Games, and the list of each one's keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regulars.postgres.database import Link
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


async def games(link: Link, only: str | None) -> list[StoredGame]:
    return [StoredGame(*row) for row in await link.fetch(SQL["games"], only)]


async def add_game(link: Link, game: str, place_ids: Sequence[str]) -> bool:
    return await link.fetchval(SQL["add_game"], game, place_ids) is not None


async def set_place_ids(link: Link, game: str, place_ids: Sequence[str]) -> None:
    await link.execute(SQL["set_place_ids"], game, place_ids)


async def set_webhook_secret(link: Link, game: str, secret: str | None) -> None:
    await link.execute(SQL["set_webhook_secret"], game, secret)


async def keys(link: Link, game: str) -> list[KeyRecord]:
    return [KeyRecord(*row) for row in await link.fetch(SQL["keys"], game)]


async def revoke(link: Link, game: str, key_id: str) -> None:
    await link.execute(SQL["revoke"], game, key_id)
