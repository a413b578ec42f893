"""A context's median time with compaction running against without, at 100 NPCs x 10 players and 200 events a second.

python -m benchmarks.recall.context_load

One process takes the events, compacts and builds the contexts, as `regulars serve` does by default.
"""

import asyncio
from statistics import median, quantiles

from benchmarks.support.harness import Service, spread, temporary_service
from benchmarks.support.traffic import GameServer, Pace, flat_out, game_servers, play

NPCS, ROUNDS = 100, 6
PACE = Pace(events_a_second=200, batch=20, contexts_a_second=20, seconds=10)
HISTORY = 200  # Events for each NPC before the rounds.


def switch_compaction(service: Service, on: bool) -> None:
    """Leaves nothing pending, so that every round begins alike."""
    service.ok("PATCH", "/v1/admin/defaults", {"compact_every": None if on else 0})
    for number in range(NPCS):
        service.ok("POST", f"/v1/admin/npcs/npc{number}/compact", {})


async def one_round(service: Service, servers: list[GameServer], compacting: bool) -> tuple[list[float], float]:
    """The contexts' times, and the runs that the worker made meanwhile."""
    switch_compaction(service, compacting)
    before = service.figures()["runs_total"]
    _, contexts = await play(service.port, servers, PACE)
    runs = service.figures()["runs_total"] - before
    if bool(runs) != compacting:
        raise RuntimeError(f"{runs} runs were made with compaction {'on' if compacting else 'off'}.")
    return contexts, runs


async def measure(service: Service) -> None:
    servers = game_servers(NPCS // 10, NPCS)
    await flat_out(
        service.port, [[each.opening(), *(each.batch(100) for _ in range(HISTORY // 10))] for each in servers]
    )
    await one_round(service, servers, True)  # Opens connections and fills caches.
    rounds: dict[bool, list[list[float]]] = {True: [], False: []}
    runs = 0.0
    for number in range(ROUNDS):
        # Each goes first in turn, because the history grows.
        for compacting in (True, False) if number % 2 else (False, True):
            contexts, made = await one_round(service, servers, compacting)
            rounds[compacting].append(contexts)
            runs += made
    for compacting, name in (
        (False, "Without compaction"),
        (True, f"With {runs / ROUNDS / PACE.seconds:.0f} runs a second"),
    ):
        times = [1000 * each for contexts in rounds[compacting] for each in contexts]
        print(f"{name}: median {median(times):.1f} ms, 99th percentile {quantiles(times, n=100)[98]:.0f} ms")
    print(f"With against without: {spread([*map(median, rounds[True])], [*map(median, rounds[False])], '.2f')}")


def main() -> None:
    with temporary_service() as service:
        asyncio.run(measure(service))


if __name__ == "__main__":
    main()
