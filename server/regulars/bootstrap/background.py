"""What a long-running process does besides answering requests."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal

from regulars.fair_semaphore import FairSemaphore
from regulars.postgres.database import connection_quota
from regulars.services.jobs import Job
from regulars.services.metrics import NO_GAME, Counters, sharing
from regulars.services.runtime import Runtime
from regulars.worker import working

WATCH_EVERY_S = 0.25


@asynccontextmanager
async def in_background(runtime: Runtime, role: Literal["serve", "worker"], jobs: Sequence[Job]) -> AsyncIterator[None]:
    database, counters = runtime.database, runtime.counters
    runtime.compactor.observers.append(counters.count_run)
    with runtime.idling.watching(database) as watcher:
        async with (
            working([Job("database watch", database.watch, WATCH_EVERY_S)]),
            sharing(counters, database, role) as sharer,
            working([watcher, *map(runtime.idling.pausing, [sharer, *(_counted(job, counters) for job in jobs)])]),
        ):
            yield


def with_connection_quota(jobs: Sequence[Job], connections: int) -> list[Job]:
    """Keep the jobs to some of the pool's connections, which they share fairly."""
    semaphore = FairSemaphore(connections, wait_s=30)

    def keep(job: Job) -> Job:
        async def step() -> bool | None:
            connection_quota.set((semaphore, job.name))
            return await job.step()

        return replace(job, step=step)

    return [keep(job) for job in jobs]


def _counted(job: Job, counters: Counters) -> Job:
    async def step() -> bool | None:
        try:
            return await job.step()
        except Exception:
            counters.count(NO_GAME, "job_failures", (job.name,))
            raise

    return replace(job, step=step)
