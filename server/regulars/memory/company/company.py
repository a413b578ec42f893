"""A player's company, and the form in which scripts are given it."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from regulars.memory.audience import Listeners
from regulars.memory.company.deeds import MOST_DEEDS, SharedDeed
from regulars.memory.company.friends import Friends
from regulars.memory.company.ties import Tie


class Named(TypedDict):
    id: str
    name: str


class CompanionView(Named):
    together: int
    last_at: float
    here: bool


DeedView = TypedDict("DeedView", {"text": str, "with": list[Named], "at": float})


class CompanyView(TypedDict):
    companions: list[CompanionView]
    deeds: list[DeedView]


@dataclass(frozen=True, slots=True)
class Company:
    ties: Sequence[Tie] = ()  # The strongest, which may have faded.
    deeds: Sequence[SharedDeed] = ()  # From the player's notes.
    pending: Sequence[SharedDeed] = ()  # From lines that are not compacted yet. Their texts need masking.

    def companions(self, now: float) -> list[Tie]:
        """List those who are still close, the closest first."""
        close = (tie for tie in self.ties if tie.is_close(now))
        return sorted(close, key=lambda tie: (-tie.weight_at(now), tie.other))

    def before(self, friends: Friends, player: str) -> "Company":
        """Keep only the ties and deeds that the player's companions who are present already know of."""
        ties = [tie for tie in self.ties if friends.know_of(player, tie)]
        return Company(ties, [deed for deed in self._newest() if not friends.missed_any(deed.hearings, deed.at)])

    def view(self, now: float, listeners: Listeners, here: Container[str]) -> CompanyView:
        return {
            "companions": [
                CompanionView(
                    id=tie.other, name=tie.name, together=tie.together, last_at=tie.last_at, here=tie.other in here
                )
                for tie in self.companions(now)
            ],
            "deeds": [
                {"text": deed.text, "with": named(deed.others.items()), "at": deed.at}
                for deed in self._newest()
                if deed.others and listeners.may_know(deed.hearings)
            ],
        }

    def _newest(self) -> list[SharedDeed]:
        """List a deed that the same players did again only once, as its note will."""
        deeds = sorted((*self.deeds, *self.pending), key=lambda deed: deed.at)
        once = {(deed.text, frozenset(deed.others)): deed for deed in deeds}
        return sorted(once.values(), key=lambda deed: -deed.at)[:MOST_DEEDS]


def no_company() -> CompanyView:
    return {"companions": [], "deeds": []}


def named(people: Iterable[tuple[str, str]]) -> list[Named]:
    return [{"id": id, "name": name} for id, name in people]
