"""An erased player does not come back with old events, and their name stays nowhere that the receipt omits."""

import json
import time

import pytest

from regulars.files.text import TextFile
from regulars.services.admin.replay import play, post_directly
from tests.privacy.support import GOLDIE, OF_QUILL, QUILL, erase, settle, traces, visit
from tests.support.client import DAY, MIRA, OTTO, T0, chat, event, roster

NOTES = "/v1/admin/npcs/goldie/notes"


def test_events_that_were_queued_before_an_erasure_bring_nothing_back_and_the_others_keep_theirs(service):
    ago = time.time() - T0 - 60
    service.post("a", chat(QUILL, "hello", ago))
    erase(service)
    queued = [
        roster(QUILL, OTTO, at=ago + 1),
        chat(QUILL, "My dragon is called Zorblatt", ago + 2),
        chat(GOLDIE, "Zorblatt is a fine name", ago + 3, to=QUILL[0]),
        chat(OTTO, "Hi Quillonar!", ago + 4),
        chat(MIRA, "I keep goats", ago + 5, left_out=[QUILL[0]]),
        event("action", QUILL, ago + 6, text="slew the troll", add={"kills": 1}, **{"with": [{"id": OTTO[0]}]}),
        event("news", at=ago + 7, text="A hero has come", about=[QUILL[0]]),
        event("quit", QUILL, ago + 8),
    ]
    assert service.post("a", *queued)["accepted"] == 4
    assert traces(service, *OF_QUILL) == []
    assert [line["text"] for line in service.lines()] == ["Hi [someone]!", "I keep goats", "slew the troll"]
    assert service.post("a", event("enter", QUILL, time.time() - T0 + 1))["arrivals"][0]["first_meeting"]


def test_old_events_bring_nothing_back_once_their_ids_are_forgotten(service):
    events = visit(service)
    erase(service)
    service.post("b", *events)
    assert traces(service, *OF_QUILL) == []

    never_sent = [*events, chat(QUILL, "Zorblatt says hi", DAY)]
    file = TextFile.of("\n".join(json.dumps(each | {"server_id": "c"}) for each in never_sent).encode(), "replay")
    service.call(lambda runtime: play(file, lambda batch: post_directly(runtime, "default", batch), lambda _: None))
    assert traces(service, *OF_QUILL) == []


def test_the_name_goes_from_an_npcs_name_a_status_key_and_a_topic(service):
    wolf = ("npc:pet7", "Quillonar's Wolf")
    service.post("a", chat(QUILL, "hi"), event("enter", wolf, 1), chat(wolf, "woof", 2))
    service.post("b", event("enter", MIRA, 0, "marla"), event("enter", wolf, 1, "marla"), chat(wolf, "grr", 2, "marla"))
    status = {"follows_Quillonar": True, "owedByQuillonar": 5, "Quillonar": "", "health": 9}
    for server in "ab":
        service.post(server, event("status", at=3, status=status), chat(MIRA, "hm", 4, ends_scene=True))
    for kind in ("self", "lore"):
        service.ok("POST", NOTES, {"kind": kind, "text": "Someone owes ten gold", "topic": "debt_Quillonar"})
    settle(service), settle(service, "marla")

    assert erase(service)["still_named"] == [{"npc_id": "pet7", "kind": "npc", "id": ""}]
    assert traces(service, *QUILL) == []
    assert service.memory("b")["status"]["health"] == 9
    assert "Wolf: grr" in service.context("b", "marla")["text"]


def test_an_npc_whose_id_or_own_name_holds_the_players_is_listed(service):
    service.post("a", chat(QUILL, "hi"))
    service.configure(f"pet_{QUILL[0]}"), service.configure("wolf", name="Quillonar's Wolf")
    assert [each["npc_id"] for each in erase(service)["still_named"]] == [f"pet_{QUILL[0]}", "wolf"]


def test_lore_that_names_the_player_loses_its_old_words_whenever_it_is_corrected_or_retired(service):
    service.post("a", chat(QUILL, "hi"))
    before, after, retired = (
        service.ok("POST", NOTES, {"kind": "lore", "text": f"Quillonar built the {what}"})["id"]
        for what in ("mill", "pier", "forge")
    )
    service.ok("PATCH", f"{NOTES}/{before}", {"text": "A stranger built the mill"})
    assert {int(each["id"]) for each in erase(service)["still_named"]} == {after, retired}
    service.ok("PATCH", f"{NOTES}/{after}", {"text": "A stranger built the pier"})
    service.ok("DELETE", f"{NOTES}/{retired}")
    assert traces(service, *QUILL) == []
    assert len(service.ok("GET", NOTES)["notes"]) == 2


def test_an_admin_cannot_write_on_an_erased_player_until_they_come_back(service):
    service.post("a", chat(QUILL, "hi"))
    erase(service)
    writes = [
        ("POST", NOTES, {"text": "owes gold", "participant": QUILL[0]}),
        ("PATCH", f"/v1/admin/npcs/goldie/records/{QUILL[0]}", {"set": {"debt": 5}}),
    ]
    assert [service.send(*each).json()["error"]["code"] for each in writes] == ["erased_player"] * 2
    service.post("a", event("enter", QUILL, DAY, "marla"))
    assert all(service.send(*each).is_success for each in writes)
    erase(service)
    assert traces(service, *QUILL) == []


@pytest.mark.parametrize("name", ["QuillMan99", "Xx_Quill_xX", "Zoë77"])
def test_a_name_is_found_by_an_npc_that_never_met_them_on_a_server_that_has_ended(service, name):
    service.post("a", event("enter", (QUILL[0], name)))
    looks = event("enter", MIRA, 1, "brom")
    looks["who"]["appearance"] = f"a mask of {name.upper()}"
    owes = event("action", MIRA, 3, "brom", text="borrowed", set={f"owes{name[0].upper()}{name[1:]}": 3})
    status = event("status", at=2, npc="brom", status={"current_action": f"hunting user{QUILL[0]}"})
    service.post("b", looks, status, owes, event("shutdown", at=9))
    service.compact("brom")
    service.ok("GET", "/v1/admin/npcs")  # This closes the group.
    assert service.sql("select is_open from regulars.groups where npc = 'brom'") == [(False,)]
    receipt = service.ok("DELETE", f"/v1/admin/players/{QUILL[0]}")
    assert service.participant(MIRA, "brom")["appearance"] == "a mask of [someone]"
    assert str(QUILL[0]) not in str(service.sql("select state from regulars.groups"))
    assert "record" in str(receipt["still_named"])


PET = ("npc:pet-of-quill", "Zorblatt")


def with_a_pet(service, at):
    declared = event("npc", at=at, npc="pet-of-quill", name=PET[1], owner=QUILL[0])
    service.post("a", declared, roster(QUILL, PET, OTTO, at=at))


def test_an_owner_is_erased_though_a_line_near_their_pet_holds_numbers(service):
    with_a_pet(service, 0)
    service.post("a", event("action", OTTO, 1, text="paid", add={"gold": 3}, data={"price": 1.5}))
    assert erase(service)["npcs_deleted"] == ["pet-of-quill"]
    assert traces(service, *OF_QUILL, "pet-of-quill") == [] and service.lines()[0]["data"] == {"price": 1.5}


def test_queued_events_bring_back_neither_a_pet_nor_a_name_in_the_games_words(service):
    ago = time.time() - T0 - 60
    with_a_pet(service, ago)
    erase(service)
    quest = {"id": "find", "state": "open", "title": "Find Quillonar"}
    service.post(
        "a",
        roster(QUILL, PET, OTTO, at=ago + 1),
        chat(PET, "Woof", ago + 2),
        chat(OTTO, "Good boy", ago + 3, npc="pet-of-quill"),
        event("action", OTTO, ago + 4, text="made a friend", set={"friend": "Quillonar"}, quest=quest),
        event("status", at=ago + 5, status={"location": "Quillonar's house"}),
        event("news", at=ago + 6, text="Quillonar won the cup"),
    )
    assert traces(service, *OF_QUILL, "pet-of-quill") == []
    assert service.participant(OTTO)["records"]["values"] == {"friend": "[someone]"}


def test_the_receipt_lists_a_name_in_the_cast_files_conditions_keywords_and_help(service):
    cast = """
        npcs.one.lore = [{ text = "A tunnel.", when = { values = { friend = "Quillonar" } } }]
        npcs.two.lore = [{ text = "A hero.", keywords = ["Quillonar"] }]
        npcs.three.help_text = "Ask Quillonar."
    """
    service.ok("PUT", "/v1/admin/cast", {"text": cast})
    service.post("a", chat(QUILL, "hello"))
    assert {each["npc_id"] for each in erase(service)["still_named"]} == {"one", "two", "three"}
