"""Who knows which lore, for the console."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from regulars.memory.notes.lore import Passage
from regulars.postgres.admin import cast as store
from regulars.postgres.database import Connection, Database
from regulars.postgres.records import lore
from regulars.postgres.records.lore import Knower, Library
from regulars.services.npcs import read_settings


@dataclass(frozen=True, slots=True)
class LoreItem:
    text: str
    title: str
    when: dict[str, Any] | None
    keywords: list[str]
    always: bool
    npc_id: str | None  # Whose it is. With no circle either, it is the whole game's.
    circle: str | None


@dataclass(frozen=True, slots=True)
class KnownLore:
    lore: list[LoreItem]


@dataclass(frozen=True, slots=True)
class Circle:
    name: str
    npcs: list[str]  # Without those that the game spawned.
    lore: list[LoreItem]


@dataclass(frozen=True, slots=True)
class Circles:
    circles: list[Circle]


async def lore_known_to(database: Database, game: str, npc: str) -> KnownLore:
    """List the lore that an NPC has beside its own notes."""
    async with database.snapshot() as connection:
        return KnownLore(await known_within(connection, game, npc))


async def known_within(connection: Connection, game: str, npc: str) -> list[LoreItem]:
    settings = await read_settings(connection, game, npc)
    npcs = [npc, *filter(None, [settings.template])]
    library = await lore.read_library(connection, game, npcs)
    for note in await lore.taught_to(connection, game, settings.template) if settings.template else ():
        by_title = library.setdefault(Knower(npcs[-1]), {})
        by_title.setdefault(note.details.get("title", ""), []).append(Passage.of_note(note))
    return _items(library, [*map(Knower, npcs), *(Knower("", each) for each in settings.circles), Knower()])


async def list_circles(database: Database, game: str) -> Circles:
    async with database.snapshot() as connection:
        members, library = await store.circle_members(connection, game), await lore.read_library(connection, game, [])
    names = sorted({*members, *(knower.circle for knower in library if knower.circle)})
    return Circles([Circle(name, members.get(name, []), _items(library, [Knower("", name)])) for name in names])


def _items(library: Library, knowers: Iterable[Knower]) -> list[LoreItem]:
    return [
        LoreItem(
            each.text, title, each.marks.get("when"), list(each.keywords), each.always, npc or None, circle or None
        )
        for npc, circle in knowers
        for title, passages in library.get(Knower(npc, circle), {}).items()
        for each in passages
    ]
