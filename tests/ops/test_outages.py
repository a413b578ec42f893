import asyncio
import logging
import sys
from contextlib import closing

import pytest

from regulars.postgres import database as database_module
from regulars.postgres.embedded import Embedded
from tests.ops.steps import holding, listens, scrape, wait_until_blocked
from tests.support.client import MIRA, chat, eventually
from tests.support.pgbouncer import pgbouncer
from tests.support.processes import ServeProcess
from tests.support.relay import Relay


@pytest.mark.parametrize(("fault", "pooled"), [("refuse", False), ("hang", False), ("refuse", True)])
def test_an_absent_database_gives_503_and_its_return_needs_no_restart(
    new_database, start_service, cleanup, caplog, fault, pooled
):
    caplog.set_level(logging.INFO, "regulars")
    network = cleanup.enter_context(closing(Relay(new_database())))
    service = start_service(cleanup.enter_context(pgbouncer(network.url)) if pooled else network.url, worker=True)
    cleanup.callback(network.mend)
    service.post("s", chat(MIRA, "Before."))
    batch = {"server_id": "s", "events": [chat(MIRA, "During.")]}

    getattr(network, fault)()
    for _ in range(10):
        response = service.send("POST", "/v1/events", batch, timeout=15)  # A statement alone would wait for 60.
        assert (response.status_code, response.json()["error"]["code"]) == (503, "database_unavailable")
        assert response.headers["Retry-After"] == "2"
    assert service.send("GET", "/readyz").status_code == 503
    assert service.send("GET", "/healthz").status_code == 200

    network.mend()
    eventually(lambda: service.send("POST", "/v1/events", batch).is_success)
    assert [line["text"] for line in service.lines()] == ["Before.", "During."]
    figures = scrape(service)
    assert figures["requests_total", "database_unavailable", "POST /v1/events", "503"] >= 10
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    if not pooled:
        assert (caplog.text.count("database is away"), caplog.text.count("database is back")) == (1, 1)


def test_a_slow_statement_is_not_taken_for_a_hung_database(service, monkeypatch):
    monkeypatch.setattr(database_module, "PROBE_AFTER_S", 0.0)

    async def slow(runtime):
        async with runtime.database.connection() as connection:
            waiting = asyncio.create_task(connection.fetchval("select 7 from pg_sleep(1)"))
            await runtime.database.watch()
            return await waiting

    assert service.call(slow) == 7


@pytest.mark.slow
def test_the_embedded_database_is_started_again_when_it_dies(tmp_path, cleanup):
    service, embedded = cleanup.enter_context(closing(ServeProcess(tmp_path))), Embedded(tmp_path / "data")
    service.post("s", chat(MIRA, "Before."))
    (first := embedded.postmaster()).kill()
    eventually(lambda: embedded.postmaster() not in (None, first) and service.is_ready(), 60)
    service.post("s", chat(MIRA, "After."))
    assert [line["text"] for line in service.lines()] == ["Before.", "After."]
    assert service.interrupt() == 0
    assert embedded.postmaster() is None


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM.")
def test_a_stop_first_answers_the_requests_under_way(tmp_path, cleanup, new_database, dial):
    url = new_database()
    service = cleanup.enter_context(closing(ServeProcess(tmp_path, REGULARS_DATABASE_URL=url)))
    service.post("s")
    with holding(url, "select from regulars.servers where game = 'default' for update"):
        line = dial(service).send("POST", "/v1/events", {"server_id": "s", "events": [chat(MIRA, "Last words.")]})
        wait_until_blocked(url, 1)
        service.process.terminate()
        eventually(lambda: not listens(service.port))
        assert service.process.poll() is None
    assert line.answer()[0] == 200
    assert service.process.wait(60) == 0
    service.start()
    assert [each["text"] for each in service.lines()] == ["Last words."]
    figures = scrape(service)
    assert (figures["events_total", "accepted"], figures["processes", "serve"]) == (1, 1)
