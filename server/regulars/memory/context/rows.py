"""The wording of each row of a context."""

from collections.abc import Iterator

from regulars.memory.context.page import Row, Section, Topic
from regulars.memory.context.situation import Situation, Visitor
from regulars.memory.journal import Line
from regulars.memory.labels import Labels, day_of, flatten, span_of
from regulars.memory.notes.note import Note
from regulars.memory.participants import as_participant, is_player

LONGEST_DETAIL = 160  # Of an appearance, a place or an action, which the game may make as long as a line.
STALE_AFTER_S = 3600  # A line this old is no longer part of the talk now, even if nothing was said since.


def section_of(note: Note) -> Section:
    if note.kind == "quest":
        return Section.PROMISES if note.state in (None, "open") else Section.STORY
    if note.kind in ("scene", "summary", "milestone"):
        return Section.STORY
    about_someone = note.subject is not None and note.kind not in ("self", "lore")
    return Section.FACTS if about_someone else Section.WORLD


class Writer:
    def __init__(self, situation: Situation, speaker: str | None) -> None:
        self._situation, self._speaker = situation, speaker
        self._labels = Labels(situation.npc, situation.name)
        # Whoever was met first keeps the plain name, so that a label does not change as people come and go.
        people = sorted((each.person for each in situation.visitors), key=lambda each: (each.first_met, each.id))
        self._places = {person.id: place for place, person in enumerate(people)}
        for person in people:
            self._labels.of(person.id, person.name)

    def label(self, participant: str) -> str:
        return self._labels.of(participant)

    def place(self) -> Iterator[Row]:
        status = self._situation.status
        where = ", ".join(_detail(status[key]) for key in ("location", "region") if status.get(key))
        yield Row(Section.PLACE, f"You are {_detail(self._situation.name)}{f', at {where}' if where else ''}.", (0,))
        if status.get("in_combat"):
            yield Row(Section.PLACE, "You are in combat.", (3,))
        if action := status.get("current_action"):
            yield Row(Section.PLACE, f"Doing: {_detail(action)}", (2,))
        yield Row(Section.PLACE, f"Today is {day_of(self._situation.now)}.", (1,))

    def visitor(self, visitor: Visitor) -> Row:
        person = visitor.person
        history = "first meeting" if person.visits <= 1 else f"visit {person.visits}"
        if person.visits > 1 and visitor.away_s is not None:
            history += f", back after {span_of(visitor.away_s)}"
        kind = "" if is_player(person.id) else "a character, "
        looks = f". Looks: {_detail(person.appearance)}" if person.appearance else ""
        text = f"- {self._labels.of(person.id)}: {kind}{history}{looks}"
        return Row(Section.PEOPLE, text, (self._places[person.id],), names=(person.id,))

    def crowd(self, unnamed: int, named: int) -> Row:
        text = f"- and {unnamed} more" if named else f"- {unnamed} nearby" if unnamed else "- nobody"
        return Row(Section.PEOPLE, text, (len(self._places),))

    def note(self, note: Note, related: bool = False) -> Row:
        """A `related` note is there for the question alone, so it stands apart from those that always are."""
        section = section_of(note)
        text, names = self._statement(note)
        subject = self._named(note, note.subject) if note.subject else None
        order: tuple[float, ...] = (note.at, note.id)
        topic = Topic()
        if section is Section.FACTS and subject and not related:
            topic = Topic(note.subject, f"### {subject}")
            order = (note.subject != self._speaker, self._places.get(note.subject or "", len(self._places)), *order)
        elif subject and note.kind != "self":
            text = f"{subject}: {text}"
        if note.kind == "summary":  # It has its dates in its text, and covers what is older than the scenes.
            order = (-1, *order)
        elif section is Section.STORY:
            day = day_of(note.at)
            text, topic = (f"({day}) {text}", topic) if related else (text, Topic(day, f"### {day}"))
        return Row(Section.RELATED if related else section, f"- {text}", order, topic, note, names)

    def line(self, line: Line, recalled: bool = False, outdated: bool = False) -> Row:
        asides = ["privately"] if line.hearing.private_to is not None else []
        names: tuple[str, ...] = (line.speaker,)
        if line.to and len(self._places) > 1 and (hearer := self._hearer(line.to)):
            asides.append(f"to {hearer}")
            names += (line.to,)
        if outdated:
            asides.append("since changed")
        speaker = self._labels.of(line.speaker, line.name) + (f" ({', '.join(asides)})" if asides else "")
        text = f"* {speaker} {flatten(line.text)}" if line.type == "action" else f"{speaker}: {flatten(line.text)}"
        if not recalled and line.at > self._situation.now - STALE_AFTER_S:
            return Row(Section.TALK, text, (line.turn,), source=line, names=names)
        heading = f"### {day_of(line.at)}{f', {_detail(line.place)}' if line.place else ''}"
        topic = Topic((line.server, line.scene, heading), heading)
        return Row(Section.EARLIER, text, (line.at, line.turn), topic, line, names, line.turn)

    def _hearer(self, participant: str) -> str | None:
        if participant == as_participant(self._situation.npc):
            return "you"
        return self._labels.known(participant) if participant in self._places else None

    def _statement(self, note: Note) -> tuple[str, tuple[str, ...]]:
        text = flatten(note.text, " | ")
        names = [*note.details.get("names", ()), *filter(None, (note.subject, note.told_by))]
        if note.kind == "quest" and section_of(note) is Section.STORY:
            text += f" ({note.state})"
        if note.private:
            text += " (told in private)"
        if note.told_by is not None:
            text += f" (hearsay, from {self._named(note, note.told_by)})"
        for participant in names:
            self._named(note, participant)
        return text, tuple(names)

    def _named(self, note: Note, participant: str) -> str:
        return self._labels.of(participant, note.details.get("names", {}).get(participant))


def _detail(value: object) -> str:
    text = flatten(str(value))
    return text if len(text) <= LONGEST_DETAIL else text[: LONGEST_DETAIL - 1] + "…"
