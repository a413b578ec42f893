import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from regulars.errors import Problem
from regulars.memory.privacy import purge
from regulars.postgres.ingest import rows as ingest_store
from regulars.services.privacy import erasure
from regulars.wire.events import read_event
from tests.privacy.support import GOLDIE, OF_QUILL, QUILL, erase, everyone_leaves, settle, stored, texts, traces, visit
from tests.support.client import MIRA, OTTO, T0, ZOE, chat, event, eventually, roster


def test_no_table_holds_an_erased_player_and_the_others_are_remembered(service):
    for server, npc in (("a", "goldie"), ("b", "goldie"), ("b", "pete")):
        visit(service, server, npc)
    service.post("b", event("quit", QUILL, 50))
    service.post("b", event("leave", OTTO, 100), event("leave", OTTO, 100, "pete"))
    settle(service), settle(service, "pete")
    held_in = {"entries", "groups", "notes", "passages", "people", "receipts", "servers", "shelves", "stays"}
    assert held_in <= set(traces(service, *OF_QUILL))

    receipt = erase(service)

    assert traces(service, *OF_QUILL) == []
    assert receipt["npcs"] == ["goldie", "pete"]
    assert (receipt["removed"]["lines"], receipt["edited"]["entries"], receipt["lines_to_compact"]) == (24, 3, 0)
    assert texts(service, "pete") == ["My favourite fish is the pike", "Hi [someone]!"]
    assert service.present("a") == {"2002"}
    assert "pike" in service.participant(OTTO)["notes"]
    assert "pike" in service.recall("a", "favourite fish")[0]["text"]
    assert traces(service, *OF_QUILL) == []


def test_a_dry_run_gives_the_same_receipt_and_changes_nothing(service):
    visit(service)
    settle(service)
    before = stored(service)
    trial = erase(service, dry_run=True)
    assert stored(service) == before
    assert trial["removed"]["notes"] > 0
    assert trial == erase(service) | {"dry_run": True}


def test_a_resent_batch_brings_nothing_back_and_a_new_visit_starts_afresh(service):
    events = visit(service)
    erase(service)
    resent = service.post("a", *events)
    assert (resent["accepted"], [each["id"] for each in resent["arrivals"]]) == (0, ["2002"])
    assert traces(service, *OF_QUILL) == []
    (arrival,) = service.post("a", event("enter", QUILL, 30))["arrivals"]
    assert (arrival["first_meeting"], arrival["visits"]) == (True, 1)


def test_a_player_is_found_wherever_an_event_can_put_them(service):
    id, name = QUILL
    service.post(
        "a",
        roster(OTTO, QUILL),
        event("status", at=1, status={"location": f"{name}'s hut", "current_action": f"following {name}"}),
        event("enter", MIRA, 2, text=f"came looking for {name}"),
        event("action", OTTO, 3, text="traded", id=f"trade_{id}_1", data={"with": id, name: {"of": [f"for {name}"]}}),
        chat(OTTO, "my pin is Zorblatt", 4, private_to=id),
        event("action", OTTO, 5, text=f"saved {name}", milestone=True, ends_scene=True),
        event("leave", QUILL, 6),
        event("action", OTTO, 7, text="slept", ends_scene=True),
        event("action", OTTO, 8, text="posted a letter", data={"to": id}),
    )
    service.post("b", event("leave", QUILL, 1, "pete"), chat(OTTO, "Zorblatt says hi", 2, "smith", to=id))
    service.post("c", event("quit", QUILL, 1))
    service.ok("POST", "/v1/admin/npcs/mayor/notes", {"text": "owns Zorblatt", "participant": id})
    settle(service)
    erase(service)
    assert traces(service, *OF_QUILL) == []
    assert texts(service) == ["traded", "saved [someone]", "slept", "posted a letter"]
    assert service.journal()[0]["participants"] == ["2002"]


def test_every_name_that_they_had_goes_even_one_that_only_another_npc_knew(service):
    service.post("a", chat((QUILL[0], "Oldname"), "hello", 1, "abe"), chat(QUILL, "hello again", 2, "abe"))
    service.post("b", event("enter", QUILL, 3), chat(OTTO, "were you not oldname?", 4))
    erase(service)
    assert texts(service) == ["were you not [someone]?"]


def test_a_name_that_is_a_word_goes_only_where_it_names_them(service):
    rose = (QUILL[0], "Rose")
    service.post(
        "a",
        event("action", OTTO, 1, text="picked a rose", ends_scene=True),
        chat(OTTO, "I like my Rose", 2),
        event("enter", rose, 3),
        chat(OTTO, "is Rose staying?", 3),
        event("leave", rose, 4),
        event("action", OTTO, 5, text="waved after Rose", ends_scene=True),
        chat(OTTO, "the sun rose", 6),
    )
    erase(service)
    assert texts(service) == [
        "picked a rose",
        "I like my Rose",
        "is [someone] staying?",
        "waved after [someone]",
        "the sun rose",
    ]


def test_a_shared_name_stays_where_it_means_its_other_bearer(service):
    gone, stays = (QUILL[0], "Alex"), (2005, "alex")
    service.ok("POST", "/v1/admin/npcs/goldie/notes", {"text": "is the Alex who fishes", "participant": stays[0]})
    service.post(
        "a",
        roster(gone, stays, OTTO),
        chat(stays, "I am Alex", 1),
        chat(OTTO, "nice hat, Alex", 2, to=stays[0]),
        chat(OTTO, "Alex is rich", 3),
        event("leave", gone, 4),
        chat(OTTO, "stay a while, Alex", 5),
    )
    erase(service)
    assert texts(service) == ["I am Alex", "nice hat, Alex", "[someone] is rich", "stay a while, Alex"]
    assert service.participant(stays).items() >= {"name": "alex", "notes": "is the Alex who fishes"}.items()


def test_a_player_cannot_take_the_npcs_name_or_a_status_field_with_them(service):
    service.post("a", event("status", status={"location": "Dock"}), chat((QUILL[0], "Goldie"), "hi", 1))
    service.post("a", chat((QUILL[0], "location"), "hi", 2), chat(OTTO, "Hello Goldie", 3))
    erase(service)
    assert texts(service) == ["Hello Goldie"]
    assert service.memory("a")["status"]["location"] == "Dock"


def test_what_the_npc_said_with_nobody_else_there_was_said_to_them(service):
    service.post("a", event("enter", QUILL), chat(GOLDIE, "How is Zorblatt?", 1))
    service.post("a", event("enter", OTTO, 2), chat(GOLDIE, "Welcome, both", 3))
    erase(service)
    assert texts(service) == ["Welcome, both"]


def test_a_long_journal_is_searched_to_its_end(service, monkeypatch):
    monkeypatch.setattr(purge, "TURNS_A_STEP", 3)
    visit(service)
    everyone_leaves(service)
    erase(service)
    assert traces(service, *OF_QUILL) == []


def test_a_compaction_in_flight_cannot_bring_them_back(service, monkeypatch):
    visit(service)
    reading, erased = threading.Event(), threading.Event()
    summarizer = service.runtime.compactor.summarizers.builtin
    compact = summarizer.compact

    async def slowly(*arguments):
        reading.set()
        await asyncio.to_thread(erased.wait, 30)
        await compact(*arguments)

    monkeypatch.setattr(summarizer, "compact", slowly)
    compaction = service.begin(lambda runtime: runtime.compactor.compact("default", "goldie"))
    assert reading.wait(30)
    erase(service)
    erased.set()
    compaction.result(30)
    assert traces(service, *OF_QUILL) == []
    assert "pike" in service.participant(OTTO)["notes"]


def test_a_batch_in_flight_cannot_bring_them_back(service, monkeypatch):
    visit(service)
    save = ingest_store.save

    async def after_an_erasure(*arguments, **options):
        monkeypatch.setattr(ingest_store, "save", save)
        await erasure.erase(service.runtime.database, "default", str(QUILL[0]))
        return await save(*arguments, **options)

    monkeypatch.setattr(ingest_store, "save", after_an_erasure)
    service.call(lambda runtime: runtime.ingest.apply("default", "a", [read_event(chat(OTTO, "still here", 20), T0)]))
    assert texts(service)[-1] == "still here"
    assert traces(service, *OF_QUILL) == []


def test_erasure_beside_live_traffic_loses_nobody_elses_line(start_service):
    service = start_service(worker=True)
    victims = [(918273000 + n, f"Victim{n}x") for n in range(6)]
    for server in "abc":
        service.post(server, *(chat(who, f"I love Zorblatt{who[0]}") for who in victims))

    def talk(server):
        for n in range(40):
            service.post(server, chat(ZOE, f"line {server}{n}", n))

    with ThreadPoolExecutor(6) as pool:
        work = [
            *(pool.submit(talk, server) for server in "abc"),
            *(pool.submit(erase, service, who) for who in victims),
        ]
    for each in work:
        each.result()
    assert traces(service, "Zorblatt", *(part for who in victims for part in who)) == []
    assert sorted(texts(service)) == sorted(f"line {server}{n}" for server in "abc" for n in range(40))


def test_the_worker_finishes_an_erasure_that_was_cut_short(start_service, monkeypatch):
    service = start_service()
    service.post(
        "a", chat((QUILL[0], "Oldname"), "hello", 1, "abe"), event("enter", QUILL, 2), chat(OTTO, "Oldname!", 3)
    )
    carry_out = erasure.carry_out

    async def failing_at_goldie(transact, purge, changes):
        if purge.npc == "goldie":
            raise Problem("database_busy", "Busy.", 503)
        return await carry_out(transact, purge, changes)

    with monkeypatch.context() as patch:
        patch.setattr(erasure, "carry_out", failing_at_goldie)
        patch.setattr(erasure, "RETRY_S", 0)
        assert service.send("DELETE", f"/v1/admin/players/{QUILL[0]}").status_code == 503
    assert texts(service, "abe") == []
    start_service(service.database_url, worker=True)
    eventually(lambda: not traces(service, *QUILL, "Oldname"))


def test_the_record_of_an_erasure_tells_who_and_when_only_to_one_who_asks_for_them(service):
    def erased_since(since, game="default"):
        async def ask(runtime):
            async with runtime.database.connection() as connection:
                return await erasure.erased_since(connection, game, [str(QUILL[0]), "2002"], since)

        return service.call(ask)

    ((before,),) = service.sql("select now()")
    assert erase(service)["npcs"] == []
    ((after,),) = service.sql("select now()")
    assert erased_since(None) == erased_since(before) == {str(QUILL[0])}
    assert erased_since(after) == erased_since(None, "other") == set()
    assert traces(service, QUILL[0]) == []


def test_an_export_has_all_that_is_held_on_a_player_and_none_of_the_others_talk(service):
    visit(service)
    service.post("a", chat((QUILL[0], "Quill"), "psst", 20, private_to=QUILL[0]))
    settle(service)
    held = service.ok("GET", f"/v1/admin/players/{QUILL[0]}")
    (goldie,) = held["npcs"]
    said = [entry["text"] for entry in goldie["entries"] if "text" in entry]
    assert (held["names"], goldie["profile"]["interactions"]) == (["Quill", "Quillonar"], 8)
    assert len(said) == 9 and "Zorblatt is a fine name" in said and "psst" in said
    assert any("Zorblatt" in note["text"] for note in goldie["notes"])
    assert erase(service)["removed"]["lines"] == len(said)
    held = service.ok("GET", f"/v1/admin/players/{QUILL[0]}")
    assert held["npcs"] == held["names"] == [] and held["last_erased"] > T0


@pytest.mark.parametrize("id", ["npc:goldie", "Mira", "1e99"])
def test_only_a_user_id_can_be_erased(service, id):
    refused = service.send("DELETE", f"/v1/admin/players/{id}")
    assert refused.status_code == 400 and "UserId" in refused.json()["error"]["message"]


@pytest.mark.slow
def test_the_command_reports_news_about_a_player_whom_no_npc_has_met(service):
    service.post("a", event("news", text="Quillonar won the cup", about=[QUILL[0]]))
    printed = " ".join(service.cli("players", "erase", str(QUILL[0]), "--yes").stdout.split())
    assert "News removed 1" in printed and traces(service, *QUILL) == []
