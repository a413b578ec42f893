"""The worker's part in forgetting: erasure notices, purges, archiving and pruning."""

import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Database
from regulars.postgres.games import games
from regulars.postgres.privacy.archive import claim_due, spawned_after
from regulars.postgres.privacy.pruning import npcs_to_prune
from regulars.services.jobs import Job
from regulars.services.npcs import read_settings
from regulars.services.privacy.archive import Scope, archive, archive_steps
from regulars.services.privacy.erasure import erase_next
from regulars.services.privacy.pruning import prune, prune_steps
from regulars.services.privacy.purging import purge_next
from regulars.services.runtime import Runtime

ARCHIVE_IDLE_S = 5.0
SPAWNED_A_STEP = 250  # A round of 100,000 takes about half an hour.
LONG_PAUSE_S = 1800
PRUNES_AN_AGE, LONGEST_BETWEEN_PRUNES_S = 100, 6 * 3600


def jobs(runtime: Runtime) -> list[Job]:
    archiver = _Stepwise(partial(_next_to_archive, runtime.database))
    pruner = _Stepwise(partial(_next_to_prune, runtime.database, {}))
    return [
        Job("erasure", partial(erase_next, runtime.database)),
        Job("purge", partial(purge_next, runtime.database), idle_s=0.5),
        Job("archival", archiver.step, ARCHIVE_IDLE_S, is_housekeeping=True),
        Job("pruning", pruner.step, ARCHIVE_IDLE_S, is_housekeeping=True),
        Job("spawned NPCs", _SpawnedRounds(runtime.database).step, ARCHIVE_IDLE_S, is_housekeeping=True),
    ]


class _Stepwise:
    """Does long work one short step at a time. `begin` returns the next piece of work, or None if none is due."""

    def __init__(self, begin: Callable[[], Awaitable[AsyncIterator[object] | None]]) -> None:
        self._begin = begin
        self._steps: AsyncIterator[object] | None = None

    async def step(self) -> bool:
        self._steps = self._steps or await self._begin()
        if self._steps is None:
            return False
        if await anext(self._steps, None) is None:
            self._steps = None
        return True


async def _next_to_archive(database: Database) -> AsyncIterator[object] | None:
    if due := await database.call(claim_due, NpcSettings().archive_after_days, ARCHIVE_IDLE_S):
        settings = await database.call(read_settings, *due)
        return archive_steps(database, Scope(*due, settings.archive_after_days))
    return None


async def _next_to_prune(database: Database, began: dict[tuple[str, str], float]) -> AsyncIterator[object] | None:
    """Start on the NPC pruned longest ago, if it is due. Each worker has its own `began`: twice does no harm."""
    for game, npc, days in sorted(await database.call(npcs_to_prune), key=lambda each: began.get(each[:2], -math.inf)):
        pause_s = min(max(days * 86_400 / PRUNES_AN_AGE, ARCHIVE_IDLE_S), LONGEST_BETWEEN_PRUNES_S)
        if time.monotonic() >= began.get((game, npc), -math.inf) + pause_s:
            began[game, npc] = time.monotonic()
            return prune_steps(database, Scope(game, npc, days))
    return None


class _SpawnedRounds:
    """Archives and prunes spawned NPCs, one page of each game at a time, so that their number does not matter."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._after: dict[str, str] = {}
        self._stepped_at, self._late = time.time(), set[str]()

    async def step(self) -> bool:
        """After a long pause, make a whole round at once, since the process may soon be idle again."""
        ids = {game.id for game in await self._database.call(games, None)}
        if time.time() > self._stepped_at + LONG_PAUSE_S:
            self._after, self._late = {}, ids
        for game in sorted(self._late or ids):
            await self._next_page(game)
        self._stepped_at, self._late = time.time(), self._late & self._after.keys()
        return bool(self._late)

    async def _next_page(self, game: str) -> None:
        after, default_days = self._after.pop(game, ""), NpcSettings().archive_after_days
        page = await self._database.call(spawned_after, game, after, SPAWNED_A_STEP, default_days)
        if len(page) == SPAWNED_A_STEP:
            self._after[game] = page[-1][0]
        for npc, archive_days, prune_days in page:
            if archive_days is not None:
                await archive(self._database, Scope(game, npc, archive_days))
            if prune_days is not None:
                await prune(self._database, Scope(game, npc, prune_days))
