"""All that a game holds on one player."""

from dataclasses import dataclass

from regulars.memory.participants import Person
from regulars.postgres.database import Database, Link
from regulars.postgres.groups import find_people
from regulars.postgres.privacy import erasure, erasure_log
from regulars.postgres.privacy import player_data as store
from regulars.postgres.privacy.player_data import Stay
from regulars.services.documents import JournalEntry, journal_entry
from regulars.services.notes.note_views import NoteView, view
from regulars.services.privacy.erasure import require_player


@dataclass(frozen=True, slots=True)
class HeldByNpc:
    npc_id: str
    profile: Person | None  # None if they were only spoken to, or written about.
    stays: list[Stay]
    notes: list[NoteView]
    entries: list[JournalEntry]


@dataclass(frozen=True, slots=True)
class Dossier:
    player_id: str
    names: list[str]
    last_erased: float | None
    npcs: list[HeldByNpc]


async def dossier(database: Database, game: str, player: str) -> Dossier:
    require_player(player)
    async with database.snapshot() as link:
        npcs = await erasure.whereabouts(link, game, player)
        names = sorted(await erasure.names(link, game, npcs, player))
        erased = (await erasure_log.last_erased(link, game, [player])).get(player)
        held = [await _held_by(link, game, npc, player) for npc in npcs]
    return Dossier(player, names, erased.timestamp() if erased else None, held)


async def _held_by(link: Link, game: str, npc: str, player: str) -> HeldByNpc:
    return HeldByNpc(
        npc,
        (await find_people(link, game, npc, [player])).get(player),
        await store.stays(link, game, npc, player),
        [view(note) for note in await store.notes(link, game, npc, player)],
        [journal_entry(row) for row in await store.entries(link, game, npc, player)],
    )
