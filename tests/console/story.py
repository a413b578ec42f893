"""Three evenings at a harbour inn, ending a minute ago."""

import time

from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, event

GOLDIE, BRAM, FINN = ("npc:goldie", "Goldie"), ("npc:bram", "Bram"), (2004, "FinnTheBold")
FIRST, SECOND, TONIGHT, ELSEWHERE = (
    "3f9c2a71-5d0e-4b7a-9c41-0e6f1a2b3c4d",
    "b27e90c4-81aa-4f03-8d52-7c9e4d1f6a08",
    "7b1c44e0-2c6d-4e19-a3f7-95d08be1c273",
    "e5a0d316-f74b-42c8-b0e9-31c7a6d2f594",
)
INN = {"region": "Saltmarsh", "location": "The Gilded Gull", "current_action": "wiping the bar"}
BELL = {"id": "bell", "title": "The drowned bell"}
COMPACT = None


def said(who, text, **fields):
    return "chat", who, {"text": text, **fields}


def did(who, text, **fields):
    return "action", who, {"text": text, **fields}


def came(who):
    return "enter", who, {}


def left(who):
    return "leave", who, {}


def moved(**status):
    return "status", None, {"status": status}


_FIRST = [
    moved(**INN),
    came(MIRA),
    said(GOLDIE, "A new face! What brings you to Saltmarsh?"),
    said(MIRA, "I love fishing. My boat is called Marigold"),
    came(OTTO),
    said(MIRA, "otto_77 is my brother"),
    said(OTTO, "I live in the old lighthouse"),
    left(MIRA),
    said(OTTO, "I am afraid of deep water", private_to=OTTO[0]),
    left(OTTO),
]
_SECOND = [
    moved(**INN),
    came(ZOE),
    came(FINN),
    came(BRAM),
    said(ZOE, "I am an alchemist. FinnTheBold is my apprentice"),
    said(FINN, "Bram is my boss"),
    said(BRAM, "Only on market days."),
    came(MIRA),
    said(ZOE, "Mira is my best friend"),
    said(MIRA, "Goldie is my friend"),
    did(MIRA, "set out after the drowned bell", quest=BELL | {"state": "open"}),
    came(OTTO),
    said(FINN, "otto_77 is my rival"),
    *map(left, (ZOE, FINN, BRAM, MIRA, OTTO)),
]
_TONIGHT = [
    moved(**INN | {"location": "The quay"}),
    came(OTTO),
    said(GOLDIE, "Evening, Otto. How is the lighthouse?"),
    said(OTTO, "I live on Kelp Lane now"),
    came(FINN),
    said(FINN, "anyone seen a crate of eels?"),
    said(GOLDIE, "Try behind the nets, dear."),
    said(FINN, "I am allergic to eels"),
    COMPACT,
    left(FINN),
    said(OTTO, "I am saving up for a new sail for my sister", private_to=OTTO[0]),
    said(GOLDIE, "Not a word to her. Come inside.", private_to=OTTO[0]),
    COMPACT,
    moved(**INN),
    came(ZOE),
    said(ZOE, "any soup left?"),
    said(GOLDIE, "Plenty. Sit by the fire.", to=ZOE[0]),
    COMPACT,
    came(MIRA),
    said(GOLDIE, "Mira! Did the Marigold weather the storm?", to=MIRA[0]),
    said(MIRA, "She sank, sadly. My boat is called Seaspray"),
    did(MIRA, "raised the drowned bell", milestone=True, standing=20, quest=BELL | {"state": "done"}),
    said(ZOE, "I promise to bring you moonwort tomorrow", to=GOLDIE[0]),
    COMPACT,
    said(GOLDIE, "Then the first round is on the house."),
]
_ELSEWHERE = [moved(**INN), came(FINN), said(FINN, "I found the eels"), said(GOLDIE, "At arm's length, I hope.")]
_FORGE = [moved(location="The forge"), came(FINN), said(FINN, "I have a copper sword"), left(FINN)]


def tell(service):
    service.configure(name="Goldie", persona="Keeps the Gilded Gull, and never forgets a face.")
    service.configure("bram", name="Bram")
    service.configure("wick", name="Old Wick")
    _play(service, FIRST, 6 * DAY, [*_FIRST, COMPACT])
    _play(service, SECOND, 2 * DAY, [*_SECOND, COMPACT])
    _play(service, SECOND, 3 * 3600, [*_FORGE, COMPACT], npc="bram")
    _play(service, ELSEWHERE, 240, _ELSEWHERE[:1])
    _play(service, TONIGHT, 840, _TONIGHT)
    _play(service, ELSEWHERE, 150, _ELSEWHERE[1:])


def _play(service, server, seconds_ago, steps, npc="goldie"):
    start = time.time() - seconds_ago - T0
    for index, step in enumerate(steps):
        if step is COMPACT:
            service.compact(npc)
        else:
            type, who, fields = step
            service.post(server, event(type, who, start + 30 * index, npc, **fields))
