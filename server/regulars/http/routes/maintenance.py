"""Admin routes that delete, rename and merge NPCs, delete a game, and tell how fast the disk fills."""

from pydantic import Field

from regulars.errors import Problem
from regulars.http.api import Call, DryRunForm, Routes
from regulars.memory.npcs import Days
from regulars.services.admin import disk, npc_jobs
from regulars.services.admin.npc_jobs import Affected
from regulars.services.keys import DEFAULT_GAME
from regulars.wire.fields import Label, label

routes = Routes()


class Renaming(DryRunForm):
    to: Label = Field(description="An id that no NPC has.")


class Unused(DryRunForm):
    unused_days: Days = Field(description="How long no server has used them.")
    template: Label | None = Field(default=None, description="Only those that follow this NPC.")


class Merging(DryRunForm):
    into: Label = Field(description="The NPC that stays. It keeps its own settings.")
    overwrite: bool = Field(default=False, description="Where two records differ, keep the newest value.")


@routes.add("DELETE", "/v1/admin/npcs/{npc_id}", "admin")
async def delete_npc(call: Call, form: DryRunForm) -> Affected:
    """Delete an NPC with all that it remembers. It starts afresh if a game server sends its id again."""
    return await npc_jobs.delete_npc(call.database, call.game, call.npc, dry_run=form.dry_run)


@routes.add("POST", "/v1/admin/npcs/{npc_id}/rename", "admin")
async def rename_npc(call: Call, form: Renaming) -> Affected:
    """Give an NPC another id, also in what other NPCs remember of it."""
    return await npc_jobs.rename_npc(call.database, call.game, call.npc, form.to, dry_run=form.dry_run)


@routes.add("POST", "/v1/admin/npcs/{npc_id}/merge", "admin")
async def merge_npc(call: Call, form: Merging) -> Affected:
    """Move all that an NPC remembers into another, and delete it.

    It is refused if that would loosen a privacy setting or overwrite a record's value. A dry run lists the `conflicts`.
    """
    return await npc_jobs.merge_npc(call.database, call.game, call.npc, **form.model_dump())


@routes.add("POST", "/v1/admin/spawned/prune", "admin")
async def prune_spawned(call: Call, form: Unused) -> npc_jobs.PrunedNpcs:
    """Delete unused NPCs that have a template or an owner from the game, and no settings of their own."""
    return await npc_jobs.prune_spawned(call.database, call.game, **form.model_dump())


@routes.add("DELETE", "/v1/admin/games/{game}", "admin")
async def delete_game(call: Call, form: DryRunForm) -> Affected:
    """Delete a game with its keys and all of its data. It needs its own admin key, or that of the game `default`."""
    game = call.path("game", label)
    if call.game not in (game, DEFAULT_GAME):
        raise Problem("forbidden", "Deleting another game needs the admin key of the game `default`.", 403)
    return await npc_jobs.delete_game(call.database, game, dry_run=form.dry_run)


@routes.add("GET", "/v1/admin/disk", "admin")
async def get_disk(call: Call) -> disk.Disk:
    """How much room the data takes, how fast that grows, and what to set."""
    return await disk.measure(call.runtime, call.game)
