"""Lore that one NPC tells only to players who have earned it, written without a cast file."""

import asyncio

from regulars.errors import Problem
from regulars.memory.notes.lore import Passage, passages
from regulars.memory.records.conditions import Condition
from regulars.memory.records.news import EVERY_NPC
from regulars.postgres.database import Connection, Database
from regulars.postgres.records import lore
from regulars.postgres.records.lore import Knower
from regulars.postgres.records.news import lock_news, refresh_blocks
from regulars.services.admin.cast import TITLE
from regulars.services.admin.lore_views import known_within
from regulars.services.npcs import change_settings_within
from regulars.services.records.lore import LoreTitle, check_room


async def set_lore(
    database: Database, game: str, npc: str, title: str, text: str, when: Condition, *, dry_run: bool
) -> LoreTitle:
    """Replace the lore that an NPC has under this title."""
    wanted = [Passage(each, when=when) for each in await asyncio.to_thread(passages, text)]
    if not wanted:
        raise Problem("bad_request", "text should have some words.")

    async def work(connection: Connection) -> LoreTitle:
        await _take_out(connection, game, npc, title)
        await change_settings_within(connection, game, npc, {})  # This creates the NPC if it is new.
        known, notes = await known_within(connection, game, npc), await lore.taught_to(connection, game, npc)
        free = {note.text for note in notes} | {each.text for each in known if not each.when}
        if any(each.text in free for each in wanted):
            raise Problem("bad_request", "text is lore that this NPC may tell anyone already. Remove that first.")
        check_room(len(wanted) + sum(each.npc_id == npc for each in known), "an NPC")
        await lore.add_lore(connection, game, Knower(npc), title, wanted)
        await refresh_blocks(connection, game, [EVERY_NPC])
        return LoreTitle.of(title, wanted, "")

    return await database.atomically(work, dry_run=dry_run)


async def remove_lore(database: Database, game: str, npc: str, title: str, *, dry_run: bool) -> LoreTitle:
    async def work(connection: Connection) -> LoreTitle:
        if not (removed := await _take_out(connection, game, npc, title)):
            raise Problem("unknown_lore", f"{npc} has no earned lore with the title {title}.", 404)
        await refresh_blocks(connection, game, [EVERY_NPC])
        return LoreTitle.of(title, removed, "")

    return await database.atomically(work, dry_run=dry_run)


async def _take_out(connection: Connection, game: str, npc: str, title: str) -> list[Passage]:
    if title == TITLE:
        raise Problem("bad_request", "title is that of the cast file's lore. Change the file, and apply it.")
    await lock_news(connection, game)
    held = (await lore.read_library(connection, game, [npc])).get(Knower(npc), {}).get(title, [])
    await lore.delete_lore(connection, game, Knower(npc), title, held)
    return held
