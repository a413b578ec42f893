"""Replies in progress, and their limits. An answer itself is a line of the journal."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Link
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


async def claim(link: Link, key: AnswerKey, lease_s: float) -> UUID | None:
    lease: UUID | None = await link.fetchval(SQL["claim"], *key, lease_s)
    return lease


async def release(link: Link, key: AnswerKey, lease: UUID) -> None:
    await link.execute(SQL["release"], *key, lease)


async def count(link: Link, game: str, npc: str, asker: str, most: int, window_s: float) -> bool:
    return bool(await link.fetchval(SQL["count"], game, npc, asker, most, window_s))


async def spend(link: Link, game: str, budget: int) -> bool:
    return bool(await link.fetchval(SQL["spend"], game, budget))


async def refund(link: Link, game: str) -> None:
    await link.execute(SQL["refund"], game)


async def spent(link: Link, game: str) -> int:
    return int(await link.fetchval(SQL["spent"], game))


async def voiced(link: Link, game: str) -> list[tuple[str, NpcSettings]]:
    return [(npc, parse_settings(settings)) for npc, settings in await link.fetch(SQL["voiced"], game)]


async def require_epoch(link: Link, game: str, npc: str, epoch: int) -> None:
    if (await link.fetchval(SQL["epoch"], game, npc) or 0) != epoch:
        raise Outdated


async def sweep(link: Link) -> None:
    await link.execute(SQL["sweep"])


async def forget(link: Link, game: str, npcs: Sequence[str], participant: str) -> None:
    await link.execute(SQL["forget"], game, npcs, participant)
