"""Admin routes for an NPC's link to Letta."""

from typing_extensions import TypedDict

from regulars.http.api import Call, Routes
from regulars.memory.npcs import LettaLink
from regulars.services.letta.links import BlockPreview, LinkStatus, Unlinked

routes = Routes()


class LinkList(TypedDict):
    links: list[LinkStatus]


@routes.add("GET", "/v1/admin/letta", "admin")
async def list_letta_links(call: Call) -> LinkList:
    """The status of each of the game's links to Letta."""
    return {"links": await call.runtime.voices.links.statuses(call.game)}


@routes.add("GET", "/v1/admin/npcs/{npc_id}/letta", "admin")
async def get_letta_link(call: Call) -> LinkStatus:
    """Whose people the agent's blocks hold, and how far they lag."""
    return await call.runtime.voices.links.status(call.game, call.npc)


@routes.add("PUT", "/v1/admin/npcs/{npc_id}/letta", "admin")
async def link_to_letta(call: Call, form: LettaLink) -> LinkStatus:
    """Adopt an agent or make one, and sync it at once."""
    return await call.runtime.voices.links.link(call.game, call.npc, form)


@routes.add("DELETE", "/v1/admin/npcs/{npc_id}/letta", "admin")
async def unlink_from_letta(call: Call) -> Unlinked:
    """Take back the blocks and conversations. The agent stays in Letta."""
    return await call.runtime.voices.links.unlink(call.game, call.npc)


@routes.add("GET", "/v1/admin/npcs/{npc_id}/letta/preview", "admin")
async def preview_letta(call: Call) -> BlockPreview:
    """The instructions and blocks that Letta would be sent now."""
    return await call.runtime.voices.links.preview(call.game, call.npc)
