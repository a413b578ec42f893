"""The worker's part in forgetting: erasure notices, purges, and each NPC's `archive_after_days`."""

from collections.abc import AsyncIterator
from functools import partial

from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Database
from regulars.postgres.privacy.archive import claim_due
from regulars.services.jobs import Job
from regulars.services.npcs import read_settings
from regulars.services.privacy.archive import Scope, Step, archive_steps
from regulars.services.privacy.erasure import erase_next
from regulars.services.privacy.purging import purge_next
from regulars.services.runtime import Runtime

ARCHIVE_IDLE_S = 5.0


def jobs(runtime: Runtime) -> list[Job]:
    return [
        Job("erasure", partial(erase_next, runtime.database)),
        Job("purge", partial(purge_next, runtime.database), idle_s=0.5),
        Job("archival", _Archiver(runtime.database).step, ARCHIVE_IDLE_S),
    ]


class _Archiver:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._steps: AsyncIterator[Step] | None = None

    async def step(self) -> bool:
        self._steps = self._steps or await self._begin()
        if self._steps is None:
            return False
        if await anext(self._steps, None) is None:
            self._steps = None
        return True

    async def _begin(self) -> AsyncIterator[Step] | None:
        async with self._database.connection() as connection:
            due = await claim_due(connection, NpcSettings().archive_after_days, ARCHIVE_IDLE_S)
            if due is None:
                return None
            settings = await read_settings(connection, *due)
        return archive_steps(self._database, Scope(*due, settings.archive_after_days))
