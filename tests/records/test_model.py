"""The records against a simple model, which sorts all the events by time and plays them once."""

import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import orjson
import pytest

from regulars.memory.audience import Hearing
from regulars.memory.records.record import Record
from regulars.memory.records.standing import Clock
from regulars.postgres.records.records import from_state, to_state
from regulars.wire.events import read_event
from tests.support.client import MIRA, OTTO, T0, event

NUMBERS, TEXTS, QUESTS = ("debt", "gold", "wins"), ("guild", "hat"), ("pelts", "escort", "well")


def history(rng, length, people=(MIRA,), npcs=("goldie",)):
    """Actions with distinct times, in their true order."""
    events = []
    for at in range(length):
        fields = {}
        if rng.random() < 0.15:
            fields["set"] = {rng.choice(NUMBERS): rng.choice(["", 0, 7, 120.5])}
        if rng.random() < 0.2:
            fields.setdefault("set", {})[rng.choice(TEXTS)] = rng.choice(["", "Owls", "red", True, False])
        if rng.random() < 0.7:
            fields["add"] = {key: rng.choice([1, -20, 0.1, 0.2]) for key in rng.sample(NUMBERS, rng.randint(1, 2))}
        if rng.random() < 0.3:
            title = {"title": f"Title {at}"} if rng.random() < 0.4 else {}
            fields["quest"] = {"id": rng.choice(QUESTS), "state": rng.choice(["open", "done", "failed"]), **title}
        if rng.random() < 0.6:
            fields["standing"] = rng.choice([-30, -4, -0.5, 1, 3, 25])
        events.append(event("action", rng.choice(people), at, rng.choice(npcs), text=f"deed {at}", **fields))
    return events


def model(events):
    values, quests, deeds = {}, {}, []
    for each in sorted(events, key=lambda each: each["at"]):
        values = {key: value for key, value in (values | each.get("set", {})).items() if value != ""}
        for key, amount in each.get("add", {}).items():
            values[key] = float(Fraction(str(values.get(key, 0))) + Fraction(str(amount)))
        if quest := each.get("quest"):
            quests[quest["id"]] = quests.get(quest["id"], {"title": quest["id"]}) | quest
        if "standing" in each:
            deeds.append({"text": each["text"], "change": each["standing"], "at": each["at"]})
    score = max(-100, min(100, sum(each["change"] for each in deeds)))
    return values, quests, score, sorted(deeds, key=lambda each: (-abs(each["change"]), -each["at"]))[:5]


def comparable(records):
    standing = records["standing"]
    return records["values"], {each["id"]: each for each in records["quests"]}, standing["score"], standing["reasons"]


@pytest.mark.parametrize("seed", range(40))
def test_any_order_gives_the_record_of_the_true_order(seed):
    rng = random.Random(seed)
    events = history(rng, rng.choice([3, 12, 80]))
    record = Record()
    for raw in rng.sample(events, len(events)):
        if (read := read_event(dict(raw), T0 + 1000)).change:
            record = record.changed(read.change, read.at, read.text, Hearing(frozenset(["2001"])))
            additions, record = record.additions, from_state(orjson.loads(orjson.dumps(to_state(record))))
            record.additions = additions
    assert comparable(orjson.loads(orjson.dumps(record.view(Clock(T0))))) == model(events)


def test_several_servers_that_resend_and_reorder_end_with_exact_records(service):
    rng, people, npcs = random.Random(1), (MIRA, OTTO), ("goldie", "brom")
    events = history(rng, 320, people, npcs)
    shuffled = rng.sample(events, len(events))

    def play(server):
        own, chance = shuffled[server::4], random.Random(server)
        for start in range(0, len(own), 8):  # Each batch repeats some of those before it.
            service.post(f"server-{server}", *own[max(0, start - chance.randrange(6)) : start + 8])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    for who in people:
        for npc in npcs:
            theirs = [each for each in events if (each["who"]["id"], each["npc_id"]) == (who[0], npc)]
            assert comparable(service.participant(who, npc)["records"]) == model(theirs)
