"""When a batch waits for others to share its commit."""

import asyncio

import pytest

from regulars.services.ingest import group_commit
from regulars.services.ingest.commit_delay import DELAY_S, FRUITLESS_WAITS, PAUSE_S, CommitDelay
from regulars.wire.events import read_events
from tests.support.client import DAY, MIRA, T0, chat


def after_a_second_of(batches, servers):
    delay = CommitDelay()
    for number in range(batches + 1):
        delay.note_batch(f"s{number % servers}", 100 + number / batches)
    return delay


def test_only_a_game_with_many_servers_posting_waits():
    assert after_a_second_of(100, servers=100).is_worthwhile(101)
    assert not after_a_second_of(1000, servers=16).is_worthwhile(101)
    assert not after_a_second_of(10, servers=10).is_worthwhile(101)


def test_a_game_that_has_gone_quiet_does_not_wait():
    delay = after_a_second_of(100, servers=100)
    for number in range(50):
        delay.note_batch(f"s{number}", 101.5)
    delay.note_batch("s1", 160)
    assert not delay.is_worthwhile(160)


def test_waiting_pauses_when_it_finds_no_company():
    delay = after_a_second_of(100, servers=100)
    for _ in range(10):
        delay.note_wait_ended(101 + DELAY_S / 2)
    assert delay.is_worthwhile(101.1)
    for _ in range(FRUITLESS_WAITS):
        delay.note_wait_ended(101.1)
    assert (delay.is_worthwhile(101.2), delay.is_worthwhile(101.2 + PAUSE_S)) == (False, True)


@pytest.fixture
def long_waits(monkeypatch):
    monkeypatch.setattr(CommitDelay, "is_worthwhile", lambda *_: True)
    monkeypatch.setattr(group_commit, "DELAY_S", 3600)


@pytest.mark.parametrize(("last_server", "commits"), [(3, 1), (1, 2)])
def test_batches_that_wait_share_a_commit_and_one_that_cannot_wait_ends_the_wait(
    service, long_waits, last_server, commits
):
    async def post(runtime):
        def apply(number, may_wait):
            events = read_events([chat((number, "P"), "hi")], T0 + DAY)[0]
            return asyncio.create_task(runtime.ingest.apply("default", f"s{number}", events, may_wait=may_wait))

        waiting = [apply(1, True), apply(2, True)]
        done, _ = await asyncio.wait(waiting, timeout=0.2)
        return done, [outcome.accepted for outcome in await asyncio.gather(*waiting, apply(last_server, False))]

    assert service.call(post) == (set(), [1, 1, 1])
    assert service.sql("select count(distinct received) from regulars.entries")[0][0] == commits


def test_what_a_player_waits_for_is_never_held(service, long_waits):
    def body(text, **fields):
        return {"server_id": "a", "events": [chat(MIRA, text)]} | fields

    assert service.ok("POST", "/v1/events", body("one", urgent=True))["accepted"] == 1
    assert "two" in service.ok("POST", "/v1/npcs/goldie/context", body("two"))["text"]
    service.ok("POST", "/v1/npcs/goldie/reply", body("three", line=chat(MIRA, "four")))
    assert len(service.lines()) == 4


def test_a_batch_that_waits_alone_is_committed_when_the_wait_ends(service, monkeypatch):
    monkeypatch.setattr(CommitDelay, "is_worthwhile", lambda *_: True)
    assert [service.post("a", chat((1, "P"), "hi", at))["accepted"] for at in range(3)] == [1, 1, 1]
