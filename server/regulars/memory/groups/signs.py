"""The signs that two players of one group belong together: a party, a deed, talk, and coming and going as one.

Each event is compared with a few others at most, so a crowd costs no more for each player than a party does.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from regulars.memory.company.deeds import SAME_DEED_S
from regulars.memory.participants import is_player

LARGEST_PARTY = 8  # More than this at once are a crowd.

# What each sign weighs. At `ties.CLOSE`, which is 1, two players are companions.
IN_A_PARTY, DID_A_DEED, DID_THE_SAME = 2.0, 1.5, 0.6
TALKED = {2: 0.6, 8: 1.3}  # By the turns that the quieter one took. A line addressed to the other counts as two.
CAME_AND_WENT = 0.8
CAME_AGAIN = 0.5  # For two who are companions already.
# Gaps in seconds, each with the share of `CAME_AND_WENT` that is left within it.
CAME_WITHIN = ((10.0, 1.0), (45.0, 0.6))
WENT_WITHIN = ((15.0, 1.0), (120.0, 0.6))

RUSH = 16  # More arrivals than this within the gap are a server's start, or a teleport.
IDLE_AFTER_S = 1200.0  # Idlers at the spawn come and go with the server. Roblox disconnects them after this long.
ANSWER_WITHIN_S = 15.0
ONE_GREETING_S = 15.0


class Sign(NamedTuple):
    other: str
    weight: float


class Span(NamedTuple):
    """A visit that has ended."""

    since: float
    left: float


@dataclass(slots=True)
class Mingling:
    """What the members of a group have done so far. It holds nothing of anyone who has left."""

    parties: dict[str, str] = field(default_factory=dict)  # Each member's.
    turns: dict[str, dict[str, int]] = field(default_factory=dict)  # How often each answered each other.
    greeted: dict[str, float] = field(default_factory=dict)  # Who was greeted in the last moments, and when.
    last_chat: tuple[str, float] | None = None
    last_deed: tuple[int, float, list[str]] | None = None  # A checksum of its text, its time and its doers.
    _members_of: dict[str, dict[str, None]] = field(init=False, default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        for player, party in self.parties.items():
            self._members_of.setdefault(party, {})[player] = None

    def as_json(self) -> tuple[object, ...]:
        return self.parties, self.turns, self.greeted, self.last_chat, self.last_deed

    def join_party(self, player: str, party: str) -> list[Sign]:
        """Move the player to a party, or with "" out of theirs, and return a sign for each of its members."""
        if party == self.parties.get(player, ""):
            return []
        self._leave_party(player)
        if party:
            self.parties[player] = party
            self._members_of.setdefault(party, {})[player] = None
        return [Sign(other, IN_A_PARTY) for other in self.party_of(player)]

    def party_of(self, player: str) -> list[str]:
        """List the others of the player's party. Of a very large one, they are the last to have come."""
        if player not in self.parties:
            return []
        others = (each for each in reversed(self._members_of[self.parties[player]]) if each != player)
        return list(islice(others, LARGEST_PARTY - 1))[::-1]

    def chat(self, speaker: str, to: str | None, at: float, group_size: int) -> Sign | None:
        """Count a line that is addressed to a member, or that follows another's in a small group.

        Both must take turns, so that nobody becomes a child's companion by pestering them.
        """
        before, self.last_chat = self.last_chat, None if to else (speaker, at)
        if to:
            other, worth = to, 2
        elif before and group_size <= LARGEST_PARTY and 0 <= at - before[1] <= ANSWER_WITHIN_S:
            other, worth = before[0], 1
        else:
            return None
        if other == speaker:
            return None
        own, theirs = self.turns.setdefault(speaker, {}), self.turns.setdefault(other, {})
        if other not in own and max(len(own), len(theirs)) >= LARGEST_PARTY:
            return None
        taken, answered = own.get(other, 0), theirs.setdefault(speaker, 0)
        own[other] = taken + worth
        for enough, weight in TALKED.items():
            if taken < enough <= min(taken + worth, answered):
                return Sign(other, weight)
        return None

    def act(self, doer: str, text: str, at: float) -> list[Sign]:
        """Compare an action with the one before it, for games that post one deed for each of its doers."""
        checksum, last = crc32(text.encode()), self.last_deed
        if not last or last[0] != checksum or abs(at - last[1]) > SAME_DEED_S or doer in last[2]:
            self.last_deed = checksum, at, [doer]
            return []
        if len(last[2]) >= LARGEST_PARTY:
            return []
        last[2].append(doer)
        return [Sign(other, DID_THE_SAME) for other in last[2][:-1]]

    def shares_a_greeting(self, others: Sequence[str], at: float) -> bool:
        return any(abs(at - self.greeted[each]) <= ONE_GREETING_S for each in others if each in self.greeted)

    def note_greeting(self, player: str, at: float) -> None:
        while self.greeted and self.greeted[oldest := next(iter(self.greeted))] < at - ONE_GREETING_S:
            del self.greeted[oldest]
        self.greeted[player] = at

    def forget(self, player: str) -> None:
        self._leave_party(player)
        self.greeted.pop(player, None)
        for other in self.turns.pop(player, ()):
            del self.turns[other][player]
        if self.last_chat and self.last_chat[0] == player:
            self.last_chat = None
        if self.last_deed and player in self.last_deed[2]:
            self.last_deed[2].remove(player)

    def _leave_party(self, player: str) -> None:
        if party := self.parties.pop(player, None):
            del self._members_of[party][player]
            if not self._members_of[party]:
                del self._members_of[party]


def came_and_went(visit: Span, earlier: Mapping[str, Span], arrivals: Sequence[float]) -> Iterator[Sign]:
    """Find, among those who left just before, the ones who had also come with this player.

    `arrivals` has the times at which everyone came, in order. In a rush, coming at the same time means nothing.
    """
    for other, theirs in earlier.items():
        first, last = min(visit.since, theirs.since), max(visit.left, theirs.left)
        overlaps = max(visit.since, theirs.since) < min(visit.left, theirs.left)
        if not (overlaps and last - first < IDLE_AFTER_S and is_player(other)):
            continue
        came, went = _gap(CAME_WITHIN, visit.since - theirs.since), _gap(WENT_WITHIN, visit.left - theirs.left)
        if came and went:
            rush = bisect_right(arrivals, visit.since + came[0]) - bisect_left(arrivals, visit.since - came[0])
            if rush <= RUSH:
                yield Sign(other, CAME_AND_WENT * came[1] * went[1])


def _gap(steps: Sequence[tuple[float, float]], seconds: float) -> tuple[float, float] | None:
    return next((step for step in steps if abs(seconds) <= step[0]), None)
