"""Lore that is taught once to a circle or to every NPC of a game, those to come included."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from regulars.errors import Problem
from regulars.memory.notes.lore import Passage
from regulars.memory.notes.note import MOST_ON_OWN_SHELF
from regulars.memory.records.news import EVERY_NPC
from regulars.postgres.database import Connection, Database
from regulars.postgres.records import lore as store
from regulars.postgres.records.lore import Knower
from regulars.postgres.records.news import lock_news, refresh_blocks


@dataclass(frozen=True, slots=True)
class Taught:
    added: int
    known: int  # Passages that were known already.
    outdated: int  # Passages taught before under this title that are not in this text.
    retired: int
    notices: list[str] = field(default_factory=list)  # How the file was read.


@dataclass(frozen=True, slots=True)
class LoreTitle:
    title: str
    passages: list[str]
    circle: str | None = None

    @classmethod
    def of(cls, title: str, passages: Sequence[Passage], circle: str) -> "LoreTitle":
        return cls(title, [each.text for each in passages], circle or None)


@dataclass(frozen=True, slots=True)
class GameLore:
    lore: list[LoreTitle]


async def list_lore(database: Database, game: str) -> GameLore:
    library = await database.call(store.read_library, game, [])
    return GameLore([LoreTitle.of(*each, knower.circle) for knower in library for each in library[knower].items()])


async def teach_many(
    database: Database,
    game: str,
    circle: str,
    passages: Sequence[Passage],
    title: str,
    *,
    replacing: bool,
    dry_run: bool,
) -> Taught:
    """Add lore for a circle, or with "" for all NPCs.

    With `replacing`, what was taught under this title and is not among the passages is deleted.
    """
    knower, texts = Knower(circle=circle), {each.text for each in passages}

    async def work(connection: Connection) -> Taught:
        await lock_news(connection, game)
        by_title = (await store.read_library(connection, game, [])).get(knower, {})
        known = {each.text for taught in by_title.values() for each in taught}
        outdated = [each for each in by_title.pop(title, []) if each.text not in texts]
        retired, new = outdated if replacing else [], texts - known
        check_room(len(known | texts) - len(retired), f"the circle {circle}" if circle else "a game")
        await store.delete_lore(connection, game, knower, title, retired)
        await store.add_lore(connection, game, knower, title, passages)
        await refresh_blocks(connection, game, [EVERY_NPC])
        return Taught(len(new), len(texts) - len(new), len(outdated), len(retired))

    return await database.atomically(work, dry_run=dry_run)


async def remove_lore(
    database: Database, game: str, title: str, circle: str = "", *, dry_run: bool = False
) -> LoreTitle:
    async def work(connection: Connection) -> LoreTitle:
        knower = Knower(circle=circle)
        if not (passages := (await store.read_library(connection, game, [])).get(knower, {}).get(title)):
            whose = f"The circle {circle}" if circle else "The game"
            raise Problem("unknown_lore", f"{whose} has no lore with the title {title}. List it to see them.", 404)
        await store.delete_lore(connection, game, knower, title, passages)
        await refresh_blocks(connection, game, [EVERY_NPC])
        return LoreTitle.of(title, passages, circle)

    return await database.atomically(work, dry_run=dry_run)


def check_room(count: int, holder: str) -> None:
    if count > MOST_ON_OWN_SHELF:
        message = f"That would make {count:,} passages of lore, and {holder} holds {MOST_ON_OWN_SHELF:,}. Teach less."
        raise Problem("too_much_lore", message, 413)
