"""One NPC on one server: what each event does to its group, and what there is to store as a result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regulars.memory.audience import EVERYONE_ELSE, Hearing
from regulars.memory.events import Arrival, Event, Who
from regulars.memory.groups.bonds import Bonds
from regulars.memory.groups.presence import Member, Roster
from regulars.memory.groups.scenes import Stage
from regulars.memory.journal import EntryType
from regulars.memory.npcs import NpcSettings
from regulars.memory.participants import Person, as_participant, is_player, nameless

# How soon compaction is due.
AFTER_LEAVING_S = 3.0
AFTER_A_LISTENER_LEAVES_S = 60.0
IN_COMBAT_S = 120.0
AT_THE_LATEST_S = 600.0


class NewEntry(NamedTuple):
    type: EntryType
    turn: int
    scene: int
    at: float
    participant: str | None
    body: dict[str, Any]
    audience: Sequence[str] | None = None
    private_to: str | None = None


class Stay(NamedTuple):
    last_turn: int | None
    at: float


class Gossip(NamedTuple):
    """Work for the passing on of rumours: a line that is one, or else a meeting with another NPC."""

    turn: int = 0
    other: str = ""


@dataclass(slots=True)
class Sighting:
    """What to add to a `Person`. Sightings from several servers add up in any order."""

    name: str
    first: float
    last: float
    appearance: str | None = None
    greeted_at: float | None = None
    entered_at: float | None = None
    visits: int = 0
    interactions: int = 0


@dataclass(slots=True)
class Group:
    npc: str
    settings: NpcSettings
    roster: Roster = field(default_factory=Roster)
    stage: Stage = field(default_factory=Stage)
    turn: int = 0
    # As stored. It has at least those who may arrive in this batch.
    people: dict[str, Person] = field(default_factory=dict)
    # Not stored yet:
    entries: list[NewEntry] = field(default_factory=list)
    stays: dict[tuple[str, int], Stay] = field(default_factory=dict)
    sightings: dict[str, Sighting] = field(default_factory=dict)
    gossip: dict[Gossip, float] = field(default_factory=dict)  # With the time of each.
    due_in: float | None = None
    released_at: float | None = None  # Of the last event that could take someone off the roster.
    bonds: Bonds = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.bonds = Bonds(self.roster)

    def enter(self, event: Event, people: Iterable[Who]) -> list[Arrival]:
        was_empty = not self.roster.members
        joined, arrivals = self._admit(event, people)
        if joined:
            self._record_joins(joined, event, was_empty)
        return arrivals

    def leave(self, people: Iterable[Who], at: float) -> None:
        if self._release(people, at) and not self.roster.members:
            self._dissolve(at)

    def swap(self, event: Event, people: Iterable[Who]) -> list[Arrival]:
        """Apply a roster. The group does not dissolve when everyone in it is replaced."""
        was_empty, listed = not self.roster.members, {who.id for who in event.people}
        self._release([Who(each) for each in self.roster.members if each not in listed], event.at)
        joined, arrivals = self._admit(event, people)
        self._record_joins(joined, event, was_empty)
        self.roster.settled = max(self.roster.settled, event.at)
        if not was_empty and not self.roster.members:
            self._dissolve(event.at)
        return arrivals

    def say(self, event: Event) -> None:
        who, at, stage, members = event.people[0], event.at, self.stage, self.roster.members
        if stage.fell_silent(at):
            self._change_scene("silence", at)
        self.turn += 1
        stage.note_line(at)
        for participant in (*(each.id for each in event.people), event.to, event.private_to):
            if participant in members:
                self.roster.note_turn(participant, self.turn)
        audience = self._audience(event)
        left_out = sorted(self.hearing_of(event).left_out) if event.left_out else []
        optional = {
            "id": event.id,
            "to": event.to,
            "milestone": event.milestone,
            "data": event.data,
            "place": stage.place,
            "utc_offset": event.utc_offset,
            "left_out": left_out,
            "with": [{"id": each.id, "name": self._credit(each, at)} for each in event.people[1:]],
            "rumour": event.rumour,
        }
        body: dict[str, object] = {"name": self._credit(who, at), "text": event.text}
        body |= {key: value for key, value in optional.items() if value}
        if event.change:
            body.update(event.change.as_json())
        type: EntryType = "chat" if event.type == "chat" else "action"
        self.entries.append(NewEntry(type, self.turn, stage.scene, at, who.id, body, audience, event.private_to))
        # A stay is how an erasure finds every line that holds a participant's id.
        for participant in (*audience, event.to or who.id, *left_out):
            if participant not in members and participant not in (EVERYONE_ELSE, as_participant(self.npc)):
                self.stays[participant, self.turn] = Stay(self.turn, at)
        self.bonds.note_line(event)
        if event.rumour:
            self.gossip[Gossip(self.turn)] = at
            self.gossip |= {Gossip(other=each): at for each in members if not is_player(each)}
        every = self.settings.compact_every
        self._compact_in(0.0 if every and self.turn % every == 0 else AT_THE_LATEST_S)
        if event.ends_scene:
            self._change_scene("ends_scene", at)

    def hearing_of(self, line: Event) -> Hearing:
        return Hearing(frozenset(self._audience(line)), line.private_to).leaving_out(line.left_out)

    def trim(self) -> None:
        """Drop old leavers. It sorts them all, so it is done once for a batch and not at each `leave`."""
        if self.released_at is not None:
            self.roster.trim(self.released_at, self.settings.grace_s)

    def set_status(self, event: Event) -> None:
        if reason := self.stage.merge(event.status or {}, event.at):
            self._change_scene(reason, event.at)

    def _admit(self, event: Event, people: Iterable[Who]) -> tuple[list[str], list[Arrival]]:
        roster, at, joined, arrivals = self.roster, event.at, [], []
        for who in people:
            if who.id in roster.members:
                roster.confirm(who.id, who.name, at)
                self.bonds.note_party(who)
                self._sight(who, at)
            elif who.id != as_participant(self.npc) and not roster.is_late(who.id, at):
                away_s = self._away_s(who.id, at)
                sighting = self._sight(who, at)
                sighting.entered_at = at
                is_new = roster.add(who.id, who.name or sighting.name, at, self.turn + 1, self.settings.grace_s, away_s)
                self.bonds.note_joining(who)
                self._note_meeting(who.id, at)
                if is_new:
                    arrivals.append(self._begin_visit(event, who.id))
                self.stays[who.id, roster.members[who.id].stay] = Stay(None, at)
                joined.append(who.id)
        return joined, arrivals

    def _begin_visit(self, event: Event, participant: str) -> Arrival:
        sighting, person = self.sightings[participant], self.people.get(participant)
        greeted_at = person.greeted_at if person and sighting.greeted_at is None else sighting.greeted_at
        cooldown_s = self.settings.greet_cooldown_s * (1 if is_player(participant) else 2)
        greet = greeted_at is None or abs(event.at - greeted_at) >= cooldown_s
        if greet:
            sighting.greeted_at = event.at
            greet = self.bonds.take_greeting(participant)
        sighting.visits += 1
        visits = sighting.visits + (person.visits if person else 0)
        member = self.roster.members[participant]
        return Arrival(
            event.id, self.npc, participant, member.name, member.away_s is None, visits, member.away_s, greet
        )

    def _record_joins(self, joined: list[str], event: Event, was_empty: bool) -> None:
        context = {"context": event.text} if event.type == "enter" and event.text else {}
        if was_empty and joined:
            self.stage.refill(event.at, self.settings.grace_s)
            self._record("group_formed", event.at, None, {"participants": joined, **context})
            return
        for participant in joined:
            self._record(
                "member_joined", event.at, participant, {"name": self.roster.members[participant].name, **context}
            )

    def _release(self, people: Iterable[Who], at: float) -> bool:
        anyone_left = False
        for who in people:
            if member := self.roster.remove(who.id, at):
                anyone_left = True
                self.bonds.note_leaving(who.id)
                self._note_meeting(who.id, at)
                self._sight(Who(who.id, who.name or member.name, who.appearance), at)
                self.stays[who.id, member.stay] = Stay(self.turn, member.since)
                self._record("member_left", at, who.id, {"name": member.name})
                self._compact_in(AFTER_LEAVING_S if self._has_lines_waiting(member) else AFTER_A_LISTENER_LEAVES_S)
            elif (leaver := self.roster.leavers.get(who.id)) and leaver.name is None:
                # A `leave` came before its `enter`, and the roster now lists them. An empty stay lets an erasure find
                # that.
                self.stays[who.id, self.turn + 1] = Stay(self.turn, at)
        self.released_at = at
        return anyone_left

    def _note_meeting(self, participant: str, at: float) -> None:
        """Queue a swap of rumours if the participant is an NPC. Two NPCs swap as they meet, and as they part."""
        if not is_player(participant):
            self.gossip[Gossip(other=participant)] = at

    def _has_lines_waiting(self, member: Member) -> bool:
        """Tell whether a member has lines since the last regular compaction.

        Their notes must be ready for their next server.
        """
        return member.turn > self.turn - self.turn % (self.settings.compact_every or 1)

    def _dissolve(self, at: float) -> None:
        self._record("group_dissolved", at, None, {})
        self.stage.emptied_at = at
        self._compact_in(AFTER_LEAVING_S, even_in_combat=True)

    def _audience(self, event: Event) -> list[str]:
        if event.private_to is not None:
            audience = [event.private_to]
        else:
            audience = sorted(self.roster.present_at(event.at) if event.audience is None else event.audience)
        if event.left_out:
            audience = [each for each in audience if each not in event.left_out]
        return audience + [who.id for who in event.people if who.id not in audience]

    def _credit(self, who: Who, at: float) -> str:
        """Count a line for its speaker, and return the name to store with it."""
        if who.id == as_participant(self.npc):
            return who.name or self.settings.name or self.npc
        sighting = self._sight(who, at)
        sighting.interactions += 1
        return who.name or sighting.name

    def _sight(self, who: Who, at: float) -> Sighting:
        sighting = self.sightings.get(who.id)
        if sighting is None:
            known = self.roster.members.get(who.id) or self.people.get(who.id)
            name = who.name or (known.name if known else nameless(who.id))
            sighting = self.sightings[who.id] = Sighting(name, at, at, who.appearance)
        elif at >= sighting.last:
            sighting.name, sighting.last = who.name or sighting.name, at
            if who.appearance is not None:
                sighting.appearance = who.appearance
        elif at < sighting.first:
            sighting.first = at
        return sighting

    def _away_s(self, participant: str, at: float) -> float | None:
        person, sighting = self.people.get(participant), self.sightings.get(participant)
        if person is None and sighting is None:
            return None
        last_seen = max(person.last_seen if person else 0.0, sighting.last if sighting else 0.0)
        return max(0.0, round(at - last_seen, 3))

    def _change_scene(self, reason: str, at: float) -> None:
        self.stage.next_scene()
        self._record("scene_changed", at, None, {"reason": reason, "status": dict(self.stage.status)})
        self._compact_in(0.0)

    def _record(self, type: EntryType, at: float, participant: str | None, body: dict[str, Any]) -> None:
        self.entries.append(NewEntry(type, self.turn, self.stage.scene, at, participant, body))

    def _compact_in(self, seconds: float, even_in_combat: bool = False) -> None:
        if self.stage.in_combat and not even_in_combat:
            seconds = max(seconds, IN_COMBAT_S)
        if self.settings.compact_every and (self.due_in is None or seconds < self.due_in):
            self.due_in = seconds
