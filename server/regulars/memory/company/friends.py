"""Keeps a player from learning when a companion came without them, or with whom.

Discretion decides whether a memory may be used. This decides whether its day and its company may be told too.
"""

import math
from collections.abc import Container, Iterable, Mapping, Sequence

from regulars.memory.audience import Hearing
from regulars.memory.company.ties import SAME_SITTING_S, Tie


class Friends:
    """The companions among those present."""

    def __init__(self, companions: Mapping[str, Sequence[Tie]], since: Mapping[str, float]) -> None:
        """Take each player's companions, and the time at which each participant who is present came."""
        self._companions, self._since = companions, since
        here = {player: [tie for tie in ties if tie.other in since] for player, ties in companions.items()}
        self._here = {player: ties for player, ties in here.items() if ties and player in since}

    def of(self, player: str) -> list[str]:
        return [tie.other for tie in self._here.get(player, ())]

    def missed(self, audience: Container[str], at: float) -> bool:
        """Tell whether this was an earlier visit of someone here, without a companion who is here now."""
        return bool(self._here) and any(
            tie.other not in audience and tie.first_at < at < self._since[player]
            for player, ties in self._here.items()
            if player in audience
            for tie in ties
        )

    def missed_any(self, hearings: Iterable[Hearing], at: float) -> bool:
        return bool(self._here) and any(self.missed(each.audience, at) for each in hearings)

    def may_have_missed(self, people: Iterable[str], at: float) -> bool:
        """Tell whether these people came or went on an earlier visit, before a companion who is here now came."""
        over = {each for each in people if at < self._since.get(each, math.inf)}
        return any(
            tie.other in over and tie.first_at < at < self._since.get(player, at)
            for player, ties in self._companions.items()
            for tie in ties
        )

    def know_of(self, player: str, tie: Tie) -> bool:
        """Tell whether the player's companions who are present also saw the player's last visit with `tie.other`."""
        return tie.other in self._since or all(
            any(
                theirs.other == tie.other and abs(theirs.last_at - tie.last_at) <= SAME_SITTING_S
                for theirs in self._companions.get(friend.other, ())
            )
            for friend in self._here.get(player, ())
            if friend.first_at <= tie.last_at
        )
