"""Concerns, as the game and its moderators are told of them."""

from dataclasses import dataclass

from regulars.errors import Problem
from regulars.memory.company.company import Named
from regulars.memory.screening.marks import ConcernKind, ConcernState, with_concern_state
from regulars.postgres import moderation as store
from regulars.postgres.database import Database
from regulars.postgres.journal import entry_id
from regulars.postgres.moderation import StoredConcern
from regulars.services.npcs import read_settings
from regulars.services.screening.moderation import edit_line


@dataclass(frozen=True, slots=True)
class Concern:
    id: int  # The ref of its line.
    npc_id: str
    server_id: str
    who: Named
    kind: ConcernKind
    at: float
    text: str
    state: ConcernState


@dataclass(frozen=True, slots=True)
class ConcernPage:
    concerns: list[Concern]
    next: int | None


@dataclass(frozen=True, slots=True)
class ConcernNotice:
    """For a game server, so it has none of the player's words."""

    event_id: str
    npc_id: str
    id: str  # The player's.
    kind: ConcernKind
    help_text: str


async def list_concerns(
    database: Database, game: str, after: int, limit: int, state: ConcernState | None
) -> ConcernPage:
    found = await database.call(store.concerns_after, game, after, state, limit + 1)
    return ConcernPage(list(map(_view, found[:limit])), found[limit - 1].ref if len(found) > limit else None)


async def set_state(database: Database, game: str, id: int, state: ConcernState) -> Concern:
    """Mark a concern. A mistaken one becomes an ordinary line."""
    found = await database.call(store.concerns_after, game, id - 1, None, 1)
    if not found or (concern := found[0]).ref != id:
        raise Problem("unknown_concern", f"The game has no concern {id}. Its line may have been erased.", 404)
    await edit_line(database, game, concern.npc, id, lambda body: with_concern_state(body, state))
    return _view(concern._replace(body=with_concern_state(concern.body, state)))


async def notices_for(database: Database, game: str, server: str) -> list[ConcernNotice]:
    async with database.connection() as connection:
        found = await store.recent_concerns(connection, game, server)
        settings = {npc: await read_settings(connection, game, npc) for npc in {each.npc for each in found}}
    return [
        ConcernNotice(entry_id(ref, body), npc, player, body["concern"]["kind"], settings[npc].help_text)
        for ref, npc, _, player, _, body in found
    ]


def _view(stored: StoredConcern) -> Concern:
    ref, npc, server, player, at, body = stored
    kind, state = body["concern"]["kind"], body["concern"]["state"]
    return Concern(ref, npc, server, Named(id=player, name=body["name"]), kind, at, body["text"], state)
