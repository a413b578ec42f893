"""What is read often must not grow with the servers that there have been. The tests count rows, and time nothing."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

import pytest

from regulars.memory.context.situation import Ask
from regulars.postgres.screening import unscreened
from regulars.postgres.totals import close_groups
from regulars.services.admin.directory import list_npcs
from regulars.services.recall.context import Contexts
from regulars.services.recall.indexing import Indexer
from tests.privacy.support import settle
from tests.privacy.test_cost import COLUMNS, rows_read
from tests.support.client import MIRA, chat, event

PETE = ("npc:pete", "Pete")
COPIED = ("servers", "groups", "stays", "passages", "entries")


def add_past_servers(service, first, last):
    for table in COPIED:
        columns = [name for (name,) in service.sql(COLUMNS, table)]
        changed = {"server": "'old' || n", "ref": "nextval('regulars.refs')"}
        values = ", ".join(changed.get(name, name) for name in columns)
        source = f"regulars.{table}, generate_series({first}, {last}) n where server = 'old'"
        service.sql(f"insert into regulars.{table} ({', '.join(columns)}) select {values} from {source}")
    service.sql("analyze")


def only(connection):
    """A database that has just this connection, whose reads are counted."""
    in_use = asyncio.Lock()

    @asynccontextmanager
    async def borrowed():
        async with in_use:
            yield connection

    async def call(work, *args):
        async with borrowed():
            return await work(connection, *args)

    return SimpleNamespace(connection=borrowed, call=call)


async def npc_list(runtime, connection):
    assert "goldie" in str(await list_npcs(only(connection), "default"))


async def screening_poll(runtime, connection):
    assert await unscreened(connection, live=True, limit=10) == await unscreened(connection, live=False, limit=10) == []


async def companions_context(runtime, connection):
    indexer = Indexer(only(connection), runtime.screening, runtime.recall.indexer.meanings)
    context = await Contexts(indexer).for_group("default", "goldie", "live", Ask(query="who has a boat?"))
    assert "Marigold" in context.text


@pytest.mark.parametrize("work", [npc_list, companions_context, screening_poll])
def test_four_times_the_past_servers_are_no_more_to_read(databases, service, work):
    if databases.workers:
        pytest.skip("a coordinator does not count its workers' rows")
    service.post("old", event("enter", PETE), chat(MIRA, "My boat is called Marigold", 1), event("shutdown", at=2))
    service.post("live", event("enter", PETE, 3))
    settle(service)
    service.call(lambda runtime: runtime.database.atomically(lambda connection: close_groups(connection, "default")))
    service.call(lambda runtime: runtime.screening.step(live=False))
    add_past_servers(service, 1, 500)
    work = partial(work, service.runtime)
    few = rows_read(service, work)
    add_past_servers(service, 501, 2000)
    assert 0 < rows_read(service, work) <= 1.1 * few
