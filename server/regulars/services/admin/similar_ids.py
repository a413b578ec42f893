"""Finds NPC ids that are probably one id, typed in two ways."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from regulars.postgres.admin import npc_jobs as store
from regulars.postgres.database import Database


def similar_ids(ids: Iterable[str]) -> list[list[str]]:
    """Return the sets of ids that differ only by case or spaces, or by how Unicode spells a letter."""
    alike = defaultdict(list)
    for id in ids:
        alike["".join(unicodedata.normalize("NFKC", id).split()).casefold()].append(id)
    return [each for each in alike.values() if len(each) > 1]


def merge_advice(ids: list[str]) -> str:
    listed = " and ".join(f'"{id}"' for id in ids)
    return f"The NPCs {listed} differ only by case or spaces. If they are one, `regulars npcs merge` joins them."


async def find_similar_ids(database: Database, game: str) -> list[list[str]]:
    return similar_ids(await database.call(store.typed_ids, game))
