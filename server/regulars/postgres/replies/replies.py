"""Replies in progress, and their limits. An answer itself is a line of the journal."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Connection
from regulars.postgres.groups import parse_settings
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Outdated(Exception):
    """Lines were erased after this work read them."""


class AnswerKey(NamedTuple):
    game: str
    npc: str
    server: str
    event_id: str


async def claim(connection: Connection, key: AnswerKey, lease_s: float) -> UUID | None:
    claimed = *key, (lease := uuid4()), lease_s
    if await connection.fetchval(SQL["claim"], *claimed) or await connection.fetchval(SQL["claim_expired"], *claimed):
        return lease
    return None


async def release(connection: Connection, key: AnswerKey, lease: UUID) -> None:
    await connection.execute(SQL["release"], *key, lease)


async def count(connection: Connection, game: str, npc: str, asker: str, most: int, window_s: float) -> bool:
    reply = game, npc, asker, window_s
    return bool(
        await connection.fetchval(SQL["count_first"], *reply) or await connection.fetchval(SQL["count"], *reply, most)
    )


async def spend(connection: Connection, game: str, budget: int) -> bool:
    return bool(await connection.fetchval(SQL["spend"], game, budget))


async def refund(connection: Connection, game: str) -> None:
    await connection.execute(SQL["refund"], game)


async def spent(connection: Connection, game: str) -> int:
    return int(await connection.fetchval(SQL["spent"], game))


async def voiced(connection: Connection, game: str) -> list[tuple[str, NpcSettings]]:
    return [(npc, parse_settings(settings)) for npc, settings in await connection.fetch(SQL["voiced"], game)]


async def require_epoch(connection: Connection, game: str, npc: str, server: str | None, epoch: int) -> None:
    """Raise `Outdated` unless the group's epoch, or with no server the NPC's, is still `epoch`."""
    now = await connection.fetchval(SQL["epoch"], game, npc, server)
    if (now or 0) != epoch or (now is None and server is not None):  # An answer must not bring a deleted NPC back.
        raise Outdated


async def sweep(connection: Connection) -> None:
    await connection.execute(SQL["sweep_claims"])
    await connection.execute(SQL["sweep_rates"])


async def forget(connection: Connection, game: str, askers: Sequence[tuple[str, str]]) -> None:
    """Forget how often each NPC has answered each player."""
    await connection.executemany(SQL["forget"], [(game, *each) for each in askers])
