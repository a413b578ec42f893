"""The records and news that one batch of events can change."""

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
        self, owner: Owner, change: RecordChange, at: float, reason: str, hearing: Hearing, half_life_days: float
    ) -> None:
        """Raises a Problem, having changed nothing, if the change must be refused."""
        if len(hearing.audience) > MOST_WITNESSES:
            # Keeps the row small. Under `strict`, it is then told only to its owner.
            hearing = hearing._replace(audience=frozenset([owner[1]]))
        self.records[owner] = self.records[owner].changed(change, at, reason, hearing, half_life_days)

    def announce(self, news: News) -> None:
        if sum(until > news.at for id, until in self.news_until.items() if id != news.id) >= MOST_NEWS:
            message = f"The game has {MOST_NEWS} items of news already. Give news a shorter for_s, or remove some."
            raise Problem("news_limit", message)
        self.news_until[news.id] = max(news.until, self.news_until.get(news.id, 0))
        self.news.append(news)
