"""Routes that export, erase, archive and prune."""

from pydantic import Field

from regulars.http.api import Call, DryRunForm, Routes
from regulars.memory.npcs import Days
from regulars.services.admin import webhook
from regulars.services.privacy import archive, erasure, player_data, pruning
from regulars.services.privacy.receipts import Receipt
from regulars.wire.fields import Label, label

routes = Routes()


class OldEntries(DryRunForm):
    older_than_days: Days = Field(description="Age counts from receipt.")
    npc_id: Label | None = Field(default=None, description="Absent: all of the game's NPCs.")

    def scope(self, game: str) -> archive.Scope:
        return archive.Scope(game, self.npc_id, self.older_than_days, self.dry_run)


@routes.add("GET", "/v1/admin/players/{id}", "admin")
async def export_player(call: Call) -> player_data.PlayerData:
    """All that is held on a player. For a stranger, `npcs` is empty."""
    return await player_data.player_data_of(call.database, call.game, call.participant)


@routes.add("DELETE", "/v1/admin/players/{id}", "admin")
async def erase_player(call: Call, form: DryRunForm) -> Receipt:
    """Erase a player from every NPC. It is complete in the database when this answers."""
    erase = erasure.try_erasing if form.dry_run else erasure.erase
    return await erase(call.database, call.game, call.participant)


@routes.add("POST", "/v1/webhooks/roblox/{game}", "open")
async def roblox_webhook(call: Call) -> webhook.Acknowledgement:
    """Takes Roblox's right-to-erasure notification, signed in the header `roblox-signature`."""
    signature = call.request.headers.get("roblox-signature", "")
    return await webhook.receive(call.runtime, call.path("game", label), signature, call.body)


@routes.add("POST", "/v1/admin/archive", "admin")
async def archive_entries(call: Call, form: OldEntries) -> archive.Archived:
    """Take old entries out of the active set. They stay searchable. A line that is not compacted yet is left."""
    return await archive.archive(call.database, form.scope(call.game))


@routes.add("POST", "/v1/admin/prune", "admin")
async def prune_lines(call: Call, form: OldEntries) -> pruning.Pruned:
    """Delete what is old for good. Current notes, milestones, records and lines that are not compacted yet stay."""
    return await pruning.prune(call.database, form.scope(call.game))
