"""Archives old entries. Each step commits by itself, so work that is cut short can simply be run again."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from regulars.postgres.database import Connection, Database
from regulars.postgres.privacy import archive as store
from regulars.postgres.privacy.archive import Aged
from regulars.services.npcs import require_npc

ENTRIES_A_STEP = 2000

Advance = Callable[[int], None]


class Scope(NamedTuple):
    game: str
    npc: str | None  # None for all of them.
    older_than_days: float
    dry_run: bool = False


class Step(NamedTuple):
    done: int
    pending: int  # Old lines that were left, as they are not compacted yet.
    next: int | None  # The ref after which to go on.


@dataclass(slots=True)
class Archived:
    dry_run: bool
    archived: int = 0
    not_compacted: int = 0  # Old enough, but left.


async def archive(database: Database, scope: Scope, advance: Advance = lambda _: None) -> Archived:
    total = Archived(scope.dry_run)
    async for step in archive_steps(database, scope):
        total.archived += step.done
        total.not_compacted += step.pending
        advance(step.done)
    return total


async def archive_steps(database: Database, scope: Scope) -> AsyncIterator[Step]:
    for npc in await npcs_in(database, scope):
        after: int | None = await database.call(store.mark, scope.game, npc)
        while after is not None:
            step = await database.atomically(partial(_archive_some, scope, npc, after))
            after = step.next
            yield step


async def npcs_in(database: Database, scope: Scope) -> list[str]:
    if scope.npc is not None:
        await require_npc(database, scope.game, scope.npc)
        return [scope.npc]
    return await database.call(store.npcs, scope.game)


async def _archive_some(scope: Scope, npc: str, after: int, connection: Connection) -> Step:
    mark = None if scope.dry_run else await store.hold_mark(connection, scope.game, npc)
    entries = await store.stretch(connection, scope.game, npc, after, ENTRIES_A_STEP, scope.older_than_days)
    done = {each.ref for each in entries if each.is_old and not each.is_archived and not each.is_pending}
    if done and not scope.dry_run:
        done = await store.archive(connection, scope.game, npc, done)
    behind = list(takewhile(lambda each: each.is_settled and (each.is_archived or each.ref in done), entries))
    if behind and mark == after:
        await store.set_mark(connection, scope.game, npc, behind[-1].ref)
    return step_over(len(done), entries)


def step_over(done: int, entries: Sequence[Aged]) -> Step:
    """Decide whether to go on after these entries.

    Refs rise with time, so nothing old follows a page that is all new.
    """
    goes_on = len(entries) == ENTRIES_A_STEP and any(each.is_old or each.is_archived for each in entries)
    return Step(done, sum(each.is_old and each.is_pending for each in entries), entries[-1].ref if goes_on else None)
