import asyncio
import shutil

import pytest

from regulars import resources
from regulars.errors import Problem
from regulars.postgres.database import Database
from regulars.postgres.migrate import Migration, migrate, read_migrations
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
