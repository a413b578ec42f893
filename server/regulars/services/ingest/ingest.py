"""Applies a server's events, all or nothing."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from weakref import WeakValueDictionary

import asyncpg

from regulars.errors import Problem
from regulars.memory.events import Event, Outcome
from regulars.memory.privacy.late_events import Erasure, participants_in, without_erased
from regulars.postgres.database import Connection, Database
from regulars.postgres.ingest import batches as store
from regulars.postgres.ingest import rows
from regulars.postgres.ingest.batches import Batch, Snapshot
from regulars.postgres.privacy.erasure_log import erasures_of
from regulars.services.ingest.arrivals import needs_reading, read_the_rest
from regulars.services.ingest.declarations import declare
from regulars.services.ingest.group_commit import GroupCommit
from regulars.services.ingest.ledgers import needs_ledger, open_ledger, save_ledger
from regulars.services.privacy.sessions import forget_after
from regulars.tasks import paced

MANY_RECORD_CHANGES, MANY_PEOPLE = 100, 1500  # A batch with more is applied on a thread, so that nobody waits.

MOST_KEPT = 30_000  # Groups, members and leavers, over all snapshots: about 10 MB.
_UNSTORABLE = (asyncpg.DataError, asyncpg.ProgramLimitExceededError)

log = logging.getLogger(__name__)


class _Snapshots:
    """A cache of the groups of the servers that posted last. A miss costs a read and nothing else."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], tuple[Snapshot, int]] = {}
        self._size = 0

    def take(self, key: tuple[str, str]) -> Snapshot:
        snapshot, size = self._kept.pop(key) if key in self._kept else (Snapshot(), 0)
        self._size -= size
        return snapshot

    def keep(self, key: tuple[str, str], snapshot: Snapshot) -> None:
        self._kept[key] = snapshot, (size := 1 + snapshot.size)
        self._size += size
        while self._size > MOST_KEPT:
            self.take(next(iter(self._kept)))


class Ingest:
    def __init__(self, database: Database) -> None:
        self._database, self._group_commit = database, GroupCommit(database)
        self._server_locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._snapshots = _Snapshots()

    async def apply(self, game: str, server_id: str, events: Sequence[Event]) -> Outcome:
        # One server's batches wait for each other here, where they hold no connection.
        async with self._server_locks.setdefault((game, server_id), asyncio.Lock()):
            batch = Batch(server_id, events, self._snapshots.take((game, server_id)))
            alone = _is_slow(events) or needs_ledger(events) or any(event.type in ("forget", "npc") for event in events)
            outcome = None if alone else await self._group_commit.apply(game, batch)
            if outcome is None:
                return await self._apply_alone(game, server_id, events)
            outcome.new_npcs, outcome.has_concerns = batch.new_npcs, batch.has_concerns
            if batch.server.alive:
                self._snapshots.keep((game, server_id), batch.snapshot)
            if needs_reading(batch, outcome):
                async with self._database.connection() as connection:
                    await read_the_rest(connection, game, batch, outcome)
            batch.server.describe(outcome.arrivals)
            return outcome

    async def _apply_alone(self, game: str, server_id: str, events: Sequence[Event]) -> Outcome:
        try:
            return await self._database.atomically(lambda link: apply_within(link, game, server_id, events))
        except _UNSTORABLE:
            log.exception("PostgreSQL refused a value of a batch. Its other events are stored.")
            return await self._database.atomically(lambda link: _apply_storable(link, game, server_id, events))


async def _apply_storable(connection: Connection, game: str, server_id: str, events: Sequence[Event]) -> Outcome:
    """Find the events that PostgreSQL refuses by halving the batch, and reject only those."""
    try:
        async with connection.transaction():  # A savepoint.
            return await apply_within(connection, game, server_id, events)
    except _UNSTORABLE:
        if len(events) <= 1:
            problem = Problem("bad_event", "The database cannot store a value of this event. Regulars' log says why.")
            return Outcome(refused=[(event, problem) for event in events])
    half = len(events) // 2
    total = await _apply_storable(connection, game, server_id, events[:half])
    _add(total, await _apply_storable(connection, game, server_id, events[half:]))
    return total


async def apply_within(
    connection: Connection, game: str, server_id: str, events: Sequence[Event], keep_ids: bool = False
) -> Outcome:
    """Apply events in the caller's transaction. `keep_ids` is for a file's, whose ids are remembered for good."""
    await store.lock_server(connection, game, server_id)
    total = Outcome()
    for part in _up_to_each_forgetting(events):
        await store.load(connection, game, [batch := Batch(server_id, part, keep_ids=keep_ids)])
        if batch.predates_an_erasure:
            batch.events = await _without_erased(connection, game, part, from_a_file=keep_ids)
            total.duplicates += len(part) - len(batch.events)
        new_npcs = batch.new_npcs
        if await declare(connection, game, batch):  # The batch's other events must meet the new settings.
            await store.load(connection, game, [batch := Batch(server_id, batch.events, keep_ids=keep_ids)])
        if needs_ledger(batch.events):
            await open_ledger(connection, game, batch)
        outcome = await paced(partial(batch.server.apply, batch.events), slow=_is_slow(batch.events))
        await rows.save(connection, game, [batch])
        if batch.server.ledger:
            await save_ledger(connection, game, batch.server.ledger)
        await read_the_rest(connection, game, batch, outcome)
        batch.server.describe(outcome.arrivals)
        applied, has_sessions = batch.server.applied, batch.has_session_memory
        forgetting = [each for each in applied if each.type == "forget" or (each.is_departure and has_sessions)]
        await forget_after(connection, game, server_id, forgetting)
        outcome.new_npcs, outcome.has_concerns = new_npcs, batch.has_concerns
        _add(total, outcome)
    return total


def _is_slow(events: Sequence[Event]) -> bool:
    changes = sum(len(event.people) for event in events if event.change)
    return changes > MANY_RECORD_CHANGES or sum(len(event.people) for event in events) > MANY_PEOPLE


def _add(total: Outcome, part: Outcome) -> None:
    total.accepted += part.accepted
    total.duplicates += part.duplicates
    total.arrivals += part.arrivals
    total.new_npcs |= part.new_npcs
    total.has_concerns |= part.has_concerns
    total.refused += part.refused


async def _without_erased(connection: Connection, game: str, events: Sequence[Event], from_a_file: bool) -> list[Event]:
    erasures = await erasures_of(connection, game, {id for event in events for id in participants_in(event)})
    if from_a_file:  # A file records the past, so none of it can be a new visit.
        erasures = {player: Erasure(erasure.at) for player, erasure in erasures.items()}
    return without_erased(events, erasures)


def _up_to_each_forgetting(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """Split a batch where forgetting must come between two events, so that the later one meets a stranger.

    After a `quit`, that is only before an event that names the same player. Most batches then need no split.
    """
    start, gone = 0, set[str]()
    for end, (event, following) in enumerate(pairwise(events), 1):
        if event.type == "quit":
            gone.add(event.who.id)
        if event.type in ("forget", "shutdown") or (gone and not gone.isdisjoint(participants_in(following))):
            yield events[start:end]
            start, gone = end, set()
    yield events[start:]
