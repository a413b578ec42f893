"""CPU and bytes under the sizing load, against an earlier release.

git worktree add ../release ac44b46
python -m benchmarks.load.cost ../release

Both run at the same time, each on a PostgreSQL of its own, so that whatever else the machine does slows both alike.
Together they nearly fill two cores, and a service that waits for a core puts more batches into each commit. On a
small and quiet machine, `--in-turn` shows what each costs with the machine to itself.

The floor is what no design avoids if it commits each batch at once and encodes each line: a bare server that runs one
`INSERT` for a batch, and the encoder alone on each second's lines.
"""

import asyncio
import random
import time
from dataclasses import dataclass
from functools import partial
from statistics import median

import asyncpg
import psutil

from benchmarks.load import sizing
from benchmarks.load.steady import database_cpu_s, find_postmaster
from benchmarks.support.harness import Service, release_parser, rivals_on, temporary_database, temporary_service
from benchmarks.support.traffic import (
    CHAT_SHARE,
    GameServer,
    Pace,
    chat_line,
    flat_out,
    game_servers,
    paced,
    play,
    short_line,
)
from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.screening.line_vectors import LineVectors

SIZES = """
select relname::text, pg_total_relation_size(oid) from pg_class
where relnamespace = 'regulars'::regnamespace and relkind = 'r'
"""
SMALLEST_SHOWN = 5  # Bytes an event.


@dataclass(frozen=True)
class Totals:
    events: float
    compacted: float
    service_cpu_s: float
    database_cpu_s: float
    sizes: dict[str, int]


async def read(service: Service) -> Totals:
    figures = await asyncio.to_thread(service.figures)
    connection = await asyncpg.connect(service.database_url)
    try:
        sizes = {row[0]: row[1] for row in await connection.fetch(SIZES)}
    finally:
        await connection.close()
    cpu_s = (
        sum(psutil.Process(service.pid).cpu_times()[:2]),
        database_cpu_s(await find_postmaster(service.database_url)),
    )
    return Totals(figures["events_total"], figures["compacted_lines_total"], *cpu_s, sizes)


def servers_for(pace: Pace, short: bool) -> list[GameServer]:
    count = round(pace.events_a_second / pace.batch)
    return game_servers(count, sizing.NPCS, npcs_each=sizing.NPCS_A_SERVER, short=short)


async def measure(service: Service, pace: Pace, short: bool) -> dict[str, float]:
    servers = servers_for(pace, short)
    await flat_out(service.port, [[server.opening() for server in servers]])
    load = asyncio.create_task(play(service.port, servers, pace))
    await asyncio.sleep(pace.seconds / 3)  # To settle in.
    first = await read(service)
    batches, contexts = await load
    last = await read(service)
    events = last.events - first.events
    service_ms = 1000 * (last.service_cpu_s - first.service_cpu_s) / events
    database_ms = 1000 * (last.database_cpu_s - first.database_cpu_s) / events
    grown = {table: (size - first.sizes.get(table, 0)) / events for table, size in last.sizes.items()}
    return {
        "CPU for an event, ms": service_ms + database_ms,
        "... in the service": service_ms,
        "... in PostgreSQL": database_ms,
        "Lines compacted for an event": (last.compacted - first.compacted) / events,
        "Median batch, ms": 1000 * median(batches),
        "Median context, ms": 1000 * median(contexts),
        "Bytes stored for an event": sum(grown.values()),
    } | {f"... in `{table}`": size for table, size in sorted(grown.items()) if size >= SMALLEST_SHOWN}


async def measure_both(
    release: Service, ours: Service, pace: Pace, short: bool
) -> tuple[dict[str, float], dict[str, float]]:
    return await asyncio.gather(measure(release, pace, short), measure(ours, pace, short))


def measure_alone(pace: Pace, short: bool, **variables: str) -> dict[str, float]:
    with temporary_service(**variables) as service:
        return asyncio.run(measure(service, pace, short))


def bare_server_ms(pace: Pace, short: bool) -> float:
    servers, seconds = servers_for(pace, short), round(pace.seconds / 3)

    async def load(port: int, pid: int, url: str) -> float:
        process, postmaster, used = psutil.Process(pid), await find_postmaster(url), []
        for _ in range(2):  # The first is to settle in.
            batches = (partial(server.batch, pace.batch) for server in servers)
            await asyncio.gather(*(paced(port, make, 1, seconds, seed) for seed, make in enumerate(batches)))
            used.append(sum(process.cpu_times()[:2]) + database_cpu_s(postmaster))
        return 1000 * (used[1] - used[0]) / (seconds * pace.events_a_second)

    with temporary_database() as url, rivals_on(url) as (port, pid):
        return asyncio.run(load(port, pid, url))


def encoder_ms(pace: Pace, short: bool) -> float:
    dice, line, seconds = random.Random(0), short_line if short else chat_line, round(pace.seconds)
    chat = [[line(dice) for _ in range(round(pace.events_a_second * CHAT_SHARE))] for _ in range(seconds)]
    vectors, began = LineVectors(shared_encoder().load()), time.process_time()
    for lines in chat:
        vectors.of(lines)
    return 1000 * (time.process_time() - began) / (seconds * pace.events_a_second)


def main() -> None:
    parser = release_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=sizing.PACE.seconds)
    parser.add_argument("--servers", type=int, default=len(sizing.servers()), help="each posts a batch a second")
    parser.add_argument("--batch", type=int, default=1, help="events")
    parser.add_argument("--short", action="store_true", help="lines of a few words, and not whole sentences")
    parser.add_argument("--in-turn", action="store_true", help="load one and then the other")
    arguments = parser.parse_args()
    source, events = arguments.release, arguments.servers * arguments.batch
    pace = Pace(events, arguments.batch, arguments.servers / 10, arguments.seconds)
    if arguments.in_turn:
        before, now = measure_alone(pace, arguments.short, PYTHONPATH=source), measure_alone(pace, arguments.short)
    else:
        with temporary_service(PYTHONPATH=source) as release, temporary_service() as ours:
            before, now = asyncio.run(measure_both(release, ours, pace, arguments.short))
    print("| | Release | This checkout | Ratio |\n|---|---|---|---|")
    for name in before | now:
        was, has_become = before.get(name, 0), now.get(name, 0)
        print(f"| {name} | {was:,.2f} | {has_become:,.2f} | {f'{has_become / was:.2f}' if was else ''} |")
    bare, encoder = bare_server_ms(pace, arguments.short), encoder_ms(pace, arguments.short)
    print(
        f"\nThe floor is {bare:.2f} ms for the bare server and {encoder:.2f} for the encoder, or "
        f"{(bare + encoder) / before['CPU for an event, ms']:.2f} of the release's CPU."
    )


if __name__ == "__main__":
    main()
