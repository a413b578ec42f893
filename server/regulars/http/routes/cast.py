"""Admin routes for the cast file, circles, and the lore that NPCs share."""

import asyncio
from dataclasses import dataclass

from pydantic import Field

from regulars.files.cast import read_cast
from regulars.files.text import TextFile
from regulars.http.api import Call, DryRunForm, Routes
from regulars.memory.records.conditions import NewCondition
from regulars.services.admin import cast, earned_lore, lore_views
from regulars.services.records.lore import LoreTitle
from regulars.wire.fields import LONGEST_TEXT, label

routes = Routes()


class CastForm(DryRunForm):
    text: str = Field(description="A cast file, in TOML. Its lore cannot point to files.")


class EarnedLoreForm(DryRunForm):
    text: str = Field(max_length=LONGEST_TEXT, description="Plain text or Markdown. Each paragraph is a passage.")
    when: NewCondition = Field(description="What every player present must have earned, as in a cast file.")


@dataclass(slots=True)
class CastText:
    text: str


@routes.add("GET", "/v1/admin/cast", "admin")
async def get_cast(call: Call) -> CastText:
    """The game's settings and lore, as a cast file."""
    return CastText(await cast.export_cast(call.database, call.game))


@routes.add("PUT", "/v1/admin/cast", "admin")
async def apply_cast(call: Call, form: CastForm) -> cast.Applied:
    """Make the game's settings and lore match a cast file, all or nothing."""
    wanted = await asyncio.to_thread(read_cast, TextFile.of(form.text.encode(), "the text"), None)
    return await cast.apply_cast(call.database, call.game, wanted, dry_run=form.dry_run)


@routes.add("GET", "/v1/admin/circles", "admin")
async def list_circles(call: Call) -> lore_views.Circles:
    """Each circle, with its NPCs and its lore."""
    return await lore_views.list_circles(call.database, call.game)


@routes.add("GET", "/v1/admin/npcs/{npc_id}/lore", "admin")
async def list_known_lore(call: Call) -> lore_views.KnownLore:
    """An NPC's earned lore, and what it has from the cast file, its template, its circles and the game."""
    return await lore_views.lore_known_to(call.database, call.game, call.npc)


@routes.add("PUT", "/v1/admin/npcs/{npc_id}/lore/{title}", "admin")
async def set_earned_lore(call: Call, form: EarnedLoreForm) -> LoreTitle:
    """Give an NPC lore that players must earn, in place of any with this title."""
    title = call.path("title", label)
    return await earned_lore.set_lore(
        call.database, call.game, call.npc, title, form.text, form.when, dry_run=form.dry_run
    )


@routes.add("DELETE", "/v1/admin/npcs/{npc_id}/lore/{title}", "admin")
async def remove_earned_lore(call: Call, form: DryRunForm) -> LoreTitle:
    """Take back an NPC's earned lore with this title."""
    title = call.path("title", label)
    return await earned_lore.remove_lore(call.database, call.game, call.npc, title, dry_run=form.dry_run)
