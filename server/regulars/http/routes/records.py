"""Routes for records, news and the lore of a whole game."""

import time
from typing import Annotated

from pydantic import ConfigDict, Field

from regulars.http.api import Call, DryRunForm, Routes
from regulars.http.routes.notes import TeachForm
from regulars.memory.records.changes import LONGEST_TEXT
from regulars.memory.records.standing import Reason
from regulars.services.notes import teaching
from regulars.services.records import lore, news, records
from regulars.wire.fields import Form, Label, Object, OptionalLabel, label
from regulars.wire.records import Amount, Key, NewsFields, RecordFields

routes = Routes()


class ReasonForm(Form):
    text: str = Field(min_length=1)
    change: Amount
    at: float


class RecordEdit(RecordFields, DryRunForm):
    model_config = ConfigDict(extra="forbid")

    reason: Annotated[str, Field(max_length=LONGEST_TEXT)] | None = Field(default=None, description="For `standing`.")
    remove_quest: Key | None = None
    remove_reason: Object[ReasonForm] | None = Field(default=None, description="One of `standing.reasons`, to undo.")
    clear_standing: bool = Field(default=False, description="Forget every deed, before `standing` is added.")


class SharedTeachForm(TeachForm):
    circle: Label | None = Field(default=None, description="Only the NPCs of this circle.")


class LoreRemoval(DryRunForm):
    circle: Label | None = Field(default=None, description="This circle's, and not the whole game's.")


class NewsQuery(Form):
    npc_id: OptionalLabel = Field(default=None, description="Only what this NPC knows.")


@routes.add("GET", "/v1/admin/npcs/{npc_id}/records/{id}", "admin")
async def get_record(call: Call) -> records.FullRecord:
    """A participant's values, quests and standing with one NPC."""
    return await records.read_record(call.database, call.game, call.npc, call.participant)


@routes.add("PATCH", "/v1/admin/npcs/{npc_id}/records/{id}", "admin")
async def change_record(call: Call, form: RecordEdit) -> records.FullRecord:
    """Change a record as an action would, but with no journal entry. Gives the record as it then is."""
    mistake = Reason(**dict(form.remove_reason)) if form.remove_reason else None
    edit = records.Edit(form.as_change(), form.reason, form.remove_quest, form.clear_standing, mistake)
    return await records.change_record(call.database, call.game, call.npc, call.participant, edit, dry_run=form.dry_run)


@routes.add("DELETE", "/v1/admin/npcs/{npc_id}/records/{id}", "admin")
async def clear_record(call: Call, form: DryRunForm) -> records.FullRecord:
    """Delete a participant's record with one NPC. Gives what it held."""
    return await records.clear_record(call.database, call.game, call.npc, call.participant, dry_run=form.dry_run)


@routes.add("GET", "/v1/npcs/{npc_id}/news", "game")
async def get_news(call: Call) -> news.NewsList:
    """The news that this NPC knows, newest first, for a script to pass on."""
    return await news.known_news(call.database, call.game, call.npc)


@routes.add("GET", "/v1/admin/news", "admin")
async def list_news(call: Call, form: NewsQuery) -> news.NewsList:
    """The news that has not ended, newest first."""
    return await news.list_news(call.database, call.game, form.npc_id)


@routes.add("POST", "/v1/admin/news", "admin")
async def add_news(call: Call, form: NewsFields) -> news.NewsView:
    """Tell one NPC, or all of them, what is going on."""
    return await news.add_news(call.database, call.game, form.as_news(time.time()))


@routes.add("DELETE", "/v1/admin/news/{news_id}", "admin")
async def remove_news(call: Call, form: DryRunForm) -> news.NewsView:
    """Remove an item of news before it ends."""
    return await news.remove_news(call.database, call.game, call.path("news_id", label), dry_run=form.dry_run)


@routes.add("POST", "/v1/admin/teach", "admin")
async def teach_every_npc(call: Call, form: SharedTeachForm) -> lore.Taught:
    """Give lore to every NPC of the game, those to come included."""
    return await teaching.teach(
        call.database,
        call.game,
        None,
        form.as_file(),
        form.title,
        replacing=form.replace,
        dry_run=form.dry_run,
        circle=form.circle or "",
    )


@routes.add("GET", "/v1/admin/lore", "admin")
async def list_lore(call: Call) -> lore.GameLore:
    """The lore that every NPC of the game knows, by title."""
    return await lore.list_lore(call.database, call.game)


@routes.add("DELETE", "/v1/admin/lore/{title}", "admin")
async def remove_lore(call: Call, form: LoreRemoval) -> lore.LoreTitle:
    """Take back what was taught to every NPC under one title."""
    return await lore.remove_lore(
        call.database, call.game, call.path("title", label), form.circle or "", dry_run=form.dry_run
    )
