"""A batch takes two statements: one reads all that it can touch, and one writes all that it changed."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import orjson

from regulars.memory.events import WHOLE_SERVER, Arrival, Event, Receipt
from regulars.memory.groups import Group
from regulars.memory.participants import Person
from regulars.memory.presence import Roster
from regulars.memory.scenes import Stage
from regulars.memory.servers import Server
from regulars.postgres.database import Link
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
    groups: dict[str, tuple[Roster, Stage, int]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(1 + len(roster.members) + len(roster.leavers) for roster, _, _ in self.groups.values())


@dataclass(slots=True)
class Loaded:
    server: Server
    snapshot: Snapshot
    new_npcs: set[str]
    digests: dict[tuple[str, str], int]
    has_session_memory: bool  # Looked up only for a batch with a `quit` or a `shutdown`.


def digest(event_id: str) -> int:
    return int.from_bytes(blake2b(event_id.encode(), digest_size=8).digest(), signed=True)


async def lock_server(link: Link, game: str, server_id: str) -> None:
    await link.execute(SQL["lock_server"], game, server_id)


async def load(link: Link, game: str, server_id: str, events: Sequence[Event], known: Snapshot) -> Loaded:
    """The groups that come from `known` are changed in place, so it is spent unless `save` succeeds."""
    npcs = {event.npc for event in events}
    unknown, held = npcs - known.groups.keys() - {WHOLE_SERVER}, npcs & known.groups.keys()
    may_arrive, staying = _split_people(events, known)
    digests = {(event.npc, event.id): digest(event.id) for event in events if event.id is not None}
    (found,) = await link.fetch(
        SQL["load"],
        *(game, server_id, _array([*unknown, *held]), WHOLE_SERVER in npcs),
        *_arrays([*may_arrive, *staying], 2),
        *_arrays([(npc, number) for (npc, _), number in digests.items()], 2),
        *(known.version, len(unknown), len(may_arrive)),
    )
    version = found["version"] or 0
    snapshot = known if version == known.version else Snapshot(version)

    server, new_npcs = Server({}), set()
    if version:
        server.last_at, server.closed_at, server.quits = found["last_at"], found["closed_at"], found["quits"]
    for npc, exists, settings, state, turn in found["groups"]:
        stored = snapshot.groups.get(npc) or (*from_state(state), turn or 0)
        server.groups[npc] = Group(npc, parse_settings(settings), *stored)
        if not exists:
            new_npcs.add(npc)
    for npc, *person in found["people"]:
        server.groups[npc].people[person[0]] = Person(*person)
    keys = list(digests)
    for position, turn, arrivals in found["receipts"]:
        server.receipts[keys[position - 1]] = Receipt(turn, [Arrival(**each) for each in arrivals or ()])
    return Loaded(server, snapshot, new_npcs, digests, found["has_session_memory"])


async def save(link: Link, game: str, server_id: str, loaded: Loaded, keep_ids: bool) -> bool:
    """Writes nothing, and says so, if someone else has changed this server since it was loaded."""
    server, snapshot = loaded.server, loaded.snapshot
    # Not a count: a restore or a failover can take a count back, to reach the same number by another history.
    next_version = 1 + secrets.randbits(62)
    # In key order, so that two servers with players in common cannot deadlock.
    groups = [server.groups[npc] for npc in sorted(server.touched)]
    saved = await link.fetchval(
        SQL["save"],
        *(game, server_id, snapshot.version, server.alive, server.last_at, server.closed_at, server.quits, keep_ids),
        _array(sorted(loaded.new_npcs & server.touched)),
        *_arrays_and_json([_group_row(group) for group in groups], 4),
        *_arrays_and_json([row for group in groups for row in _people_rows(group)], 8),
        *_arrays([(group.npc, *key, *stay) for group in groups for key, stay in group.stays.items()], 5),
        *_arrays_and_json([row for group in groups for row in _entry_rows(group)], 8),
        *_arrays_and_json(list(_receipt_rows(loaded)), 3),
        next_version,
    )
    if saved:
        snapshot.version = next_version
        snapshot.groups |= {group.npc: (group.roster, group.stage, group.turn) for group in groups}
    return bool(saved)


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


def _group_row(group: Group) -> Row:
    return group.npc, len(group.roster.members), group.turn, group.due_in, to_state(group.roster, group.stage)


def _people_rows(group: Group) -> Iterator[Row]:
    for participant, seen in sorted(group.sightings.items()):
        times = seen.first, seen.last, seen.greeted_at, seen.entered_at
        yield group.npc, participant, *times, seen.visits, seen.interactions, (seen.name, seen.appearance)


def _entry_rows(group: Group) -> Iterator[Row]:
    for type, turn, scene, at, participant, body, audience, private_to in group.entries:
        yield group.npc, type, turn, scene, at, participant, audience and _array(audience), private_to, body


def _receipt_rows(loaded: Loaded) -> Iterator[Row]:
    for event in loaded.server.applied:
        if event.id is not None:
            turn, arrivals = loaded.server.receipts[event.npc, event.id]
            yield event.npc, loaded.digests[event.npc, event.id], turn, arrivals
