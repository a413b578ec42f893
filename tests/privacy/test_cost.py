"""Forgetting reads only the player's own history. The tests count rows, which does not depend on the machine."""

import asyncio

import pytest

from regulars.postgres.privacy import purges
from regulars.services.ingest.ingest import apply_within
from regulars.services.privacy import erasure, purging
from regulars.services.privacy.receipts import Changes
from regulars.wire.events import read_event
from tests.privacy.support import OF_QUILL, QUILL, erase, everyone_leaves, prune, settle, traces, visit
from tests.support.client import MIRA, OTTO, T0, ZOE, chat, event

ROWS_READ = """
select sum(pg_stat_get_xact_tuples_returned(oid))::int from pg_class
where relnamespace = 'regulars'::regnamespace and relkind in ('r', 'i')
"""
# Each table, with what makes a copy of a row another server's and, where it matters, another player's.
COPIES = {
    "servers": {"server": "'old' || n"},
    "groups": {"server": "'old' || n"},
    "stays": {"server": "'old' || n"},
    "passages": {"server": "'old' || n"},
    "entries": {"server": "'old' || n", "ref": "nextval('regulars.refs')"},
    "runs": {"server": "'old' || n", "id": "nextval('regulars.run_ids')"},
    "notes": {"id": "nextval('regulars.note_ids')", "run": "-n"},
}
COLUMNS = """
select column_name from information_schema.columns
where table_schema = 'regulars' and table_name = $1 and is_generated = 'NEVER'
"""


def with_past_servers(service, count):
    service.post("old", chat(MIRA, "My boat is called Marigold", 1), chat(ZOE, "I live in Thornby", 2))
    service.post("old", event("action", MIRA, 3, text="traded", data={"item": "rope"}), event("shutdown", at=4))
    settle(service)
    for table, changed in COPIES.items():
        columns = [name for (name,) in service.sql(COLUMNS, table)]
        values = ", ".join(changed.get(name, name) for name in columns)
        source = f"regulars.{table}, generate_series(1, {count}) n"
        service.sql(f"insert into regulars.{table} ({', '.join(columns)}) select {values} from {source}")
    service.sql("analyze")


def rows_read(service, work):
    async def measure(runtime):
        async with runtime.database.transaction() as connection:
            before = await connection.fetchval(ROWS_READ)
            await work(connection)
            return await connection.fetchval(ROWS_READ) - before

    return service.call(measure)


async def erasing(connection):
    await erasure.erase_within(connection, "default", str(QUILL[0]))


def ending_with(raw):
    async def work(connection):
        await apply_within(connection, "default", "a", [read_event(raw, T0 + 100)])
        for purge in await purges.of_npc(connection, "default", "goldie", 10):
            await purging.carry_out(lambda step: step(connection), purge, Changes())

    return work


@pytest.mark.parametrize(
    ("work", "scans"),
    [(erasing, 1), (ending_with(event("quit", QUILL, 60)), 0), (ending_with(event("shutdown", at=60)), 0)],
    ids=["erasure", "quit", "shutdown"],
)
def test_forgetting_does_not_read_the_servers_that_there_have_been(service, work, scans):
    """An erasure reads one row of each, for a name in its last status."""
    with_past_servers(service, 2000)
    service.configure(memory_span="session")
    visit(service)
    settle(service)
    assert rows_read(service, work) < 1500 + 2000 * scans
    assert traces(service, "Zorblatt") == []


def test_a_regulars_server_is_answered_between_the_steps_of_their_erasure(service):
    for day in range(3):
        visits = [(chat(QUILL, "Zorblatt", 100 * n), event("leave", QUILL, 100 * n + 1)) for n in range(150)]
        service.post("a", *(each | {"at": each["at"] + 20_000 * day} for pair in visits for each in pair))
    answered = []

    async def erase_beside_traffic(runtime):
        async def transact(work):
            async def held_open(connection):
                result = await work(connection)
                locked = "select count(*) from pg_locks where pid = pg_backend_pid() and mode = 'RowExclusiveLock'"
                if not await connection.fetchval(f"{locked} and relation = 'regulars.servers'::regclass"):
                    beat = asyncio.to_thread(service.post, "a", chat(OTTO, "hello", 90_000, "pete"))
                    answered.append(await asyncio.wait_for(beat, 20))
                return result

            return await runtime.database.atomically(held_open)

        return await erasure.erase_in_steps(transact, "default", str(QUILL[0]))

    assert len(service.call(erase_beside_traffic).lines_removed) == 450
    assert len(answered) > 10 and traces(service, *OF_QUILL) == []


def test_an_erasure_works_after_all_that_pruning_may_take_has_gone(service):
    visit(service)
    service.post("a", event("action", QUILL, 20, text="tamed Zorblatt", milestone=True))
    service.post("a", event("action", OTTO, 21, text="saved Quillonar", milestone=True))
    everyone_leaves(service)
    settle(service)
    prune(service)
    service.sql("delete from regulars.entries where audience is null")
    for table in ("runs", "passages", "groups", "servers", "receipts"):
        service.sql(f"delete from regulars.{table}")
    erase(service)
    assert traces(service, *OF_QUILL) == []
    assert all(word in service.participant(OTTO)["notes"] for word in ("pike", "saved [someone]"))
