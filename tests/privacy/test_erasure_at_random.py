"""Random traffic, late events and all. Nothing of theirs is left, and all that is others' is as it was."""

import random

import pytest

from tests.privacy.support import GOLDIE, QUILL, erase, notes, prune, purge, settle, traces
from tests.support.client import MIRA, OTTO, ZOE, chat, event, roster

ID = str(QUILL[0])
NPCS = ("goldie", "pete")
OTHERS = (MIRA, OTTO, ZOE)


def random_event(rng, number):
    """Whatever must go with the player has the word Zorblatt. They also go by a word that the others use."""
    at, npc = number * 5 - rng.choice([0, 0, 0, 12]) + 20, rng.choice(NPCS)
    quill = (QUILL[0], rng.choice([QUILL[1], "Oldname", "favourite"]))
    people = [quill, *OTHERS]
    who, other = rng.sample(people, 2)
    kind = rng.choices(["line", "enter", "leave", "roster", "quit", "shutdown"], [30, 6, 8, 3, 2, 1])[0]
    if kind == "roster":
        return roster(*rng.sample(people, rng.randrange(4)), at=at, npc=npc)
    if kind != "line":
        return event(kind, None if kind == "shutdown" else who, at, npc)
    extra = rng.choice([{}, {}, {"to": other[0]}, {"private_to": other[0]}])
    by_npc, acts = bool(extra) and rng.random() < 0.3, rng.random() < 0.2
    who = (f"npc:{npc}", GOLDIE[1]) if by_npc else who
    is_theirs = QUILL[0] in (who[0], extra.get("private_to"), by_npc and extra.get("to"))
    thing = f"{'Zorblatt' if is_theirs else 'thing'}{number}"
    if acts:
        extra |= {"milestone": rng.random() < 0.5, "ends_scene": rng.random() < 0.5}
        extra |= {} if by_npc or "private_to" in extra else {"add": {"gold": number}}
        return event("action", who, at, npc, text=f"found {thing}", **extra)
    return chat(who, f"My favourite {rng.choice(['fish', 'hat', 'song'])} is {thing}", at, npc, **extra)


def an_admin_edits(service, rng, number):
    npc = rng.choice(NPCS)
    if found := [note for note in notes(service, npc) if note["kind"] == "participant" and "thing" in note["text"]]:
        edit = rng.choice([{"text": f"has a correction{number}"}, {"pinned": True}])
        service.ok("PATCH", f"/v1/admin/npcs/{npc}/notes/{rng.choice(found)['id']}", edit)


def of_others(service):
    """Their lines, their notes, and their visits and records."""
    lines = [
        (line["ref"], line["text"], line["run"], [each for each in line["audience"] if each != ID])
        for npc in NPCS
        for line in service.lines(npc)
        if "Zorblatt" not in line["text"]
    ]
    on_others = {
        (note["id"], note["text"], note["pinned"])
        for npc in NPCS
        for note in notes(service, npc)
        if note["about"] and note["about"]["id"] in {str(id) for id, _ in OTHERS} and "Zorblatt" not in note["text"]
    }
    people = [service.participant(who, npc) for who in OTHERS for npc in NPCS]
    return lines, on_others, [(each["visits"], each["interactions"], each["records"]) for each in people]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_after_any_traffic_nothing_of_theirs_is_left_and_all_that_is_others_is_as_it_was(service, seed):
    rng = random.Random(seed)
    for npc in NPCS:
        service.configure(npc)
    for batch in range(16):
        service.post(rng.choice("abc"), *(random_event(rng, batch * 15 + n) for n in range(15)))
        if rng.random() < 0.4:
            settle(service, rng.choice(NPCS))
            an_admin_edits(service, rng, batch)
        if seed % 2 and batch == 8:
            prune(service)
    lines, on_others, people = of_others(service)
    assert len(lines) > 20 and len(on_others) > 5
    if seed % 3 == 2:
        service.post("a", event("forget", QUILL, 2000, None))
        purge(service)
        assert traces(service, "Zorblatt") == []
    erase(service)
    assert traces(service, *QUILL, "Oldname", "Zorblatt") == []
    lines_after, on_others_after, people_after = of_others(service)
    assert (lines_after, people_after) == (lines, people) and on_others_after >= on_others
    settle(service), settle(service, "pete")
    assert all(line["run"] for npc in NPCS for line in service.lines(npc))
