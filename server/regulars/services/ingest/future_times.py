"""Repairs what release 0.1.0 stored from events dated in the future, in its databases and its exports."""

import logging
from functools import partial

from regulars.memory.events import MOST_AHEAD_S, Event, Who
from regulars.memory.groups.future_times import Correction
from regulars.postgres.database import Connection, Database
from regulars.postgres.ingest import future_times as store
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.rollback import settle_again
from regulars.postgres.recall import search
from regulars.services.ingest.ingest import apply_within

SERVERS_A_STEP = 100

log = logging.getLogger(__name__)


async def repair_future_times(database: Database) -> None:
    """Each server in a transaction of its own, so it can be interrupted. With nothing to repair, it is one read."""
    while True:
        async with database.connection() as connection:
            servers = await store.servers_ahead(connection, SERVERS_A_STEP)
        if not servers:
            return
        log.warning("Giving events from the future the time of their receipt. Servers to repair: %s.", len(servers))
        for game, server in servers:
            await database.atomically(partial(_repair_server, game, server))


async def _repair_server(game: str, server: str, connection: Connection) -> None:
    row = await store.lock_server(connection, game, server)
    if row is None or row["last_at"] <= row["now"] + MOST_AHEAD_S:  # Another process has been first.
        return
    groups = await store.group_states(connection, game, server)
    entries = {npc: await store.entries_ahead(connection, game, npc, server) for npc, _ in groups}
    received = {entry["at"]: entry["received"] for each in entries.values() for entry in each}
    # For a time that left no entry, an early guess is the safe one: whatever the game says next overrules it.
    correct = Correction(row["now"] + MOST_AHEAD_S, received, min([row["heard"], *received.values()]))
    for npc, ahead in entries.items():
        if ahead:
            change = await Change.begin(connection, game, npc)
            await settle_again(change, await store.correct_notes(connection, game, npc))
            await search.drop_index_of(connection, game, npc, [(server, entry["turn"]) for entry in ahead])
    members: set[str] = set()
    for group in groups:
        members |= await store.correct_rows(connection, game, server, group, entries[group["npc"]], correct)
    await store.correct_server(connection, game, server, row, correct)
    # These were ignored, as older than the player's arrival. Where they still are, they change nothing.
    quits = [Event("quit", correct(at), people=(Who(id),)) for id, at in row["quits"].items() if id in members]
    if members and row["closed_at"] >= 0:
        quits.append(Event("shutdown", correct(row["closed_at"])))
    if quits:
        await apply_within(connection, game, server, sorted(quits, key=lambda event: event.at))
