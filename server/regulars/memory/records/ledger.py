"""The records and news that one batch of events can change."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from regulars.errors import Problem
from regulars.memory.audience import Hearing
from regulars.memory.records.changes import RecordChange
from regulars.memory.records.news import MOST_NEWS, News
from regulars.memory.records.record import Record

MOST_WITNESSES = 50

Owner = tuple[str, str]  # An NPC and a participant.


@dataclass(slots=True)
class Ledger:
    records: dict[Owner, Record] = field(default_factory=dict)
    news_until: dict[str, float] = field(default_factory=dict)  # The game's news, by id.
    # Not stored yet:
    news: list[News] = field(default_factory=list)

    def change(
        self,
        owners: Iterable[Owner],
        change: RecordChange,
        at: float,
        reason: str,
        hearing: Hearing,
        half_life_days: float,
    ) -> None:
        """Change each owner's record. Raise a Problem, having changed none, if one of them must refuse it."""
        changed = {}
        for owner in owners:
            # A crowd is left out to keep the row small. Under `strict`, the change is then told only to its owner.
            crowded = len(hearing.audience) > MOST_WITNESSES
            heard = hearing._replace(audience=frozenset([owner[1]])) if crowded else hearing
            changed[owner] = self.records[owner].changed(change, at, reason, heard, half_life_days)
        self.records |= changed

    def announce(self, news: News) -> None:
        own = news.id
        if sum(until > news.at for id, until in self.news_until.items() if id != own) >= MOST_NEWS:
            message = f"The game has {MOST_NEWS} items of news already. Give news a shorter for_s, or remove some."
            raise Problem("news_limit", message)
        self.news_until[own] = max(news.until, self.news_until.get(own, 0))
        self.news.append(news)
