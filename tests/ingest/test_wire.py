"""Requests as Roblox and scripts really send them, and requests past the limits."""

import gzip
import json
from dataclasses import replace

import pytest

from regulars.errors import Problem
from regulars.wire.body import MOST_BYTES, decode
from regulars.wire.events import read_event
from tests.support.client import MIRA, T0, chat, event, roster

LINE = chat(MIRA, "héllo")
BODY = json.dumps({"server_id": "a", "events": [LINE]}, ensure_ascii=False)


@pytest.mark.parametrize(
    "raw",
    [
        BODY.encode("utf-8-sig"),
        BODY.encode("utf-16"),
        gzip.compress(BODY.encode(), mtime=0),
        gzip.compress(BODY.encode("utf-8-sig"), mtime=0),
        BODY.replace("héllo", "hé\\u0000llo").encode(),
        BODY.replace("héllo", "hé\0llo").encode(),
    ],
    ids=["BOM", "UTF-16", "gzip", "gzip with BOM", "escaped NUL", "bare NUL"],
)
def test_wrappings_of_one_body(raw):
    assert decode(raw) == json.loads(BODY)


def test_broken_characters_and_non_numbers_cost_only_themselves():
    raw = b'["cut \\ud83d", "cut \xf0\x9f", "nan \\" inf", nan, -nan(ind), NaN, -Infinity, inf, 1e999]'
    assert decode(raw) == ["cut \ufffd", "cut \ufffd", 'nan " inf', *[None] * 6]


@pytest.mark.parametrize("number", ["nan", "-nan(ind)", "NaN", "inf", "-inf"])
def test_a_wrapped_non_number_is_an_absent_field(number):
    wrapped = {"m": None, "t": "numeric", "v": number}
    sent = LINE | {"at": wrapped, "to": {"t": "numeric", "v": number}, "data": {"speeds": [wrapped, 2]}}
    read = read_event(decode(json.dumps(sent).encode()), now=T0 + 9)
    assert (read.at, read.to, read.data) == (T0 + 9, None, {"speeds": [None, 2]})


def test_a_table_that_only_resembles_a_wrapped_non_number_is_kept():
    tables = [{"t": "numeric", "v": "12"}, {"t": "numeric", "v": "nan", "owner": 7}, {"t": "word", "v": "nan"}]
    assert decode(json.dumps(tables).encode()) == tables


@pytest.mark.parametrize(
    "spelling",
    [
        {"who": {"id": "2001", "name": "Mira"}},
        {"who": {"id": 2001.0, "name": "Mira", "appearance": None}},
        {"at": T0 * 1000},
        {"at": str(T0)},
        {"at": "2025-06-15T15:06:40Z"},
        {"at": "2025-06-15T17:06:40.0000000+02:00"},
        {"at": None},
        {"type": "CHAT"},
        {"to": None, "private_to": None, "milestone": None, "data": None, "mood": "cheery"},
    ],
)
def test_spellings_of_one_event(spelling):
    assert replace(read_event(LINE | spelling, now=T0), utc_offset=0) == read_event(LINE, now=T0 + 9)


@pytest.mark.parametrize("id", [-1, 2**63 - 1, 2**64 - 1])
def test_ids_keep_every_digit(id):
    assert read_event(decode(json.dumps(chat((id, "P"), "hi")).encode()), 0).who.id == str(id)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (LINE | {"type": "dance"}, "type should be one of"),
        (LINE | {"who": None}, "who is required"),
        (LINE | {"who": {"id": "Mira"}}, "who.id should be a UserId"),
        (LINE | {"who": {"id": 1.5}}, "who.id should be a UserId"),
        (LINE | {"who": {"id": True}}, "who.id should be a UserId"),
        (LINE | {"who": {"id": 1, "name": "n" * 129}}, "who.name should have at most 128"),
        (LINE | {"npc_id": "a\nb"}, "npc_id should have no control"),
        (LINE | {"text": "x" * 8001}, "text should have at most 8000"),
        (LINE | {"at": "2025-06-15T15:06:40"}, "at should be seconds"),
        (LINE | {"at": "nan"}, "at should be seconds"),
        (LINE | {"private_to": ""}, "private_to should be a UserId"),
        (LINE | {"data": {"bag": "x" * 8192}}, "data should be at most 8 KiB"),
        (roster(*[MIRA] * 1001), "members should have at most 1000"),
        (7, "An event should be an object"),
    ],
)
def test_a_bad_event_is_told_its_field(bad, message):
    with pytest.raises(Problem, match=f"^{message}"):
        read_event(bad, 0)


def test_json_may_be_32_deep_and_no_deeper():
    assert decode(b"[" * 32 + b"]" * 32)
    for depth in (33, 100_000):
        with pytest.raises(Problem, match="32 deep"):
            decode(b"[" * depth + b"]" * depth)


@pytest.mark.parametrize("beside", [b"", b"[]," * 50, b'"[[[{{{",', b'{"a":[{}]},' * 9])
def test_the_depth_of_json_does_not_depend_on_what_is_beside_it(beside):
    assert decode(b"[" + beside + b"[" * 31 + b"]" * 32)
    with pytest.raises(Problem, match="32 deep"):
        decode(b"[" + beside + b"[" * 32 + b"]" * 33)


def test_one_bad_event_is_rejected_alone(service):
    events = [chat(MIRA, "one"), {"type": "chat"}, event("status", status=[]), roster(at=5) | {"members": {}}]
    answer = service.ok("POST", "/v1/events", {"server_id": "", "events": events})
    assert (answer["accepted"], [each["index"] for each in answer["rejected"]]) == (3, [1])
    assert [(line["text"], line["server_id"]) for line in service.lines()] == [("one", "studio")]


def test_bodies_past_the_limits_are_refused_whole(service):
    bodies = {
        b'{"server_id": "a", "events": [': (400, "bad_json"),
        b'{"events": []}': (400, "bad_request"),
        gzip.compress(BODY.encode())[:-9]: (400, "bad_gzip"),
        gzip.compress(b" " * (MOST_BYTES + 1)): (413, "body_too_large"),
        b" " * (MOST_BYTES + 1): (413, "body_too_large"),
        json.dumps({"server_id": "a", "events": [LINE] * 1001}).encode(): (413, "too_many_events"),
    }
    answers = [service.send("POST", "/v1/events", content=body) for body in bodies]
    assert [(answer.status_code, answer.json()["error"]["code"]) for answer in answers] == list(bodies.values())
    assert service.journal() == []


def test_an_npc_id_may_hold_any_sign(service):
    service.post("a", chat(MIRA, "hi", npc="town/Zoë 100%"))
    assert service.present("a", "town%2FZo%C3%AB%20100%25") == {"2001"}


def test_the_openapi_document_describes_the_events_and_needs_no_key(service):
    document = service.ok("GET", "/openapi.json", key=None)
    assert document["paths"]["/v1/events"]["post"]["security"] == [{"key": []}]
    assert "private_to" in document["components"]["schemas"]["LineForm"]["properties"]
