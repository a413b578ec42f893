"""How long one game's batches take while another game sends all that it can, on more and more connections.

python -m benchmarks.ingest.flood
"""

import asyncio
from collections import Counter
from statistics import median

import psutil

from benchmarks.support.harness import GAME_KEY, Service, temporary_service
from benchmarks.support.traffic import GameServer, Refused, connection, game_servers, paced

SECONDS, QUIET_BATCHES_A_SECOND = 20, 2
FLOODS = ((0, 20), (16, 20), (200, 20), (200, 500))  # Connections, and events a batch.


async def flood(port: int, server: GameServer, batch: int, outcomes: Counter[str], stop: asyncio.Event) -> None:
    async with connection(port) as ask:
        while not stop.is_set():
            try:
                await ask(server.batch(batch))
                outcomes["taken"] += 1
            except Refused as refused:
                if refused.status not in (429, 503):
                    raise
                outcomes["shed"] += 1
                await asyncio.sleep(2)  # As Retry-After asks.


async def measure(service: Service, quiet_key: str, number: int, connections: int, batch: int) -> None:
    quiet, *noisy = game_servers(1 + connections, 100, first=1000 * number)
    outcomes: Counter[str] = Counter()
    stop = asyncio.Event()

    def quiet_batch() -> bytes:
        return quiet.batch(20).replace(GAME_KEY.encode(), quiet_key.encode())

    async with asyncio.TaskGroup() as floods:
        for server in noisy:
            floods.create_task(flood(service.port, server, batch, outcomes, stop))
        await asyncio.sleep(2)
        waits = await paced(service.port, quiet_batch, QUIET_BATCHES_A_SECOND, SECONDS, 0)
        memory = psutil.Process(service.pid).memory_info().rss
        stop.set()
    shed = outcomes["shed"] / (outcomes.total() or 1)
    usual_ms, worst_ms = 1000 * median(waits), 1000 * max(waits)
    print(f"| {connections} | {batch} | {shed:.0%} | {usual_ms:.0f} | {worst_ms:.0f} | {memory / 1e6:.0f} |")


def main() -> None:
    print("| Connections | Events a batch | Shed | The other game's median, ms | Its worst, ms | Memory, MB |")
    print("|---|---|---|---|---|---|")
    with temporary_service("--no-worker", REGULARS_LOG_LEVEL="error") as service:
        quiet_key = service.ok("POST", "/v1/admin/games", {"id": "quiet"})["game_key"]
        for number, (connections, batch) in enumerate(FLOODS):
            asyncio.run(measure(service, quiet_key, number, connections, batch))


if __name__ == "__main__":
    main()
