"""Admin routes for ties and rumours."""

from pydantic import Field

from regulars.http.api import Call, Routes, whole_number
from regulars.services.company import views
from regulars.wire.fields import Form, ParticipantId

routes = Routes()


class CompanyQuery(Form):
    participant: ParticipantId | None = Field(default=None, description="Only this player's.")
    limit: int = Field(default=500, ge=1, le=5000)


@routes.add("GET", "/v1/admin/npcs/{npc_id}/ties", "admin")
async def list_ties(call: Call, form: CompanyQuery) -> views.TieList:
    """The pairs of companions who came last, as the edges of a graph. The strongest is first."""
    return await views.list_ties(call.database, call.game, call.npc, form.participant, form.limit)


@routes.add("GET", "/v1/admin/rumours", "admin")
async def list_rumours(call: Call, form: CompanyQuery) -> views.RumourList:
    """The game's rumours, newest first."""
    return await views.list_rumours(call.database, call.game, form.participant, form.limit)


@routes.add("GET", "/v1/admin/rumours/{rumour}", "admin")
async def get_rumour(call: Call) -> views.RumourPath:
    """One rumour, with each NPC that has heard it, from whom and when."""
    return await views.rumour_path(call.database, call.game, call.path("rumour", whole_number))
