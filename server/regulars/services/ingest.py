"""Applies a server's events, all or nothing."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

import asyncpg

from regulars.memory.events import WHOLE_SERVER, Event, Outcome
from regulars.postgres import ingest as store
from regulars.postgres.database import Database, Link
from regulars.services.sessions import end_sessions


class Ingest:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def apply(self, game: str, server_id: str, events: Sequence[Event]) -> Outcome:
        # One server's batches wait for each other here, where they hold no connection.
        async with self._turns.setdefault((game, server_id), asyncio.Lock()):
            outcome = await self._without_locks(game, server_id, events)
            return outcome or await self._database.atomically(lambda link: apply_within(link, game, server_id, events))

    async def _without_locks(self, game: str, server_id: str, events: Sequence[Event]) -> Outcome | None:
        """The usual way. Gives None, having changed nothing, where the batch needs a transaction."""
        with suppress(asyncpg.TransactionRollbackError):
            async with self._database.link() as link:
                loaded = await store.load(link, game, server_id, events)
                if not loaded.has_session_memory:
                    outcome = loaded.server.apply(events)
                    if await store.save(link, game, server_id, loaded, keep_ids=False):
                        return outcome
        return None


async def apply_within(
    link: Link, game: str, server_id: str, events: Sequence[Event], keep_ids: bool = False
) -> Outcome:
    """Applies events in the caller's transaction. With `keep_ids`, their ids are remembered for good."""
    await store.lock_server(link, game, server_id)
    total = Outcome()
    for part in _up_to_each_departure(events):
        loaded = await store.load(link, game, server_id, part)
        outcome = loaded.server.apply(part)
        await store.save(link, game, server_id, loaded, keep_ids)
        if loaded.has_session_memory and loaded.server.applied and loaded.server.applied[-1] is part[-1]:
            departure = part[-1]
            await end_sessions(link, game, server_id, departure.who.id if departure.people else None, departure.at)
        total.accepted += outcome.accepted
        total.duplicates += outcome.duplicates
        total.arrivals += outcome.arrivals
    return total


def _up_to_each_departure(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """A session ends between two events: what follows a `quit` must already meet a stranger."""
    start = 0
    for end, event in enumerate(events, 1):
        if event.npc == WHOLE_SERVER and end < len(events):
            yield events[start:end]
            start = end
    yield events[start:]
