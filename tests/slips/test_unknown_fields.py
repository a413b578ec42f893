"""A field that Regulars does not know never makes a secret public or a deletion wider."""

import re

import pytest

from regulars.errors import Problem
from regulars.http.app import OPERATIONS
from regulars.wire.events import read_event
from tests.support.client import MIRA, OTTO, T0, chat, event

WISHES = [
    {"private": True}, {"private": "true"}, {"private": 2001}, {"privateTo": 2001}, {"Private-To": 2001},
    {"privte_to": 2001}, {"isPrivate": 1}, {"whisper": True}, {"whisper_to": 2001}, {"leftOut": [2002]},
    {"secret": True}, {"is_dm": True}, {"public": False}, {"visibility": "friends"}, {"visible_to": [2001]},
    {"only_for": 2001}, {"exclude": [2002]}, {"hide_from": [2002]}, {"audience": [2001]}, {"team_only": True},
    {"channel": "RBXWhisper:1_2"}, {"chatType": "Team"}, {"data": {"private_to": 2001}},
    {"who": {"id": 2001, "private": True}}, {"options": {"private": True}}, {"flags": ["whisper"]},
    {"data": {"channel": "RBXWhisper:1_2"}}, {"apart": [[2001, 2002]]}, {"when": {"standing": "friendly"}},
    {"type": "action", "quest": {"id": "q", "state": "open", "private": True}},
    {"type": "action", "set": {"den": "the mill", "private": True}},
]  # fmt: skip
HARMLESS = [
    {"private": False}, {"leftOut": []}, {"public": True}, {"visibility": "public"}, {"channel": "RBXGeneral"},
    {"team": "red"}, {"direction": "north"}, {"secrets_found": 3}, {"private_server_id": "x"}, {"admin": True},
    {"data": {"secret": True}}, {"private": True, "private_to": 2001}, {"dry_run": False},
    {"options": {"private": False}}, {"flags": ["loud"]}, {"data": {"channel": "RBXGeneral"}}, {"when": "now"},
]  # fmt: skip


@pytest.mark.parametrize("wish", WISHES, ids=str)
def test_a_line_with_a_wish_for_privacy_in_the_wrong_field_is_refused(wish):
    with pytest.raises(Problem, match="cannot make this event private"):
        read_event(chat(MIRA, "psst") | wish, T0)


@pytest.mark.parametrize("field", HARMLESS, ids=str)
def test_other_unknown_fields_of_an_event_are_ignored(field):
    assert read_event(chat(MIRA, "hi") | field, T0).text == "hi"


@pytest.mark.parametrize(
    "raw",
    [
        event("news", text="psst", private_to=2001),
        event("enter", MIRA, text="psst", private_to=2001),
        event("status", status={"location": "the den"}, left_out=[2002]),
        event("status", status={"location": "the den", "private_to": 2001}),
        event("forget", MIRA, npc=None) | {"npc": "goldie"},
        event("forget", MIRA, npc=""),
        event("forget", MIRA, record=True),
        chat(MIRA, "hi", dryRun=True),
        event("news", npc=None, text="psst", circle=""),
        event("action", MIRA, text="stole the goose", rumour=True, circle="thieves"),
    ],
)
def test_an_event_that_cannot_do_what_a_field_asks_is_refused(raw):
    with pytest.raises(Problem):
        read_event(raw, T0)


def test_a_departure_is_never_refused_for_a_wish_for_privacy():
    assert read_event(event("leave", MIRA, private=True), T0).type == "leave"


def test_a_route_refuses_a_wish_for_privacy_that_it_does_not_take(service):
    line = chat(MIRA, "psst")
    for path, body, field in [
        ("/v1/events", {"events": [line], "private_to": 2001}, "private_to"),
        ("/v1/events", {"events": [event("forget", MIRA, npc=None)], "npc_id": "goldie"}, "npc_id"),
        ("/v1/events?private=true", {"events": [line]}, "private"),
        ("/v1/npcs/goldie/reply", {"line": line, "left_out": [2002]}, "left_out"),
        ("/v1/npcs/goldie/prompt", {"greet": {"id": "g", "who": line["who"], "whisper": True}}, "greet.whisper"),
        ("/v1/npcs/goldie/recall", {"query": "key", "left_out": [2002]}, "left_out"),
    ]:
        refused = service.send("POST", path, {"server_id": "a", **body})
        assert refused.status_code == 400 and refused.json()["error"]["message"].startswith(field)
    assert service.journal() == []
    assert service.ok("POST", "/v1/events", {"server_id": "a", "events": [line], "place_id": 7})["accepted"] == 1


def test_every_changing_route_refuses_what_it_does_not_know(service):
    for operation in OPERATIONS:
        if operation.method == "GET" or operation.access == "open":
            continue
        path = re.sub(r"{\w+}", "1", operation.path)
        slips = [("npcId", {"params": {"npcId": "goldie"}})]
        if operation.access == "admin" and not operation.upload:
            slips.append(("npcId", {"json": {"npcId": "goldie"}}))
        if not (operation.form and "dry_run" in operation.form.model_fields):
            slips.append(("dry_run", {"params": {"dry_run": ""}}))
        for field, options in slips:
            refused = service.send(operation.method, path, **options)
            assert refused.status_code == 400 and field in refused.text, (operation.method, path, options)


def test_an_empty_or_misplaced_npc_id_does_not_prune_every_npc(service):
    service.post("a", chat(MIRA, "hi"), event("leave", MIRA, 1))
    for path, body in [("", {"npc_id": ""}), ("?npc_id=marla", {}), ("", {"npc": "marla"})]:
        assert service.send("POST", f"/v1/admin/prune{path}", {"older_than_days": 0, **body}).status_code == 400


@pytest.mark.parametrize("query", ["dry_run", "dry_run=", "DryRun=yes", "dry_run=true&dry_run=false"])
def test_any_mention_of_a_dry_run_that_does_not_say_no_is_one(service, query):
    service.post("a", chat(MIRA, "hi"))
    assert service.ok("DELETE", f"/v1/admin/npcs/goldie?{query}")["dry_run"]
    assert len(service.lines()) == 1


def test_a_huge_list_is_refused_before_its_items_are_read():
    with pytest.raises(Problem, match="left_out should have at most 1000 items"):
        read_event(chat(OTTO, "hi", left_out=["x"] * 300_000), T0)


@pytest.mark.parametrize("npc", [".", ".."])
def test_an_id_that_no_url_can_hold_is_refused(service, npc):
    service.post("a", chat(MIRA, "hi"))
    assert service.ok("POST", "/v1/events", {"server_id": "a", "events": [chat(MIRA, "hi", npc=npc)]})["rejected"]
    assert service.send("POST", "/v1/admin/npcs/goldie/rename", {"to": npc}).status_code == 400


@pytest.mark.parametrize("field", [{"npcId": "goldie"}, {"circles": ["town"]}, {"npc_ids": ["goldie"]}, {"to": 2001}])
def test_news_that_was_meant_for_a_few_is_not_told_to_all(field):
    with pytest.raises(Problem, match="npc_id or circle"):
        read_event({"type": "news", "text": "The vault is open", **field}, 0)


def test_a_misspelt_wish_for_this_sessions_talk_is_refused(service):
    for field in ({"Talk": "session"}, {"talk_mode": "session"}, {"session": True}, {"Apart": [[2001, 2002]]}):
        assert service.send("POST", "/v1/npcs/goldie/context", {"server_id": "a", **field}).status_code == 400
    assert service.send("GET", "/v1/npcs/goldie/participants/2001", params={"talk": "session"}).status_code == 400


@pytest.mark.parametrize("route", ["context", "recall"])
def test_a_misspelt_asker_gets_no_whisper(service, route):
    answer = service.send("POST", f"/v1/npcs/goldie/{route}", {"server_id": "a", "query": "key", "speakerId": 2002})
    assert answer.status_code == 400 and "speaker_id" in answer.text


def test_true_or_false_is_not_taken_for_a_number_of_days(service):
    for method, path, body in [
        ("POST", "prune", {"older_than_days": False}),
        ("POST", "spawned/prune", {"unused_days": False}),
        ("PATCH", "defaults", {"prune_after_days": True}),
        ("PUT", "cast", {"text": "defaults.prune_after_days = true"}),
    ]:
        assert "should be a number of days" in service.send(method, f"/v1/admin/{path}", body).text
