"""Batches take two statements: one reads all that they can touch, and one writes all that they changed."""

import math
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import compress
from typing import Any

import orjson
from asyncpg import Record

from regulars.memory.events import WHOLE_SERVER, Arrival, Event, EventReceipt
from regulars.memory.groups.group import Group
from regulars.memory.groups.presence import Roster
from regulars.memory.groups.scenes import Stage
from regulars.memory.groups.servers import Server
from regulars.memory.participants import Person
from regulars.postgres.database import Connection
from regulars.postgres.groups import from_state, parse_settings, to_state
from regulars.postgres.sql import statements

SQL = statements(__file__)
NO_VERSION = -1
Row = tuple[Any, ...]
Pair = tuple[str, str]  # An NPC and a participant.


@dataclass(slots=True)
class Snapshot:
    """Groups as this process last wrote them. Used only while the server's row still has this version."""

    version: int = NO_VERSION
    last_at: float = math.inf
    groups: dict[str, tuple[Roster, Stage, int]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(1 + len(roster.members) + len(roster.leavers) for roster, _, _ in self.groups.values())


@dataclass(slots=True)
class Batch:
    """One server's events. `load` fills in the rest."""

    server_id: str
    events: Sequence[Event]
    snapshot: Snapshot = field(default_factory=Snapshot)  # Changed in place, so it is spent unless `save` succeeds.
    server: Server = field(init=False)
    new_npcs: set[str] = field(init=False)
    looked_up: list[tuple[str, str]] = field(init=False)  # The NPCs and ids of the events that may be duplicates.
    has_session_memory: bool = field(init=False)  # Looked up only for a batch with a `quit` or a `shutdown`.

    @property
    def people_changed(self) -> set[Pair]:
        return {(npc, participant) for npc in self.server.touched for participant in self.server.groups[npc].sightings}


def digest(event_id: str) -> int:
    return int.from_bytes(blake2b(event_id.encode(), digest_size=8).digest(), signed=True)


async def lock_server(connection: Connection, game: str, server_id: str) -> None:
    await connection.execute(SQL["lock_server"], game, server_id)


async def load(connection: Connection, game: str, batches: Sequence[Batch]) -> None:
    for found in await connection.fetch(SQL["load"], game, *zip(*map(_wants, batches), strict=True)):
        _fill_in(batches[found["position"] - 1], found)


async def save(
    connection: Connection,
    game: str,
    batches: Sequence[Batch],
    *,
    keep_ids: bool = False,
    patience_s: float | None = None,
) -> list[Batch]:
    """Gives the batches that it wrote: those whose server nobody has changed since they were loaded.

    No two may be of one server, or have `people_changed` in common. It waits for a lock no longer than `patience_s`.
    """
    # Not a count: a restore or a failover can take a count back, to reach the same number by another history.
    next_version = 1 + secrets.randbits(62)
    # Rows are locked in key order, so that servers with players in common cannot deadlock.
    batches = sorted(batches, key=lambda batch: batch.server_id)
    groups = [
        (place, batch.server.groups[npc])
        for place, batch in enumerate(batches, 1)
        for npc in sorted(batch.server.touched)
    ]
    servers = await connection.fetchval(
        SQL["save"],
        *(game, keep_ids, patience_s and f"{patience_s}s", next_version),
        _array(sorted({npc for batch in batches for npc in batch.new_npcs & batch.server.touched})),
        *_arrays_and_json([_server_row(batch) for batch in batches], 5),
        *_arrays_and_json([_group_row(*each) for each in groups], 5),
        *_arrays_and_json(sorted(row for each in groups for row in _people_rows(*each)), 9),
        *_arrays([(place, group.npc, *key, *stay) for place, group in groups for key, stay in group.stays.items()], 6),
        *_arrays_and_json([row for each in groups for row in _entry_rows(*each)], 9),
        *_arrays_and_json([row for each in enumerate(batches, 1) for row in _receipt_rows(*each)], 4),
    )
    saved = list(compress(batches, servers))
    for batch in saved:
        batch.snapshot.version, batch.snapshot.last_at = next_version, batch.server.last_at
        for group in map(batch.server.groups.__getitem__, batch.server.touched):
            batch.snapshot.groups[group.npc] = group.roster, group.stage, group.turn
    return saved


def _wants(batch: Batch) -> Row:
    npcs, known = {event.npc for event in batch.events}, batch.snapshot
    unknown, held = npcs - known.groups.keys() - {WHOLE_SERVER}, npcs & known.groups.keys()
    may_arrive, staying = _split_people(batch.events, known)
    # An event newer than all before it is taken for new. Should it not be, its receipt's key makes `save` fail.
    batch.looked_up = [(each.npc, each.id) for each in batch.events if each.id and each.at <= known.last_at]
    return (
        *(batch.server_id, known.version, WHOLE_SERVER in npcs, _array([*unknown, *held]), len(unknown)),
        *(*_arrays([*may_arrive, *staying], 2), len(may_arrive)),
        *_arrays([(npc, digest(id)) for npc, id in batch.looked_up], 2),
    )


def _fill_in(batch: Batch, found: Record) -> None:
    if (version := found["version"] or 0) != batch.snapshot.version:
        batch.snapshot = Snapshot(version)
    batch.server = server = Server({})
    batch.new_npcs, batch.has_session_memory = set(), found["has_session_memory"]
    if version:
        server.last_at, server.closed_at, server.quits = found["last_at"], found["closed_at"], found["quits"]
    for npc, exists, settings, state, turn in found["groups"]:
        stored = batch.snapshot.groups.get(npc) or (*from_state(state), turn or 0)
        server.groups[npc] = Group(npc, parse_settings(settings), *stored)
        if not exists:
            batch.new_npcs.add(npc)
    for npc, *person in found["people"]:
        server.groups[npc].people[person[0]] = Person(*person)
    for position, turn, arrivals in found["receipts"]:
        server.receipts[batch.looked_up[position - 1]] = EventReceipt(
            turn, [Arrival(**each) for each in arrivals or ()]
        )


def _split_people(events: Sequence[Event], known: Snapshot) -> tuple[set[Pair], set[Pair]]:
    """Those named who may begin a visit, for which their record is needed, and those who are members throughout."""
    named = {(event.npc, who.id) for event in events if event.type != "leave" for who in event.people if event.npc}
    if any(event.npc == WHOLE_SERVER for event in events):
        return named, set()
    swapped = {event.npc for event in events if event.type == "roster"}
    staying = {
        (npc, participant)
        for npc, participant in named
        if npc in known.groups and npc not in swapped and participant in known.groups[npc][0].members
    }
    staying -= {(event.npc, event.who.id) for event in events if event.type == "leave"}
    return named - staying, staying


def _array(values: Sequence[Any]) -> str:
    """Numbers or ids as an array literal, which is several times cheaper than asyncpg's encoding of a list.

    The two notations quote alike but for control characters, and no id has any.
    """
    return "{" + orjson.dumps(values).decode()[1:-1] + "}"


def _arrays(rows: Sequence[Row], width: int) -> list[str]:
    return [_array(column) for column in zip(*rows, strict=True)] or ["{}"] * width


def _arrays_and_json(rows: Sequence[Row], width: int) -> list[Any]:
    """Free text goes in each row's last column, which is sent as one JSON array."""
    *plain, rest = zip(*rows, strict=True) if rows else [()] * (width + 1)
    return [*map(_array, plain), rest]


def _server_row(batch: Batch) -> Row:
    server = batch.server
    return batch.server_id, batch.snapshot.version, server.alive, server.last_at, server.closed_at, server.quits


def _group_row(place: int, group: Group) -> Row:
    return place, group.npc, len(group.roster.members), group.turn, group.due_in, to_state(group.roster, group.stage)


def _people_rows(place: int, group: Group) -> Iterator[Row]:
    for participant, seen in group.sightings.items():
        times = seen.first, seen.last, seen.greeted_at, seen.entered_at
        yield group.npc, participant, place, *times, seen.visits, seen.interactions, (seen.name, seen.appearance)


def _entry_rows(place: int, group: Group) -> Iterator[Row]:
    for type, turn, scene, at, participant, body, audience, private_to in group.entries:
        yield place, group.npc, type, turn, scene, at, participant, audience and _array(audience), private_to, body


def _receipt_rows(place: int, batch: Batch) -> Iterator[Row]:
    for event in batch.server.applied:
        if event.id is not None:
            turn, arrivals = batch.server.receipts[event.npc, event.id]
            yield place, event.npc, digest(event.id), turn, arrivals
