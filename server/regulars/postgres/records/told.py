"""Reads records, news, the game's lore, ties and rumours for a context, in one statement."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from regulars.memory.audience import Listeners
from regulars.memory.company.rumours import rumours_for
from regulars.memory.context.told import Told, tell
from regulars.memory.notes.lore import Passage
from regulars.memory.notes.note import Note, digest
from regulars.memory.participants import is_player
from regulars.memory.records.record import Record, RecordView
from regulars.memory.records.standing import Clock
from regulars.memory.text import terms
from regulars.postgres.company.rumours import known_sql, to_rumours
from regulars.postgres.company.ties import company_sql, to_companies
from regulars.postgres.database import Connection
from regulars.postgres.groups import GroupView
from regulars.postgres.records.lore import taught_sql
from regulars.postgres.records.news import to_news
from regulars.postgres.records.records import from_state, read_records
from regulars.postgres.sql import statements

SQL = statements(__file__)
MOST_NEWS_TOLD, MOST_RELATED = 12, 6
NEWEST_RUMOURS, RUMOURS_SEARCHED = 6, 30
_TOLD = SQL["told"].format(
    company=company_sql("(select $2::text, unnest($3::text[]))", deeds=False),  # The deeds come with the notes.
    rumours=known_sql("$4::float8", "$3::text[]", "$9"),
    taught_to_template=taught_sql("$10"),
)


async def told_to(
    connection: Connection,
    group: GroupView,
    listeners: Listeners,
    participants: Iterable[str],
    query: str | None = None,
) -> Told:
    """Return what these listeners may be told: the participants' records, news, and shared or earned lore."""
    if not (group.may_be_told or group.settings.template):
        return Told()
    owners, wanted = list(participants), list(set(terms(query or "")))
    limits = MOST_RELATED, MOST_NEWS_TOLD, group.settings.circles, RUMOURS_SEARCHED if wanted else NEWEST_RUMOURS
    ((states, news, lore, company, rumours),) = await connection.fetch(
        _TOLD, group.game, group.npc, owners, group.now, wanted, *limits, group.settings.template
    )
    clock = Clock(group.now, group.settings.standing_half_life_days)
    whole = {owner: from_state(state) for owner, state in (states or {}).items()}
    records = {owner: tell(record, owner, listeners, clock) for owner, record in whole.items()}
    earned = {}
    if any("when" in marks for *_, marks in lore or ()):
        players = listeners.players.union(filter(None, [listeners.outsider]))
        unread = await read_records(connection, group.game, [(group.npc, each) for each in players.difference(owners)])
        whole |= {player: record for (_, player), record in unread.items()}
        for player in filter(is_player, players):
            theirs = whole.get(player, Record())
            earned[player] = (theirs if len(players) == 1 else theirs.aloud()).view(clock)
    return Told(
        {owner: record for owner in owners if (record := records.get(owner))},
        [to_news(each) for each in news or ()],
        [note for note in _as_notes(lore or (), earned) if note.usable_by(listeners)],
        companions={player: each.companions(group.now) for (_, player), each in to_companies(company).items()},
        rumours=rumours_for(listeners, to_rumours(rumours)),
    )


def _as_notes(lore: Iterable[Any], records: Mapping[str, RecordView]) -> Iterator[Note]:
    """Give each passage the form of a note. It is not among the NPC's own, so it gets an id below zero."""
    for number, (title, text, at, vector, marks) in enumerate(lore, 1):
        passage = Passage.from_marks(text, marks)
        note = Note("lore", text, at, digest(text), pinned=passage.always, id=-number)
        note.details = {"title": title, "keywords": list(passage.keywords)}
        note.hearings = (passage.when.hearing(records),) if passage.when else ()
        note.vector = None if vector is None else bytes.fromhex(vector)
        yield note
