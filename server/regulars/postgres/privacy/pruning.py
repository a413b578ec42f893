"""Finds and deletes what pruning takes, a page at a time."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.notes.note import Note
from regulars.postgres.database import Connection
from regulars.postgres.notes.shelves import to_note
from regulars.postgres.sql import statements
from regulars.postgres.tables import OF_NPCS

SQL = statements(__file__)
PAGE = 500

StayKey = tuple[str, str, int]
FIRST_STAY: StayKey = ("", "", 0)


class GroupAge(NamedTuple):
    server: str
    has_ended: bool
    is_empty: bool


async def cutoff(connection: Connection, days: float) -> datetime:
    moment: datetime = await connection.fetchval(SQL["cutoff"], days)
    return moment


async def npcs_to_prune(connection: Connection) -> list[tuple[str, str, float]]:
    """Return the game, id and `prune_after_days` of each NPC that has that setting."""
    return [(game, npc, days) for game, npc, days in await connection.fetch(SQL["npcs_to_prune"])]


async def delete_entries(connection: Connection, game: str, npc: str, refs: Iterable[int]) -> list[Record]:
    return await connection.fetch(SQL["entries"], game, npc, list(refs))


async def delete_dead_servers(connection: Connection, game: str, before: datetime) -> bool:
    """Delete a page of the dead servers that have no group left. Return whether there may be more."""
    return bool(await connection.fetchval(SQL["servers"], game, before, PAGE) == PAGE)


@dataclass(frozen=True, slots=True)
class OldRows:
    """The rows of one NPC from before a cutoff."""

    connection: Connection
    game: str
    npc: str
    before: datetime

    async def notes(self, after: int) -> dict[int, bool]:
        """Return a page of notes' ids, each with whether it may be pruned."""
        return {row["id"]: row["is_spent"] for row in await self._fetch("notes", self.before, after, PAGE)}

    async def heirs(self, ids: Collection[int]) -> list[Note]:
        return [to_note(row) for row in await self._fetch("heirs", ids)]

    async def seen_by_models(self, runs: Collection[int]) -> dict[int, list[str]]:
        return {row["id"]: row["involved"] for row in await self._fetch("involved_by_models", runs)}

    async def delete_notes(self, ids: Collection[int], heirs: Sequence[Note]) -> None:
        rows = [(self.game, self.npc, each.id, each.inherits, each.details) for each in heirs]
        await self.connection.executemany(SQL["set_inheritance"], rows)
        await self._fetch("delete_notes", ids)

    async def runs(self, after: int) -> dict[int, bool]:
        return {row["id"]: row["is_spent"] for row in await self._fetch("runs", self.before, after, PAGE)}

    async def delete_runs(self, ids: Collection[int]) -> None:
        await self._fetch("delete_runs", ids)

    async def drop_traces(self) -> None:
        await self._fetch("drop_traces", self.before)

    async def groups(self, after: str) -> list[GroupAge]:
        return [GroupAge(*row) for row in await self._fetch("groups", self.before, after, PAGE)]

    async def clear_groups(self, ended: Sequence[GroupAge]) -> int:
        """Delete the empty ones and blank the rest. Return how many it deleted."""
        rows = await self.connection.fetch(
            SQL["hold_dead_servers"], self.game, [each.server for each in ended], self.before
        )
        held = {server for (server,) in rows}
        ((deleted,),) = await self._fetch("delete_groups", held.intersection(e.server for e in ended if e.is_empty))
        await self._fetch("blank_groups", held)
        await self._fetch("drop_arrivals", held)
        return int(deleted)

    async def delete_stays(self, after: StayKey) -> StayKey | None:
        """Delete a page of the stays that lead to nothing any more. Return the next page's start, if there is one."""
        rows = await self._fetch("stays", self.before, *after, 4 * PAGE)
        return (rows[0][0], rows[0][1], rows[0][2]) if rows else None

    async def delete_by_age(self) -> bool:
        """Delete a page from each table that is pruned by age alone. Return whether there may be more."""
        more = False
        for name, table in OF_NPCS.items():
            if table.pruned_by:
                statement = SQL["by_age"].format(table=name, key=", ".join(table.key.split()), time=table.pruned_by)
                more |= (
                    await self.connection.fetchval(statement, self.game, self.npc, self.before, 4 * PAGE) == 4 * PAGE
                )
        return more

    async def _fetch(self, name: str, *arguments: object) -> list[Record]:
        return await self.connection.fetch(SQL[name], self.game, self.npc, *arguments)
