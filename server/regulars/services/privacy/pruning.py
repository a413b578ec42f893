"""Deletes what is old, so that the disk levels off.

Current notes, milestones, rumours, ties, records, counts of visits and whatever erasure needs all stay. Each step
commits by itself, so work that is cut short can simply be run again.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from regulars.memory.notes.inheritance import outliving
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.shelves import notes_by_id
from regulars.postgres.privacy import archive as aged
from regulars.postgres.privacy import pruning as store
from regulars.postgres.privacy.pruning import OldRows, StayKey
from regulars.postgres.recall.search import drop_index
from regulars.postgres.totals import close_groups
from regulars.services.documents import journal_entry
from regulars.services.privacy import archive
from regulars.services.privacy.archive import Advance, Scope
from regulars.services.privacy.purging import purge_all_of

Keep = Callable[[list[dict[str, Any]]], Awaitable[None]]
_Place = TypeVar("_Place")
# Prunes one page from a cursor. It returns the next cursor, or None at the end, and counts of what it deleted.
_Stage = Callable[[_Place, Connection], Awaitable[tuple[_Place | None, dict[str, int]]]]


@dataclass(slots=True)
class Pruned:
    dry_run: bool
    pruned: int = 0  # Lines.
    not_compacted: int = 0  # Lines that are old enough, but left.
    comings_and_goings: int = 0
    notes: int = 0
    runs: int = 0
    groups: int = 0


async def prune(
    database: Database, scope: Scope, keep: Keep | None = None, advance: Advance = lambda _: None
) -> Pruned:
    """Delete old rows. `keep` is given each step's lines first, and if it fails they stay."""
    total = Pruned(scope.dry_run)
    async for counts in prune_steps(database, scope, keep):
        for name, count in counts.items():
            setattr(total, name, getattr(total, name) + count)
        advance(counts.get("pruned", 0))
    return total


async def prune_steps(database: Database, scope: Scope, keep: Keep | None = None) -> AsyncIterator[dict[str, int]]:
    before = await database.call(store.cutoff, scope.older_than_days)
    for npc in await archive.npcs_in(database, scope):
        work = _Pruning(scope, npc, before, keep)
        # The order matters: each stage keeps the rows that the tables of earlier stages still refer to.
        stages: list[tuple[_Stage[Any], Any]] = [(work.entries, 0), (work.notes, 0), (work.runs, 0), (work.groups, "")]
        if not scope.dry_run:
            await purge_all_of(database, scope.game, npc)  # A purge needs the lines, and they must not be exported.
            stages.insert(3, (work.totals, True))
            stages += [(work.stays, store.FIRST_STAY), (work.by_age, True), (work.servers, True)]
        for stage, place in stages:
            while place is not None:
                place, counts = await database.atomically(partial(stage, place))
                yield counts


@dataclass(frozen=True, slots=True)
class _Pruning:
    scope: Scope
    npc: str
    before: datetime
    keep: Keep | None

    async def entries(self, after: int, connection: Connection) -> tuple[int | None, dict[str, int]]:
        game, days = self.scope.game, self.scope.older_than_days
        entries = await aged.stretch(connection, game, self.npc, after, archive.ENTRIES_A_STEP, days)
        spent = [each for each in entries if each.is_old and not each.is_pending and not each.outlasts_pruning]
        lines, others = sum(each.is_line for each in spent), sum(not each.is_line for each in spent)
        if spent and not self.scope.dry_run:
            gone = await store.delete_entries(connection, game, self.npc, [each.ref for each in spent])
            said = [row for row in gone if row["audience"] is not None]
            lines, others = len(said), len(gone) - len(said)
            turns = defaultdict(list)
            for line in said:
                turns[line["server"]].append(line["turn"])
            for server in sorted(turns):
                await drop_index(connection, game, self.npc, server, min(turns[server]), max(turns[server]))
            if self.keep and said:
                await self.keep([{"npc_id": self.npc, **journal_entry(line)} for line in said])
        step = archive.step_over(lines, entries)
        return step.next, {"pruned": lines, "not_compacted": step.pending, "comings_and_goings": others}

    async def notes(self, after: int, connection: Connection) -> tuple[int | None, dict[str, int]]:
        rows = self._rows(connection)
        page = await rows.notes(after)
        if any(page.values()) and not self.scope.dry_run:
            await Change.begin(connection, rows.game, rows.npc)
            page = await rows.notes(after)  # A rollback may have brought one back before the lock.
            pruned = {each.id: each for each in await notes_by_id(connection, rows.game, rows.npc, _spent(page))}
            seen = await rows.seen_by_models({each.run for each in pruned.values() if each.run})
            heirs = [outliving(each, pruned, seen) for each in await rows.heirs(list(pruned))]
            await rows.delete_notes(list(pruned), heirs)
        return max(page, default=None), {"notes": sum(page.values())}

    async def runs(self, after: int, connection: Connection) -> tuple[int | None, dict[str, int]]:
        rows = self._rows(connection)
        page = await rows.runs(after)
        if not self.scope.dry_run:
            await (rows.delete_runs(_spent(page)) if page else rows.drop_traces())
        return max(page, default=None), {"runs": sum(page.values())}

    async def totals(self, _: bool, connection: Connection) -> tuple[bool | None, dict[str, int]]:
        return await close_groups(connection, self.scope.game) or None, {}

    async def groups(self, after: str, connection: Connection) -> tuple[str | None, dict[str, int]]:
        rows = self._rows(connection)
        page = await rows.groups(after)
        ended = [each for each in page if each.has_ended]
        if ended and not self.scope.dry_run:
            return page[-1].server, {"groups": await rows.clear_groups(ended)}
        return page[-1].server if page else None, {"groups": sum(each.is_empty for each in ended)}

    async def stays(self, after: StayKey, connection: Connection) -> tuple[StayKey | None, dict[str, int]]:
        return await self._rows(connection).delete_stays(after), {}

    async def by_age(self, _: bool, connection: Connection) -> tuple[bool | None, dict[str, int]]:
        return await self._rows(connection).delete_by_age() or None, {}

    async def servers(self, _: bool, connection: Connection) -> tuple[bool | None, dict[str, int]]:
        return await store.delete_dead_servers(connection, self.scope.game, self.before) or None, {}

    def _rows(self, connection: Connection) -> OldRows:
        return OldRows(connection, self.scope.game, self.npc, self.before)


def _spent(page: dict[int, bool]) -> list[int]:
    return [id for id, is_spent in page.items() if is_spent]
