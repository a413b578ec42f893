"""Silence is made by moving the stored times back, so that nothing here waits."""

from regulars.services.ingest.expiry import expire_receipts, expire_servers, heartbeat
from tests.support.client import MIRA, OTTO, T0, chat, eventually, roster
from tests.support.databases import earlier

TTL_S = 90


def pass_time(service, up_for="1 hour"):
    service.sql(f"update regulars.servers set {earlier('heard', '100 seconds')}")
    service.sql(f"update regulars.uptime set since = now() - interval '{up_for}', beat = now()")


def expire(service):
    service.call(lambda runtime: expire_servers(runtime.database, TTL_S))


def test_a_dead_servers_groups_dissolve_as_of_its_last_event_and_a_roster_restores_them(service):
    service.post("a", roster(MIRA, OTTO), chat(MIRA, "hi", 40, npc="pete"))
    pass_time(service)
    expire(service)
    assert service.present("a") == service.present("a", "pete") == set()
    assert [(entry["type"], entry["timestamp"]) for entry in service.journal()][-1] == ("group_dissolved", T0 + 40)
    service.post("a", roster(MIRA, at=200))
    assert service.present("a") == {"2001"}


def test_a_heartbeat_keeps_a_server_alive(service):
    service.post("a", roster(MIRA))
    pass_time(service)
    service.post("a")
    expire(service)
    assert service.present("a") == {"2001"}


def test_the_services_own_downtime_is_not_counted(service):
    service.post("a", roster(MIRA))
    pass_time(service)
    service.call(lambda runtime: heartbeat(runtime.database).step())
    expire(service)
    assert service.present("a") == {"2001"}


def test_the_worker_expires_servers(start_service):
    service = start_service(worker=True, server_ttl_s=0.5)
    assert service.post("a", roster(MIRA))["arrivals"]
    eventually(lambda: service.present("a") == set())


def test_event_ids_are_kept_for_over_a_day_and_then_dropped(service):
    line = chat(MIRA, "hi")
    service.post("a", line)
    for hours, duplicates in ((24, 1), (2, 0)):
        service.sql(f"update regulars.receipts set {earlier('expires', f'{hours} hours')}")
        service.call(lambda runtime: expire_receipts(runtime.database))
        assert service.post("a", line)["duplicates"] == duplicates
