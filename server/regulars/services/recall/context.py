"""Gathers what a context is made from."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from regulars.memory.audience import NOBODY, Hearing, Listeners
from regulars.memory.context.briefing import LAST_LINES, SHORTEST_CUT, Context, build_context
from regulars.memory.context.memory_questions import Asked
from regulars.memory.context.situation import (
    Ask,
    Material,
    ParsedQuery,
    Situation,
    Visitor,
    by_importance,
    usable_lines,
)
from regulars.memory.context.visit_rows import MOST_COMPANIONS
from regulars.memory.context.visits import PastVisit
from regulars.memory.groups.presence import Member, Roster
from regulars.memory.participants import Person, as_participant, is_player, nameless
from regulars.memory.search.passages import TURNS
from regulars.memory.search.query import LONGEST_READ, Query
from regulars.memory.search.ranking import Hit
from regulars.memory.text import opening
from regulars.postgres.database import Connection
from regulars.postgres.groups import GroupView, find_people, view_group, view_with_members
from regulars.postgres.notes.sessions import notes_of_session
from regulars.postgres.notes.shelves import current_notes
from regulars.postgres.personal_data import masked_words
from regulars.postgres.recall.lines import Latest, read_latest
from regulars.postgres.recall.search import Index
from regulars.postgres.recall.visits import Returning, earlier_visits
from regulars.postgres.records.told import told_to
from regulars.postgres.screening import Screen
from regulars.services.recall.indexing import Indexer
from regulars.services.recall.search import Search, find
from regulars.tasks import side_task

NO_SERVER = ""  # No real one has this id.
LOOK_BACK = 40  # Turns in which to find the last lines, since some may not be for these listeners.
SHORTEST_ROW, USUAL_ROW = 8, 50  # Characters, to tell how many lines a page can need.
MOST_HITS, MOST_WITHHELD = 200, 20
MOST_HOLDERS = 24  # Participants whose notes and records are read.
JUST_BACK = 12  # Turns since a player came, for which their last visit is still worth its room.
MOST_RETURNING, VISITS = 3, 3  # Players whose earlier visits are read, and visits of each.
LINES_OF_A_VISIT, LINES_ASKED_FOR = 16, 60


class _Admin(Listeners):
    """For an explanation, to find what discretion kept out of a search."""

    def may_hear(self, hearing: Hearing) -> bool:
        return hearing != NOBODY


@dataclass(slots=True)
class _Gathering:
    """One context in the making."""

    group: GroupView
    situation: Situation
    ask: Ask
    question: ParsedQuery | None = field(init=False)
    material: Material = field(default_factory=Material)
    latest: Latest = field(default_factory=Latest)

    def __post_init__(self) -> None:
        self.question = self.situation.question(self.ask)


class Contexts:
    def __init__(self, indexer: Indexer) -> None:
        self._indexer, self._database, self._screening = indexer, indexer.database, indexer.screening

    async def for_group(self, game: str, npc: str, server: str, ask: Ask | None = None) -> Context:
        return await self._build(partial(_of_group, self._screening.lines, game, npc, server, ask or Ask()))

    async def for_visitors(self, game: str, npc: str, participants: Iterable[str], ask: Ask | None = None) -> Context:
        """Return what the NPC would be told if these participants walked up to it now."""
        visitors = [each for each in participants if each != as_participant(npc)]
        return await self._build(partial(_of_visitors, game, npc, visitors, ask or Ask()))

    async def _build(self, begin: Callable[[Connection], Awaitable[_Gathering]]) -> Context:
        """Build a context.

        The talk is read before the notes, so a compaction between the two can repeat something but not lose it.
        """
        with ExitStack() as stack:
            async with self._database.connection() as connection:
                gathering = await begin(connection)
                # On another connection, so that Python works while the database does.
                older_lines = stack.enter_context(side_task(self._add_older_lines(gathering)))
                await _add_notes_and_records(connection, gathering)
            # Awaited after the connection is released: holding one while waiting for another could deadlock.
            await older_lines
        material, settings = gathering.material, gathering.group.settings
        situation, material.told = await masked_words((gathering.situation, material.told), settings)
        if (question := gathering.question) and question.needs_search:
            await self._indexer.meanings.prepare(question.query, [*material.told.lore, *material.notes])
        return build_context(situation, material, gathering.ask, question)

    async def _add_older_lines(self, gathering: _Gathering) -> None:
        material, question, size = gathering.material, gathering.question, gathering.ask.max_chars
        players, on_a_full_page = _returning(gathering)
        if question and question.needs_search:
            if players and players == on_a_full_page:  # Their visits take a share, so fewer older lines can fit.
                with side_task(self._add_visits(gathering, players)) as visits:
                    material.hits = await self._search(gathering, question.query, size // 2)
                    await visits
                return
            material.hits = await self._search(gathering, question.query, size)
            if sum(len(hit.line.text) + SHORTEST_ROW for hit in material.hits) > size / 2:
                players = on_a_full_page
        await self._add_visits(gathering, players)

    async def _add_visits(self, gathering: _Gathering, players: list[Returning]) -> None:
        if players:
            await self._database.call(_read_visits, self._screening.lines, gathering, players)

    async def _search(self, gathering: _Gathering, query: Query, room: int) -> list[Hit]:
        group, listeners, ask = gathering.group, gathering.situation.listeners, gathering.ask
        limit = max(min(room // USUAL_ROW, MOST_HITS), LAST_LINES)
        # The question is often the last line, and would be its own best match.
        last = usable_lines(gathering.material.talk[-LOOK_BACK:], ask.narrowed(listeners))[-LAST_LINES:]
        known = list(takewhile(lambda line: len(line.text) <= SHORTEST_CUT or line.text == ask.query, reversed(last)))
        skip = (group.server, known[-1].turn) if known else None
        wanted = Search(
            Index(group.game, group.npc), listeners.for_an_index(), query, limit, skip, room, gathering.latest
        )
        hits = await find(self._indexer, wanted)
        if ask.explain:
            everything = wanted._replace(listeners=_Admin.of((), "open"), limit=MOST_WITHHELD, room=None)
            found = await find(self._indexer, everything)
            hits += [hit for hit in found if not hit.line.usable_by(listeners)]
        return hits


async def _of_group(screen: Screen, game: str, npc: str, server: str, ask: Ask, connection: Connection) -> _Gathering:
    group, people = await view_with_members(connection, game, npc, server, ask.this_session)
    if not ask.left_out.isdisjoint(group.roster.members):
        members = {id: member for id, member in group.roster.members.items() if id not in ask.left_out}
        # Those left out are still nearby, so nobody is alone with the NPC, and whispers stay out.
        group, ask = replace(group, roster=Roster(members)), replace(ask, private=False)
    situation = situation_of(group, people)
    gathering = _Gathering(group, replace(situation, listeners=ask.narrowed(situation.listeners)), ask)
    if ask.talk and group.turn:
        await _add_talk(connection, screen, gathering)
    return gathering


async def _of_visitors(game: str, npc: str, visitors: list[str], ask: Ask, connection: Connection) -> _Gathering:
    group = await view_group(connection, game, npc, NO_SERVER, ask.this_session)
    people = await find_people(connection, game, npc, visitors)
    members = {each: Member(nameless(each), group.now, group.now, 0) for each in visitors}
    group = replace(group, roster=Roster(members))
    situation = situation_of(group, {id: replace(person, visits=person.visits + 1) for id, person in people.items()})
    away = [replace(each, away_s=group.now - each.person.last_seen) for each in situation.visitors]
    return _Gathering(group, replace(situation, visitors=away), ask)


def situation_of(group: GroupView, people: dict[str, Person]) -> Situation:
    visitors = [
        Visitor(people.get(id) or Person(id, member.name, member.since, member.seen), member.away_s, member.since)
        for id, member in group.roster.members.items()
    ]
    name = group.settings.name or group.npc
    return Situation(group.npc, name, group.listeners, group.now, visitors, group.stage.status, group.settings.owner)


async def _add_talk(connection: Connection, screen: Screen, gathering: _Gathering) -> None:
    """Read the lines that are not compacted yet, and the last five that these listeners may be told."""
    group, ask = gathering.group, gathering.ask
    limit, most_chars = ask.max_chars // SHORTEST_ROW, ask.max_chars * 10  # Long lines are cut to a tenth of the page.
    # A search would need the whole of the last passage, which the index lacks.
    unindexed = group.turn % TURNS + 1 if gathering.question and gathering.question.needs_search else 0
    for turns in (LAST_LINES, LOOK_BACK):
        after = min(group.compacted_turn, group.turn - turns)
        gathering.latest = await read_latest(connection, screen, group, after, limit, unindexed)
        gathering.material.talk = talk = gathering.latest.talk(after, limit, most_chars)
        usable = usable_lines(talk[-LOOK_BACK:], ask.narrowed(gathering.situation.listeners))
        if len(usable) >= LAST_LINES or after <= max(group.turn - LOOK_BACK, 0):
            break


async def _add_notes_and_records(connection: Connection, gathering: _Gathering) -> None:
    group, situation, material, ask = gathering.group, gathering.situation, gathering.material, gathering.ask
    holders = [each.person.id for each in by_importance(situation.visitors, material.talk, ask)[:MOST_HOLDERS]]
    listeners, query = ask.narrowed(situation.listeners), opening(ask.query or "", LONGEST_READ)
    notes = await current_notes(connection, group.game, group.npc, holders)
    material.notes = await notes_of_session(connection, group.game, group.npc, listeners, notes)
    material.told = await told_to(connection, group, listeners, holders, query)


def _returning(gathering: _Gathering) -> tuple[list[Returning], list[Returning]]:
    """Return those whose last visits are worth reading: whoever has just come back, and whoever asks.

    The second list is for a page that the search's lines have half filled.
    """
    group, situation, ask, question = gathering.group, gathering.situation, gathering.ask, gathering.question
    about_memory = question is not None and bool(question.about_memory.asked)
    players, just_back, asker = [], [], situation.asker(ask.speaker)
    met_before = [each for each in situation.visitors if each.person.visits > 1]
    for visitor in by_importance(met_before, gathering.material.talk, ask):
        person, member = visitor.person, group.roster.members[visitor.person.id]
        is_new, asks = group.turn - member.stay < JUST_BACK, person.id == asker or (about_memory and asker is None)
        if is_player(person.id) and (asks or is_new):
            players.append(Returning(person.id, person.name, member.stay, person.first_met, member.since))
            just_back += players[-1:] * is_new
    if about_memory:
        return players[:1], players[:1]
    return players[:MOST_RETURNING], [] if question and question.query.is_question else just_back[:MOST_RETURNING]


async def _read_visits(connection: Connection, screen: Screen, gathering: _Gathering, players: list[Returning]) -> None:
    group, material, question = gathering.group, gathering.material, gathering.question
    asked = question.about_memory.asked if question else Asked.NOTHING
    beside_a_topic = question is not None and question.needs_search and not asked
    limits = (
        VISITS if len(players) == 1 and not beside_a_topic else VISITS - 1,
        LINES_ASKED_FOR if asked else LINES_OF_A_VISIT,
        Asked.FIRST_MEETING in asked,
    )
    visits: list[PastVisit] = []
    if asked and question and (period := question.query.period):
        then = [
            each._replace(since=max(each.since, period.start), until=min(each.until, period.end)) for each in players
        ]
        visits = await earlier_visits(connection, screen, group, then, *limits)
    material.visits_of_a_period = bool(visits)
    visits = visits or await earlier_visits(connection, screen, group, players, *limits)
    material.visits = visits
    if Asked.COMPANY in asked:  # Those who said nothing have no name in the lines.
        there = {each for visit in visits for each in visit.company()[: MOST_COMPANIONS + 1]}
        people = await find_people(connection, group.game, group.npc, list(there))
        material.names = {id: person.name for id, person in people.items()}
