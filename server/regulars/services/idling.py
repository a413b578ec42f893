"""Pauses the jobs while there is no work, so that a database which is billed by the hour can sleep."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from regulars.postgres import idling as store
from regulars.postgres.database import Connection, Database
from regulars.services.jobs import Job
from regulars.services.metrics import SHARE_EVERY_S

QUIET_S = 30.0  # Long enough for each job to find what a request or another job has left for it.
HOUSEKEEPING_EVERY_S = 6 * 3600  # By the clock, so that all processes wake the database together.
WATCH_EVERY_S = 0.25
NOTIFY_EVERY_S = 2.0


class Idling:
    """A process is idle from when it has been quiet for a while, until a request, a notice or due work wakes it."""

    def __init__(self) -> None:
        self._busy_at = time.monotonic()
        self._idle_until = 0.0  # By the wall clock, which goes on while a laptop is shut.
        self._has_news, self._notified_at = False, -math.inf
        self._listener: Connection | None = None

    def is_awake(self) -> bool:
        return time.time() >= self._idle_until

    def wake(self) -> None:
        """Wake this process at once, and the others shortly."""
        self._has_news = True
        self._stay_awake()

    def pausing(self, job: Job) -> Job:
        """Make the job wait while the process is idle. Work that it finds keeps the process awake."""

        async def step() -> bool | None:
            if (more := await job.step()) and not job.is_housekeeping:
                self.wake()
            return more

        return replace(job, step=step, may_run=lambda: self.is_awake() and job.may_run())

    @contextmanager
    def watching(self, database: Database) -> Iterator[Job]:
        """Return the job that decides when the process is idle."""
        try:
            yield Job("idling", lambda: self._watch(database), WATCH_EVERY_S)
        finally:
            if self._listener:
                self._listener.terminate()

    def _stay_awake(self) -> None:
        self._busy_at, self._idle_until = time.monotonic(), 0.0

    async def _watch(self, database: Database) -> None:
        is_listening = self._listener is not None and not self._listener.is_closed()
        # Neon closes every connection when it goes to sleep, and a new one would wake it.
        if not self.is_awake() and (is_listening or database.is_neon):
            return
        if self._idle_until:
            self._stay_awake()
        if database.behind_pooler and not database.is_neon:
            return  # No notice would get through, and such a database does not sleep.
        if self._has_news and time.monotonic() >= self._notified_at + NOTIFY_EVERY_S:
            self._has_news, self._notified_at = False, time.monotonic()
            await store.notify(database)
        elif time.monotonic() >= self._busy_at + QUIET_S:
            if is_listening or database.behind_pooler:
                await self._idle_until_work_is_due(database)
            else:
                self._listener = await store.listen(database, self._stay_awake)
                self._stay_awake()  # A notice may have been missed before the listener began.

    async def _idle_until_work_is_due(self, database: Database) -> None:
        busy_at = self._busy_at
        due_s = await database.call(store.next_work_s)
        if busy_at != self._busy_at or (due_s is not None and due_s < QUIET_S):
            self._stay_awake()
        else:
            now = time.time()
            self._idle_until = now + min(due_s or math.inf, HOUSEKEEPING_EVERY_S - now % HOUSEKEEPING_EVERY_S)


def standing_in(database: Database, jobs: Sequence[Job]) -> list[Job]:
    """Run a worker's jobs while no worker is awake. On Neon, nothing can wake a separate worker that is idle."""
    is_needed = False

    async def look() -> None:
        nonlocal is_needed
        is_needed = not await database.call(store.has_worker, 2 * SHARE_EVERY_S)

    return [Job("looking for a worker", look), *(replace(job, may_run=lambda: is_needed) for job in jobs)]
