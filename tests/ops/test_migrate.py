import asyncio
import re
import shutil

import pytest

from regulars import resources
from regulars.bootstrap import database as bootstrap
from regulars.errors import Problem
from regulars.postgres.database import Database
from regulars.postgres.migrate import Migration, migrate, read_migrations
from regulars.settings import Settings
from tests.support.client import eventually
from tests.support.databases import query, wait_for

KNOWN = read_migrations()
NEXT = KNOWN[-1].version + 1


async def run(url, known):
    async with Database.open(url, 1) as database:
        return await migrate(database, known)


def test_processes_that_start_at_once_migrate_once(new_database):
    url = new_database(migrated=False)

    async def race():
        return await asyncio.gather(*(run(url, KNOWN) for _ in range(4)))

    assert sorted(map(len, wait_for(race()))) == [0, 0, 0, len(KNOWN)]


def test_a_newer_database_is_refused(new_database):
    with pytest.raises(Problem, match="newer than this release"):
        wait_for(run(new_database(), KNOWN[:-1]))


def test_an_edited_migration_is_refused(new_database):
    with pytest.raises(Problem, match=f"{KNOWN[0].name} differs"):
        wait_for(run(new_database(), [Migration(1, KNOWN[0].name, "select 1"), *KNOWN[1:]]))


def test_a_failed_migration_leaves_nothing_behind(new_database):
    url = new_database()
    later = [Migration(NEXT, "good", "create table regulars.extra ()"), Migration(NEXT + 1, "bad", "select 1 / 0")]
    with pytest.raises(Exception, match="division by zero"):
        wait_for(run(url, KNOWN + later))
    assert query(url, "select to_regclass('regulars.extra'), max(version) from regulars.migrations") == [
        (None, NEXT - 1)
    ]


def test_windows_line_endings_do_not_change_a_checksum(tmp_path):
    for path in shutil.copytree(resources.folder("migrations"), tmp_path / "copy").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert [each.checksum for each in read_migrations(tmp_path / "copy")] == [each.checksum for each in KNOWN]


def test_a_migration_names_the_tables_that_it_goes_through():
    sql = """-- update regulars.games
create index by_time on regulars.stays (at);
alter table regulars.groups add extra integer;
alter table regulars.receipts
    alter turn type bigint using turn + 1;
alter table regulars.runs add twice integer generated always as (2 * last_turn) stored;
update regulars.notes set weight = 1;"""
    tables = {f"regulars.{name}" for name in ("stays", "receipts", "runs", "notes")}
    assert Migration(NEXT, "long", sql).tables_passed == tables


def test_a_long_migration_says_how_long_and_can_be_stopped_with_nothing_changed(new_database, monkeypatch, caplog):
    url, slow = new_database(), "create index extra on regulars.keys (label); select pg_sleep(60)"
    monkeypatch.setattr(bootstrap, "read_migrations", lambda: [*KNOWN, Migration(NEXT, "slow", slow)])
    monkeypatch.setattr("regulars.postgres.migrate.BYTES_A_SECOND", 10)
    sleeping = "select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"

    async def start_and_stop():
        stop = asyncio.Event()
        opening = asyncio.create_task(bootstrap.open_database(Settings(database_url=url), stop).__aenter__())
        await asyncio.to_thread(eventually, lambda: query(url, sleeping))
        stop.set()
        await opening

    with pytest.raises(Problem, match="was stopped"):
        wait_for(start_and_stop())
    assert re.search(r"takes up to about \d+ minutes", caplog.text)
    eventually(lambda: not query(url, sleeping), seconds=5)
    assert query(url, "select to_regclass('regulars.extra')") == [(None,)]
