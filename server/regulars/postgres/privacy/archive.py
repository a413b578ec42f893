"""Old entries: finding, archiving and deleting them."""

from collections.abc import Iterable
from typing import NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Aged(NamedTuple):
    ref: int
    is_old: bool
    is_settled: bool  # So old that no entry with a lower ref can still be committed.
    is_archived: bool
    is_line: bool
    is_compacted: bool
    outlasts_pruning: bool  # A milestone, or a rumour that has yet to fade.

    @property
    def is_pending(self) -> bool:
        return self.is_line and not self.is_compacted


async def npcs(connection: Connection, game: str) -> list[str]:
    return [npc for (npc,) in await connection.fetch(SQL["npcs"], game)]


async def claim_due(connection: Connection, default_days: float, soonest_s: float) -> tuple[str, str] | None:
    row = await connection.fetchrow(SQL["claim_due"], default_days, soonest_s)
    return (row["game"], row["npc"]) if row else None


async def spawned_after(
    connection: Connection, game: str, after: str, limit: int, default_days: float
) -> list[tuple[str, float | None, float | None]]:
    """Return a page of NPCs, each with the age from which to archive and to prune, if it is spawned and needs it."""
    rows = await connection.fetch(SQL["spawned_after"], game, after, limit, default_days)
    return [(npc, to_archive, to_prune) for npc, to_archive, to_prune in rows]


async def mark(connection: Connection, game: str, npc: str) -> int:
    return int(await connection.fetchval(SQL["mark"], game, npc))


async def hold_mark(connection: Connection, game: str, npc: str) -> int:
    return int(await connection.fetchval(SQL["hold_mark"], game, npc) or 0)


async def set_mark(connection: Connection, game: str, npc: str, ref: int) -> None:
    await connection.execute(SQL["set_mark"], game, npc, ref)


async def stretch(connection: Connection, game: str, npc: str, after: int, limit: int, days: float) -> list[Aged]:
    return [Aged(*row) for row in await connection.fetch(SQL["stretch"], game, npc, after, limit, days)]


async def archive(connection: Connection, game: str, npc: str, refs: Iterable[int]) -> set[int]:
    """Archive entries and return their refs, skipping any that another transaction is changing."""
    return {ref for (ref,) in await connection.fetch(SQL["archive"], game, npc, list(refs))}
