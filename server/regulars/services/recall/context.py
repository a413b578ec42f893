"""Gathers what a context is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.context.briefing import LAST_LINES, Context, build_context
from regulars.memory.context.situation import Ask, Material, Situation, Visitor, by_importance
from regulars.memory.groups.presence import Member, Roster
from regulars.memory.journal import Line
from regulars.memory.participants import Person, as_participant, nameless
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import GroupView, find_people, view_group
from regulars.postgres.notes.shelves import current_notes
from regulars.postgres.recall import search
from regulars.services.recall.meaning import Meanings
from regulars.services.recall.search import Search, find

NO_SERVER = ""  # No real one has this id.
LOOK_BACK = 40  # Turns in which to find the last lines, since some may not be for these listeners.
SHORTEST_ROW, USUAL_ROW = 8, 50  # Characters, to tell how many lines a page can need.
MOST_HITS, MOST_WITHHELD = 200, 20
MOST_HOLDERS = 24


class _Admin(Listeners):
    """For an explanation, to find what discretion kept out of a search."""

    def may_hear(self, hearing: Hearing) -> bool:
        return True


class Contexts:
    def __init__(self, database: Database, meanings: Meanings | None = None) -> None:
        self._database, self._meanings = database, meanings

    async def for_group(self, game: str, npc: str, server: str, ask: Ask | None = None) -> Context:
        ask = ask or Ask()
        async with self._database.connection() as connection:
            group = await view_group(connection, game, npc, server)
            if not ask.left_out.isdisjoint(group.roster.members):
                members = {id: member for id, member in group.roster.members.items() if id not in ask.left_out}
                # Nobody is really alone with the NPC, so whispers stay out.
                group, ask = replace(group, roster=Roster(members)), replace(ask, private=False)
            people = await find_people(connection, game, npc, list(group.roster.members))
            situation = situation_of(group, people)
            material = await _gather(connection, group, situation, ask)
        return await self._build(group, situation, material, ask)

    async def for_visitors(self, game: str, npc: str, participants: Iterable[str], ask: Ask | None = None) -> Context:
        """What the NPC would be told if these participants walked up to it now."""
        ask, visitors = ask or Ask(), [each for each in participants if each != as_participant(npc)]
        async with self._database.connection() as connection:
            group = await view_group(connection, game, npc, NO_SERVER)
            people = await find_people(connection, game, npc, visitors)
            now = group.now
            members = {each: Member(nameless(each), now, now, 0) for each in visitors}
            known = {id: replace(person, visits=person.visits + 1) for id, person in people.items()}
            situation = situation_of(replace(group, roster=Roster(members)), known)
            away = [replace(each, away_s=now - each.person.last_seen) for each in situation.visitors]
            situation = replace(situation, visitors=away)
            material = await _gather(connection, group, situation, ask)
        return await self._build(group, situation, material, ask)

    async def _build(self, group: GroupView, situation: Situation, material: Material, ask: Ask) -> Context:
        if ask.query and (query := situation.query(ask.query, ask.speaker)).has_topic:
            listeners = situation.listeners
            index, limit = search.Index(group.game, group.npc, group.epoch), min(ask.max_chars // USUAL_ROW, MOST_HITS)
            # The question is often the last line, and would be its own best match.
            last = material.allowed(listeners, ask).talk[-LAST_LINES:]
            skip = (group.server, last[0].turn) if last and _all_fit(last, ask) else None
            wanted = Search(index, listeners, query, max(limit, LAST_LINES), skip)
            hits = await find(self._database, self._meanings, wanted)
            if ask.explain:
                everything = wanted._replace(listeners=_Admin.of((), "open"), limit=MOST_WITHHELD)
                found = await find(self._database, self._meanings, everything)
                hits += [hit for hit in found if not listeners.may_hear(hit.line.hearing)]
            material = replace(material, hits=hits)
        return build_context(situation, material, ask)


def situation_of(group: GroupView, people: dict[str, Person]) -> Situation:
    visitors = [
        Visitor(people.get(id) or Person(id, member.name, member.since, member.seen), member.away_s, member.since)
        for id, member in group.roster.members.items()
    ]
    name = group.settings.name or group.npc
    return Situation(group.npc, name, group.listeners, group.now, visitors, group.stage.status)


async def _gather(connection: Connection, group: GroupView, situation: Situation, ask: Ask) -> Material:
    """Lines are read before notes, so a compaction between the two reads can repeat something but not lose it."""
    talk: list[Line] = []
    if ask.talk and group.turn:
        after = min(group.compacted_turn, group.turn - LOOK_BACK)
        talk = await search.latest_lines(
            connection, group.game, group.npc, group.server, after, ask.max_chars // SHORTEST_ROW
        )
    holders = [each.person.id for each in by_importance(situation.visitors, talk, ask)[:MOST_HOLDERS]]
    return Material(await current_notes(connection, group.game, group.npc, holders), talk)


def _all_fit(lines: Sequence[Line], ask: Ask) -> bool:
    return sum(len(line.name) + len(line.text) for line in lines) < ask.max_chars * 0.75
