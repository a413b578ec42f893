"""When a batch waits for others to share its commit."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from regulars.services.ingest import commit_delay
from regulars.services.ingest.commit_delay import DELAY_S, FRUITLESS_WAITS, MOST_DELAYED, PAUSE_S, Traffic
from tests.support.client import MIRA, chat, eventually


def after_a_second_of(batches, servers):
    traffic = Traffic()
    for number in range(batches + 1):
        traffic.note_batch(f"s{number % servers}", 100 + number / batches)
    return traffic


def test_only_a_game_with_many_servers_posting_waits():
    assert after_a_second_of(100, servers=100).is_worth_waiting(101)
    assert not after_a_second_of(1000, servers=16).is_worth_waiting(101)
    assert not after_a_second_of(10, servers=10).is_worth_waiting(101)


def test_a_game_that_has_gone_quiet_does_not_wait():
    traffic = after_a_second_of(100, servers=100)
    for number in range(50):
        traffic.note_batch(f"s{number}", 101.5)
    assert not traffic.is_worth_waiting(160)
    traffic.note_batch("s1", 160)
    assert not traffic.is_worth_waiting(160)


def test_waiting_pauses_when_it_finds_no_company():
    traffic = after_a_second_of(100, servers=100)
    for _ in range(10):
        traffic.note_wait_ended(last_batch=101, now=101 + DELAY_S / 2)
    assert traffic.is_worth_waiting(101.1)
    for _ in range(FRUITLESS_WAITS):
        traffic.note_wait_ended(last_batch=101, now=101.1)
    for number in range(round(100 * PAUSE_S)):
        traffic.note_batch(f"s{number}", now := 101.1 + number / 100)
        assert not traffic.is_worth_waiting(now)
    assert traffic.is_worth_waiting(101.2 + PAUSE_S)


@pytest.fixture
def long_waits(monkeypatch):
    monkeypatch.setattr(Traffic, "is_worth_waiting", lambda *_: True)
    monkeypatch.setattr(commit_delay, "DELAY_S", 3600)


@pytest.fixture
def post_later(service):
    """Posts in the background, as the bridge does, and gives the answer's future once the batch is waiting."""

    def post(server, text):
        before = waiting(service)
        body = {"server_id": server, "urgent": False, "events": [chat((before + 1, "P"), text)]}
        answer = pool.submit(service.ok, "POST", "/v1/events", body)
        eventually(lambda: waiting(service) > before or answer.done())
        return answer

    with ThreadPoolExecutor(MOST_DELAYED) as pool:
        yield post


def waiting(service):
    return sum(wait.batches for wait in list(service.runtime.ingest.commit_delay._waits.values()))


@pytest.mark.parametrize(("last_server", "commits"), [("c", 1), ("a", 2)])
def test_an_urgent_batch_ends_the_wait_and_overtakes_nobody(service, long_waits, post_later, last_server, commits):
    answers = [post_later("a", "one"), post_later("b", "two")]
    assert (waiting(service), service.lines()) == (2, [])
    service.ok("POST", "/v1/events", {"server_id": last_server, "urgent": True, "events": [chat(MIRA, "three")]})
    assert [each.result(30)["accepted"] for each in answers] == [1, 1]
    lines = service.sql("select body ->> 'text', received from regulars.entries where type = 'chat' order by ref")
    assert [text for text, _ in lines] == ["one", "two", "three"]
    assert len({received for _, received in lines}) == commits


def test_the_wait_ends_when_enough_batches_have_come(service, long_waits, post_later):
    answers = [post_later(f"s{number}", "hi") for number in range(MOST_DELAYED)]
    assert [each.result(30)["accepted"] for each in answers] == [1] * MOST_DELAYED
    assert service.sql("select count(distinct received) from regulars.entries")[0][0] == 1


@pytest.mark.parametrize(
    "encode", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-16")]
)
@pytest.mark.parametrize("urgent", ['"urgent":true', '"urgent" : 1', '"urgent":\n"yes"'])
def test_an_urgent_batch_is_known_however_it_is_written(service, long_waits, encode, urgent):
    body = encode(f'{{"server_id": "a", {urgent}, "events": {json.dumps([chat(MIRA, "hi")])}}}')
    assert service.ok("POST", "/v1/events", content=body)["accepted"] == 1


def test_what_a_player_waits_for_is_never_held(service, long_waits):
    def body(text, **fields):
        return {"server_id": "a", "events": [chat(MIRA, text)]} | fields

    assert service.ok("POST", "/v1/events", body("one", urgent=True))["accepted"] == 1
    assert "two" in service.ok("POST", "/v1/npcs/goldie/context", body("two"))["text"]
    service.ok("POST", "/v1/npcs/goldie/reply", body("three", line=chat(MIRA, "four")))
    assert len(service.lines()) == 4


def test_a_batch_that_waits_alone_is_committed_when_the_wait_ends(service, monkeypatch):
    monkeypatch.setattr(Traffic, "is_worth_waiting", lambda *_: True)
    assert [service.post("a", chat((1, "P"), "hi", at))["accepted"] for at in range(3)] == [1, 1, 1]
