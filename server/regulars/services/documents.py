"""A group, a participant and the journal, as callers see them."""

import time
from collections.abc import Iterable
from typing import Any, NotRequired, cast

from asyncpg import Record
from typing_extensions import TypedDict

from regulars.errors import Problem
from regulars.memory.audience import Hearing, Listeners
from regulars.memory.company.company import Company, CompanyView, Named
from regulars.memory.company.friends import Friends
from regulars.memory.company.rumours import RumourView, rumours_for
from regulars.memory.journal import EntryType
from regulars.memory.notes.note import Note, NoteKind, distinct
from regulars.memory.notes.whispers import without_overruled
from regulars.memory.notes.wording import as_rows, in_words
from regulars.memory.records.record import RecordView
from regulars.memory.records.standing import Clock
from regulars.memory.screening.marks import MARKS, Body, Reason, as_told
from regulars.postgres import journal
from regulars.postgres.company import rumours
from regulars.postgres.company.ties import Pair, read_companies, time_and_group_of
from regulars.postgres.database import Database
from regulars.postgres.groups import GroupView, find_people, view_group
from regulars.postgres.notes.sessions import notes_of_session
from regulars.postgres.notes.shelves import current_notes
from regulars.postgres.personal_data import masked_words
from regulars.postgres.records.records import read_records
from regulars.postgres.screening import Screen
from regulars.services.npcs import read_settings

LATEST_ENTRIES = 50
NEWEST_RUMOURS = 10

_OfADeed = TypedDict("_OfADeed", {"with": list[Named], "rumour": bool}, total=False)


class Entry(_OfADeed):
    id: str
    ref: int
    timestamp: float
    type: EntryType
    turn: int
    scene: int
    participant: NotRequired[str]
    participants: NotRequired[list[str]]
    name: NotRequired[str]
    context: NotRequired[str]
    text: NotRequired[str]
    to: NotRequired[str]
    private_to: NotRequired[str]
    milestone: NotRequired[bool]
    data: NotRequired[dict[str, Any]]
    set: NotRequired[dict[str, Any]]
    add: NotRequired[dict[str, float]]
    quest: NotRequired[dict[str, str]]
    standing: NotRequired[float]
    place: NotRequired[str]
    reason: NotRequired[str]
    status: NotRequired[dict[str, Any]]


class JournalEntry(Entry):
    server_id: str
    archived: bool
    audience: NotRequired[list[str]]
    run: NotRequired[int | None]
    masked: NotRequired[dict[str, Any]]  # The fields that held personal data, as NPCs are told them.
    withheld: NotRequired[list[Reason]]  # Why no NPC uses the line.
    concern: NotRequired[dict[str, str]]  # Its `kind` and `state`.


class JournalPage(TypedDict):
    entries: list[JournalEntry]
    next: int | None


class ActiveNotes(TypedDict):
    name: str
    notes: str


class ArchivedNotes(TypedDict):
    name: str | None
    left_at: float


class ParticipantNotes(TypedDict):
    active: dict[str, ActiveNotes]
    archived: dict[str, ArchivedNotes]


class GroupMemory(TypedDict):
    current_participants: list[str]
    journal: list[Entry]
    participant_notes: ParticipantNotes


class GroupDocument(TypedDict):
    status: dict[str, Any]
    group_memory: GroupMemory
    company: dict[str, CompanyView]  # Of each player present who has any.
    rumours: list[RumourView]  # The newest, and those of the players present.


class Fact(TypedDict):
    text: str
    kind: NoteKind
    at: float
    recorded: bool  # By the game. Otherwise it is what someone said.
    times: int
    state: NotRequired[str]
    due: NotRequired[float]


class ParticipantDocument(TypedDict):
    id: str
    name: str
    appearance: str | None
    first_met: float
    last_seen: float
    visits: int
    interactions: int
    notes: str
    facts: list[Fact]
    records: RecordView
    company: CompanyView
    rumours: list[RumourView]  # Of them.


async def group_document(
    database: Database, screen: Screen, game: str, npc: str, server: str, this_session: bool = False
) -> GroupDocument:
    async with database.snapshot() as connection:
        group = await view_group(connection, game, npc, server, this_session)
        members, listeners = group.roster.members, group.listeners
        rows = await journal.latest_entries(connection, game, npc, server, LATEST_ENTRIES)
        notes = await current_notes(connection, game, npc, list(members))
        facts = _facts(await notes_of_session(connection, game, npc, listeners, notes), listeners)
        companies = await read_companies(connection, game, [(npc, each) for each in listeners.players])
        gossip = await rumours.known_to(connection, game, npc, group.now, list(members), NEWEST_RUMOURS)
    lines = await database.call(screen, game, [row for row in rows if row["audience"] is not None])
    heard = {line.ref for line in lines if line.usable_by(listeners)}
    close = {player: each.companions(group.now) for (_, player), each in companies.items()}
    friends = Friends(close, {id: member.since for id, member in members.items()})

    def is_told(row: Record) -> bool:
        if row["audience"] is not None:
            return row["ref"] in heard
        return not friends.may_have_missed(row["body"].get("participants", [row["participant"]]), row["at"])

    told = [_told_entry(row) for row in rows if is_told(row)]
    # Lines have been masked by screening. The other entries and the status have not.
    extras = [{name: each for name, each in entry.items() if name in ("context", "status")} for entry in told]
    status, extras = await masked_words((group.stage.status, extras), group.settings)
    told = [cast(Entry, {**entry, **masked}) for entry, masked in zip(told, extras, strict=True)]
    unset = dict.fromkeys(("region", "location", "current_action"))
    return {
        "status": unset | status | {"nearby_people": [member.name for member in members.values()]},
        "group_memory": {
            "current_participants": list(members),
            "journal": told,
            "participant_notes": {
                "active": {
                    id: {"name": member.name, "notes": as_rows(facts.get(id, ()))} for id, member in members.items()
                },
                "archived": {
                    id: {"name": each.name, "left_at": each.left}
                    for id, each in group.roster.recent_leavers()
                    if not friends.may_have_missed([id], each.left)
                },
            },
        },
        "company": _company_of(group, friends, await masked_words(companies, group.settings)),
        "rumours": [each.view() for each in rumours_for(listeners, gossip)],
    }


def _company_of(group: GroupView, friends: Friends, companies: dict[Pair, Company]) -> dict[str, CompanyView]:
    members, listeners = group.roster.members, group.listeners
    views = {
        player: each.before(friends, player).view(group.now, listeners, members)
        for (_, player), each in companies.items()
        if listeners.may_hear(Hearing(frozenset([player, *(tie.other for tie in each.companions(group.now))])))
    }
    return {player: view for player, view in views.items() if any(view.values())}


async def participant_document(database: Database, game: str, npc: str, participant: str) -> ParticipantDocument:
    async with database.snapshot() as connection:
        person = (await find_people(connection, game, npc, [participant])).get(participant)
        if person is None:
            raise Problem("stranger", "This NPC has not met the participant with this id.", 404)
        settings = await read_settings(connection, game, npc)
        alone = Listeners.of([participant], settings.discretion)
        record = (await read_records(connection, game, [(npc, participant)])).get((npc, participant))
        facts = _facts(await current_notes(connection, game, npc, [participant]), alone)
        company = (await read_companies(connection, game, [(npc, participant)])).get((npc, participant), Company())
        now, beside = await time_and_group_of(connection, game, npc, participant)
        gossip = await rumours.known_to(connection, game, npc, now, [participant], 0)
    view = record.view(Clock(time.time(), settings.standing_half_life_days)) if record else RecordView()
    person, view, company = await masked_words((person, view, company), settings)
    return {
        "id": person.id,
        "name": person.name,
        "appearance": person.appearance,
        "first_met": person.first_met,
        "last_seen": person.last_seen,
        "visits": person.visits,
        "interactions": person.interactions,
        "notes": as_rows(facts.get(participant, ())),
        "facts": [_fact(note) for note in facts.get(participant, ())],
        "records": view,
        "company": company.view(now, alone, beside),
        "rumours": [each.view() for each in rumours_for(alone, gossip)],
    }


async def journal_page(
    database: Database, game: str, npc: str, after: int, limit: int, participant: str | None = None
) -> JournalPage:
    rows = await database.call(journal.entries_after, game, npc, after, limit + 1, participant)
    entries = [journal_entry(row) for row in rows[:limit]]
    return {"entries": entries, "next": entries[-1]["ref"] if len(rows) > limit else None}


def journal_entry(row: Record) -> JournalEntry:
    of_a_line = {} if row["audience"] is None else {"audience": row["audience"], "run": row["run"] or None}
    entry = _entry(row, row["body"])
    return cast(JournalEntry, {**entry, "server_id": row["server"], "archived": row["archived"], **of_a_line})


def _told_entry(row: Record) -> Entry:
    body = as_told(row["body"], row["keeps_personal_data"])
    return _entry(row, {name: value for name, value in body.items() if name not in MARKS})


def _entry(row: Record, body: Body) -> Entry:
    at = row["at"]
    entry = {"id": journal.entry_id(row["ref"], body), "ref": row["ref"], "timestamp": int(at) if at % 1 == 0 else at}
    entry |= {
        name: row[name] for name in ("type", "turn", "scene", "participant", "private_to") if row[name] is not None
    }
    return cast(Entry, {**entry, **body})


def _facts(notes: Iterable[Note], listeners: Listeners) -> dict[str, list[Note]]:
    """Return what now holds of each participant, oldest first, without hearsay."""
    facts: dict[str, list[Note]] = {}
    usable, _ = without_overruled([note for note in notes if note.told_by is None and note.usable_by(listeners)])
    for note in sorted(distinct(usable), key=lambda note: note.at):
        if note.subject:
            facts.setdefault(note.subject, []).append(note)
    return facts


def _fact(note: Note) -> Fact:
    fact = Fact(text=in_words(note), kind=note.kind, at=note.at, recorded=note.recorded, times=note.times)
    extras = {"state": note.state, "due": note.details.get("due")}
    return cast(Fact, fact | {name: value for name, value in extras.items() if value is not None})
