"""What one batch of events does to the ties among a group's players, and what arrivals are told of them."""

from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice

from regulars.memory.audience import Discretion, Listeners
from regulars.memory.company.company import Company, named
from regulars.memory.company.ties import MOST_COMPANIONS, Tie
from regulars.memory.events import Arrival, Event, Who
from regulars.memory.groups import signs
from regulars.memory.groups.presence import Roster
from regulars.memory.groups.signs import LARGEST_PARTY, ONE_GREETING_S, Sign, Span
from regulars.memory.participants import is_player

LEAVERS_COMPARED = 2 * LARGEST_PARTY


class Bonds:
    """The group calls each `note_` method after it has changed the roster."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.stored: dict[str, Company] = {}  # Of those who may arrive.
        self.added: dict[str, dict[str, Tie]] = {}  # Not stored yet: by player, and then by the other.

    def note_joining(self, who: Who) -> None:
        members = self._roster.members
        since = members[who.id].since
        if "_arrivals" in vars(self):
            insort(self._arrivals, since)
        for tie in self.stored[who.id].companions(since) if who.id in self.stored else ():
            if other := members.get(tie.other):
                together = abs(other.since - since) <= signs.CAME_WITHIN[-1][0]
                self._add(who.id, [Sign(tie.other, signs.CAME_AGAIN if together else 0)])
        self.note_party(who)

    def note_party(self, who: Who) -> None:
        if who.party is not None and is_player(who.id):
            self._add(who.id, self._roster.mingling.join_party(who.id, who.party))

    def note_line(self, line: Event) -> None:
        """Skip a whisper, since others are told of a tie."""
        members, mingling, to = self._roster.members, self._roster.mingling, line.to
        players = [who.id for who in line.people if who.id in members and is_player(who.id)]
        if line.private_to is not None:
            return
        if not players or (line.type == "chat" and to and not (to in members and is_player(to))):
            mingling.last_chat = None  # They are talking with an NPC, and not with each other.
        elif line.type == "chat":
            if (sign := mingling.chat(players[0], to, line.at, len(members))) and sign.other not in line.left_out:
                self._add(players[0], [sign])
        elif len(line.people) == 1:
            self._add(players[0], mingling.act(players[0], line.text, line.at))
        elif len(players) <= LARGEST_PARTY:
            for one, other in combinations(players, 2):
                self._add(one, [Sign(other, signs.DID_A_DEED)])

    def note_leaving(self, player: str) -> None:
        leavers = self._roster.leavers
        latest = islice(reversed(leavers.items()), LEAVERS_COMPARED)
        earlier = {id: Span(each.since, each.left) for id, each in latest if each.name is not None and id != player}
        if earlier and is_player(player):
            own = leavers[player]
            self._add(player, signs.came_and_went(Span(own.since, own.left), earlier, self._arrivals))

    def take_greeting(self, player: str) -> bool:
        """Return False if the greeting that one of their party has just been given was for them too."""
        mingling, at = self._roster.mingling, self._roster.members[player].since
        shares = mingling.shares_a_greeting(self._came_with(player), at)
        mingling.note_greeting(player, at)
        return not shares

    def describe(self, arrivals: Sequence[Arrival], discretion: Discretion, now: float) -> None:
        """Fill in each arrival's company and party, as they are after the whole batch."""
        members = self._roster.members
        listeners = Listeners.of([*members, *(each.id for each in arrivals)], discretion)
        for arrival in arrivals:
            if not arrival.first_meeting:
                arrival.company = self._company(arrival.id).view(now, listeners, members)
            if arrival.id in members:
                arrival.party = named((each, members[each].name) for each in self._came_with(arrival.id))

    def _company(self, player: str) -> Company:
        company = self.stored.get(player, Company())
        if player not in self.added:
            return company
        ties = {tie.other: tie for tie in company.ties}
        ties |= {other: ties[other].plus(tie) if other in ties else tie for other, tie in self.added[player].items()}
        return replace(company, ties=sorted(ties.values(), key=lambda tie: -tie.weight)[:MOST_COMPANIONS])

    def _came_with(self, player: str) -> list[str]:
        members = self._roster.members
        since, stored = members[player].since, self.stored.get(player, Company())
        close = dict.fromkeys(
            [*self._roster.mingling.party_of(player), *(tie.other for tie in stored.companions(since))]
        )
        return [each for each in close if each in members and abs(members[each].since - since) <= ONE_GREETING_S]

    @cached_property
    def _arrivals(self) -> list[float]:
        return sorted(each.since for group in (self._roster.members, self._roster.leavers) for each in group.values())

    def _add(self, player: str, found: Iterable[Sign]) -> None:
        members, leavers = self._roster.members, self._roster.leavers
        for other, weight in found:
            pair = {id: members.get(id) or leavers[id] for id in (player, other)}
            at = max(each.since for each in pair.values())
            for own, theirs in ((player, other), (other, player)):
                tie, ties = (
                    Tie(theirs, pair[theirs].name or "", at, at, 1, weight, weight),
                    self.added.setdefault(own, {}),
                )
                ties[theirs] = ties[theirs].plus(tie) if theirs in ties else tie
