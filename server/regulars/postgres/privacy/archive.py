"""Old entries: finding, archiving and deleting them."""

from collections.abc import Iterable
from typing import NamedTuple

from asyncpg import Record

from regulars.postgres.database import Link
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Aged(NamedTuple):
    ref: int
    is_old: bool
    is_settled: bool
    is_archived: bool
    is_line: bool
    is_compacted: bool
    is_milestone: bool

    @property
    def is_pending(self) -> bool:
        return self.is_line and not self.is_compacted


async def npcs(link: Link, game: str) -> list[str]:
    return [npc for (npc,) in await link.fetch(SQL["npcs"], game)]


async def claim_due(link: Link, default_days: float, soonest_s: float) -> tuple[str, str] | None:
    row = await link.fetchrow(SQL["claim_due"], default_days, soonest_s)
    return (row["game"], row["npc"]) if row else None


async def mark(link: Link, game: str, npc: str) -> int:
    return int(await link.fetchval(SQL["mark"], game, npc))


async def hold_mark(link: Link, game: str, npc: str) -> int:
    return int(await link.fetchval(SQL["hold_mark"], game, npc))


async def set_mark(link: Link, game: str, npc: str, ref: int) -> None:
    await link.execute(SQL["set_mark"], game, npc, ref)


async def stretch(link: Link, game: str, npc: str, after: int, limit: int, days: float) -> list[Aged]:
    return [Aged(*row) for row in await link.fetch(SQL["stretch"], game, npc, after, limit, days)]


async def archive(link: Link, game: str, npc: str, refs: Iterable[int]) -> set[int]:
    """Passes over an entry that someone else is changing."""
    return {ref for (ref,) in await link.fetch(SQL["archive"], game, npc, list(refs))}


async def prune(link: Link, game: str, npc: str, refs: Iterable[int]) -> list[Record]:
    """Keeps the speakers' names for erasure, and gives the lines that went."""
    return await link.fetch(SQL["prune"], game, npc, list(refs))
