"""What any release stored, this one opens. tests/fixtures/make_release.py made the files."""

import json
from pathlib import Path

import asyncpg
import pytest

from regulars.postgres.cluster import distribute
from regulars.postgres.database import Database
from tests.support.client import DAY, MIRA, ZOE, chat
from tests.support.databases import query, wait_for
from tests.transfer import story
from tests.transfer.state import everything_held

RELEASES = sorted(path.parent for path in (Path(__file__).parents[1] / "fixtures").glob("*/records.json"))


def as_far_as(then, now):
    """`now`, without the fields that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: as_far_as(value, now[name]) for name, value in then.items() if name in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


async def run_script(url, script):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(script)
    finally:
        await connection.close()


def from_export(release, start_service, new_database):
    service = start_service()
    service.ok("POST", "/v1/admin/restore", content=(release / "export.jsonl").read_bytes())
    return service


def from_database(release, start_service, new_database):
    url = new_database(migrated=False)
    wait_for(run_script(url, (release / "database.sql").read_text("utf-8")))
    return start_service(url)


def from_sharded_database(release, start_service, new_database):
    url = new_database(migrated=False)
    if not query(url, "select from pg_extension where extname = 'citus'") or release.name == "0.1.0":
        pytest.skip("needs a Citus cluster, and a release that ran on one")
    wait_for(run_script(url, (release / "database.sql").read_text("utf-8")))

    async def shard():
        async with Database.open(url, 1) as database, database.transaction() as connection:
            assert "entries" in await distribute(connection)

    wait_for(shard())
    return start_service(url)


def test_the_first_release_is_on_record():
    assert "0.1.0" in [release.name for release in RELEASES]


@pytest.mark.parametrize("opened", [from_export, from_database, from_sharded_database])
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_npc_knows_what_she_knew_and_goes_on_from_there(release, opened, start_service, new_database):
    service = opened(release, start_service, new_database)
    then = json.loads((release / "records.json").read_text("utf-8"))
    assert as_far_as(then, story.records(service)) == then
    assert [word for word in ("Quillon", "trumpet") if word in everything_held(service)] == []

    told = story.contexts(service)
    assert "heather" in told["live"]
    assert all(word in told["Mira"] for word in ("violet", "silver smoker", "jar of honey", "sealed"))
    assert [server for server, text in told.items() if "anvil" in text] == ["otto_77"]
    assert "Biscuit" not in told["Zoë"]

    assert service.post("live", chat(ZOE, "Is the heather out yet?", 2 * DAY + 1, id="last"))["duplicates"] == 1
    service.post("live", chat(MIRA, "My favourite colour is amber", 4 * DAY))
    service.compact()
    notes = service.participant(MIRA)["notes"]
    assert "amber" in notes and notes.find("violet") < notes.index("amber"), notes
