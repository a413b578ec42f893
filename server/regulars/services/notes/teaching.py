"""Teaches a file to one NPC, or to every NPC of a game."""

import asyncio
from dataclasses import replace

from regulars.errors import Problem
from regulars.files.chat_logs import read_for_teaching
from regulars.files.lore import Lore
from regulars.files.text import TextFile
from regulars.memory.npcs import NpcSettings
from regulars.postgres import npcs as npc_store
from regulars.postgres.database import Connection, Database
from regulars.services.notes.admin_notes import add_lore
from regulars.services.npcs import change_settings_within, read_settings
from regulars.services.records.lore import Taught, teach_many


async def teach(
    database: Database,
    game: str,
    npc: str | None,
    file: TextFile,
    title: str,
    *,
    replacing: bool,
    dry_run: bool,
    circle: str = "",
    pinned: bool = False,
) -> Taught:
    """Teach a file to one NPC, or with None to a circle or to all.

    With `replacing`, it takes the place of an earlier one with this title.
    """
    if npc is None:
        lore = await asyncio.to_thread(read_for_teaching, file, [])
        if lore.settings:
            raise Problem(
                "bad_option", f"{file.name} is a character card or an agent, so it is for one NPC. Name the NPC."
            )
        taught = await teach_many(database, game, circle, lore.passages, title, replacing=replacing, dry_run=dry_run)
        return replace(taught, notices=lore.notices)

    name = (await database.call(read_settings, game, npc)).name
    lore = await asyncio.to_thread(read_for_teaching, file, [name or npc, npc])
    passages = [replace(each, always=True) for each in lore.passages] if pinned else lore.passages

    async def work(connection: Connection) -> Taught:
        notices = await _take_character(connection, game, npc, file, lore, replacing) if lore.settings else []
        taught = await add_lore(connection, game, npc, passages, title, replacing=replacing)
        return replace(taught, notices=[*notices, *lore.notices])

    return await database.atomically(work, dry_run=dry_run)


async def _take_character(
    connection: Connection, game: str, npc: str, file: TextFile, lore: Lore, replacing: bool
) -> list[str]:
    """Take a character card's settings.

    Its description becomes the persona, not lore, as it is not meant to be passed on.
    """
    own = await npc_store.lock_settings(connection, game, npc)
    changed = {name: value for name, value in lore.settings.items() if own.get(name) != value}
    taken = {name: value for name, value in changed.items() if replacing or not own.get(name)}
    for name, value in taken.items():
        if len(value) > (most := _longest(name)):
            message = f"The {name} in {file.name} has {len(value):,} characters, and an NPC's may have {most:,}."
            raise Problem("bad_setting", f"{message} Shorten it, or move a part into the card's lorebook.")
    await change_settings_within(connection, game, npc, taken)
    notices = [f"The card gives the NPC its {' and '.join(taken)}."] if taken else []
    if kept := [name for name in changed if name not in taken]:
        notices.append(f"The NPC keeps its own {' and '.join(kept)}. --replace takes the card's.")
    return notices


def _longest(setting: str) -> int:
    return int(next(rule.max_length for rule in NpcSettings.model_fields[setting].metadata))
