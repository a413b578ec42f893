import asyncio

import pytest

from regulars.memory.personal_data import MARK
from regulars.memory.search.passages import TURNS
from regulars.memory.search.shortlist import MOST_PASSAGES
from regulars.postgres.recall import search
from tests.support.client import DAY, MIRA, OTTO, chat, event, eventually

NEEDLE = "the diamonds are in the cellar"


def talk(service, count, server="a", needle_at=3):
    service.post(server, *(chat(MIRA, NEEDLE if n == needle_at else f"remark {n}", n) for n in range(count)))


def best(service, query, server="a"):
    return [each["text"] for each in service.recall(server, query, limit=1)]


def stored(service):
    return [tuple(row) for row in service.sql("select number, upto from regulars.passages order by number")]


def index_all(service):
    while service.call(lambda runtime: runtime.recall.indexer.index_some()):
        pass


async def take_away_the_needle(connection):
    await connection.execute("update regulars.npcs set epoch = epoch + 1")
    await connection.execute("delete from regulars.entries where body ->> 'text' = $1", NEEDLE)
    await search.drop_index(connection, "default", "goldie", "a", 4, 4)


@pytest.mark.slow
def test_the_worker_indexes_whole_passages_and_the_rest_when_the_group_dissolves(start_service):
    service = start_service(worker=True)
    talk(service, 150)
    eventually(lambda: stored(service) == [(0, 63), (1, 127)])
    service.post("a", event("leave", MIRA, 999))
    eventually(lambda: stored(service) == [(0, 63), (1, 127), (2, 150)])
    eventually(lambda: not service.sql("select from regulars.groups where index_due"))


def test_with_no_worker_a_search_builds_what_it_needs(service):
    talk(service, 300)
    assert stored(service) == []
    assert best(service, "diamonds") == [NEEDLE] and len(stored(service)) == 5


def test_a_line_is_found_at_once_though_its_passage_was_stored_before_it(service):
    talk(service, 300)
    best(service, "diamonds")
    service.post("a", chat(MIRA, "a kraken!", 400))
    assert best(service, "kraken") == ["a kraken!"]


def test_a_search_does_not_touch_the_history_of_absent_players(service):
    talk(service, 300)
    service.post("b", chat(OTTO, "any diamonds?"))
    assert best(service, "diamonds", "b") == ["any diamonds?"] and stored(service) == []


def test_a_history_too_long_to_read_whole_is_searched_to_its_start(service):
    service.post("first", chat(MIRA, NEEDLE), chat(MIRA, "my hamster bites", 1), event("leave", MIRA, 9))
    for day in range(1, MOST_PASSAGES + 20):
        service.post(f"day{day}", chat(MIRA, f"the weather of day{day}", day * DAY))
    last = f"day{day}"
    for query in ("diamonds and the weather", "dimonds", "what did i say on 15 June 2025"):
        assert NEEDLE in [each["text"] for each in service.recall(last, query, limit=2)], query
    assert best(service, "my pet", last) == ["my hamster bites"]


def test_a_companion_alone_is_searched_only_as_far_back_as_its_newest_stays(service, monkeypatch):
    monkeypatch.setattr(search, "MOST_STAYS", 3)
    for day in range(8):
        service.post(f"day{day}", chat(("npc:baker", "Baker"), f"the loaves of day{day}", day * DAY))
    found = {each["text"] for each in service.recall("day7", "loaves", limit=50)}
    assert found == {f"the loaves of day{day}" for day in (5, 6, 7)}
    assert len(stored(service)) == 3


@pytest.mark.parametrize("turn", [20, TURNS - 1, TURNS])
def test_a_stored_passage_lets_no_personal_data_through_even_across_its_edge(service, turn):
    said = {turn - 1: chat(OTTO, "how old are you", turn - 1), turn: chat(MIRA, "12", turn)}
    service.post("a", *(said.get(n) or chat(MIRA, f"remark w{n}", n) for n in range(1, 3 * TURNS)))
    index_all(service)
    found = [each["text"] for each in service.recall("a", "how old", limit=200)]
    assert MARK in found and "12" not in found


def test_what_is_dropped_is_rebuilt_without_the_lines_that_went(service):
    service.configure(personal_data="keep")  # A word and a bare number can read as a handle.
    talk(service, 200)
    index_all(service)
    service.call(lambda runtime: runtime.database.atomically(take_away_the_needle))
    assert stored(service) == [(1, 127), (2, 191)] and best(service, "diamonds") != [NEEDLE]
    index_all(service)
    assert len(stored(service)) == 3 and best(service, "remark 5") == ["remark 5"]
    assert "diamond" not in str(service.sql("select terms::text, digest from regulars.passages"))


def test_no_passage_is_stored_while_an_erasure_changes_its_group(service):
    talk(service, TURNS)

    async def race(runtime):
        index, needed = search.Index("default", "goldie"), {("a", 0): TURNS - 1}
        async with runtime.database.connection() as indexer, runtime.database.transaction() as eraser:
            await take_away_the_needle(eraser)
            return await asyncio.wait_for(runtime.recall.indexer.build(indexer, index, needed), 10)

    assert not service.call(race) and stored(service) == []


def test_an_erasure_removes_a_passage_that_was_being_stored_as_it_began(service):
    talk(service, TURNS)

    async def race(runtime):
        async with runtime.database.transaction() as indexer:
            await runtime.recall.indexer.build(indexer, search.Index("default", "goldie"), {("a", 0): TURNS - 1})
            erasing = asyncio.create_task(
                runtime.database.atomically(
                    lambda connection: search.drop_index(connection, "default", "goldie", "a", 1, None)
                )
            )
            await asyncio.wait([erasing], timeout=0.2)
        await erasing

    service.call(race)
    assert stored(service) == []


def test_searches_and_workers_can_build_the_same_passages_at_once(service):
    talk(service, 900)

    async def together(runtime):
        searches = [runtime.recall.search("default", "goldie", "a", "diamonds", 1) for _ in range(3)]
        return await asyncio.gather(*searches, *(runtime.recall.indexer.index_some() for _ in range(2)))

    assert [hits[0].line.text for hits in service.call(together)[:3]] == [NEEDLE] * 3
    assert len(stored(service)) == 15
