"""Plays a month of three parties and some loners at an inn, and prints their greetings, for reading.

python -m benchmarks.company.month [session]
"""

import sys
import time
from collections.abc import Iterator
from random import Random
from typing import Any

from benchmarks.company.plaza import DAY_S, event, events_of, outing
from benchmarks.support.harness import Service, temporary_service

NAMES = ["Mira", "otto_77", "Wren", "Pip", "xX_Kai_Xx", "LunaMoth", "Bex", "Dario", "sunny2014", "Tam", "Ivo", "Nell"]
REGULARS, DUO, RAIDERS, LONERS, IDLER = [0, 1, 2], [4, 5], [6, 7, 8], [9, 10], 11
NEW_FRIEND, LAST_DAY_OF_THE_DUO = 3, 12
DEEDS = [
    "slew the bog troll",
    "mended the weir",
    "won the boat race",
    "cleared the cellar of rats",
    "found the lost ring",
]
MISCHIEF = ["stole the mayor's goose", "let the pigs out", "painted the well green"]
CHAT = [
    "hi",
    "lol",
    "wait for me",
    "brb",
    "where next",
    "gg",
    "lets go",
    "i need 5 more gold",
    "my cat is called Biscuit",
]


def act(type: str, player: int, at: float, **fields: Any) -> dict[str, Any]:
    return event(type, player, at, NAMES[player], **fields)


def day_of_play(dice: Random, day: int) -> Iterator[dict[str, Any]]:
    """The regulars are known by timing and deeds, the duo by timing alone, and the raiders by their party's id."""
    dawn = day * DAY_S
    yield from (act("enter", IDLER, dawn), act("leave", IDLER, dawn + 2400))
    for party in (REGULARS, DUO, RAIDERS, *([each] for each in LONERS)):
        if dice.random() < 0.35 or (party is DUO and day > LAST_DAY_OF_THE_DUO):
            continue
        if not (visits := list(outing(dice, party, dawn + dice.uniform(0, 1800)))):
            continue
        first, *others = (each.player for each in visits)
        middle, text = (max(each.since for each in visits) + min(each.left for each in visits)) / 2, dice.choice(DEEDS)
        more = [
            act("chat", each.player, dice.uniform(each.since, each.left), text=dice.choice(CHAT)) for each in visits
        ]
        if party is REGULARS and dice.random() < 0.4:
            more.append(act("action", first, middle, text=text, **{"with": [{"id": each} for each in others]}))
        elif party is RAIDERS and dice.random() < 0.4:
            more += (act("action", each.player, middle, text=text, standing=5) for each in visits)
        elif first in LONERS and dice.random() < 0.15:
            more.append(act("action", first, middle, text=dice.choice(MISCHIEF), rumour=True, npc_id="brom"))
        for each in events_of(visits, *more):
            who = each["who"] | {"name": NAMES[each["who"]["id"]]} | ({"party": "raid"} if party is RAIDERS else {})
            yield each | {"who": who}


def greet(service: Service, day: int, players: list[int], party: str = "") -> None:
    came = [act("enter", each, day * DAY_S + place) for place, each in enumerate(players)]
    events = [each | {"who": each["who"] | {"party": party}} for each in came]
    server = {"server_id": f"greeting-{day}-{players}"}
    arrivals = service.ok("POST", "/v1/events", server | {"events": events})["arrivals"]
    print(f"\n=== Day {day}: {[NAMES[each] for each in players]}. Greetings: {sum(each['greet'] for each in arrivals)}")
    asked = {"max_chars": 2000, "talk": (*sys.argv, "lasting")[1]}
    print(service.ok("POST", "/v1/npcs/goldie/context", server | asked)["text"])


def main() -> None:
    dice = Random(2)
    with temporary_service() as service:
        for npc in ("goldie", "brom"):
            service.ok("PATCH", f"/v1/admin/npcs/{npc}", {"name": npc.title(), "circles": ["town"]})
        for day in range(30):
            events = sorted(day_of_play(dice, day), key=lambda each: each["at"])
            service.ok("POST", "/v1/events", {"server_id": f"day-{day}", "events": events})
            service.ok("POST", "/v1/admin/npcs/goldie/compact", {})
        time.sleep(2)  # For the worker to pass on the last rumours.
        greet(service, 30, REGULARS)
        greet(service, 31, [*REGULARS[:2], NEW_FRIEND], party="new")
        greet(service, 32, DUO[:1])
        greet(service, 33, RAIDERS[1:], party="raid")
        greet(service, 34, LONERS[:1])
        greet(service, 35, [IDLER])
        greet(service, 150, DUO[:1])


if __name__ == "__main__":
    main()
