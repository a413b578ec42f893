"""Saves batches in one statement, which has a part for each table that they have rows for.

To have a feature's rows saved in the same commit:

1. Create a composite type in a migration, and a `TypedDict` with the same fields. One of them is `server`.
2. Write one `insert`, `update` or `delete` that reads `{rows} r`. $1 is the game.
3. Add a `RowKind` to `ROW_KINDS`. A kind with no rows is left out of the statement, so it costs nothing.

Rows are made with their shortest keys first. That is the order of jsonb, so PostgreSQL need not sort them.
"""

import math
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, TypedDict

import orjson

from regulars.memory.events import Arrival
from regulars.postgres import moderation
from regulars.postgres.company import ties
from regulars.postgres.database import Connection
from regulars.postgres.groups import to_state
from regulars.postgres.ingest.batches import Batch, receipt_key
from regulars.postgres.sql import statements

SQL = statements(__file__)
_ASSUMED_SERVER = SQL["assumed_server"].replace("{has_recent_concerns}", moderation.SQL["has_recent_concerns"])


class ServerRow(TypedDict):
    server: str
    version: int
    alive: bool
    last_at: float
    closed_at: float
    quits: dict[str, float]


class NpcRow(TypedDict):
    npc: str
    server: str


class GroupRow(TypedDict):
    server: str
    npc: str
    members: int
    turn: int
    due_in: float | None
    state: dict[str, Any]


class PersonRow(TypedDict):
    npc: str
    participant: str
    server: str
    name: str
    appearance: str | None
    first_met: float
    last_seen: float
    greeted_at: float | None
    entered_at: float | None
    visits: int
    interactions: int


class StayRow(TypedDict):
    server: str
    npc: str
    participant: str
    first_turn: int
    last_turn: int | None
    at: float


class EntryRow(TypedDict):
    server: str
    npc: str
    type: str
    turn: int
    scene: int
    at: float
    participant: str | None
    body: dict[str, Any]
    audience: str | None  # An array literal.
    private_to: str | None


class ReceiptRow(TypedDict):
    server: str
    npc: str
    key: int
    turn: int | None
    arrivals: list[dict[str, Any]] | None
    for_good: bool


class GossipRow(TypedDict):
    server: str
    npc: str
    turn: int
    other: str
    at: float


class QuitRow(TypedDict):
    server: str
    participant: str | None
    at: float


class RowKind(NamedTuple):
    """What batches write to one table. Rows are written only for the servers that are saved."""

    statement: str
    sql_type: str  # The composite type's name in SQL.
    row: type
    rows_of: Callable[[Batch], Iterable[Mapping[str, Any]]]
    shared_key: tuple[str, ...] = ()  # For rows that several servers share: locking in key order prevents deadlocks.


def _npcs(batch: Batch) -> Iterator[NpcRow]:
    return ({"npc": npc, "server": batch.server_id} for npc in batch.new_npcs & batch.server.touched)


def _groups(batch: Batch) -> Iterator[GroupRow]:
    for group in batch.groups_changed:
        yield {
            "npc": group.npc,
            "turn": group.turn,
            "state": to_state(group.roster, group.stage),
            "due_in": group.due_in,
            "server": batch.server_id,
            "members": len(group.roster.members),
        }


def _people(batch: Batch) -> Iterator[PersonRow]:
    for group in batch.groups_changed:
        for participant, seen in group.sightings.items():
            yield {
                "npc": group.npc,
                "name": seen.name,
                "server": batch.server_id,
                "visits": seen.visits,
                "first_met": seen.first,
                "last_seen": seen.last,
                "appearance": seen.appearance,
                "entered_at": seen.entered_at,
                "greeted_at": seen.greeted_at,
                "participant": participant,
                "interactions": seen.interactions,
            }


def _stays(batch: Batch) -> Iterator[StayRow]:
    for group in batch.groups_changed:
        for (participant, first_turn), stay in group.stays.items():
            yield {
                "at": stay.at,
                "npc": group.npc,
                "server": batch.server_id,
                "last_turn": stay.last_turn,
                "first_turn": first_turn,
                "participant": participant,
            }


def _entries(batch: Batch) -> Iterator[EntryRow]:
    for group in batch.groups_changed:
        for type, turn, scene, at, participant, body, audience, private_to in group.entries:
            heard = _array_literal(audience) if audience else None
            yield {
                "at": at,
                "npc": group.npc,
                "body": body,
                "turn": turn,
                "type": type,
                "scene": scene,
                "server": batch.server_id,
                "audience": heard,
                "private_to": private_to,
                "participant": participant,
            }


def _receipts(batch: Batch) -> Iterator[ReceiptRow]:
    for event in batch.server.applied:
        if event.id is not None:
            turn, arrivals = batch.server.receipts[event.npc, event.id]
            stored = list(map(_stored_arrival, arrivals)) if arrivals else None
            key = receipt_key(batch.server_id, event.id)
            yield {
                "key": key,
                "npc": event.npc,
                "turn": turn,
                "server": batch.server_id,
                "arrivals": stored,
                "for_good": batch.keep_ids,
            }


def _ties(batch: Batch) -> Iterator[ties.TieRow]:
    for group in batch.groups_changed:
        yield from ties.tie_rows(group.npc, batch.server_id, group.bonds.added)


def _gossip(batch: Batch) -> Iterator[GossipRow]:
    for group in batch.groups_changed:
        for (turn, other), at in group.gossip.items():
            yield {"at": at, "npc": group.npc, "turn": turn, "other": other, "server": batch.server_id}


def _past_quits(batch: Batch) -> Iterator[QuitRow]:
    for participant, at in batch.server.past_quits.items():
        if at > batch.server.closed_at:
            yield {"at": at, "server": batch.server_id, "participant": participant}


def _shutdowns(batch: Batch) -> Iterator[QuitRow]:
    if not batch.server.alive:
        yield {"at": batch.server.closed_at, "server": batch.server_id, "participant": None}


def _stored_arrival(arrival: Arrival) -> dict[str, Any]:
    return {
        "id": arrival.id,
        "name": arrival.name,
        "greet": arrival.greet,
        "away_s": arrival.away_s,
        "npc_id": arrival.npc_id,
        "visits": arrival.visits,
        "event_id": arrival.event_id,
        "first_meeting": arrival.first_meeting,
    }


def _array_literal(ids: Sequence[str]) -> str:
    """Write ids as a PostgreSQL array literal, whose quoting is that of JSON."""
    return "{" + orjson.dumps(ids).decode()[1:-1] + "}"


ROW_KINDS = (
    RowKind(SQL["npcs"], "regulars.npc_row", NpcRow, _npcs, ("npc",)),
    RowKind(SQL["groups"], "regulars.group_row", GroupRow, _groups),
    RowKind(SQL["people"], "regulars.person_row", PersonRow, _people, ("npc", "participant")),
    RowKind(SQL["stays"], "regulars.stay_row", StayRow, _stays),
    RowKind(SQL["entries"], "regulars.entry_row", EntryRow, _entries),
    RowKind(SQL["receipts"], "regulars.receipt_row", ReceiptRow, _receipts),
    RowKind(ties.ADD, "regulars.tie_row", ties.TieRow, _ties, ("npc", "participant", "other")),
    RowKind(SQL["gossip"], "regulars.gossip_row", GossipRow, _gossip),
    RowKind(SQL["past_quits"], "regulars.quit_row", QuitRow, _past_quits),
    RowKind(SQL["shutdowns"], "regulars.quit_row", QuitRow, _shutdowns),
)


async def save(
    connection: Connection, game: str, batches: Sequence[Batch], *, lock_wait_s: float | None = None
) -> list[Batch]:
    """Return the batches that it wrote: those whose server nobody has changed since they were loaded.

    No two may be of one server, or have `people_changed` in common. One that is assumed must be alone.
    """
    # Versions are random, since after a restore or a failover a counter could reach the same number twice.
    change = 1 + secrets.randbits(62)
    batches = sorted(batches, key=lambda batch: batch.server_id)
    parts = {place: rows for place, kind in enumerate(ROW_KINDS) if (rows := _encoded(kind, batches))}
    servers = [_server(batch, change) for batch in batches]
    assumed = _assumptions(*batches) if batches[0].is_assumed else ()
    given = game, servers, change, lock_wait_s and f"{lock_wait_s}s", *assumed
    statement = _statement(_ASSUMED_SERVER if assumed else SQL["servers"], len(given), tuple(parts))
    found = await connection.fetch(statement, *given, *parts.values())
    written = {server for (server,) in found}
    saved = [batch for batch in batches if batch.server_id in written]
    for batch in saved:
        batch.update_snapshot(batch.snapshot.version ^ change)
    return saved


def _assumptions(batch: Batch) -> tuple[object, ...]:
    npcs, oldest = list(batch.server.groups), min((event.at for event in batch.events), default=math.inf)
    return batch.server_id, npcs, [batch.snapshot.settings[npc] for npc in npcs], oldest


def _encoded(kind: RowKind, batches: Sequence[Batch]) -> orjson.Fragment | None:
    """Encode all of the batches' rows for one table, or return None if there are none."""
    rows = list(chain.from_iterable(map(kind.rows_of, batches)))
    if kind.shared_key:
        rows.sort(key=itemgetter(*kind.shared_key))
    return orjson.Fragment(orjson.dumps(rows, default=list)) if rows else None


def _server(batch: Batch, change: int) -> ServerRow:
    server, version = batch.server, batch.snapshot.version ^ change
    return {
        "alive": server.alive,
        "quits": server.quits,
        "server": batch.server_id,
        "last_at": server.last_at,
        "version": version,
        "closed_at": server.closed_at,
    }


@cache
def _statement(servers: str, parameters: int, used: tuple[int, ...]) -> str:
    pieces = [f"saved as ({servers})"]
    for number, place in enumerate(used, parameters + 1):
        rows = SQL["rows"].format(number=number, type=ROW_KINDS[place].sql_type)
        pieces.append(f"part{place} as ({ROW_KINDS[place].statement.replace('{rows}', rows)})")
    return f"with {', '.join(pieces)} select server from saved"
