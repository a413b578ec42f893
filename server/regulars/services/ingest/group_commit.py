"""Batches of one game that are waiting at the same moment share their two statements and their commit."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from contextvars import Context
from dataclasses import dataclass, field
from typing import NamedTuple

import asyncpg

from regulars.errors import Problem
from regulars.memory.events import Outcome
from regulars.postgres.cluster import limited_lock_waits
from regulars.postgres.database import Connection, Database
from regulars.postgres.ingest import batches as store
from regulars.postgres.ingest import rows
from regulars.postgres.ingest.batches import Batch, Pair

WRITERS = 3  # For each game, so that Python can work on one group of batches while the database has the others.
MOST_EVENTS = 100  # In one commit.
LOCK_WAIT_S = 0.25  # One server whose rows are held must not hold up the others.
_EACH_ALONE = (
    asyncpg.TransactionRollbackError,
    asyncpg.LockNotAvailableError,
    asyncpg.UniqueViolationError,
    asyncpg.InternalServerError,  # Citus reports any error of a worker's insert as this.
)

log = logging.getLogger(__name__)


class _Waiting(NamedTuple):
    batch: Batch
    answer: asyncio.Future[Outcome | None]


@dataclass(slots=True)
class _GameQueue:
    queue: deque[_Waiting] = field(default_factory=deque)
    writers: set[asyncio.Task[None]] = field(default_factory=set)

    def next_group(self) -> list[_Waiting]:
        group, room = [], MOST_EVENTS
        while self.queue and room > 0:
            if not (waiting := self.queue.popleft()).answer.done():  # Its caller may have given up.
                group.append(waiting)
                room -= len(waiting.batch.events)
        return group


class GroupCommit:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._queues: dict[str, _GameQueue] = {}

    async def apply(self, game: str, batch: Batch) -> Outcome | None:
        """Return None, having changed nothing, where the batch needs a transaction of its own.

        The caller must not have two batches of one server waiting.
        """
        pending = self._queues.get(game) or self._queues.setdefault(game, _GameQueue())
        pending.queue.append(waiting := _Waiting(batch, asyncio.get_running_loop().create_future()))
        if len(pending.writers) < WRITERS:
            # A writer serves many requests, so it must not inherit this one's connection quota or its id in the log.
            pending.writers.add(asyncio.create_task(self._write_until_empty(game, pending), context=Context()))
        return await waiting.answer

    async def _write_until_empty(self, game: str, pending: _GameQueue) -> None:
        try:
            while group := pending.next_group():
                await self._commit(game, group)
        finally:
            pending.writers.discard(asyncio.current_task())

    async def _commit(self, game: str, group: Sequence[_Waiting]) -> None:
        try:
            async with self._database.connection() as connection:
                with suppress(*_EACH_ALONE):
                    await _write(connection, game, group, self._database.has_citus)
        except Problem as problem:  # They may have been committed, so they must not be tried again.
            for waiting in group:
                if not waiting.answer.done():
                    waiting.answer.set_exception(problem)
        except Exception:
            log.exception("Batches failed together, and will be tried one by one.")
        for waiting in group:
            _answer(waiting, None)


async def _write(connection: Connection, game: str, group: Sequence[_Waiting], on_citus: bool) -> None:
    # Several batches share one read. For a batch alone it would be half of the cost.
    if on_citus or len(group) > 1 or not store.assume(group[0].batch):
        await store.load(connection, game, [waiting.batch for waiting in group])
    plain = {
        waiting.batch.server_id: waiting
        for waiting in group
        if not (waiting.batch.has_session_memory or waiting.batch.predates_an_erasure)
    }
    outcomes = {server_id: batch.server.apply(batch.events) for server_id, (batch, _) in plain.items()}
    for batches in _without_people_in_common([waiting.batch for waiting in plain.values()]):
        async with limited_lock_waits(connection, LOCK_WAIT_S) if on_citus else nullcontext():
            saved = await rows.save(connection, game, batches, lock_wait_s=LOCK_WAIT_S)
        for batch in saved:
            _answer(plain[batch.server_id], outcomes[batch.server_id])


def _without_people_in_common(batches: list[Batch]) -> Iterator[list[Batch]]:
    """Split batches so that no two in a part change the same person, since one statement cannot change a row twice."""
    while len(batches) > 1:
        together, later, taken = list[Batch](), list[Batch](), set[Pair]()
        for batch in batches:
            people = batch.people_changed
            (together if taken.isdisjoint(people) else later).append(batch)
            taken |= people
        yield together
        batches = later
    if batches:
        yield batches


def _answer(waiting: _Waiting, outcome: Outcome | None) -> None:
    if not waiting.answer.done():
        waiting.answer.set_result(outcome)
