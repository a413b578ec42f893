"""The wording of who comes with whom, and of who missed which part of the talk."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from regulars.memory.audience import Hearing
from regulars.memory.company.ties import SAME_SITTING_S, Tie
from regulars.memory.context.page import Row, Section
from regulars.memory.context.rows import STALE_AFTER_S, Writer
from regulars.memory.context.situation import Ask, Visitor
from regulars.memory.groups.signs import CAME_WITHIN, LARGEST_PARTY
from regulars.memory.journal import Line
from regulars.memory.labels import day_of
from regulars.memory.notes.note import Note
from regulars.memory.participants import is_player

MOST_MISSED = 3  # Absent companions named for one party.
MOST_DEEDS = 3


class Party(NamedTuple):
    """Players who are here and are each other's companions, or one who is here without theirs."""

    ties: dict[str, dict[str, Tie]]  # Of each member.

    def visits_with_them(self, player: str) -> int:
        return max((tie.together for other, tie in self.ties[player].items() if other in self.ties), default=0)


def parties_among(players: Sequence[str], companions: Mapping[str, Sequence[Tie]]) -> Iterator[Party]:
    """Group the players who have companions. The party of the first player comes first."""
    left = {player: {tie.other: tie for tie in companions[player]} for player in players if companions.get(player)}
    while left:
        party, waiting = {}, [next(iter(left))]
        while waiting:
            if (player := waiting.pop(0)) in left:
                party[player] = left.pop(player)
                waiting += party[player]
        yield Party(party)


class PartyRows:
    def __init__(self, party: Party, writer: Writer, ask: Ask) -> None:
        self._party, self._write, self._listeners = party, writer, ask.narrowed(writer.situation.listeners)
        self._unseen = ask.left_out  # They are near the NPC, although they do not count as present.
        members = sorted(party.ties, key=writer.rank)
        self._regulars = [each for each in members if party.visits_with_them(each) > 1] or members
        self._new = [each for each in members if each not in self._regulars]
        self._since = {each.person.id: each.since for each in writer.situation.visitors if each.person.id in party.ties}

    def rows(self, strangers: Sequence[Visitor]) -> Iterator[Row]:
        """Word who came together, who is missing and who is new. `strangers` are those here in no party."""
        rows = (*self._together(), *self._missing(), *self._newcomers(strangers))
        for place, (text, names) in enumerate(rows):
            # Those whom a row names saw what it tells, so the audience rule treats it as a line that they heard.
            hearing = Hearing(frozenset(names))
            if self._listeners.may_hear(hearing):
                order = (0, *self._write.rank(self._regulars[0]), place)
                subject, hearings = self._regulars[0], frozenset([hearing])
                yield Row(Section.COMPANY, f"- {text}", order, names=tuple(names), hearings=hearings, subject=subject)

    def _together(self) -> Iterator[tuple[str, list[str]]]:
        if len(self._regulars) > 1:
            visits = min(map(self._party.visits_with_them, self._regulars))
            if visits == 1:
                history = "are together for the first time"
            elif len(self._regulars) == 2:
                history = f"have come together {visits} times"
            else:  # Ties count the visits of each pair, and not of them all.
                history = "often come together" if visits > 3 else "have come together before"
            yield f"{self._write.labels(self._regulars)} are one party, and {history}.", [*self._party.ties]

    def _missing(self) -> Iterator[tuple[str, list[str]]]:
        """Name only those whom all the regulars come with, or one would learn with whom another came without them."""
        ties = [self._party.ties[each] for each in self._regulars]
        away = (each for each in ties[0] if each not in self._write.present and each not in self._unseen)
        them = "them" if len(ties) > 1 else self._write.label(self._regulars[0])
        for other in [each for each in away if all(each in theirs for theirs in ties)][:MOST_MISSED]:
            tie = min((theirs[other] for theirs in ties), key=lambda tie: tie.last_at)
            label, visits = self._write.label(other, tie.name), min(theirs[other].together for theirs in ties)
            if tie.last_at >= min(self._since.values()):
                text = f"{label} was here with {them}, and has left."
            elif any(theirs[other].last_at - tie.last_at > SAME_SITTING_S for theirs in ties):
                # Give no date: it would tell one of them that another came without them.
                text = f"{label} {'often comes with them' if visits > 2 else 'is a friend of theirs'}, but is not here."
            elif visits > 1:
                habit = "usually comes" if visits > 2 else "has come"
                text = f"{label} {habit} with {them} ({visits} times, last on {day_of(tie.last_at)}), but is not here."
            else:
                text = f"{label} came with {them} on {day_of(tie.last_at)}, but is not here."
            yield text, [*self._regulars, *self._new, other]

    def _newcomers(self, strangers: Sequence[Visitor]) -> Iterator[tuple[str, list[str]]]:
        members = [*self._party.ties]
        if self._new:
            yield f"New to their party: {self._write.labels(self._new)}.", members
        if len(members) > 1 and len(members) + len(strangers) <= LARGEST_PARTY:
            came = min(self._since.values())
            if along := [each.person.id for each in strangers if abs(each.since - came) <= CAME_WITHIN[0][0]]:
                yield f"Came in with them, but not usually one of them: {self._write.labels(along)}.", members + along


def party_rows(
    visitors: Sequence[Visitor], companions: Mapping[str, Sequence[Tie]], writer: Writer, ask: Ask
) -> Iterator[Row]:
    parties = list(parties_among([each.person.id for each in visitors], companions))
    strangers = [each for each in visitors if is_player(each.person.id) and not companions.get(each.person.id)]
    for party in parties:
        yield from PartyRows(party, writer, ask).rows(strangers if len(parties) == 1 else ())


def deeds_to_tell(deeds: Sequence[Note], present: Set[str]) -> list[Note]:
    """Choose the newest, and first those that several of the people here did."""
    newest = sorted(deeds, key=lambda deed: (len(present & {deed.subject, *deed.details["with"]}) < 2, -deed.at))
    return newest[:MOST_DEEDS]


def latecomer_rows(talk: Sequence[Line], visitors: Sequence[Visitor], writer: Writer) -> dict[int, Row]:
    """Word where each player came into the talk. The key is the ref of the last line that they missed."""
    fresh = writer.situation.now - STALE_AFTER_S
    aloud = [line for line in talk if line.hearing.private_to is None and line.at > fresh]
    late: dict[int, dict[str, bool]] = {}  # By place in `aloud`: who came after it, and whether they came back.
    for visitor in [each for each in visitors if is_player(each.person.id)][:LARGEST_PARTY]:
        player = visitor.person.id
        heard = [line.at > visitor.since or player in line.hearing.audience for line in aloud]
        for place, (this, following) in enumerate(pairwise([*heard, True])):
            if following and not this:
                late.setdefault(place, {})[player] = any(heard[:place])
    rows = {}
    for place, who in late.items():
        missed = (
            "came back now, and missed the talk while away"
            if all(who.values())
            else "came now, and did not hear the above"
        )
        line, text = aloud[place], f"({writer.labels([*who])} {missed})"
        rows[line.ref] = Row(Section.TALK, text, (line.turn + 0.5,), names=tuple(who), key=("missed", line.ref))
    return rows
