"""The wording of earlier visits, and of answers to questions about the memory itself."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from regulars.memory.audience import Hearing
from regulars.memory.company.deeds import doers_of
from regulars.memory.context.memory_questions import Asked
from regulars.memory.context.page import Row, Section, Subheading
from regulars.memory.context.rows import Writer, detail
from regulars.memory.context.situation import Visitor
from regulars.memory.context.visits import LONGEST_READ, PastVisit
from regulars.memory.journal import Line
from regulars.memory.labels import day_of, listed, span_of
from regulars.memory.personal_data import MARK
from regulars.memory.small_talk import is_passing
from regulars.memory.text import asks, opening, speaks_of_self, words

FEW_COMPANIONS, MOST_COMPANIONS = 3, 12  # Named at a greeting, and when the question is who was there.
MOST_OLDER_LINES = 10


@dataclass
class Talk:
    """A visit as the page tells it."""

    visit: PastVisit
    writer: Writer
    title: str = ""

    @cached_property
    def thread(self) -> list[Line]:
        name = self.writer.present[self.visit.player].name
        return self.visit.thread(name, self.writer.own_id, self.writer.situation.name)

    @cached_property
    def company(self) -> list[str]:
        return [each for each in self.visit.company() if each != self.writer.own_id]

    @cached_property
    def _hearings(self) -> frozenset[Hearing]:
        return frozenset(line.hearing for line in self.visit.setting)

    def without(self, refs: Container[int]) -> list[Line]:
        return [line for line in self.thread if line.ref not in refs]

    def exchanges(self, noted: Container[int], said: Container[str]) -> list[Line]:
        """Return the exchanges in which the player said something that is not `noted` by its ref, nor `said` elsewhere.

        Each runs from the NPC's question to its answer, since a line out of its talk makes little sense.
        """
        own, kept = self.writer.own_id, list[Line]()
        between_them = (line for line in self.thread if line.speaker in (own, self.visit.player))
        turns = [list(lines) for _, lines in groupby(between_them, lambda line: line.speaker)]
        for before, turn, after in zip([[], *turns], turns, [*turns[1:], []], strict=False):
            if any(line.ref not in noted and line.text not in said and self._adds(line) for line in turn):
                kept += (line for line in before[-1:] if asks(line.text))
                kept += (line for line in turn if line.text not in said)
                kept += (line for line in after[:1] if not asks(line.text))
        return kept[-MOST_OLDER_LINES:]

    def _adds(self, line: Line) -> bool:
        """Tell whether a player's line adds to their notes. What they said of themselves is a note already."""
        if line.speaker != self.visit.player or line.type != "chat" or MARK in line.text:
            return False
        said = words(text := opening(line.text, LONGEST_READ))
        return not is_passing(said) and (asks(text) or not speaks_of_self(said))

    def rows(self, longest: int, only: Sequence[Line] | None = None) -> Iterator[Row]:
        """Yield a visit's lines, the newest first, or of a first visit the oldest first."""
        label, visit, partners = self.writer.label(self.visit.player), self.visit, self._partners()
        if named := list(partners)[:FEW_COMPANIONS]:
            company = f", with {listed([self.writer.label(each, partners[each]) for each in named])}"
        elif len(self.company) > FEW_COMPANIONS:
            company = f", in a crowd of {len(self.company) + 1}"
        else:
            company = "" if self.company else ", alone with you"
        heading = f"### {self.title}{self.when_and_where(here=False)}: {label}{company}"
        topic = Subheading((visit.lines[0].server, day_of(visit.at)), heading)  # Friends who came together share it.
        lines = self.thread if only is None else only
        for line in lines if visit.first else reversed(lines):
            row = self.writer.quoted(line, Section.VISITS, longest)
            row.order, row.topic = (line.at, line.turn), topic
            yield self.drawing_on_it(row, named)
        if not self.thread and self.title:
            spoke = any(line.speaker == visit.player for line in visit.lines)
            text = f"({label} {'made only small talk' if spoke else 'said nothing'})"
            yield self.drawing_on_it(Row(Section.VISITS, text, (visit.at,), topic), named)

    def _partners(self) -> dict[str, str]:
        """Return the names of those with whom the player came or did something, or talked in a small group."""
        player, names = self.visit.player, dict[str, str]()
        for line in self.visit.lines:
            if player in (doers := doers_of([line])) or (line.type == "chat" and len(self.company) <= FEW_COMPANIONS):
                names |= doers
        names |= {tie.other: tie.name for tie in self.writer.companions.get(player, ())}
        return {each: names[each] for each in self.company if each in names}

    def when_and_where(self, here: bool = True) -> str:
        """Word a visit's day and place. Without `here`, the place is named only if the NPC is elsewhere now."""
        place = self.visit.setting[-1].place
        named = place and (here or place != self.writer.situation.status.get("location"))
        return day_of(self.visit.at) + (f", at {detail(place)}" if named else "")

    def companions(self) -> tuple[str, list[str]]:
        """Word who was there, and also return those whom it names.

        Anyone who is here again is named even out of a crowd.
        """
        names = {line.speaker: line.name for line in self.visit.lines}
        again = [each for each in self.company if each in self.writer.present][:FEW_COMPANIONS]
        named = list(dict.fromkeys([*again, *self.company]))[:MOST_COMPANIONS]
        labels, rest = [self.writer.label(each, names.get(each)) for each in named], len(self.company) - len(named)
        if not labels:
            return "alone with you", named
        return f"with {listed(labels + [f'{rest} more'] * bool(rest))}", named

    def drawing_on_it(self, row: Row, named: Sequence[str] = ()) -> Row:
        """Mark a row as drawing on this visit, so that the audience rule applies to it."""
        row.names += (self.visit.player, *named)
        row.hearings = self._hearings
        row.subject = self.visit.player
        return row


def talks_of(
    player: str, visits: Sequence[PastVisit], writer: Writer, titled: bool, asks: bool
) -> tuple[list[Talk], list[Talk]]:
    """Return the player's last real talk, and the talks before it.

    For one who `asks`, also a later visit with no talk.
    """
    talks = [Talk(each, writer) for each in visits if each.player == player and not each.first]
    last = next((place for place, talk in enumerate(talks) if talk.thread), 0)
    latest = [talk for place, talk in enumerate(talks) if place == last or (asks and not place)]
    if latest and titled:
        time = "Last time together, " if writer.friends.of(player) else "Last time, "
        latest[0].title = time if latest[0] is talks[0] else "Last talk, "
    return latest, talks[last + 1 :]


def answer_rows(
    asked: Asked, asker: Visitor, talks: Sequence[Talk], first: Talk | None, owed: bool, writer: Writer
) -> Iterator[Row]:
    """Say outright what the rest of the page leaves to be worked out, and where there is nothing to remember."""
    person, now = asker.person, writer.situation.now
    label = writer.label(person.id)

    def row(text: str, place: int) -> Row:
        return Row(Section.ANSWER, f"- {text}", (place,), names=(person.id,), subject=person.id)

    if Asked.PROMISES in asked and not owed:
        yield row(f"You recall no open promise or quest between you and {label}.", 4)
    if person.visits <= 1:
        yield row(f"You had not met {label} before this visit.", 0)
        return
    if asked & (Asked.IDENTITY | Asked.FIRST_MEETING | Asked.VISITS):
        met = f"You first met {label} on {day_of(person.first_met)}, {span_of(now - person.first_met)} ago."
        ended = writer.last_left(asker) if asker.since else None
        left = f" The one before ended on {day_of(ended)}." if ended else ""
        yield row(f"{met} This is visit {person.visits}.{left}", 0)
    if Asked.COMPANY in asked:
        for talk in [first] if first else talks:
            companions, named = talk.companions()
            yield talk.drawing_on_it(row(f"On {talk.when_and_where()}, {label} was {companions}.", 2), named)
    if Asked.LAST_TALK in asked and not first and (last := next((each for each in talks if each.thread), None)):
        text = f"You talked with {label} on {last.when_and_where()}, {span_of(now - last.visit.at)} ago."
        yield last.drawing_on_it(row(text, 1))
