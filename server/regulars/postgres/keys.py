"""Games and their keys. Only a key's digest is stored."""

import hashlib
import secrets
from typing import Literal, NamedTuple

from regulars.postgres.database import Connection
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


async def lock_game(connection: Connection, game: str) -> None:
    await connection.execute(SQL["lock_game"], game)


async def game_exists(connection: Connection, game: str) -> bool:
    return bool(await connection.fetchval(SQL["game_exists"], game))


async def add_key(connection: Connection, grant: Grant, key: str, origin: Origin, label: str = "") -> str:
    """Store a key's digest, and return the id by which the key is listed and revoked."""
    key_id = secrets.token_hex(4)
    await connection.execute(SQL["add"], key_id, *grant, key_digest(key), origin, label)
    return key_id


async def find_grant(connection: Connection, digest: bytes) -> Grant | None:
    row = await connection.fetchrow(SQL["find"], digest)
    return Grant(row["game"], row["role"]) if row else None


async def drop_replaced(connection: Connection, grant: Grant, key: str) -> None:
    await connection.execute(SQL["drop_replaced"], *grant, key_digest(key))


async def has_key(connection: Connection, grant: Grant) -> bool:
    return bool(await connection.fetchval(SQL["has_key"], *grant))
