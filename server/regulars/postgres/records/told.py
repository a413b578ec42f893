"""Reads records, news and the game's lore for a context, in one statement."""

from collections.abc import Iterable

from regulars.memory.audience import Listeners
from regulars.memory.context.told import Told, tell
from regulars.memory.notes.note import Note
from regulars.memory.records.standing import Clock
from regulars.memory.text import terms
from regulars.postgres.database import Connection
from regulars.postgres.groups import GroupView
from regulars.postgres.records.news import to_news
from regulars.postgres.records.records import from_state
from regulars.postgres.sql import statements

SQL = statements(__file__)
MOST_NEWS_TOLD, MOST_RELATED = 12, 6


async def told_to(
    connection: Connection,
    group: GroupView,
    listeners: Listeners,
    participants: Iterable[str],
    query: str | None = None,
) -> Told:
    """What these listeners may be told: the participants' records, the NPC's news, and the game's lore."""
    if not group.may_be_told:
        return Told()
    owners, wanted = list(participants), list(set(terms(query or "")))
    ((states, news, lore),) = await connection.fetch(
        SQL["told"], group.game, group.npc, owners, group.now, wanted, MOST_RELATED, MOST_NEWS_TOLD
    )
    clock = Clock(group.now, group.settings.standing_half_life_days)
    records = {owner: tell(from_state(state), owner, listeners, clock) for owner, state in (states or {}).items()}
    return Told(
        {owner: record for owner in owners if (record := records.get(owner))},
        [to_news(each) for each in news or ()],
        # They are no rows of `notes`, so their ids are below zero.
        [
            Note("lore", text, at, id, details={"title": title}, id=-number)
            for number, (id, title, text, at) in enumerate(lore or (), 1)
        ],
    )
