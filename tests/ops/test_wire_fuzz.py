"""Good requests, damaged at random: in their values, and in their bytes."""

import copy
import gzip
import json
import os
import random
from urllib.parse import quote

import pytest

from tests.support.client import MIRA, OTTO, ZOE, chat, event, roster

ROUNDS, SEED = 10 * int(os.environ.get("FUZZ_EXAMPLES", 12)), int(os.environ.get("FUZZ_SEED", 0))

NUMBERS = [0, -1, -0.0, 1.5, 2**31, 2**53 + 1, 2**63, -(2**63) - 1, 2**64, 10**400, 1e308, 5e-324, 253402300800, 1e13]
TEXTS = ["", " ", "\0", "\ud83d", "a\nb", "\u2028\u202e", "npc:", "npc:goldie", "١٢٣", "%s{0}\\'\"", "{a,b}", "NULL"]
TEXTS += [
    "😀" * 128,
    "ﷺ" * 128,
    "x" * 129,
    "é" * 8000,
    "x" * 8001,
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
]
ODD = [*NUMBERS, *TEXTS, None, True, False, float("nan"), float("inf"), [], {}, [[]], [None], {"": {"\0": 10**30}}]
SPLINTERS = [
    b"\0",
    b"\xff",
    b"\xed\xa0\x80",
    b"\\u0000",
    b"\\ud800",
    b'"',
    b"[" * 40,
    b"-nan(ind)",
    b"9" * 5000,
    b"1e999",
]


def good_events(dice):
    at = dice.uniform(0, 1000)
    status = {
        "region": "Docks",
        "location": "Pier",
        "in_combat": True,
        "scene_id": "storm",
        "current_action": "fishing",
    }
    return [
        event("enter", MIRA, at, text="Waves."),
        roster(MIRA, OTTO, at=at),
        chat(MIRA, "My dog is called Biscuit.", at, to=OTTO[0]),
        chat(OTTO, "I live in Leeds.", at, private_to=OTTO[0]),
        event("action", ZOE, at, text="gave an apple", milestone=True, ends_scene=True, data={"items": [1, 2]}),
        event("status", at=at, status=status),
        event("leave", ZOE, at),
        event("quit", OTTO, at) if dice.random() < 0.9 else event("shutdown", at=at),
    ]


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def with_odd_values(dice, document):
    for _ in range(dice.randint(1, 6)):
        holder, key = dice.choice(list(slots(document)))
        holder[key] = copy.deepcopy(dice.choice(ODD))
    return json.dumps(document).encode()


def with_broken_bytes(dice, document):
    wrap = dice.choice(
        [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode(), mtime=0)]
    )
    raw = bytearray(wrap(json.dumps(document)))
    for _ in range(dice.randint(1, 3)):
        place = dice.randrange(len(raw) + 1)
        raw[place : place + dice.choice([0, 1, 1, 20, 10_000])] = dice.choice([*SPLINTERS, dice.randbytes(1), b""])
    return bytes(raw)


@pytest.mark.slow
def test_damaged_requests_give_no_500_and_leave_nothing_that_cannot_be_read(service):
    dice, statuses, accepted = random.Random(SEED), set(), 0
    for number in range(3 * ROUNDS):
        document = {"server_id": f"s{number // 20}", "events": good_events(dice)}
        path, more = dice.choice(
            [
                *[("/v1/events", {})] * 3,
                ("/v1/npcs/goldie/context", {"query": "dog", "speaker_id": MIRA[0], "max_chars": 500}),
                ("/v1/npcs/goldie/reply", {"line": chat(MIRA, "Hello?")}),
            ]
        )
        raw = dice.choice([with_odd_values, with_odd_values, with_broken_bytes])(dice, document | more)
        response = service.send("POST", path, content=raw)
        assert response.status_code in (200, 400, 413), (path, raw[:3000])
        statuses.add(response.status_code)
        accepted += response.json().get("accepted", 0)
    assert statuses >= {200, 400}
    assert accepted > ROUNDS

    for npc, server in service.sql("select npc, server from regulars.groups where npc not in ('.', '..')"):
        name = quote(npc, safe="")
        service.compact(name)
        service.memory(server, name)
        service.context(server, name, query="my dog yesterday")
        service.recall(server, "dog", name)
    assert service.journal()
    assert service.send("GET", "/v1/admin/export").is_success
