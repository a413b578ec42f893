"""Who may be told what. Every read of lines or notes passes through `Listeners`."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

from regulars.memory.participants import is_player

Discretion = Literal["witnessed", "strict", "open"]

MOST_HEARINGS = 16
MOST_LEFT_OUT = 32
# In `left_out`: every player outside the audience. It replaces ids that must not be kept, or that are too many.
EVERYONE_ELSE = "*"


class Hearing(NamedTuple):
    """Who heard a line, and who must never be told of it because they may not chat with its speaker."""

    audience: frozenset[str]
    private_to: str | None = None
    left_out: frozenset[str] = frozenset()

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        return cls(frozenset(stored[0]), stored[1], frozenset(*stored[2:]))

    def as_json(self) -> list[Any]:
        return [sorted(self.audience), self.private_to, *([sorted(self.left_out)] if self.left_out else [])]

    @property
    def participants(self) -> frozenset[str]:
        """Return every id that it holds."""
        return self.audience.union(self.left_out - {EVERYONE_ELSE}, filter(None, [self.private_to]))

    def bars(self, players: frozenset[str]) -> bool:
        """Tell whether one of these players was left out."""
        if EVERYONE_ELSE in self.left_out and not players <= self.audience:
            return True
        return not self.left_out.isdisjoint(players)

    def leaving_out(self, others: Iterable[str]) -> "Hearing":
        left_out = self.left_out.union(others)
        audience = self.audience - left_out
        return Hearing(
            audience, self.private_to, frozenset([EVERYONE_ELSE]) if len(left_out) > MOST_LEFT_OUT else left_out
        )

    def without(self, participant: str) -> "Hearing":
        """Take an erased player out.

        If they were left out they may come back as a stranger, and must still not be told.
        """
        left_out = frozenset(EVERYONE_ELSE if each == participant else each for each in self.left_out)
        return Hearing(self.audience - {participant}, self.private_to, left_out)


# Of a line that is withheld: a concern, or one that a moderator hid or muted. No listeners may be told it.
NOBODY = Hearing(frozenset(), private_to="")


class Session(NamedTuple):
    """Where the play session of those present began. Roblox lets an all-ages game's AI know no talk from before."""

    server: str
    closed_at: float  # When the server last shut down.
    quits: tuple[tuple[str, float], ...]  # When each of those present last quit it, if they have.

    def includes(self, server: str, at: float, audience: Container[str]) -> bool:
        """Tell whether a line was said here, since those of its audience who are present last joined the server."""
        is_new = all(at > quit_at for player, quit_at in self.quits if player in audience)
        return server == self.server and at > self.closed_at and is_new


@dataclass(frozen=True, slots=True)
class Listeners:
    """Those in front of an NPC, and its discretion towards them."""

    present: frozenset[str]
    players: frozenset[str]
    discretion: Discretion
    # These narrow what may be told in one answer.
    whispers: bool = True
    anyone_may_join: bool = False  # For text that lags behind presence: nothing that was kept from anyone.
    outsider: str | None = None  # An asker who is not in the group. They get the answer too, but bring no memories.
    apart: tuple[tuple[str, frozenset[str]], ...] = ()  # Players here, each with those whom they may not chat with.
    session: Session | None = None  # With `talk: session`, chat from outside it is not used.

    @classmethod
    def of(cls, present: Iterable[str], discretion: Discretion, session: Session | None = None) -> Self:
        everyone = frozenset(present)
        return cls(everyone, frozenset(filter(is_player, everyone)), discretion, session=session)

    @property
    def witnesses(self) -> frozenset[str]:
        """Return those whose hearing counts: the players, or the NPCs where there is no player."""
        return self.players or self.present

    def for_an_index(self) -> Self:
        """Drop the clauses that need a line's whole audience, which an index lacks. Check what it finds again."""
        return replace(self, outsider=None, apart=())

    def may_hear(self, hearing: Hearing) -> bool:
        if hearing.left_out and (self.anyone_may_join or hearing.bars(self.players)):
            return False
        if hearing.private_to is not None:
            return self.whispers and len(self.players) == 1 and hearing.private_to in self.players
        if self.outsider and not Listeners.of(self.present | {self.outsider}, self.discretion).may_hear(hearing):
            return False
        for player, others in self.apart:  # One who came later may be barred from chat with the speaker.
            if player not in hearing.audience and not others.isdisjoint(self._as_listed(hearing.audience)):
                return False
        if self.discretion == "open":
            return True
        if self.discretion == "strict":
            return bool(self.witnesses) and self.witnesses <= hearing.audience
        return not self.witnesses.isdisjoint(hearing.audience)

    def _as_listed(self, audience: frozenset[str]) -> frozenset[str]:
        """In `apart`, `*` stands for every player who is not here."""
        return audience | {EVERYONE_ELSE} if any(map(is_player, audience - self.present)) else audience

    def may_know(self, hearings: Iterable[Hearing], subject: str | None = None) -> bool:
        """Tell whether something derived from all these hearings, about `subject`, may be used."""
        if subject is not None and is_player(subject) and subject not in self.players:
            return False
        return all(map(self.may_hear, hearings))


def left_out_of(hearings: Iterable[Hearing]) -> frozenset[str]:
    return frozenset[str]().union(*(each.left_out for each in hearings))


def combined(hearings: Sequence[Hearing]) -> Hearing:
    """Return one hearing for something that draws on all of these: only those who heard them all count as its
    audience."""
    private_to = next((each.private_to for each in hearings if each.private_to is not None), None)
    audience = frozenset.intersection(*(each.audience for each in hearings))
    return Hearing(audience, private_to).leaving_out(left_out_of(hearings))


def narrowest(hearings: Iterable[Hearing]) -> tuple[Hearing, ...]:
    """Return a short list of hearings that allows nothing which the given ones, taken together, forbid."""
    distinct = sorted(
        set(hearings),
        key=lambda each: (len(each.audience), sorted(each.audience), each.private_to or "", sorted(each.left_out)),
    )
    private = {(each.private_to, each.left_out): each for each in distinct if each.private_to is not None}
    public: list[Hearing] = []
    for hearing in distinct:
        if hearing.private_to is None and not any(_implies(kept, hearing) for kept in public):
            public.append(hearing)
    if len(public) > MOST_HEARINGS:
        # Merging can only narrow who may be told, and those who heard them all still may.
        public = [combined(public)]
    return (*private.values(), *public)


def _implies(narrow: Hearing, wide: Hearing) -> bool:
    return narrow.audience <= wide.audience and narrow.left_out >= wide.left_out
