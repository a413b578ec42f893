"""No file makes a whisper public, doubles its lines or brings an erased player back."""

import json

import pytest

from regulars.errors import Problem
from regulars.files.replays import check_replay
from regulars.files.text import TextFile
from tests.support.client import MIRA, event

LOG = "time,user_id,name,text\n" + "".join(
    f"2025-06-15 23:{minute}:17,2001,Mira,{text}\n"
    for minute, text in enumerate(["hi", "I keep goats", "and a duck", "bye"], 10)
)


def bring(service, text, **options):
    return service.send("POST", "/v1/admin/import", {"npc_id": "goldie", "text": text, **options})


def test_a_column_that_looks_like_a_wish_for_privacy_is_honoured(service):
    columns = [
        ("whisper_to", "npc:x", ""), ("is_dm", "TRUE", "FALSE"), ("visibility", "private", "public"),
        ("chat_type", "Whisper", "Say"), ("left_out", "2002", ""), ("Is Public", "no", "yes"),
        ("private,whisper", "false,true", "false,false"),
    ]  # fmt: skip
    for n, (column, yes, no) in enumerate(columns):
        rows = f"2025-06-15 10:00,2001,psst {n},{yes}\n2025-06-15 10:10,2001,hello {n},{no}\n"
        assert "taken as private" in bring(service, f"time,user_id,text,{column}\n{rows}").text
    assert [line.get("private_to") for line in service.lines()] == ["2001", None] * len(columns)


def test_a_wish_for_privacy_in_json_is_honoured_or_refused(service):
    bring(service, json.dumps({"time": 1.75e9, "user_id": 2001, "text": "one", "flags": {"private": True}}))
    entry = {"type": "chat", "timestamp": 1.76e9, "participant": 2001, "text": "two", "whisper": True}
    bring(service, json.dumps({"group_memory": {"journal": [entry]}}))
    assert [line.get("private_to") for line in service.lines()] == ["2001", "2001"]
    assert bring(service, json.dumps({"members": {"2001": {"notes": "psst", "private": True}}})).status_code == 400


@pytest.mark.parametrize(
    ("text", "options"),
    [(LOG, {"timezone": "America/New_York"}), (LOG, {"timezone": "+05:45"}), (LOG.replace(":17", ""), {})],
    ids=["next day", "odd zone", "no seconds"],
)
def test_the_same_lines_under_other_times_are_refused(service, text, options):
    bring(service, LOG)
    assert bring(service, text, **options).json()["error"]["code"] == "imported_before"
    assert bring(service, LOG).json()["known"] == len(service.lines()) == 4


def test_a_player_who_repeats_a_line_on_the_hour_is_no_second_import(service):
    bring(service, LOG)
    later = "time,user_id,name,text\n2025-06-16 00:10:17,2001,Mira,hi\n2025-06-16 00:11:00,2001,Mira,im back\n"
    assert bring(service, later).json()["lines"] == 2


def test_an_import_leaves_an_erased_players_name_out_of_others_lines(service):
    service.ok("DELETE", "/v1/admin/players/88000101")
    bring(service, "time,user_id,name,text\n1750000000,88000101,Kevlar99,hi\n1750000009,2001,Mira,Kevlar99 is fun\n")
    assert [line["text"] for line in service.lines()] == ["[someone] is fun"]


@pytest.mark.parametrize("route", ["npcs/goldie/teach", "teach"])
def test_a_chat_log_is_not_taught_as_lore(service, route):
    headless = LOG.partition("\n")[2]
    for text in (
        LOG,
        LOG.replace(",", "\t"),
        LOG.replace(",", " | "),
        headless,
        "[10:00] Mira: psst\n[10:01] Otto: hm",
    ):
        assert "looks like a chat log" in service.send("POST", f"/v1/admin/{route}", {"text": text}).text
    for text in ("| Name | Text |\n|---|---|\n| Sign | Keep out |", "10:00 Ferry: leaves the pier"):
        assert service.ok("POST", f"/v1/admin/{route}", {"text": text})["added"] == 1


@pytest.mark.parametrize("field", [{"npc_id": "goldie"}, {"dry_run": True}, {"private_to": 2001}], ids=str)
def test_a_replay_refuses_a_field_that_was_meant_to_limit_its_batch(field):
    batch = {"server_id": "a", "events": [event("forget", MIRA, npc=None)], **field}
    with pytest.raises(Problem, match=min(field)):
        check_replay(TextFile.of(json.dumps(batch).encode(), "replay"))


@pytest.mark.parametrize("wish", [{"private": True}, {"when": {"standing": "friendly"}}], ids=str)
def test_a_lorebooks_entry_that_was_meant_for_a_few_is_not_taught_to_all(service, wish):
    book = {"entries": [{"keys": ["vault"], "content": "The vault code is 7.", **wish}]}
    assert "cannot limit" in service.send("POST", "/v1/admin/teach", {"text": json.dumps(book)}).text
