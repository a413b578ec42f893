"""Every route and the usual commands, on a small game and on one a hundred times as large.

python -m benchmarks.load.interfaces

The console's screens and the bridge's calls are made of these routes. Each visit has a server of its own, ten players,
Goldie and one other NPC. The regular who is asked about has the same past in both games. Whatever deletes is a dry run,
but for the erasure.
"""

import random
import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

from benchmarks.support.harness import Service, regulars_on, temporary_service, wait_until_idle
from benchmarks.support.traffic import short_line
from regulars.http.app import OPERATIONS

SMALL, LARGE, VISITS_AN_NPC, SEATS = 30, 3000, 10, 10  # Visits.
REGULAR, ROUNDS, DAY_S = 1, 5, 86_400
HERE, DRY = {"server_id": "live"}, {"dry_run": True}
QUESTION = "what is my boat called?"
BODIES: dict[str, dict[str, Any]] = {
    "POST /v1/events": HERE | {"events": [{"type": "chat", "npc_id": "npc0", "who": {"id": 2}, "text": "hello"}]},
    "POST /v1/npcs/{npc_id}/context": HERE | {"query": QUESTION},
    "POST /v1/npcs/{npc_id}/recall": HERE | {"query": QUESTION},
    "POST /v1/npcs/{npc_id}/prompt": HERE | {"line": {"who": {"id": REGULAR}, "text": QUESTION}},
    "POST /v1/npcs/{npc_id}/sample-prompt": HERE,
    "POST /v1/admin/npcs/{npc_id}/preview": {"participants": [REGULAR], "query": QUESTION},
    "PATCH /v1/admin/npcs/{npc_id}": {"name": "Goldie"},
    "PATCH /v1/admin/defaults": {"grace_s": 10},
    "POST /v1/admin/npcs/{npc_id}/compact": {},
    "POST /v1/admin/runs/{run}/rollback": DRY,
    "POST /v1/admin/npcs/{npc_id}/teach": {"text": "The harbour freezes in winter.", "title": "Harbour"},
    "POST /v1/admin/teach": {"text": "The king is old.", "title": "King"},
    "POST /v1/admin/npcs/{npc_id}/notes": {"text": "Likes plums", "participant": REGULAR},
    "PATCH /v1/admin/npcs/{npc_id}/notes/{note}": {"pinned": False},
    "PATCH /v1/admin/npcs/{npc_id}/records/{id}": {"add": {"debt": 1}},
    "POST /v1/admin/news": {"text": "The fair is on"},
    "PUT /v1/admin/cast": DRY | {"text": '[npcs.goldie]\nname = "Goldie"'},
    "POST /v1/admin/npcs/{npc_id}/rename": DRY | {"to": "goldie2"},
    "POST /v1/admin/npcs/{npc_id}/merge": DRY | {"into": "npc0"},
    "POST /v1/admin/spawned/prune": DRY | {"unused_days": 30},
    "PATCH /v1/admin/players/{id}": {"muted": False},
    "PATCH /v1/admin/npcs/{npc_id}/journal/{ref}": {"hidden": False},
    "POST /v1/admin/archive": DRY | {"older_than_days": 10},
    "POST /v1/admin/prune": DRY | {"older_than_days": 10},
}
QUERIES = (
    "GET /v1/npcs/{npc_id}/memory?server_id=live",
    "GET /v1/admin/npcs/{npc_id}/journal?participant=1",
    "GET /v1/admin/npcs/{npc_id}/notes?participant=1",
    "GET /v1/admin/npcs/{npc_id}/notes?text=kestrel",
    "GET /v1/admin/npcs/{npc_id}/ties?participant=1",
    "GET /v1/admin/npcs/{npc_id}/groups?all=true&recent=true",
    "GET /v1/admin/runs?status=failed",
    "GET /v1/admin/rumours?participant=1",
    "GET /v1/admin/players?recent=true",
    "GET /v1/admin/players?search=mira",
    "GET /v1/admin/players?npc_id=goldie&recent=true",
    "DELETE /v1/admin/npcs/{npc_id}?dry_run=true",
    "DELETE /v1/admin/npcs/{npc_id}/records/{id}?dry_run=true",
    "DELETE /v1/admin/players/{id}?dry_run=true",
)
COMMANDS = "--version, npcs, players, players show 1, journal goldie, context goldie --player 1, runs goldie, doctor"


def visit(number: int, npcs: int, at: float, lines: list[str]) -> list[dict[str, Any]]:
    dice, players = random.Random(number), {100 + number * SEATS // 2 + seat: "" for seat in range(SEATS)}
    names = players | ({REGULAR: "Mira"} if number < 10 else {})
    people = [{"id": id, "name": name or f"Visitor{id}"} for id, name in names.items()]
    events: list[dict[str, Any]] = []
    for npc in ("goldie", f"npc{number % npcs}"):
        events += ({"type": "enter", "npc_id": npc, "who": who} for who in people)
        events += ({"type": "chat", "npc_id": npc, "who": who, "text": dice.choice(lines)} for who in people * 2)
        events.append({"type": "chat", "npc_id": npc, "who": people[-1], "text": "my boat is called Kestrel"})
        deed = {"text": "stole the goose", "rumour": True, "add": {"debt": 1}}
        events.append({"type": "action", "npc_id": npc, "who": people[-1]} | deed)
    return [event | {"at": at + second} for second, event in enumerate(events)]


def fill(service: Service, visits: int) -> None:
    """Few different lines, so that the encoder is soon done."""
    dice, npcs, began = random.Random(0), visits // VISITS_AN_NPC, time.time() - 12 * DAY_S
    lines = [short_line(dice) for _ in range(3000)]
    for number in range(visits):
        at = began + number * 11 * DAY_S / visits
        events = [*visit(number, npcs, at, lines), {"type": "shutdown", "at": at + 100}]
        service.ok("POST", "/v1/events", {"server_id": f"past{number}", "events": events})
    service.ok("POST", "/v1/events", HERE | {"events": visit(0, npcs, time.time() - 100, lines)})
    wait_until_idle(service)


def requests(service: Service) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield every request that needs no model, Letta or file, and that can be repeated."""
    npc = "/v1/admin/npcs/goldie"
    note = service.ok("GET", f"{npc}/notes", participant=REGULAR, kind="participant")["notes"][-1]
    ids = {
        "npc_id": "goldie",
        "id": REGULAR,
        "note": note["id"],
        "run": service.ok("GET", "/v1/admin/runs")["runs"][0]["id"],
    }
    ids["ref"] = next(each["ref"] for each in service.ok("GET", f"{npc}/journal")["entries"] if each["type"] == "chat")
    plain = (f"GET {each.path}" for each in OPERATIONS if each.method == "GET")
    for name in (*plain, *QUERIES, *BODIES):
        method, path = name.split()
        if ids.keys() >= set(re.findall(r"{(\w+)", path)):
            send = partial(service.http.request, method, path.format(**ids), json=BODIES.get(name))
            if send().is_success:
                yield name, send
            elif method != "GET" or "?" in path:
                raise RuntimeError(f"{name} gave {send().text}")


def others(service: Service) -> Iterator[tuple[str, Callable[[], object]]]:
    def run(command: str) -> None:
        with regulars_on(service.database_url, *command.split()) as process:
            process.wait()

    def erase(name: str, players: Iterator[int]) -> None:
        who = {"id": (player := next(players)), "name": f"{name}{player}"}
        service.ok("POST", "/v1/events", HERE | {"events": [{"type": "enter", "npc_id": "npc0", "who": who}]})
        service.ok("DELETE", f"/v1/admin/players/{player}")

    yield from ((f"regulars {command}", partial(run, command)) for command in COMMANDS.split(", "))
    yield "An erasure", partial(erase, "Zoe", iter(range(120, 140)))
    yield "An erasure, with a Cyrillic name", partial(erase, "Мира", iter(range(140, 160)))


def milliseconds(work: Callable[[], object]) -> float:
    """Return the median of a few rounds, or of fewer if they are slow."""
    taken: list[float] = []
    while len(taken) < ROUNDS and sum(taken) < 3:
        began = time.perf_counter()
        work()
        taken.append(time.perf_counter() - began)
    return 1000 * median(taken)


def compare(small: Service, large: Service) -> None:
    print("| | Small, ms | Large, ms | Ratio |\n|---|---|---|---|")
    for kind in (requests, others):
        for (name, on_small), (_, on_large) in zip(kind(small), kind(large), strict=True):
            few, many = milliseconds(on_small), milliseconds(on_large)
            print(f"| `{name}` | {few:,.0f} | {many:,.0f} | {many / few:.1f} |", flush=True)


def main() -> None:
    with temporary_service() as small, temporary_service() as large:
        fill(small, SMALL)
        fill(large, LARGE)
        compare(small, large)


if __name__ == "__main__":
    main()
