"""A game's NPCs, groups and players, a page at a time. `next` is the `after` of the next page, or None at the end."""

from dataclasses import dataclass
from typing import Any

from regulars.postgres.admin import directory as store
from regulars.postgres.admin.directory import GroupSummary, NpcFilter, NpcSummary, PlayerSummary
from regulars.postgres.database import Database
from regulars.postgres.games import games
from regulars.postgres.totals import close_groups
from regulars.services.admin.similar_ids import find_similar_ids
from regulars.services.jobs import Job


@dataclass(frozen=True, slots=True)
class NpcPage:
    npcs: list[NpcSummary]
    next: str | None
    similar_ids: list[list[str]]  # Over all pages: the ids that differ only by case or spaces.


@dataclass(frozen=True, slots=True)
class GroupPage:
    groups: list[GroupSummary]
    next: str | None


@dataclass(frozen=True, slots=True)
class PlayerPage:
    players: list[PlayerSummary]
    next: str | None


async def list_npcs(database: Database, game: str, /, after: str = "", limit: int = 100, **only: Any) -> NpcPage:
    """List NPCs. `only` has fields of `NpcFilter`."""
    async with database.connection() as connection:
        await close_groups(connection, game)  # So that the list stays quick also where no worker runs.
        found = await store.npcs(connection, game, after, limit + 1, NpcFilter(**only))
    next = found[limit - 1].id if len(found) > limit else None
    return NpcPage(found[:limit], next, await find_similar_ids(database, game))


def closing_groups(database: Database) -> Job:
    async def step() -> bool:
        async with database.connection() as connection:
            return any([await close_groups(connection, game.id) for game in await games(connection, None)])

    return Job("closing groups", step, idle_s=60)


async def list_groups(
    database: Database, game: str, npc: str, after: str = "", limit: int = 100, recent: bool = False, all: bool = False
) -> GroupPage:
    """List an NPC's groups. `recent` gives one page of those that changed last, and `all` adds the empty ones."""
    found = await database.call(store.groups, game, npc, after, limit + 1, recent=recent, empty_too=all)
    return GroupPage(found[:limit], found[limit - 1].server_id if len(found) > limit and not recent else None)


async def list_players(
    database: Database,
    game: str,
    npc: str | None = None,
    search: str = "",
    after: str = "",
    limit: int = 100,
    recent: bool = False,
) -> PlayerPage:
    """List players. `search` is a UserId or a part of a name, and `recent` gives one page of those seen last."""
    async with database.snapshot() as connection:
        found = await store.players(connection, game, npc, search.strip(), after, limit + 1, recent=recent)
    return PlayerPage(found[:limit], found[limit - 1].id if len(found) > limit and not recent else None)
