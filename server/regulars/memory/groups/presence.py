"""Who is near one NPC on one server. For each participant the newest event wins, and of equals the last sent."""

from dataclasses import dataclass, field
from typing import NamedTuple

from regulars.memory.groups.signs import Mingling

NEVER = -1.0
LEAVERS_SHOWN = 20
MOST_LEAVERS = 2000
LATE_S = 120.0  # Leavers are kept at least this long, to tell a late event from a return.
TRIM_EVERY_S = 10.0


class Member(NamedTuple):
    name: str
    since: float
    seen: float  # The time of the newest event that shows them here.
    stay: int  # The first turn of their visit.
    away_s: float | None = None  # Before this visit. None at a first meeting.
    turn: int = 0  # Of the last line that they said, or that was said to them.


class Leaver(NamedTuple):
    name: str | None  # None for one whose `leave` arrived before their `enter`.
    since: float
    left: float
    stay: int
    gone: float  # The time of the newest event that shows them away.
    away_s: float | None = None


@dataclass(slots=True)
class Roster:
    members: dict[str, Member] = field(default_factory=dict)
    leavers: dict[str, Leaver] = field(default_factory=dict)
    settled: float = NEVER  # Every non-member was away at this time, so an older event adds nobody.
    mingling: Mingling = field(default_factory=Mingling)

    def is_late(self, participant: str, at: float) -> bool:
        """Tell whether an event newer than `at` has shown that this non-member is away."""
        leaver = self.leavers.get(participant)
        return at < self.settled or (leaver is not None and at < leaver.gone)

    def confirm(self, participant: str, name: str | None, at: float) -> None:
        known_as, since, seen, stay, away_s, turn = self.members[participant]
        if at >= seen:
            self.members[participant] = Member(name or known_as, since, at, stay, away_s, turn)

    def note_turn(self, participant: str, turn: int) -> None:
        name, since, seen, stay, away_s, _ = self.members[participant]
        self.members[participant] = Member(name, since, seen, stay, away_s, turn)

    def add(self, participant: str, name: str, at: float, next_turn: int, grace_s: float, away_s: float | None) -> bool:
        """Add a member. Return True if this begins a visit, and False if they came back within the grace period."""
        leaver = self.leavers.pop(participant, None)
        if leaver is not None and leaver.name is not None and at - leaver.left <= grace_s:
            self.members[participant] = Member(name, at, at, leaver.stay, leaver.away_s)
            return False
        self.members[participant] = Member(name, at, at, next_turn, away_s)
        return True

    def remove(self, participant: str, at: float) -> Member | None:
        """Remove a member and return them. Return None if they were not here, or a newer event shows them here."""
        member = self.members.get(participant)
        if member is None:
            leaver = self.leavers.get(participant) or Leaver(None, at, at, 0, at)
            self.leavers[participant] = leaver._replace(gone=max(at, leaver.gone))
        elif at >= member.seen:
            del self.members[participant]
            self.mingling.forget(participant)
            self.leavers[participant] = Leaver(member.name, member.since, at, member.stay, at, member.away_s)
            return member
        return None

    def present_at(self, at: float) -> list[str]:
        here = [participant for participant, member in self.members.items() if member.since <= at]
        for participant, leaver in self.leavers.items():
            if leaver.left > at >= leaver.since:
                here.append(participant)
        return here

    def recent_leavers(self) -> list[tuple[str, Leaver]]:
        known = [each for each in self.leavers.items() if each[1].name is not None]
        return sorted(known, key=lambda each: -each[1].left)[:LEAVERS_SHOWN]

    def trim(self, now: float, grace_s: float) -> None:
        """Drop old leavers to keep the row small. Events older than a dropped leaver then add nobody to the group."""
        if len(self.leavers) <= LEAVERS_SHOWN:
            return
        too_old, first_to_leave = now - max(grace_s, LATE_S), next(iter(self.leavers.values()))
        if len(self.leavers) <= MOST_LEAVERS and first_to_leave.left >= too_old - TRIM_EVERY_S:
            return  # Sorting them all at each departure would cost the square of a crowd.
        shown = dict(self.recent_leavers())
        others = sorted((each for each in self.leavers.items() if each[0] not in shown), key=lambda each: -each[1].gone)
        for rank, (participant, leaver) in enumerate(others):
            if rank >= MOST_LEAVERS or leaver.gone < too_old:
                del self.leavers[participant]
                self.settled = max(self.settled, leaver.gone)

    def forget(self, participant: str) -> None:
        self.members.pop(participant, None)
        self.leavers.pop(participant, None)
        self.mingling.forget(participant)
