"""The wording of the place, the people and the lines. It also gives everyone their label."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from regulars.memory.company.ties import SAME_SITTING_S
from regulars.memory.context.page import Row, Section, Subheading
from regulars.memory.context.situation import Material, Situation, Visitor
from regulars.memory.journal import Line
from regulars.memory.labels import Labels, day_of, flatten, listed, span_of
from regulars.memory.participants import as_participant, is_player, nameless
from regulars.memory.search.excerpts import shortened
from regulars.memory.text import fold

LONGEST_DETAIL = 160  # Of an appearance, a place or an action, which the game may make as long as a line.
STALE_AFTER_S = 3600  # A line this old is no longer part of the talk now, even if nothing was said since.
MOST_LISTED = 6
_STANDARD_STATUS = ("location", "region", "current_action", "in_combat", "scene_id")


class Writer:
    def __init__(self, situation: Situation, material: Material, speaker: str | None) -> None:
        self.situation, self.own_id = situation, as_participant(situation.npc)
        self._speaker, self._material = speaker, material
        self.friends, self.companions = situation.friends(material.told), material.told.companions
        self._labels = Labels(situation.npc, situation.name)
        # Whoever was met first keeps the plain name, so that a label does not change as people come and go.
        people = sorted((each.person for each in situation.visitors), key=lambda each: (each.first_met, each.id))
        self.present = {person.id: person for person in people}
        self._places = {person.id: place for place, person in enumerate(people)}
        for person in people:
            self._labels.of(person.id, person.name)

    def label(self, participant: str, name: str | None = None) -> str:
        """Return a participant's label.

        `name` is what they were called at the time. It is used only if their name today is not known.
        """
        return self._labels.known(participant) or self._labels.of(
            participant, self._material.names.get(participant, name)
        )

    def labels(self, participants: Sequence[str]) -> str:
        """List some participants. Of a crowd, those present are named first and the rest are counted."""
        if len(participants) <= MOST_LISTED:
            return listed([self.label(each) for each in participants])
        named = sorted(participants, key=self.rank)[: MOST_LISTED - 1]
        return listed([*map(self.label, named), f"{len(participants) - len(named)} others"])

    def rank(self, participant: str | None) -> tuple[float, float]:
        """Return where rows about this participant stand among those about others."""
        return participant != self._speaker, self._places.get(participant or "", len(self._places))

    def place(self) -> Iterator[Row]:
        status = self.situation.status
        where = ", ".join(detail(status[key]) for key in ("location", "region") if status.get(key))
        name = detail(self.situation.name)
        if self.situation.owner:  # A player chose it, so it is quoted as their words are.
            name = 'called "{}"'.format(name.replace('"', "'"))
        yield Row(Section.PLACE, f"You are {name}{f', at {where}' if where else ''}.", (0,))
        if status.get("in_combat"):
            yield Row(Section.PLACE, "You are in combat.", (3,))
        if action := status.get("current_action"):
            yield Row(Section.PLACE, f"Doing: {detail(action)}", (2,))
        yield Row(Section.PLACE, f"Today is {day_of(self.situation.now)}.", (1,))

    def free_status(self) -> Iterator[Row]:
        for key, value in self.situation.status.items():
            if key not in _STANDARD_STATUS and value not in (None, ""):
                yield Row(Section.PLACE, f"Status of {field(key, value)}", (4,))

    def visitor(self, visitor: Visitor, dated: bool = False) -> Row:
        """Describe someone present. `dated` adds when they were first met."""
        person = visitor.person
        history = "first meeting" if person.visits <= 1 else f"visit {person.visits}"
        if person.visits > 1 and (left := self.last_left(visitor)) is not None:
            history += f", back after {span_of(visitor.since - left)}"
        if person.visits > 2 and dated:
            history += f", first met on {day_of(person.first_met)}"
        kind = "" if is_player(person.id) else "a character, "
        if not kind and fold(person.name) == fold(self.situation.name):
            kind = "a player with your name, "
        if person.id == self.situation.owner:
            kind = f"your owner, {kind}"
        if former := self._former_name(person.id):
            history += f". Was called {former}"
        looks = f". Looks: {detail(person.appearance)}" if person.appearance else ""
        text = f"- {self.label(person.id)}: {kind}{history}{looks}"
        return Row(Section.PEOPLE, text, (self._places[person.id],), names=(person.id,))

    def last_left(self, visitor: Visitor) -> float | None:
        """Return when their last visit ended, unless a companion who is here may have missed it."""
        if (left := self._left.get(player := visitor.person.id)) is None:
            return None
        along = [each for each in self.friends.of(player) if abs(self._left.get(each, 0) - left) <= SAME_SITTING_S]
        return None if self.friends.missed({player, *along}, left) else left

    @cached_property
    def _left(self) -> dict[str, float]:
        return {each.person.id: each.since - each.away_s for each in self.situation.visitors if each.away_s is not None}

    def crowd(self, unnamed: int, named: int) -> Row:
        text = f"- and {unnamed} more" if named else f"- {unnamed} nearby" if unnamed else "- nobody"
        return Row(Section.PEOPLE, text, (len(self._places),))

    def line(self, line: Line, longest: int | None = None) -> Row:
        """Word one of this group's latest lines."""
        if line.at <= self.situation.now - STALE_AFTER_S:
            return self.recalled(line, longest)
        row = self.quoted(line, Section.TALK, longest)
        row.order = (line.turn,)
        return row

    def recalled(self, line: Line, longest: int | None, outdated: bool = False, wanted: Collection[str] = ()) -> Row:
        row = self.quoted(line, Section.EARLIER, longest, outdated, wanted)
        heading = f"### {day_of(line.at)}{f', {detail(line.place)}' if line.place else ''}"
        if self.friends.missed(line.hearing.audience, line.at):
            heading = "### Some time ago"
        row.order, row.turn = (line.at, line.turn), line.turn
        row.topic = Subheading((line.server, line.scene, heading), heading)
        return row

    def quoted(
        self, line: Line, section: Section, longest: int | None, outdated: bool = False, wanted: Collection[str] = ()
    ) -> Row:
        """Quote a line. One over `longest` characters is cut to its start, or to the part with the `wanted` terms."""
        asides = ["privately"] if line.hearing.private_to is not None else []
        names: tuple[str, ...] = (line.speaker,)
        if line.type == "chat" and line.to and len(self._places) > 1 and (hearer := self._hearer(line.to)):
            asides.append(f"to {hearer}")
            names += (line.to,)
        if line.is_by_a_voice and line.speaker == self.own_id and section is not Section.TALK:
            asides.append("your own words, unchecked")
        if outdated:
            asides.append("since changed")
        speaker = self.label(line.speaker, line.name)
        if line.others:
            for doer, name in line.others:
                self.label(doer, name)
            names += tuple(doer for doer, _ in line.others)
            speaker = self.labels(names)
        speaker += f" ({', '.join(asides)})" if asides else ""
        whole = longest is None or len(line.text) <= longest
        said = flatten(line.text if whole else shortened(line.text, longest or 0, wanted))
        text = f"* {speaker} {said}" if line.type == "action" else f"{speaker}: {said}"
        return Row(section, text, source=line, names=names, whole=whole)

    def _hearer(self, participant: str) -> str | None:
        if participant == self.own_id:
            return "you"
        return self._labels.known(participant) if participant in self._places else None

    def _former_name(self, participant: str) -> str | None:
        """Return the name that a participant has in old lines.

        Those are quoted unchanged, so the reader must know whom it means.
        """
        usual = self.present[participant].name, nameless(participant), participant
        former = [name for id, name in self._old_names if id == participant and name not in usual]
        return Labels(self.situation.npc, "").of(participant, min(former)) if former else None

    @cached_property
    def _old_names(self) -> set[tuple[str, str]]:
        names = {(line.speaker, line.name) for visit in self._material.visits for line in visit.lines}
        return names.union(*(note.details["names"].items() for note in self._material.notes if "names" in note.details))


def detail(value: object, longest: int = LONGEST_DETAIL) -> str:
    text = flatten(str(value)[: longest + 1])
    return text if len(text) <= longest else text[: longest - 1] + "…"


def field(key: str, value: object) -> str:
    """Word one of the game's values."""
    return f"{detail(key)}: {('yes' if value else 'no') if isinstance(value, bool) else detail(value, 200)}"
