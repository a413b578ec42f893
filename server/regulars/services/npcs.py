"""Reads and changes settings. `npc` None stands for the game's defaults, which hold where an NPC sets nothing."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from regulars.errors import Problem
from regulars.memory.events import WHOLE_SERVER
from regulars.memory.npcs import NpcSettings
from regulars.memory.templates import owner_fault, template_fault
from regulars.memory.text import fold
from regulars.postgres import npcs as store
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import view_group
from regulars.wire.faults import describe

_NEVER_SHARED = ("name", "template", "owner", "letta")


async def has_npc(database: Database, game: str, npc: str) -> bool:
    return await database.call(store.exists, game, npc)


async def require_npc(database: Database, game: str, npc: str) -> None:
    if not await has_npc(database, game, npc):
        raise Problem("unknown_npc", f"The game {game} has no NPC {npc}. Check its id and --game.", 404)


async def read_settings(connection: Connection, game: str, npc: str | None) -> NpcSettings:
    return (await view_group(connection, game, npc or WHOLE_SERVER, WHOLE_SERVER)).settings


async def change_settings(database: Database, game: str, npc: str | None, changes: Mapping[str, Any]) -> NpcSettings:
    return await database.atomically(lambda connection: change_settings_within(connection, game, npc, changes))


async def change_settings_within(
    connection: Connection, game: str, npc: str | None, changes: Mapping[str, Any]
) -> NpcSettings:
    """Change settings in the caller's transaction. A value of None puts a setting back to its default."""
    if unknown := [name for name in changes if name not in NpcSettings.model_fields]:
        known = ", ".join(NpcSettings.model_fields)
        raise Problem("bad_setting", f"{unknown[0][:128]!r} is not a setting. The settings are {known}.")
    if npc is None and (own := [name for name in _NEVER_SHARED if changes.get(name) is not None]):
        raise Problem("bad_setting", f"{own[0]} cannot be a default. Set it on one NPC.")
    if isinstance(name := changes.get("name"), str) and name and not fold(name).strip():
        raise Problem("bad_setting", "name should have more than spaces. Without one, the NPC goes by its id.")
    merged = await store.lock_settings(connection, game, npc) | dict(changes)
    try:
        checked = NpcSettings.model_validate(
            {name: value for name, value in merged.items() if value not in (None, [], {})}
        )
    except ValidationError as error:
        raise Problem("bad_setting", describe(error)) from None
    if npc is not None and (changes.get("template") or changes.get("owner")):
        await _check_role(connection, game, npc, checked)
    await store.store_settings(connection, game, npc, checked.model_dump(exclude_unset=True))
    return await read_settings(connection, game, npc)


async def _check_role(connection: Connection, game: str, npc: str, own: NpcSettings) -> None:
    roles = await store.roles(connection, game, [npc, own.template or npc])
    if own.template and not roles[own.template].exists:
        raise Problem("bad_setting", f"template should be an NPC, and the game has no {own.template}. Set it up first.")
    if own.template and (fault := template_fault(npc, own.template, roles)):
        raise Problem("bad_setting", fault)
    if own.owner and (fault := owner_fault(npc, roles[npc])):
        raise Problem("bad_setting", fault)
