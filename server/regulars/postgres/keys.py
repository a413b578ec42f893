"""Games and their keys. Only a key's digest is stored."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from regulars.postgres.database import Link
from regulars.postgres.sql import statements

SQL = statements(__file__)
Role = Literal["game", "admin"]
Origin = Literal["environment", "first start", "created"]


class Grant(NamedTuple):
    game: str
    role: Role


def key_digest(key: str) -> bytes:
    # Keys are long and random, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).digest()


async def hold_game(link: Link, game: str) -> None:
    await link.execute(SQL["hold_game"], game)


async def game_exists(link: Link, game: str) -> bool:
    return bool(await link.fetchval(SQL["game_exists"], game))


async def add_key(link: Link, grant: Grant, key: str, origin: Origin, label: str = "") -> str:
    """Gives the id by which the key is listed and revoked."""
    key_id = secrets.token_hex(4)
    await link.execute(SQL["add"], key_id, *grant, key_digest(key), origin, label)
    return key_id


async def find_grant(link: Link, digest: bytes) -> Grant | None:
    row = await link.fetchrow(SQL["find"], digest)
    return Grant(row["game"], row["role"]) if row else None


async def drop_replaced(link: Link, grant: Grant, key: str) -> None:
    await link.execute(SQL["drop_replaced"], *grant, key_digest(key))


async def has_key(link: Link, grant: Grant) -> bool:
    return bool(await link.fetchval(SQL["has_key"], *grant))
