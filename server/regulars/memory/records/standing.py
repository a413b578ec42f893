"""How an NPC regards someone: the sum of their deeds, which may fade with time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

from regulars.memory.audience import Hearing
from regulars.memory.records.changes import LONGEST_TEXT, Number, both, is_private, total

Tier = Literal["hostile", "wary", "neutral", "friendly", "devoted"]

HIGHEST_SCORE = 100
WEIGHTIEST_KEPT, NEWEST_KEPT = 12, 8
FORGOTTEN_BELOW = 0.5  # A reason that has faded to less than this is no longer given.


class Deed(NamedTuple):
    text: str  # Empty for the sum of the deeds whose reasons are no longer kept.
    change: Number
    at: float
    hearing: Hearing | None


class Clock(NamedTuple):
    """The moment at which standing is read, and how fast it fades. A half-life of 0 is no fading."""

    now: float
    half_life_days: float = 0

    def worth(self, deed: Deed) -> Number:
        if not self.half_life_days or self.now <= deed.at:
            return deed.change
        return float(deed.change * 0.5 ** ((self.now - deed.at) / (self.half_life_days * 86_400)))


@dataclass(frozen=True, slots=True)
class Reason:
    text: str
    change: Number  # As it was posted, before any fading.
    at: float


@dataclass(frozen=True, slots=True)
class Standing:
    score: Number
    tier: Tier
    reasons: list[Reason]  # Weightiest first.


def standing_of(deeds: Sequence[Deed], clock: Clock, most_reasons: int | None = None) -> Standing:
    score = total(round(max(-HIGHEST_SCORE, min(HIGHEST_SCORE, total(*map(clock.worth, deeds)))), 2))
    fresh = [each for each in deeds if each.text and abs(clock.worth(each)) >= min(FORGOTTEN_BELOW, abs(each.change))]
    reasons = [Reason(each.text, each.change, each.at) for each in _by_weight(fresh, clock)[:most_reasons]]
    return Standing(score, tier_of(score), reasons)


def tier_of(score: Number) -> Tier:
    if score <= -15:
        return "hostile" if score <= -50 else "wary"
    if score >= 15:
        return "devoted" if score >= 50 else "friendly"
    return "neutral"


def with_deeds(deeds: Sequence[Deed], new: Iterable[Deed], half_life_days: float) -> list[Deed]:
    """Keep the weightiest and the newest with their reasons. The rest are summed, private apart from public."""
    every = [*deeds, *(each._replace(text=_shortened(each.text)) for each in new)]
    clock = Clock(max((each.at for each in every), default=0), half_life_days)
    kept, rest = list[Deed](), [each for each in every if not each.text]
    for private in (False, True):  # Apart, so that a secret cannot push out a reason that others are told.
        weighed = _by_weight([each for each in every if each.text and is_private(each.hearing) == private], clock)
        newest = sorted(range(len(weighed)), key=lambda place: -weighed[place].at)[:NEWEST_KEPT]
        for place, deed in enumerate(weighed):
            (kept if place < WEIGHTIEST_KEPT or place in newest else rest).append(deed)
    by_secret: dict[str | None, list[Deed]] = {}
    for deed in rest:
        by_secret.setdefault(deed.hearing and deed.hearing.private_to, []).append(deed)
    return kept + [_summed(each, half_life_days) for each in by_secret.values()]


def with_reason_text(deeds: Sequence[Deed], at: float, change: Number, text: str) -> list[Deed]:
    """Give the deed that one action made another text. With none, it still counts but is not told."""
    return [each._replace(text=_shortened(text)) if (each.at, each.change) == (at, change) else each for each in deeds]


def _summed(deeds: Sequence[Deed], half_life_days: float) -> Deed:
    clock = Clock(max(each.at for each in deeds), half_life_days)
    return Deed("", total(*map(clock.worth, deeds)), clock.now, reduce(both, (each.hearing for each in deeds)))


def _by_weight(deeds: Iterable[Deed], clock: Clock) -> list[Deed]:
    return sorted(deeds, key=lambda each: (-abs(clock.worth(each)), -each.at, each.text))


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
