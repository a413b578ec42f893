"""The state of each NPC's link to Letta. Whoever holds its lease may change the agent and its blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from asyncpg import Record

from regulars.memory.audience import Hearing
from regulars.memory.npcs import NpcSettings
from regulars.memory.voice.exposure import ANY_SESSION, Exposure
from regulars.postgres.database import Connection
from regulars.postgres.groups import parse_settings
from regulars.postgres.sql import statements

SQL = statements(__file__)
_WITH_WANTED = f"with wanted as ({SQL['wanted']})"


class LeaseLost(Exception):
    """Another pass, or an erasure, has taken over."""


@dataclass(slots=True)
class LinkState:
    game: str
    npc: str
    lease: UUID | None
    agent: str | None
    made_as: str | None  # Of an agent that Regulars made: a digest of its model and prompt.
    blocks: list[str]
    unsettled: bool  # A write to the blocks may still be on its way to Letta.
    recompile: bool  # Letta's other conversations still show the old blocks.
    exposure: Exposure | None  # Whose memories the blocks hold. None if that is not known.
    players: list[str]
    announced_server: str | None
    announced: list[str]
    failures: int

    @property
    def key(self) -> tuple[str, str, UUID | None]:
        return self.game, self.npc, self.lease


class Wanted(NamedTuple):
    settings: NpcSettings
    epoch: int
    live_servers: list[str]  # At most two are read, which is enough to tell one from several.
    fingerprint: str


def exposure_json(exposure: Exposure) -> dict[str, Any]:
    hearings = [each.as_json() for each in exposure.hearings]
    return {
        "servers": exposure.servers,
        "hearings": hearings,
        "subjects": exposure.subjects,
        "sessions": exposure.sessions,
    }


def exposure_of(row: Record) -> Exposure:
    stored = row["exposure"]
    hearings = tuple(map(Hearing.from_json, stored.get("hearings", ())))
    servers, subjects = (frozenset(stored.get(name, ())) for name in ("servers", "subjects"))
    sessions = frozenset(stored.get("sessions", [ANY_SESSION] if servers else []))
    return Exposure(servers, hearings, subjects, frozenset(row["players"]), sessions)


def _state(row: Record | None) -> LinkState | None:
    if row is None:
        return None
    fields = {name: row[name] for name in LinkState.__slots__}
    fields["exposure"] = None if row["exposure"] is None else exposure_of(row)
    return LinkState(**fields)


async def look(connection: Connection, game: str, npc: str, has_blocks: bool) -> Wanted:
    row = await connection.fetchrow(_WITH_WANTED + SQL["look"], has_blocks, game, npc)
    return Wanted(parse_settings(row[0]), row[1], row[2], row[3]) if row else Wanted(NpcSettings(), 0, [], "")


async def notice(connection: Connection, has_blocks: bool, quiet_s: float, longest_s: float) -> None:
    for (game,) in await connection.fetch(SQL["games_watched"]):
        await connection.execute(_WITH_WANTED + SQL["notice"], has_blocks, game, quiet_s, longest_s)


async def claim_due(connection: Connection, lease_s: float) -> LinkState | None:
    game = await connection.fetchval(SQL["game_due"])
    return _state(await connection.fetchrow(SQL["claim_due"], game, uuid4(), lease_s)) if game else None


async def claim(connection: Connection, game: str, npc: str, lease_s: float) -> LinkState | None:
    await connection.execute(SQL["ensure"], game, npc)
    return _state(await connection.fetchrow(SQL["claim"], game, npc, uuid4(), lease_s))


async def find(connection: Connection, game: str, npc: str) -> LinkState | None:
    return _state(await connection.fetchrow(SQL["find"], game, npc))


async def save(connection: Connection, state: LinkState) -> None:
    fields = state.agent, state.made_as, state.blocks, state.unsettled, state.recompile
    if not await connection.fetchval(SQL["save"], *state.key, *fields):
        raise LeaseLost


async def take_agent(connection: Connection, state: LinkState, agent: str) -> bool:
    """Save the state, unless another NPC of any game has its agent. Call it in a transaction."""
    await connection.execute(SQL["lock_agent"], agent)
    if await holder_of(connection, agent) not in (None, (state.game, state.npc)):
        return False
    await save(connection, state)
    return True


async def expose(connection: Connection, state: LinkState, exposure: Exposure | None, players: frozenset[str]) -> None:
    if not await connection.fetchval(SQL["expose"], *state.key, exposure and exposure_json(exposure), sorted(players)):
        raise LeaseLost


async def announce(
    connection: Connection, state: LinkState, server: str, present: frozenset[str], pause_s: float
) -> bool:
    return bool(await connection.fetchval(SQL["announce"], state.game, state.npc, server, sorted(present), pause_s))


async def finish(connection: Connection, state: LinkState, fingerprint: str, again_s: float) -> None:
    await connection.execute(SQL["finish"], *state.key, fingerprint, again_s)


async def fail(connection: Connection, state: LinkState, problem: str | None, wait_s: float) -> None:
    await connection.execute(SQL["fail"], *state.key, problem, wait_s)


async def drop(connection: Connection, state: LinkState) -> None:
    await connection.execute(SQL["drop"], *state.key)


async def holder_of(connection: Connection, agent: str) -> tuple[str, str] | None:
    row = await connection.fetchrow(SQL["holder_of"], agent)
    return (row["game"], row["npc"]) if row else None


async def statuses(connection: Connection, has_blocks: bool, game: str, npc: str | None) -> list[Record]:
    return await connection.fetch(_WITH_WANTED + SQL["statuses"], has_blocks, game, npc)


async def known_to_letta(connection: Connection, game: str, npcs: Iterable[str]) -> set[str]:
    return {npc for (npc,) in await connection.fetch(SQL["known_to_letta"], game, list(npcs))}


async def forget(connection: Connection, game: str, npcs: Sequence[str], participant: str, *, everywhere: bool) -> int:
    """Return the number of blocks that held the participant. `everywhere` also has those on other players checked."""
    return sum(row[0] for row in await connection.fetch(SQL["forget"], game, npcs, participant, everywhere))
