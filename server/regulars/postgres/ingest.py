"""A batch takes two statements: one reads all that it can touch, and one writes all that it changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import orjson

from regulars.memory.events import WHOLE_SERVER, Arrival, Event, Receipt
from regulars.memory.groups import Group
from regulars.memory.participants import Person
from regulars.memory.servers import Server
from regulars.postgres.database import Link
from regulars.postgres.groups import from_state, parse_settings, to_state
from regulars.postgres.sql import statements

SQL = statements(__file__)
Row = tuple[Any, ...]


@dataclass(slots=True)
class Loaded:
    server: Server
    version: int
    new_npcs: set[str]
    digests: dict[tuple[str, str], int]
    has_session_memory: bool  # Looked up only for a batch with a `quit` or a `shutdown`.


def digest(event_id: str) -> int:
    return int.from_bytes(blake2b(event_id.encode(), digest_size=8).digest(), signed=True)


async def lock_server(link: Link, game: str, server_id: str) -> None:
    await link.execute(SQL["lock_server"], game, server_id)


async def load(link: Link, game: str, server_id: str, events: Sequence[Event]) -> Loaded:
    npcs = {event.npc for event in events}
    named = {(event.npc, who.id) for event in events if event.type != "leave" for who in event.people}
    digests = {(event.npc, event.id): digest(event.id) for event in events if event.id is not None}
    (found,) = await link.fetch(
        SQL["load"],
        *(game, server_id, _array(list(npcs - {WHOLE_SERVER})), WHOLE_SERVER in npcs),
        *_arrays(list(named), 2),
        *_arrays([(npc, number) for (npc, _), number in digests.items()], 2),
    )

    server, new_npcs = Server({}), set()
    if found["version"]:
        server.last_at, server.closed_at, server.quits = found["last_at"], found["closed_at"], found["quits"]
    for npc, is_known, settings, state, turn in found["groups"]:
        server.groups[npc] = Group(npc, parse_settings(settings), *from_state(state), turn or 0)
        if not is_known:
            new_npcs.add(npc)
    for npc, *person in found["people"]:
        server.groups[npc].people[person[0]] = Person(*person)
    keys = list(digests)
    for position, turn, arrivals in found["receipts"]:
        server.receipts[keys[position - 1]] = Receipt(turn, [Arrival(**each) for each in arrivals or ()])
    return Loaded(server, found["version"] or 0, new_npcs, digests, found["has_session_memory"])


async def save(link: Link, game: str, server_id: str, loaded: Loaded, keep_ids: bool) -> bool:
    """Writes nothing, and says so, if someone else has changed this server since it was loaded."""
    server = loaded.server
    # In key order, so that two servers with players in common cannot deadlock.
    groups = [server.groups[npc] for npc in sorted(server.touched)]
    saved = await link.fetchval(
        SQL["save"],
        *(game, server_id, loaded.version, server.alive, server.last_at, server.closed_at, server.quits, keep_ids),
        _array(sorted(loaded.new_npcs & server.touched)),
        *_arrays_and_json([_group_row(group) for group in groups], 4),
        *_arrays_and_json([row for group in groups for row in _people_rows(group)], 8),
        *_arrays([(group.npc, *key, *stay) for group in groups for key, stay in group.stays.items()], 5),
        *_arrays_and_json([row for group in groups for row in _entry_rows(group)], 8),
        *_arrays_and_json(list(_receipt_rows(loaded)), 3),
    )
    return bool(saved)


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
