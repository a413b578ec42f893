"""Who may be told what. Every read of lines or notes passes through `Listeners`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from regulars.memory.participants import is_player

Discretion = Literal["witnessed", "strict", "open"]

MOST_HEARINGS = 16


class Hearing(NamedTuple):
    """Who heard a line."""

    audience: frozenset[str]
    private_to: str | None = None


@dataclass(frozen=True, slots=True)
class Listeners:
    """Those in front of an NPC, and its discretion towards them."""

    present: frozenset[str]
    players: frozenset[str]
    discretion: Discretion

    @classmethod
    def of(cls, present: Iterable[str], discretion: Discretion) -> Self:
        everyone = frozenset(present)
        return cls(everyone, frozenset(filter(is_player, everyone)), discretion)

    @property
    def witnesses(self) -> frozenset[str]:
        """Those whose hearing counts: the players, or the NPCs where there is no player."""
        return self.players or self.present

    def may_hear(self, hearing: Hearing) -> bool:
        if hearing.private_to is not None:
            return len(self.players) == 1 and hearing.private_to in self.players
        if self.discretion == "open":
            return True
        if self.discretion == "strict":
            return bool(self.witnesses) and self.witnesses <= hearing.audience
        return not self.witnesses.isdisjoint(hearing.audience)

    def may_know(self, hearings: Iterable[Hearing], subject: str | None = None) -> bool:
        """Whether something derived from all these hearings, about `subject`, may be used."""
        if subject is not None and is_player(subject) and subject not in self.players:
            return False
        return all(map(self.may_hear, hearings))


def narrowest(hearings: Iterable[Hearing]) -> tuple[Hearing, ...]:
    """A short list of hearings that allows nothing which the given ones, taken together, forbid."""
    distinct = sorted(
        set(hearings), key=lambda each: (len(each.audience), sorted(each.audience), each.private_to or "")
    )
    private = {each.private_to: each for each in distinct if each.private_to is not None}
    public: list[Hearing] = []
    for hearing in distinct:
        if hearing.private_to is None and not any(kept.audience <= hearing.audience for kept in public):
            public.append(hearing)
    if len(public) > MOST_HEARINGS:
        # Whoever heard them all may still be told; nobody else gains by the merge.
        public = [Hearing(frozenset.intersection(*(each.audience for each in public)))]
    return (*private.values(), *public)
