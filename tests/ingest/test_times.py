"""Event times: those from the future, and those with a zone."""

import time

import pytest

from regulars.memory.events import Event, Who
from regulars.memory.groups.imported_logs import LogStep, as_events
from regulars.postgres.migrate import Migration, migrate, read_migrations
from regulars.postgres.replies.event_lines import find_line
from regulars.wire.events import read_event
from tests.ops.steps import scrape
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, roster

NEXT_YEAR = time.time() + 365 * DAY - T0


@pytest.mark.parametrize(
    ("sent", "taken"),
    [(T0 + 300, T0 + 300), (T0 + 301, T0), ((T0 + DAY) * 1000, T0), ("2099-01-01T00:00:00Z", T0), (T0 - DAY, T0 - DAY)],
)
def test_a_time_over_five_minutes_ahead_is_the_time_of_receipt(sent, taken):
    assert read_event(chat(MIRA, "hi") | {"at": sent}, now=T0).at == taken


def test_an_imported_line_from_the_future_gets_the_time_of_import_and_the_same_id_each_time():
    steps = [LogStep("chat", "goldie", Who("1", "Mira"), T0 + 400 * DAY, "hi")]
    (first,), (again,) = (as_events(steps, now, False, ()).values() for now in (T0, T0 + 60))
    assert ({each.at for each in first}, first[0].id) == ({T0}, again[0].id)


def test_events_from_the_future_overrule_nothing_and_are_counted(service):
    ahead = [roster(MIRA, at=NEXT_YEAR), event("status", at=NEXT_YEAR, status={"location": "Docks"})]
    service.post("a", *ahead, chat(MIRA, "hello", NEXT_YEAR))
    later = [event("leave", (MIRA[0], "Renamed")), event("enter", OTTO), event("status", status={"location": "Inn"})]
    service.post("a", *(each | {"at": None} for each in later))
    assert service.present("a") == {"2002"}
    assert service.memory("a")["status"]["location"] == "Inn"
    assert service.participant(MIRA)["name"] == "Renamed"
    assert scrape(service)["future_events_total",] == 3


def test_a_line_keeps_the_zone_that_it_was_sent_with(service):
    times = {"2025-06-15T23:30:00-07:00": -7 * 3600, "2025-06-15t23:30:00+0530": 19_800, "2025-06-15T23:30:00Z": 0}
    times |= {str(T0): 0, T0: 0}
    for at, offset in times.items():
        service.post("a", line := chat(MIRA, "hi") | {"at": at})

        async def find(runtime, id=line["id"]):
            async with runtime.database.connection() as connection:
                return await find_line(connection, "default", "goldie", "a", id)

        assert service.call(find).utc_offset == offset
    assert service.sql("select count(*) from regulars.entries where body ? 'utc_offset'")[0][0] == 2


def store_as_the_first_release_did(service, monkeypatch, *events):
    with monkeypatch.context() as patch:
        patch.setattr(Event, "limit_time", lambda *_: None)
        service.post("a", *events)


def now(*events):
    return [each | {"at": None} for each in events]


@pytest.mark.parametrize("opened_by", ["an upgrade", "a restore"])
def test_times_from_the_future_that_are_already_stored_are_repaired(service, monkeypatch, opened_by):
    ahead = [
        roster(MIRA, ZOE, at=NEXT_YEAR),
        event("status", at=NEXT_YEAR + 1, status={"location": "Docks"}),
        chat(MIRA, "My favourite colour is violet", NEXT_YEAR + 2),
    ]
    store_as_the_first_release_did(service, monkeypatch, *ahead)
    service.post("a", *now(event("quit", ZOE), event("enter", OTTO)))
    service.post("b", *now(chat(MIRA, "My favourite colour is amber")))
    service.compact()
    notes = service.participant(MIRA)["notes"]
    assert service.present("a") == {"2001", "2003"} and notes.index("amber") < notes.index("violet")

    if opened_by == "an upgrade":
        known = [*read_migrations(), Migration(9999, "9999_next.sql", "select 1")]
        service.call(lambda runtime: migrate(runtime.database, known))
    else:
        export = service.send("GET", "/v1/admin/export").content
        service.ok("POST", "/v1/admin/restore", content=export, params={"replace": True})

    assert service.present("a") == {"2001"}
    notes = service.participant(MIRA)["notes"]
    assert notes.index("violet") < notes.index("amber")
    times = ["max(at) from regulars.entries", "max(at) from regulars.stays", "max(at) from regulars.notes"]
    times += [
        "max(last_at) from regulars.servers",
        "max(greatest(first_met, last_seen, greeted_at)) from regulars.people",
    ]
    assert max(service.sql(f"select {each}")[0][0] for each in times) < time.time() + 1
    later = [event("leave", (MIRA[0], "Renamed")), event("enter", OTTO), event("status", status={"location": "Inn"})]
    service.post("a", *now(*later))
    assert (service.present("a"), service.memory("a")["status"]["location"]) == ({"2002"}, "Inn")
    assert service.participant(MIRA)["name"] == "Renamed"
