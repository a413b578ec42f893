"""Where an NPC stands, who is in front of it, what it is asked for, and what it has to go on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.journal import Line
from regulars.memory.notes.note import Note
from regulars.memory.participants import Person, as_participant, is_player
from regulars.memory.search.query import Query
from regulars.memory.search.ranking import Hit
from regulars.memory.text import words


@dataclass(frozen=True, slots=True)
class Ask:
    query: str | None = None
    speaker: str | None = None
    max_chars: int = 4000
    explain: bool = False
    talk: bool = True  # False leaves out the talk in progress.
    private: bool = True  # False leaves out whispers, even where their player is alone.
    left_out: frozenset[str] = frozenset()  # Members who will not be shown the answer, and so do not count as present.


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

    def query(self, text: str, speaker: str | None) -> Query:
        """With one player present, it is they who ask."""
        if speaker is None and len(self.listeners.players) == 1:
            (speaker,) = self.listeners.players
        names = {each.person.id: each.person.name for each in self.visitors} | {as_participant(self.npc): self.name}
        return Query(text, self.now, speaker, as_participant(self.npc), names)


@dataclass(frozen=True, slots=True)
class Material:
    notes: Sequence[Note] = ()
    talk: Sequence[Line] = ()  # This group's latest lines, oldest first.
    hits: Sequence[Hit] = ()  # Best first.

    def allowed(self, listeners: Listeners, ask: Ask) -> "Material":
        def may_use(hearing: Hearing) -> bool:
            return listeners.may_hear(hearing) and (ask.private or hearing.private_to is None)

        return Material(
            [note for note in self.notes if note.usable_by(listeners) and (ask.private or not note.private)],
            [line for line in self.talk if ask.talk and may_use(line.hearing)],
            [hit for hit in self.hits if may_use(hit.line.hearing)],
        )


def by_importance(visitors: Sequence[Visitor], talk: Sequence[Line], ask: Ask) -> list[Visitor]:
    """The speaker, whoever the question names, those who spoke last, and then the newest to arrive."""
    asked = set(words(ask.query or ""))
    spoke = {line.speaker: line.turn for line in talk}

    def importance(visitor: Visitor) -> tuple[float, ...]:
        person = visitor.person
        named = bool(asked) and not asked.isdisjoint(words(person.name)[:1])
        return person.id == ask.speaker, named, spoke.get(person.id, 0), is_player(person.id), visitor.since

    return sorted(visitors, key=importance, reverse=True)
