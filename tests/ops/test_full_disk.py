"""No disk is filled here: a constraint raises the error that PostgreSQL gives when it cannot extend a file."""

import pytest

from regulars.postgres import database
from regulars.services.admin.doctor import diagnose
from tests.support.client import MIRA, chat, event

NO_ROOM = """
create function public.no_room() returns boolean language plpgsql as $$
begin raise disk_full using message = 'could not extend file: No space left on device'; end $$
"""


@pytest.fixture
def full(service):
    service.post("s", chat(MIRA, "Before."))
    service.sql(NO_ROOM)
    for table in ("entries", "notes"):
        service.sql(f"alter table regulars.{table} add constraint no_room check (public.no_room()) not valid")
    return service


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/events", {"server_id": "s", "events": [chat(MIRA, "During.")]}),
        ("/v1/events", {"server_id": "s", "events": [event("action", MIRA, text="paid", add={"debt": -5})]}),
        ("/v1/admin/npcs/goldie/notes", {"text": "is a moderator", "participant": MIRA[0]}),
    ],
)
def test_a_full_disk_is_named_and_the_service_is_not_ready(full, path, body, caplog):
    assert full.send("GET", "/readyz").status_code == 200
    for _ in range(2):
        refused = full.send("POST", path, body)
        assert code_of(refused) == (503, "disk_full") and "disk is full" in refused.json()["error"]["message"]
        assert refused.headers["Retry-After"]
    assert code_of(full.send("GET", "/readyz")) == (503, "disk_full")
    assert full.send("GET", "/healthz").status_code == 200
    assert "Before." in full.context("s")["text"]
    assert caplog.text.count("disk is full") == 1


def test_it_is_ready_again_once_a_trial_write_works_and_the_refused_batch_is_not_lost(full, monkeypatch):
    batch = {"server_id": "s", "events": [chat(MIRA, "During.")]}
    assert full.send("POST", "/v1/events", batch).status_code == 503
    monkeypatch.setattr(database, "FULL_FOR_S", 0)
    with monkeypatch.context() as still_full:
        still_full.setattr(database, "_TRIAL_WRITE", "select public.no_room()")
        assert code_of(full.send("GET", "/readyz")) == (503, "disk_full")
    full.sql("drop function public.no_room cascade")
    assert full.send("GET", "/readyz").status_code == 200
    assert full.ok("POST", "/v1/events", batch)["accepted"] == 1


def test_the_doctor_finds_a_full_disk_by_itself(full, monkeypatch):
    monkeypatch.setattr(database, "_TRIAL_WRITE", "select public.no_room()")
    checks = full.call(lambda runtime: diagnose(runtime, "default", quick=True)).checks
    assert [check.name for check in checks if not check.ok and "disk is full" in check.fix] == ["database"]
