"""Random traffic, late events and all. What must stay is worked out from the journal as it was."""

import random

import pytest

from tests.privacy.support import GOLDIE, QUILL, erase, settle, traces
from tests.support.client import MIRA, OTTO, ZOE, chat, event, roster

ID = str(QUILL[0])


def random_event(rng, number):
    at, npc = number * 5 - rng.choice([0, 0, 0, 12]) + 20, rng.choice(["goldie", "pete"])
    quill = (QUILL[0], rng.choice([QUILL[1], "Oldname"]))
    people = [quill, MIRA, OTTO, ZOE]
    who, other = rng.sample(people, 2)
    kind = rng.choices(["line", "enter", "leave", "roster", "quit", "shutdown"], [30, 6, 8, 3, 2, 1])[0]
    if kind == "roster":
        return roster(*rng.sample(people, rng.randrange(4)), at=at, npc=npc)
    if kind != "line":
        return event(kind, None if kind == "shutdown" else who, at, npc)
    extra = rng.choice([{}, {}, {"to": other[0]}, {"private_to": other[0]}])
    who = (f"npc:{npc}", GOLDIE[1]) if extra and rng.random() < 0.3 else who
    is_theirs = QUILL[0] in (who[0], *extra.values())
    text = f"My favourite {rng.choice(['fish', 'hat', 'song'])} is {'Zorblatt' if is_theirs else 'thing'}{number}"
    if rng.random() < 0.15:
        return event("action", who, at, npc, text=text, milestone=True, ends_scene=rng.random() < 0.5, **extra)
    return chat(who, text, at, npc, **extra)


def others_lines(service):
    return [
        (line["ref"], line["text"], [each for each in line["audience"] if each != ID])
        for npc in ("goldie", "pete")
        for line in service.lines(npc)
        if "Zorblatt" not in line["text"]
    ]


@pytest.mark.parametrize("seed", range(6))
def test_after_any_traffic_nothing_of_theirs_is_left_and_nothing_else_is_lost(service, seed):
    rng = random.Random(seed)
    for batch in range(16):
        service.post(rng.choice("abc"), *(random_event(rng, batch * 15 + n) for n in range(15)))
        if rng.random() < 0.4:
            settle(service, rng.choice(["goldie", "pete"]))
        if seed % 2 and batch == 8:
            service.ok("POST", "/v1/admin/prune", {"older_than_days": 0})
    expected = others_lines(service)
    erase(service)
    assert traces(service, *QUILL, "Oldname", "Zorblatt") == []
    assert others_lines(service) == expected
    settle(service), settle(service, "pete")
    assert all(line["run"] for npc in ("goldie", "pete") for line in service.lines(npc))
