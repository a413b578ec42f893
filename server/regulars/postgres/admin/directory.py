"""Lists of a game's NPCs, groups and players."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from asyncpg import Record

from regulars.memory.audience import Discretion
from regulars.postgres.admin.line_search import MOST_SCANNED
from regulars.postgres.admin.patterns import containing
from regulars.postgres.database import Connection
from regulars.postgres.groups import from_state, parse_settings
from regulars.postgres.sql import statements

SQL = statements(__file__)


@dataclass(frozen=True, slots=True)
class NpcSummary:
    id: str
    name: str | None
    discretion: Discretion
    memory_span: str
    voice: str | None
    live_groups: int
    present: int
    known: int  # The players that it has met, and up to 100 NPCs.
    turns: int
    pending_turns: int
    created: float
    changed: float | None
    template: str | None
    owner: str | None
    circles: list[str]
    spawned: bool  # The game gave it a template or an owner, and it has no settings of its own.
    followers: int  # The NPCs whose template it is, counted up to 100.


class NpcFilter(NamedTuple):
    spawned: bool | None = None
    template: str | None = None
    owner: str | None = None


@dataclass(frozen=True, slots=True)
class Present:
    id: str
    name: str
    since: float


@dataclass(frozen=True, slots=True)
class GroupSummary:
    server_id: str
    members: list[Present]
    status: dict[str, Any]
    scene: int
    emptied_at: float | None
    turns: int
    pending_turns: int
    failures: int
    changed: float


@dataclass(frozen=True, slots=True)
class PlayerSummary:
    id: str
    name: str
    npcs: list[str]
    first_met: float
    last_seen: float
    visits: int
    interactions: int


async def npcs(connection: Connection, game: str, after: str, limit: int, only: NpcFilter) -> list[NpcSummary]:
    # Only the conditions in use are written, so that the planner can take their partial indexes.
    values = {column: value for column in ("template", "owner") if (value := getattr(only, column)) is not None}
    conditions = [f"and {column} = ${number}" for number, column in enumerate(values, 4)]
    conditions += {None: [], True: ["and is_spawned"], False: ["and not is_spawned"]}[only.spawned]
    statement = SQL["npcs"].format(conditions=" ".join(conditions))
    return [_to_npc(row) for row in await connection.fetch(statement, game, after, limit, *values.values())]


async def groups(
    connection: Connection, game: str, npc: str, after: str, limit: int, *, recent: bool, empty_too: bool
) -> list[GroupSummary]:
    return [_to_group(row) for row in await connection.fetch(SQL["groups"], game, npc, after, limit, recent, empty_too)]


async def players(
    connection: Connection, game: str, npc: str | None, search: str, after: str, limit: int, *, recent: bool
) -> list[PlayerSummary]:
    of_npc = "$2::text is null" if npc is None else "npc = $2"
    statement = SQL["players_by_time" if recent else "players_by_id"].format(of_npc=of_npc)
    ids = [row[0] for row in await connection.fetch(statement, game, npc, after, limit, search, containing(search))]
    if npc and search and recent and len(ids) < limit:
        renamed = await connection.fetch(SQL["once_called"], game, npc, containing(search), MOST_SCANNED, limit)
        ids = list(dict.fromkeys([*ids, *(row[0] for row in renamed)]))[:limit]
    return [PlayerSummary(*row) for row in await connection.fetch(SQL["players"].format(of_npc=of_npc), game, npc, ids)]


def _to_npc(row: Record) -> NpcSummary:
    npc, stored, *_ = row
    settings = parse_settings(stored)
    counts = ("live_groups", "present", "known", "turns", "pending_turns", "created", "changed", "followers")
    own = ("name", "discretion", "memory_span", "voice", "template", "owner", "circles")
    fields = {name: row[name] for name in counts} | {name: getattr(settings, name) for name in own}
    return NpcSummary(npc, spawned=row["is_spawned"], **fields)


def _to_group(row: Record) -> GroupSummary:
    server, state, *progress = row
    roster, stage = from_state(state)
    members = [Present(id, member.name, member.since) for id, member in roster.members.items()]
    return GroupSummary(server, members, stage.status, stage.scene, stage.emptied_at, *progress)
