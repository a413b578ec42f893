"""Ingest at a million entries against at 100,000: two databases, both filled by ingest, in alternating rounds.

python -m benchmarks.ingest.growth
"""

import asyncio
from statistics import median

import asyncpg

from benchmarks.support.harness import Service, spread, temporary_service
from benchmarks.support.traffic import GameServer, flat_out, game_servers

SMALL, LARGE = 100_000, 1_000_000
SERVERS, NPCS, BATCH, ROUNDS = 16, 100, 20, 9
BATCHES_A_ROUND = 25  # For each server. Few, so that the small database stays small.
FILLING_BATCH = 250


async def count_entries(service: Service) -> int:
    connection = await asyncpg.connect(service.database_url)
    try:
        return int(await connection.fetchval("select count(*) from regulars.entries"))
    finally:
        await connection.close()


async def fill(service: Service, entries: int) -> list[GameServer]:
    """Up to half of the rounds' events short of `entries`, so that the rounds lie on both sides of it."""
    servers = game_servers(SERVERS, NPCS)
    await flat_out(service.port, [[server.opening()] for server in servers])
    goal = entries - ROUNDS * SERVERS * BATCHES_A_ROUND * BATCH // 2
    while (batches := min((goal - await count_entries(service)) // (SERVERS * FILLING_BATCH), 25)) > 0:
        await flat_out(service.port, [[server.batch(FILLING_BATCH) for _ in range(batches)] for server in servers])
    return servers


async def one_round(service: Service, servers: list[GameServer]) -> float:
    return await flat_out(service.port, [[server.batch(BATCH) for _ in range(BATCHES_A_ROUND)] for server in servers])


async def measure(small: Service, large: Service) -> None:
    large_servers, small_servers = await fill(large, LARGE), await fill(small, SMALL)
    before = [await count_entries(service) for service in (small, large)]
    rounds = [(await one_round(small, small_servers), await one_round(large, large_servers)) for _ in range(ROUNDS)]
    small_rates, large_rates = zip(*rounds, strict=True)
    for service, entries, rates in zip((small, large), before, (small_rates, large_rates), strict=True):
        print(f"From {entries:,} to {await count_entries(service):,} entries: {median(rates):,.0f} events a second")
    print(f"Large against small: {spread(large_rates, small_rates, '.2f')}")


def main() -> None:
    with temporary_service("--no-worker") as small, temporary_service("--no-worker") as large:
        asyncio.run(measure(small, large))


if __name__ == "__main__":
    main()
