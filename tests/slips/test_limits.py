"""Whatever is within the stated limits is stored, compacted, read, exported and erased."""

import gzip
import json
import random
from collections import Counter

import pytest

from regulars.memory.groups.presence import Roster
from regulars.memory.notes.draft import LONGEST_ADMIN_NOTE, LONGEST_MATTER
from regulars.memory.text import fold
from regulars.memory.voice.actions import valid_choices
from regulars.wire.replies import OfferForm
from tests.support.client import MIRA, T0, chat, event
from tests.support.databases import wait_for
from tests.transfer.test_releases import RELEASES, run_script

BLOB = random.Random(1).randbytes(3500).hex()
# Random letters do not compress. Some take four bytes, and some grow when they are normalised.
ALPHABETS = {
    "hex": "0123456789abcdef",
    "han": [chr(code) for code in range(0x4E00, 0x9FA0)],
    "wide": [chr(code) for code in range(0x20000, 0x2A6D0)],
    "growing": [chr(code) for code in (*range(0x3300, 0x3358), *range(0x3380, 0x33DE), *range(0xFDF0, 0xFDFC))],
    "markup": "\\\"'%_&|!():*<>{}[]$?ab",
}


def at_the_limits(seed, letters):
    rng = random.Random(seed)

    def text(length):
        return "".join(rng.choices(letters, k=length))

    npc, other, player = text(128), f"npc:{text(128)}", rng.choice([2**64 - 1, -(2**63)])
    people = [{"id": id, "name": text(128), "appearance": text(8000), "party": text(128)} for id in (player, other)]
    data = {text(8): text(8100 // len(json.dumps(max(letters, key=lambda c: len(json.dumps(c)))).strip('"')) // 2)}
    status = {name: text(8000) for name in ("region", "location", "current_action")} | {"scene_id": text(128)}
    events = [
        {"type": "roster", "members": people + [{"id": id} for id in range(998)]},
        {"type": "roster", "members": people},
        {"type": "status", "status": status | {text(64): text(200) for _ in range(16)}},
        {"type": "news", "text": text(8000), "about": [*range(99), player], "for_s": 10 * 365 * 86_400},
    ]
    for who in people:
        record = {
            "set": {text(64): rng.choice([text(200), 1e100, True]) for _ in range(50)},
            "add": {text(64): -1e100 for _ in range(50)},
            "quest": {"id": text(64), "state": "open", "title": text(200)},
            "standing": 1e100,
        }
        crowd = [*people, *({"id": id, "name": text(128)} for id in range(3))]
        events += [
            {"type": "enter", "who": who, "text": text(8000)},
            {"type": "chat", "who": who, "text": text(8000), "to": other, "left_out": list(range(1000))},
            {"type": "chat", "who": who, "text": f"my {text(3990)} is called {text(3990)}", "private_to": player},
            {"type": "action", "who": who, "text": text(8000), "data": data, **record},
            {"type": "action", "who": who, "text": text(8000), "with": crowd, "rumour": True, "standing": -1e100},
            {"type": "action", "who": who, "text": text(8000), "milestone": True, "ends_scene": True},
        ]
    events += [
        {"type": "npc", "npc_id": other[4:], "name": text(128), "template": npc, "owner": player},
        {"type": "news", "npc_id": None, "circle": text(128), "text": text(8000)},
    ]
    events += [{"type": "leave", "who": people[1], "text": text(8000)}, {"type": "quit", "who": people[0]}]
    times = [0, *range(T0, T0 + len(events) - 2), 1e14 - 1]
    return (
        npc,
        text(128),
        [{"id": text(128), "npc_id": npc, "at": at} | each for at, each in zip(times, events, strict=True)],
    )


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_legal_values_at_every_limit_fail_nothing(service, alphabet):
    npc, server, events = at_the_limits(alphabet, ALPHABETS[alphabet])
    path = "".join(f"%{byte:02X}" for byte in npc.encode())
    body = json.dumps({"server_id": server, "events": events}, ensure_ascii=False).encode()
    answer = service.ok("POST", "/v1/events", content=body)
    assert (answer["accepted"], answer["rejected"]) == (len(events), [])
    assert service.compact(path)["status"] == "done"

    player = events[-1]["who"]
    for kind, about in (("participant", player["id"]), ("lore", None)):
        note = {
            "kind": kind,
            "text": events[3]["text"][:LONGEST_ADMIN_NOTE],
            "topic": fold(events[3]["text"])[:LONGEST_MATTER],
        }
        service.ok("POST", f"/v1/admin/npcs/{path}/notes", note | {"participant": about})
    word, when = events[3]["text"], {"values": {events[3]["text"][:64]: False}}
    service.configure(path, circles=[events[-3]["circle"]], persona=word, help_text=word[:1000])
    service.ok("PUT", f"/v1/admin/npcs/{path}/lore/{path}", {"text": word, "when": when})
    service.ok("PUT", "/v1/admin/cast", service.ok("GET", "/v1/admin/cast"))
    service.post("b", {"type": "enter", "npc_id": npc, "who": player})
    assert service.context("b", path, query=events[5]["text"], max_chars=100_000)["text"]

    export = service.send("GET", "/v1/admin/export").content
    service.ok("POST", "/v1/admin/restore?replace=true", content=export)
    service.ok("DELETE", f"/v1/admin/players/{player['id']}")
    assert str(player["id"]) not in gzip.decompress(service.send("GET", "/v1/admin/export").content).decode()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_database_opens_and_takes_a_very_long_word(release, start_service, new_database):
    url = new_database(migrated=False)
    wait_for(run_script(url, (release / "database.sql").read_text("utf-8")))
    if release.name == "0.1.0":  # Later ones could not store it.
        data = json.dumps({"data": {"pixels": BLOB}})
        wait_for(run_script(url, f"update regulars.entries set body = body || '{data}' where type = 'action'"))
        wait_for(run_script(url, f"update regulars.notes set text = '{BLOB}' where kind = 'milestone'"))
    service = start_service(url)
    assert service.post("z", event("action", MIRA, text="drew", data={"pixels": BLOB}))["accepted"] == 1


def test_an_event_that_the_database_refuses_is_rejected_alone(service):
    service.sql("create index too_narrow on regulars.entries ((body ->> 'text'))")
    events = [chat(MIRA, text, at) for at, text in enumerate(["one", BLOB, "two", "three", BLOB])]
    answer = service.ok("POST", "/v1/events", {"server_id": "a", "events": events})
    assert ([each["index"] for each in answer["rejected"]], len(answer["arrivals"])) == ([1, 4], 1)
    assert [line["text"] for line in service.lines()] == ["one", "two", "three"]


def test_a_batch_of_leaves_sorts_the_leavers_once(service, monkeypatch):
    trims = []
    monkeypatch.setattr(Roster, "trim", lambda *arguments: trims.append(arguments))
    service.post("a", *(event("leave", (id, "P"), id) for id in range(100)))
    assert len(trims) == 1


def offered(schema):
    return [OfferForm(name="name_pet", parameters={"properties": {"name": schema}}).as_action()]


def test_a_pattern_is_matched_without_backtracking():
    """Python's own engine would take years over the second name."""
    calls = [("name_pet", {"name": name}) for name in ("Sir Rex", "a" * 80 + "1")]
    chosen = valid_choices(offered({"pattern": "^([A-Za-z]+ ?)*$"}), calls)
    assert [each.arguments for each in chosen] == [{"name": "Sir Rex"}]


@pytest.mark.parametrize("schema", [{"pattern": r"(a+)+\1"}, {"patternProperties": {"(a+)+$": {}}}])
def test_a_pattern_that_needs_backtracking_is_refused(schema):
    with pytest.raises(ValueError, match="pattern"):
        offered(schema)


@pytest.mark.parametrize("pattern", ["(.{99}){99}", ".{1,9000}", r"\pL{99}", "(a{80,}b){80}"])
def test_a_pattern_that_is_slow_to_compile_is_refused(pattern):
    with pytest.raises(ValueError, match="huge repetition"):
        OfferForm(name="a", parameters={"properties": {"n": {"pattern": pattern}}})


def test_classes_of_characters_are_as_json_schema_defines_them():
    action = OfferForm(name="a", parameters={"properties": {"n": {"pattern": r"^[\w-]{1,999}\\d\d$"}}}).as_action()
    calls = [("a", {"n": each}) for each in (r"Rex-\d2", r"Rex-\d٢", "Rex-22")]
    assert [each.arguments for each in valid_choices([action], calls)] == [{"n": r"Rex-\d2"}]


def test_the_deeds_of_a_crowd_are_compacted_a_few_at_a_time(service):
    crowd = {"with": [{"id": id} for id in range(100)]}
    service.post("a", *(event("action", MIRA, at, text=f"slew troll {at}", **crowd) for at in range(3)))
    service.compact()
    assert sorted(Counter(line["run"] for line in service.lines()).values()) == [1, 2]


def test_a_condition_with_more_values_than_a_record_has_is_refused(service):
    lore = {"text": "A tunnel.", "when": {"values": dict.fromkeys(range(101), 0)}}
    assert "at most 100 values" in service.send("PUT", "/v1/admin/npcs/goldie/lore/tunnel", lore).text
