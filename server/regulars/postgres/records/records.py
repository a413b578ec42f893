"""Records as rows. Each is one JSON document, changed under its row's lock."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any

from regulars.memory.audience import Hearing
from regulars.memory.records.changes import total
from regulars.memory.records.ledger import Owner
from regulars.memory.records.record import Addition, Quest, Record, Value
from regulars.memory.records.standing import Deed
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


def from_state(state: Mapping[str, Any]) -> Record:
    return Record(
        {key: Value(*_read_part(part)) for key, part in state.get("values", {}).items()},
        {id: Quest(*_read_part(part)) for id, part in state.get("quests", {}).items()},
        [Deed(*_read_part(part)) for part in state.get("deeds", ())],
        public=from_state(state["public"]) if "public" in state else None,
    )


def to_state(record: Record) -> dict[str, Any]:
    return {
        "values": {key: _stored_part(value) for key, value in record.values.items()},
        "quests": {id: _stored_part(quest) for id, quest in record.quests.items()},
        "deeds": [_stored_part(deed) for deed in record.deeds],
        **({"public": to_state(record.public)} if record.public else {}),
    }


async def read_records(connection: Connection, game: str, owners: Collection[Owner]) -> dict[Owner, Record]:
    """Read these participants' records, leaving out those who have none."""
    rows = await connection.fetch(SQL["read"], game, *zip(*owners, strict=True)) if owners else []
    return {(npc, participant): from_state(state) for npc, participant, state in rows}


async def lock_records(
    connection: Connection, game: str, keys_to_set: Mapping[Owner, Collection[str]]
) -> dict[Owner, Record]:
    """Lock and read records.

    The transaction must end with `save_records` of them all, as this moves their additions into them.
    """
    rows = await connection.fetch(SQL["lock"], game, *zip(*sorted(keys_to_set), strict=True)) if keys_to_set else []
    records = {(npc, participant): from_state(state) for npc, participant, state in rows}
    for owner, record in records.items():
        if keys := [key for key in keys_to_set[owner] if key in record.values and record.values[key].has_additions]:
            taken = await connection.fetch(SQL["take_additions"], game, *owner, keys)
            record.additions = [Addition(key, at, total(amount)) for key, at, amount in taken]
    return records


async def save_records(connection: Connection, game: str, records: Mapping[Owner, Record]) -> None:
    rows = [(game, *owner, to_state(each), _witnesses(each, owner[1])) for owner, each in records.items() if each]
    additions = [
        (game, *owner, key, at, Decimal(str(amount)))
        for owner, record in records.items()
        for key, at, amount in record.additions
    ]
    empty = [(game, *owner) for owner, record in records.items() if not record]
    for statement, arguments in (("save", rows), ("add_addition", additions), ("delete", empty)):
        if arguments:
            await connection.executemany(SQL[statement], arguments)


async def delete_records(connection: Connection, game: str, npc: str, participant: str) -> bool:
    """Tell whether there was a record."""
    return await connection.fetchval(SQL["delete"], game, npc, participant) is not None


async def delete_records_of(connection: Connection, game: str, owners: Iterable[Owner]) -> None:
    await connection.executemany(SQL["delete"], [(game, *owner) for owner in owners])


async def drop_witnesses(connection: Connection, game: str, witnesses: Iterable[Owner]) -> None:
    """Take forgotten players' ids out of the audiences in the records of others, each at one NPC."""
    records: dict[Owner, Record] = {}
    rows = await connection.fetchmany(SQL["witnessed_by"], [(game, *each) for each in witnesses])
    for npc, witness, owner, state in rows:
        records[npc, owner] = records.get((npc, owner), from_state(state)).without_witness(witness)
    await save_records(connection, game, records)


def _witnesses(record: Record, owner: str) -> list[str]:
    return sorted({each for hearing in set(record.hearings()) for each in hearing.participants} - {owner})


def _stored_part(part: Iterable[object]) -> list[object]:
    return [each.as_json() if isinstance(each, Hearing) else each for each in part]


def _read_part(part: Iterable[Any]) -> list[Any]:
    return [Hearing.from_json(each) if isinstance(each, list) else each for each in part]
