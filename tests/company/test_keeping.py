"""Company lasts through an admin's work, goes with its player, and is learned from an old journal."""

import pytest

from regulars.postgres.repairs import repair_game
from regulars.services.company.backfill import learn_some
from regulars.services.privacy.purging import purge_next
from tests.company.support import (
    WREN,
    befriend,
    companions,
    company,
    deed,
    enter,
    gossip,
    greeting,
    in_party,
    outing,
    rows,
)
from tests.privacy.support import QUILL, traces
from tests.support.client import DAY, MIRA, OTTO, chat, event


def finish(service, step):
    while service.call(lambda runtime: step(runtime.database)):
        pass


def adventure(service, *doers, **fields):
    befriend(service, *doers, days=range(2))
    outing(service, 2, *doers, doing=[deed("mended the weir", *doers, at=2 * DAY + 9, **fields)])
    service.compact()
    gossip(service)


def restore(service):
    service.ok(
        "POST", "/v1/admin/restore", content=service.send("GET", "/v1/admin/export").content, params={"replace": True}
    )


def rename(service):
    service.ok("POST", "/v1/admin/npcs/goldie/rename", {"to": "marla"})
    return "marla"


def merge(service):
    service.configure("marla", name="Goldie")
    service.ok("POST", "/v1/admin/npcs/goldie/merge", {"into": "marla"})
    return "marla"


def prune(service):
    service.post("day2", event("shutdown", at=3 * DAY))
    assert service.ok("POST", "/v1/admin/prune", {"older_than_days": 0})["comings_and_goings"]


@pytest.mark.parametrize("work", [restore, rename, merge, prune])
def test_company_and_rumours_survive(service, work):
    service.configure(name="Goldie", circles=["town"])
    service.configure("guard", circles=["town"])
    adventure(service, MIRA, OTTO, rumour=True)
    before = company(service)
    npc = work(service) or "goldie"
    assert before["companions"] and before["deeds"] and company(service, npc=npc) == before
    assert "Goldie says that Mira and otto_77 mended the weir" in greeting(service, WREN, npc="guard")


def test_a_merge_adds_up_what_both_npcs_saw(service):
    befriend(service, MIRA, OTTO, days=[0])
    befriend(service, MIRA, OTTO, days=[1], npc="marla")
    assert companions(service) == []
    merge(service)
    assert [each["together"] for each in company(service, npc="marla")["companions"]] == [2]


@pytest.mark.parametrize("doers", [(QUILL, MIRA, OTTO), (MIRA, QUILL, OTTO)])
def test_erasing_one_doer_leaves_the_deed_to_the_others(service, doers):
    adventure(service, *doers, standing=5)
    (held,) = service.ok("GET", f"/v1/admin/players/{QUILL[0]}")["npcs"]
    assert len(held["company"]["companions"]) == len(held["ties"]) == 2
    assert [each["text"] for each in held["entries"] if each["type"] == "action"] == ["mended the weir"]
    talk = [chat(QUILL, "hi", 4 * DAY + 5), chat(MIRA, "hi", 4 * DAY + 6), deed("waved", QUILL, at=4 * DAY + 7)]
    service.post("live", *in_party(f"party-{QUILL[0]}", *enter(QUILL, MIRA, at=4 * DAY)), *talk)
    service.ok("DELETE", f"/v1/admin/players/{QUILL[0]}")
    assert traces(service, *QUILL) == [] and companions(service) == ["otto_77"]
    assert [each["with"] for each in company(service)["deeds"]] == [[{"id": "2002", "name": "otto_77"}]]
    told = rows(greeting(service, MIRA), "Mira and otto_77 mended the weir")
    service.post("day2", *enter(MIRA, at=2 * DAY + 900))
    told += rows(service.context("day2")["text"], "* Mira and otto_77 mended the weir")
    assert len(told) == 2  # The note, and the line.


@pytest.mark.parametrize("ending", ["forget", "session"])
def test_company_goes_at_once_when_the_player_is_forgotten(service, ending):
    adventure(service, QUILL, MIRA)
    service.configure(memory_span="session" if ending == "session" else "lasting")
    service.post("day2", event("forget" if ending == "forget" else "quit", QUILL, 2 * DAY + 300))
    assert companions(service) == []
    assert service.post("b", *enter(QUILL, at=3 * DAY))["arrivals"][0]["company"] == {"companions": [], "deeds": []}
    finish(service, purge_next)
    assert company(service)["deeds"] == [] and "Mira mended the weir" in greeting(service, MIRA)


def test_company_outlives_the_talk(service):
    service.configure(memory_span="records", circles=["town"])
    service.configure("guard", circles=["town"])
    adventure(service, MIRA, OTTO, rumour=True)
    before = company(service)
    service.post("day2", *(event("quit", each, 2 * DAY + 300) for each in (MIRA, OTTO)))
    assert company(service) == before
    finish(service, purge_next)
    assert company(service) == before and "mended the weir" in greeting(service, WREN, npc="guard")


def test_an_old_journal_gives_the_same_company_once(service):
    befriend(service, MIRA, OTTO, QUILL, days=range(2))
    outing(service, 2, MIRA, OTTO, doing=[deed("mended the weir", each, at=2 * DAY + 9) for each in (MIRA, OTTO)])
    service.compact()
    service.post("day1", event("forget", QUILL, DAY + 300))  # Their entries are still waiting for the purge.
    before = company(service)
    service.sql("delete from regulars.ties")
    service.sql("update regulars.notes set details = details - 'with'")
    service.sql("update regulars.groups set state = state - 'mingling'")
    assert company(service) == {"companions": [], "deeds": []}
    for _ in range(2):
        service.call(lambda runtime: runtime.database.atomically(lambda connection: repair_game(connection, "default")))
        finish(service, learn_some)
        assert company(service) == before and companions(service) == ["otto_77"] and before["deeds"]
