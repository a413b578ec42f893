"""Completes a batch's arrivals with their records and company, also when they are resent."""

from regulars.memory.events import Outcome
from regulars.memory.participants import is_player
from regulars.memory.records.standing import Clock
from regulars.postgres.company.ties import read_companies
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import Batch, Pair
from regulars.postgres.personal_data import masked_words
from regulars.postgres.records.records import read_records


def needs_reading(batch: Batch, outcome: Outcome) -> bool:
    return _lacks_records(batch, outcome) or bool(_lacking_company(batch, outcome) or _to_mask(batch, outcome))


async def read_the_rest(connection: Connection, game: str, batch: Batch, outcome: Outcome) -> None:
    """Read what the batch was not loaded with."""
    groups = batch.server.groups
    for (npc, player), company in (await read_companies(connection, game, _lacking_company(batch, outcome))).items():
        groups[npc].bonds.stored[player] = company
    for npc, player in _to_mask(batch, outcome):
        stored = groups[npc].bonds.stored
        stored[player] = await masked_words(stored[player], groups[npc].settings)
    if _lacks_records(batch, outcome):
        found = await read_records(connection, game, {(each.npc_id, each.id) for each in outcome.arrivals})
        for arrival in outcome.arrivals:
            if record := found.get((arrival.npc_id, arrival.id)):
                settings = groups[arrival.npc_id].settings
                view = record.view(Clock(batch.server.last_at, settings.standing_half_life_days))
                arrival.records = await masked_words(view, settings)


def _lacks_records(batch: Batch, outcome: Outcome) -> bool:
    """Tell whether the arrivals' records are still to be read.

    A resent arrival can be of someone whom the batch did not look up.
    """
    return bool(outcome.arrivals and (batch.has_records or batch.server.ledger or outcome.duplicates))


def _to_mask(batch: Batch, outcome: Outcome) -> set[Pair]:
    found = ((each, batch.server.groups[each.npc_id].bonds.stored.get(each.id)) for each in outcome.arrivals)
    return {(each.npc_id, each.id) for each, company in found if company and company.pending}


def _lacking_company(batch: Batch, outcome: Outcome) -> set[Pair]:
    returning = ((each.npc_id, each.id) for each in outcome.arrivals if is_player(each.id) and not each.first_meeting)
    return {(npc, player) for npc, player in returning if player not in batch.server.groups[npc].bonds.stored}
