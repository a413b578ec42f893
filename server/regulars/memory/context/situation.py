"""Where an NPC stands, who is in front of it, what it is asked for, and what it has to go on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from regulars.memory.audience import Listeners
from regulars.memory.company.deeds import told_once
from regulars.memory.company.friends import Friends
from regulars.memory.context.memory_questions import MemoryQuestion, memory_question
from regulars.memory.context.told import Told
from regulars.memory.context.visits import PastVisit
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.notes.reflection import STORY_KINDS
from regulars.memory.notes.whispers import without_overruled
from regulars.memory.participants import Person, as_participant, is_player
from regulars.memory.search.query import LONGEST_READ, Query
from regulars.memory.search.ranking import Hit
from regulars.memory.text import opening, words

# How much a context holds. The smaller ones are for a model that refuses a whole prompt because of one stored line.
Memory = Literal["all", "no_chat", "none"]


@dataclass(frozen=True, slots=True)
class Ask:
    query: str | None = None
    speaker: str | None = None
    max_chars: int = 4000
    explain: bool = False
    talk: bool = True  # False leaves out the talk in progress.
    private: bool = True  # False leaves out whispers, even where their player is alone.
    left_out: frozenset[str] = frozenset()  # Members who will not be shown the answer, and so do not count as present.
    anyone_may_join: bool = False  # For text that lags behind presence: no whispers, and nothing kept from anyone.
    apart: Sequence[Sequence[str]] = ()  # Pairs of players who may not chat with each other.
    this_session: bool = False  # For `talk: session`.
    memory: Memory = "all"

    def narrowed(self, listeners: Listeners) -> Listeners:
        outsider = None if self.speaker in listeners.present else self.speaker
        askers = [self.speaker] if self.speaker else listeners.players
        apart = defaultdict(set, {asker: set(self.left_out) for asker in askers if self.left_out})
        for one, other in self.apart:
            apart[one].add(other)
            apart[other].add(one)
        return replace(
            listeners,
            whispers=listeners.whispers and self.private and not (self.anyone_may_join or outsider),
            anyone_may_join=self.anyone_may_join,
            outsider=outsider,
            apart=tuple(
                (id, frozenset(others)) for id, others in apart.items() if id in listeners.players or id == outsider
            ),
        )


@dataclass(frozen=True, slots=True)
class Visitor:
    person: Person
    away_s: float | None = None  # Before this visit.
    since: float = 0


@dataclass(frozen=True, slots=True)
class Situation:
    npc: str
    name: str
    listeners: Listeners
    now: float
    visitors: Sequence[Visitor] = ()
    status: Mapping[str, Any] = field(default_factory=dict)
    owner: str | None = None  # Who may have chosen its name.

    def asker(self, speaker: str | None) -> str | None:
        """Return who is asking: the speaker, or else the only player present."""
        players = self.listeners.players
        return next(iter(players)) if speaker is None and len(players) == 1 else speaker

    def friends(self, told: Told) -> Friends:
        return Friends(told.companions, {each.person.id: each.since for each in self.visitors})

    def query(self, text: str, speaker: str | None) -> Query:
        names = {each.person.id: each.person.name for each in self.visitors} | {as_participant(self.npc): self.name}
        return Query(text, self.now, self.asker(speaker), as_participant(self.npc), names)

    def question(self, ask: Ask) -> "ParsedQuery | None":
        if not ask.query:
            return None
        return ParsedQuery(self.query(ask.query, ask.speaker), memory_question(ask.query, [self.name]))


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    query: Query
    about_memory: MemoryQuestion

    @property
    def needs_search(self) -> bool:
        asked, has_topic = self.about_memory
        if asked and not has_topic:
            return self.query.period is not None
        return self.query.has_topic


@dataclass(slots=True)
class Material:
    notes: Sequence[Note] = ()
    talk: Sequence[Line] = ()  # This group's latest lines, oldest first.
    hits: Sequence[Hit] = ()  # Best first.
    visits: Sequence[PastVisit] = ()  # Each player's newest first.
    visits_of_a_period: bool = False  # They are those of a time that the question names, and not the latest.
    names: Mapping[str, str] = field(default_factory=dict)  # What the absent companions of those visits are called now.
    told: Told = field(default_factory=Told)  # Read for these listeners, so it needs no further check.

    def allowed(self, listeners: Listeners, ask: Ask) -> "Material":
        listeners = ask.narrowed(listeners)
        notes, outdated = without_overruled([note for note in self.notes if note.usable_by(listeners)])
        if ask.memory == "none":
            return Material()
        if ask.memory == "no_chat":
            return Material([note for note in notes if note.kind in ("lore", "deed", "milestone")], told=self.told)
        visits = (
            replace(each, lines=usable_lines(each.lines, listeners), outdated=each.outdated | outdated)
            for each in self.visits
        )
        hits = (replace(hit, outdated=True) if hit.line.ref in outdated else hit for hit in self.hits)
        return Material(
            notes,
            usable_lines(self.talk if ask.talk else (), listeners),
            _usable_hits(list(hits), listeners),
            [each for each in visits if each.lines and each.player in listeners.players],
            self.visits_of_a_period,
            self.names,
            self.told,
        )

    def before(self, friends: Friends) -> "Material":
        """Drop the visits, stories and shared deeds that a companion who is present was not there for."""

        def is_known(line: Line) -> bool:
            return not friends.missed(line.hearing.audience, line.at)

        def is_an_outing(note: Note) -> bool:
            return ("with" in note.details or note.kind in STORY_KINDS) and not note.pinned

        visits = (replace(each, lines=list(filter(is_known, each.lines))) for each in self.visits)
        return replace(
            self,
            notes=[
                each for each in self.notes if not (is_an_outing(each) and friends.missed_any(each.hearings, each.at))
            ],
            hits=[hit for hit in self.hits if not hit.line.others or is_known(hit.line)],
            visits=[each for each in visits if each.lines],
        )


def usable_lines(lines: Iterable[Line], listeners: Listeners) -> list[Line]:
    return told_once([line for line in lines if not line.wordless and line.usable_by(listeners)])


def _usable_hits(hits: Sequence[Hit], listeners: Listeners) -> list[Hit]:
    lines = {line.ref: line for line in usable_lines((hit.line for hit in hits), listeners)}
    return [hit if line is hit.line else replace(hit, line=line) for hit in hits if (line := lines.get(hit.line.ref))]


def by_importance(visitors: Sequence[Visitor], talk: Sequence[Line], ask: Ask) -> list[Visitor]:
    """Return the speaker, whoever the question names, those who spoke last, and then the newest to arrive."""
    asked = set(words(opening(ask.query or "", LONGEST_READ)))
    spoke = {line.speaker: line.turn for line in talk}

    def importance(visitor: Visitor) -> tuple[float, ...]:
        person = visitor.person
        named = bool(asked) and not asked.isdisjoint(words(person.name)[:1])
        return person.id == ask.speaker, named, spoke.get(person.id, 0), is_player(person.id), visitor.since

    return sorted(visitors, key=importance, reverse=True)
