"""A batch of one server's events, and the one statement that reads all that some batches can touch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from hashlib import blake2b, sha256
from typing import NamedTuple

from asyncpg import Record

from regulars.errors import Problem
from regulars.memory.company.company import Company
from regulars.memory.events import WHOLE_SERVER, Arrival, Event, EventReceipt
from regulars.memory.groups.group import Group
from regulars.memory.groups.presence import NEVER, Roster
from regulars.memory.groups.scenes import Stage
from regulars.memory.groups.servers import Server
from regulars.memory.participants import Person, as_participant, is_player
from regulars.postgres import moderation
from regulars.postgres.company.ties import company_sql, to_companies
from regulars.postgres.database import Connection
from regulars.postgres.groups import from_state, parse_settings
from regulars.postgres.sql import statements

SQL = statements(__file__)
_LOAD = (
    SQL["load"]
    .replace("{company}", company_sql("unnest($3::text[], $4::text[])"))
    .replace("{has_recent_concerns}", moderation.SQL["has_recent_concerns"])
)
NO_VERSION = -1
Pair = tuple[str, str]  # An NPC and a participant.


@dataclass(slots=True)
class Snapshot:
    """Groups as this process last wrote them. Used only while the server's row still has this version."""

    version: int = NO_VERSION
    last_at: float = math.inf
    groups: dict[str, tuple[Roster, Stage, int]] = field(default_factory=dict)
    # The settings that the next batch may assume. Empty if another process posts for the server, or it has concerns.
    settings: dict[str, str] = field(default_factory=dict)
    quits: dict[str, float] = field(default_factory=dict)
    closed_at: float = NEVER

    @property
    def size(self) -> int:
        return sum(1 + len(roster.members) + len(roster.leavers) for roster, _, _ in self.groups.values())


@dataclass
class Batch:
    """One server's events. `load` fills in the rest."""

    server_id: str
    events: Sequence[Event]
    # Applying events changes it in place, so it is valid again only once the batch is saved.
    snapshot: Snapshot = field(default_factory=Snapshot)
    keep_ids: bool = False  # Whether its event ids are remembered for good.
    server: Server = field(init=False)
    is_assumed: bool = False  # Whether `assume` filled it in, so that `save` must check what was assumed.
    new_npcs: set[str] = field(default_factory=set)
    looked_up: list[tuple[str, str]] = field(init=False)  # The NPCs and ids of the events that may be duplicates.
    has_session_memory: bool = False  # Looked up only for a batch with a `quit` or a `shutdown`.
    predates_an_erasure: bool = False  # Whether an event is older than the game's last erasure.
    has_concerns: bool = False
    has_records: bool = False  # Whether one of those who may arrive has a record.

    @cached_property
    def groups_changed(self) -> list[Group]:
        """Return the groups that the events changed, in key order. Call this only after they are applied."""
        return [self.server.groups[npc] for npc in sorted(self.server.touched)]

    @property
    def people_changed(self) -> set[Pair]:
        return {(group.npc, id) for group in self.groups_changed for id in (*group.sightings, *group.bonds.added)}

    def update_snapshot(self, version: int) -> None:
        self.snapshot.version, self.snapshot.last_at = version, self.server.last_at
        self.snapshot.closed_at, self.snapshot.quits = self.server.closed_at, self.server.quits
        for group in self.groups_changed:
            self.snapshot.groups[group.npc] = group.roster, group.stage, group.turn


class BatchLookup(NamedTuple):
    """What to read for one batch. While its snapshot holds, only the first `*_lacking` groups and people are read."""

    server: str
    version: int
    has_departure: bool
    npcs: list[str]
    groups_lacking: int
    people_npcs: list[str]
    people: list[str]
    people_lacking: int
    receipt_npcs: list[str]
    receipt_keys: list[int]


def receipt_key(server_id: str, event_id: str) -> int:
    """Hash an event's id, because receipts outlive erasure and an id can hold a player's.

    The result is a stored format.
    """
    return int.from_bytes(blake2b(event_id.encode(), digest_size=8).digest(), signed=True) ^ _server_key(server_id)


@lru_cache(maxsize=64)  # Each of a batch's events needs it.
def _server_key(server_id: str) -> int:
    return int.from_bytes(sha256(server_id.encode()).digest()[:8], signed=True)


async def lock_server(connection: Connection, game: str, server_id: str) -> None:
    await connection.execute(SQL["lock_server"], game, server_id)


def assume(batch: Batch) -> bool:
    """Fill in a batch from its snapshot, with no statement. Return False if it needs more, as an arrival does."""
    known, npcs = batch.snapshot, {event.npc for event in batch.events}
    if not (known.settings and npcs <= known.settings.keys()):
        return False
    lookup = _lookup(batch)
    if lookup.groups_lacking or lookup.people_lacking or lookup.receipt_keys:
        return False
    groups = {npc: Group(npc, parse_settings(known.settings[npc]), *known.groups[npc]) for npc in npcs}
    batch.server = Server(groups, last_at=known.last_at, closed_at=known.closed_at, quits=known.quits)
    batch.is_assumed = True
    return True


async def load(connection: Connection, game: str, batches: Sequence[Batch]) -> None:
    arriving = [_arriving(batch) for batch in batches]
    npcs, players = ([pair[place] for pairs in arriving for pair in pairs] for place in (0, 1))
    if not (rows := await connection.fetch(_LOAD, game, [_lookup(batch) for batch in batches], npcs, players)):
        raise Problem("wrong_key", "The game of this key has just been deleted.", 401)
    for found in rows:
        _fill_in(batches[found["position"] - 1], found)
    companies = to_companies(next(filter(None, (found["company"] for found in rows)), None))
    for batch, pairs in zip(batches, arriving, strict=True):
        for npc, player in pairs:
            batch.server.groups[npc].bonds.stored[player] = companies.get((npc, player), Company())


def _arriving(batch: Batch) -> set[Pair]:
    """Find the players who are named and not known to be members already."""
    known = batch.snapshot.groups
    return {
        (event.npc, who.id)
        for event in batch.events
        if event.type in ("enter", "roster", "chat", "action")
        for who in event.people
        if not (event.npc in known and who.id in known[event.npc][0].members) and is_player(who.id)
    }


def _lookup(batch: Batch) -> BatchLookup:
    npcs, known = {event.npc for event in batch.events}, batch.snapshot
    unknown, held = npcs - known.groups.keys() - {WHOLE_SERVER}, npcs & known.groups.keys()
    may_arrive, staying = _split_people(batch.events, known)
    # Skip the lookup for an event newer than all before it. If it is a duplicate after all, `save` fails on its
    # receipt's key.
    batch.looked_up = [(each.npc, each.id) for each in batch.events if each.id and each.at <= known.last_at]
    people = [*may_arrive, *staying]
    return BatchLookup(
        server=batch.server_id,
        version=known.version,
        has_departure=WHOLE_SERVER in npcs and any(event.is_departure for event in batch.events),
        npcs=[*unknown, *held],
        groups_lacking=len(unknown),
        people_npcs=[npc for npc, _ in people],
        people=[participant for _, participant in people],
        people_lacking=len(may_arrive),
        receipt_npcs=[npc for npc, _ in batch.looked_up],
        receipt_keys=[receipt_key(batch.server_id, id) for _, id in batch.looked_up],
    )


def _fill_in(batch: Batch, found: Record) -> None:
    if (version := found["version"] or 0) != batch.snapshot.version:
        batch.snapshot = Snapshot(version)
    elif found["has_concerns"]:
        batch.snapshot.settings.clear()
    else:
        batch.snapshot.settings |= {npc: settings for npc, _, settings, *_ in found["groups"]}
    batch.server = server = Server({})
    batch.new_npcs, batch.has_session_memory = set(), found["has_session_memory"]
    batch.has_records, last_erasure = found["has_records"], found["last_erasure"]
    batch.predates_an_erasure = bool(last_erasure) and any(event.at < last_erasure for event in batch.events)
    batch.has_concerns = found["has_concerns"]
    if version:
        server.last_at, server.closed_at, server.quits = found["last_at"], found["closed_at"], found["quits"]
    for npc, exists, settings, state, turn in found["groups"]:
        stored = batch.snapshot.groups.get(npc) or (*from_state(state), turn or 0)
        server.groups[npc] = Group(npc, parse_settings(settings), *stored)
        if not exists:
            batch.new_npcs.add(npc)
    for npc, participant, name, first_met, last_seen, visits, interactions, greeted_at in found["people"]:
        person = Person(participant, name, first_met, last_seen, visits, interactions, greeted_at=greeted_at)
        server.groups[npc].people[participant] = person
    for position, turn, arrivals in found["receipts"]:
        server.receipts[batch.looked_up[position - 1]] = EventReceipt(
            turn, [Arrival(**each) for each in arrivals or ()]
        )


def _split_people(events: Sequence[Event], known: Snapshot) -> tuple[set[Pair], set[Pair]]:
    """Split the people named into those who may begin a visit, whose record is needed, and those who stay members."""
    named = {(event.npc, who.id) for event in events if event.type != "leave" for who in event.people if event.npc}
    named -= {(npc, as_participant(npc)) for npc, _ in named}  # An NPC is never a member of its own group.
    if any(event.is_departure for event in events):
        return named, set()
    swapped = {event.npc for event in events if event.type == "roster"}
    staying = {
        (npc, participant)
        for npc, participant in named
        if npc in known.groups and npc not in swapped and participant in known.groups[npc][0].members
    }
    staying -= {(event.npc, event.who.id) for event in events if event.type == "leave"}
    return named - staying, staying
