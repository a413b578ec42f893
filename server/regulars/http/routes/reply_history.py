"""Admin routes for the record of replies."""

from pydantic import Field

from regulars.http.api import Call, Routes, whole_number
from regulars.postgres.replies.history import Grouping
from regulars.services.replies import history
from regulars.wire.fields import Form, Label, ParticipantId

routes = Routes()


class ReplyQuery(Form):
    before: int | None = Field(default=None, ge=1, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(default=50, ge=1, le=200)
    participant: ParticipantId | None = Field(default=None, description="Only the replies to them.")
    unanswered: bool = Field(default=False, description="Only the skipped and failed ones.")
    answer: int | None = Field(default=None, ge=1, lt=2**63, description="Only the one with this `ref` in the journal.")


class TotalsQuery(Form):
    by: Grouping = "day"
    days: int = Field(default=7, ge=1, le=3660, description="Today and the days before it, in UTC.")
    npc_id: Label | None = None
    participant: ParticipantId | None = None
    limit: int = Field(default=100, ge=1, le=10_000)


@routes.add("GET", "/v1/admin/npcs/{npc_id}/replies", "admin")
async def list_replies(call: Call, form: ReplyQuery) -> history.ReplyPage:
    """An NPC's replies, newest first, with the skipped and failed ones."""
    return await history.page(call.database, call.game, call.npc, **form.model_dump())


@routes.add("GET", "/v1/admin/npcs/{npc_id}/replies/{reply}", "admin")
async def explain_reply(call: Call) -> history.ExplainedReply:
    """One reply, with the lines and notes that were in its context."""
    return await history.explain(call.database, call.game, call.npc, call.path("reply", whole_number))


@routes.add("GET", "/v1/admin/replies/totals", "admin")
async def reply_totals(call: Call, form: TotalsQuery) -> history.Totals:
    """Replies and tokens by day (newest first), or by NPC or player (dearest first). `total` ignores `limit`."""
    return await history.totals(call.database, call.game, **form.model_dump())
