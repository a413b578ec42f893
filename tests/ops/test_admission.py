import json
import select
import socket
import time
from contextlib import closing, suppress

import pytest

from regulars.bootstrap import service as service_module
from regulars.http import admission
from tests.ops.steps import add_game, holding, wait_until_blocked
from tests.support.client import ADMIN_KEY, MIRA, OTTO, chat, eventually
from tests.support.voice_model import Model

HOLD_THE_GAME = "select from regulars.servers where game = 'default' for update"


def batch(server, text="Hello."):
    return {"server_id": server, "events": [chat(MIRA, text)]}


def is_answered(line):
    return bool(select.select([line.socket], [], [], 0)[0])


def live_calls_work(client):
    client.post("free", chat(OTTO, "Still here."))
    return "Still here." in client.context("free")["text"]


@pytest.mark.slow
def test_a_game_that_is_stuck_and_flooding_is_shed_and_starves_no_other(service, cleanup, dial):
    other, servers = add_game(service, cleanup), [f"s{number}" for number in range(40)]
    for server in (*servers, "last"):
        service.post(server)
    with holding(service.database_url, HOLD_THE_GAME):
        lines = [dial(service).send("POST", "/v1/events", batch(server)) for server in servers]
        wait_until_blocked(service.database_url, 6)
        assert live_calls_work(other)
        # Sent only now: batches of different servers get connections in no fixed order.
        lines.append(dial(service).send("POST", "/v1/events", batch("last")))
        assert not any(map(is_answered, lines))
        status, headers, body = lines[-1].answer()
        assert (status, headers["Retry-After"], json.loads(body)["error"]["code"]) == (503, "2", "overloaded")
    statuses = [line.answer()[0] for line in lines[:-1]]
    assert set(statuses) == {200, 503}
    assert len(service.lines()) == statuses.count(200)


def test_a_live_call_that_is_stuck_is_given_up_before_roblox_would(start_service, monkeypatch):
    monkeypatch.setattr(admission, "LIVE_S", 1.0)
    service, stuck = start_service(), batch("s")
    eventually(lambda: service.send("POST", "/v1/events", {"server_id": "s"}).is_success)
    with holding(service.database_url, HOLD_THE_GAME):
        response = service.send("POST", "/v1/events", stuck)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "timed_out")
    eventually(lambda: service.send("POST", "/v1/events", stuck).is_success)
    assert len(service.lines()) == 1


def test_long_admin_calls_leave_room_for_the_game(service, dial):
    service.configure("pete", persona="A cook.")
    with holding(service.database_url, "select from regulars.npcs where game = 'default' and npc = 'pete' for update"):
        lines = [dial(service).send("PATCH", "/v1/admin/npcs/pete", {"name": "Pete"}, ADMIN_KEY) for _ in range(30)]
        wait_until_blocked(service.database_url, 3)
        assert live_calls_work(service)
        assert not any(map(is_answered, lines))
    assert {line.answer()[0] for line in lines} == {200}


def test_slow_replies_leave_room_for_events_and_contexts(start_service, cleanup, dial):
    model = cleanup.enter_context(Model())
    service = start_service(anthropic_api_key="dummy-key", anthropic_base_url=model.url, reply_timeout_s=25)
    service.configure(voice="model", replies_per_minute=0)
    model.gate.clear()
    asks = [{"server_id": f"s{number}", "line": chat(MIRA, "Hello?")} for number in range(20)]
    lines = [dial(service).send("POST", "/v1/npcs/goldie/reply", ask) for ask in asks]
    eventually(lambda: len(model.prompts) > service.settings.database_connections)
    assert live_calls_work(service)
    assert not any(map(is_answered, lines))
    model.gate.set()
    assert {json.loads(line.answer()[2])["text"] for line in lines} == {model.says}


def test_wrong_keys_cannot_use_up_the_pool(service, dial):
    with holding(service.database_url, "lock table regulars.keys"):
        lines = [dial(service).send("POST", "/v1/events", batch("s"), key=f"wrong-{number}") for number in range(30)]
        wait_until_blocked(service.database_url, 1)
        assert service.send("GET", "/readyz").is_success
        assert not any(map(is_answered, lines))
    assert {line.answer()[0] for line in lines} == {401}


def test_slow_senders_hold_no_place(service, dial):
    lines = [dial(service).send("POST", "/v1/events", batch("s"), promised=5000) for _ in range(50)]
    assert live_calls_work(service)
    assert not any(map(is_answered, lines))


def test_clients_that_stall_are_dropped_and_one_that_rests_between_requests_is_not(start_service, dial):
    service = start_service(client_timeout_s=1)
    resting = dial(service).send("GET", "/healthz")
    assert resting.answer()[0] == 200
    silent, in_headers = dial(service), dial(service)
    in_headers.socket.sendall(b"POST /v1/events HTTP/1.1\r\nAuthor")
    in_body = dial(service).send("POST", "/v1/events", batch("s"), promised=5000)
    refused = dial(service).send("POST", "/v1/events", batch("s"), key="wrong", promised=5000)
    assert (refused.answer()[0], in_body.answer()[0]) == (401, 408)
    refused.socket.sendall(b" ")
    assert all(line.is_dropped() for line in (silent, in_headers, in_body, refused))
    assert resting.send("GET", "/healthz").answer()[0] == 200
    assert service.lines() == []


def test_dripping_headers_buys_no_time(start_service, dial):
    line = dial(start_service(client_timeout_s=0.5))
    line.socket.sendall(b"GET /healthz HTTP/1.1\r\nX-Slow: ")
    with pytest.raises(ConnectionError):
        for _ in range(300):
            line.socket.sendall(b"a")
            time.sleep(0.1)


def test_a_client_that_never_reads_its_answer_is_dropped(start_service):
    service = start_service(client_timeout_s=0.5)
    for _ in range(5):
        service.post("s", *(chat(MIRA, "word " * 1590) for _ in range(200)))
    with closing(socket.socket()) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(("127.0.0.1", service.port))
        ask = f"GET /v1/admin/npcs/goldie/journal?limit=1000 HTTP/1.1\r\nAuthorization: Bearer {ADMIN_KEY}\r\n\r\n"
        client.sendall(ask.encode() * 3)
        with pytest.raises(ConnectionError):
            for _ in range(300):
                client.sendall(b"\r\n")
                time.sleep(0.1)


def test_endless_headers_are_refused(service, dial):
    line = dial(service)
    with suppress(ConnectionError):
        line.socket.sendall(b"GET /healthz HTTP/1.1\r\nX-Long: " + b"a" * 70_000)
    assert line.answer()[0] == 400


def test_large_bodies_in_waiting_are_bounded_for_each_game(start_service, monkeypatch, cleanup, dial):
    monkeypatch.setattr(admission, "HELD_BYTES", 1_000_000)
    service = start_service()
    other, large = add_game(service, cleanup), {"server_id": "s", "padding": "x" * 600_000}
    lines = [dial(service).send("POST", "/v1/events", large, promised=700_000) for _ in range(2)]
    assert eventually(lambda: [line.answer()[0] for line in lines if is_answered(line)])[0] == 429
    assert live_calls_work(service)
    other.ok("POST", "/v1/events", large)
    for line in lines:
        line.close()
    eventually(lambda: service.send("POST", "/v1/events", large).is_success)


def test_too_many_connections_cost_the_idlest_theirs(start_service, monkeypatch, dial):
    monkeypatch.setattr(service_module, "MOST_CONNECTIONS", 20)
    service = start_service()
    service.post("s")
    with holding(service.database_url, HOLD_THE_GAME):
        served = dial(service).send("POST", "/v1/events", batch("s"))
        wait_until_blocked(service.database_url, 1)
        idle = [dial(service) for _ in range(40)]
        assert dial(service).send("GET", "/healthz").answer()[0] == 200
        assert idle[0].is_dropped()
    assert served.answer()[0] == 200
