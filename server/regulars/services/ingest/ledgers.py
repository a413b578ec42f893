"""The records and news of a batch. A batch that has none never comes here."""

from collections.abc import Sequence

from regulars.memory.events import Arrival, Event, Outcome
from regulars.memory.records.ledger import Ledger, Owner
from regulars.memory.records.standing import Clock
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import Batch
from regulars.postgres.records import news, records


def needs_ledger(events: Sequence[Event]) -> bool:
    return any(event.change or event.news for event in events)


async def open_ledger(connection: Connection, game: str, batch: Batch) -> None:
    """For a loaded batch. Locks what its new events change, until the transaction ends."""
    new = [event for event in batch.events if (event.npc, event.id) not in batch.server.receipts]
    keys_to_set: dict[Owner, set[str]] = {}
    for event in new:
        if event.change:
            keys_to_set.setdefault((event.npc, event.who.id), set()).update(event.change.set)
    news_until = await news.lock_news(connection, game) if any(event.news for event in new) else {}
    batch.server.ledger = Ledger(await records.lock_records(connection, game, keys_to_set), news_until)


async def save_ledger(connection: Connection, game: str, ledger: Ledger) -> None:
    await records.save_records(connection, game, ledger.records)
    if ledger.news:
        await news.add_news(connection, game, ledger.news)


def lacks_records(batch: Batch, outcome: Outcome) -> bool:
    """A resent arrival can be of someone whom the batch did not look up."""
    return bool(outcome.arrivals and (batch.has_records or batch.server.ledger or outcome.duplicates))


async def attach_records(connection: Connection, game: str, batch: Batch, arrivals: Sequence[Arrival]) -> None:
    """Gives each arrival its records as they are now, also when it is resent."""
    found = await records.read_records(connection, game, {(each.npc_id, each.id) for each in arrivals})
    for arrival in arrivals:
        if record := found.get((arrival.npc_id, arrival.id)):
            half_life_days = batch.server.groups[arrival.npc_id].settings.standing_half_life_days
            arrival.records = record.view(Clock(batch.server.last_at, half_life_days))
