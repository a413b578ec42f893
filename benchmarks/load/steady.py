"""One `regulars serve` at 1,000 events a second: whether compaction keeps up, and what it all costs.

python -m benchmarks.load.steady

It runs with 100 NPCs and then, afresh, with 1,000. Each has ten players.
"""

import argparse
import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import median

import asyncpg
import psutil

from benchmarks.support.harness import Service, temporary_service
from benchmarks.support.sessions import QuittingServer, use_session_memory
from benchmarks.support.traffic import GameServer, Pace, flat_out, game_servers, play

PACE = Pace(events_a_second=1000, batch=20, contexts_a_second=10, seconds=90)
MB = 1_000_000


@dataclass(frozen=True)
class Reading:
    at: float
    events: float
    compacted: float
    pending: float
    lag_s: float
    purges: float
    purge_lag_s: float
    stored: float
    memory: float
    service_cpu_s: float
    database_cpu_s: float

    @property
    def cpu_s(self) -> float:
        return self.service_cpu_s + self.database_cpu_s


def read(service: Service, postmaster: psutil.Process) -> Reading:
    names = ("events_total", "compacted_lines_total", "compaction_pending_lines", "compaction_lag_seconds")
    figures, process = service.figures(), psutil.Process(service.pid)
    events, compacted, pending, lag_s = (figures[name] for name in names)
    memory, stored = process.memory_info().rss, figures["storage_bytes"]
    cpu_s = sum(process.cpu_times()[:2])
    waiting = pending, lag_s, figures["purges_waiting"], figures["purge_lag_seconds"]
    return Reading(time.monotonic(), events, compacted, *waiting, stored, memory, cpu_s, database_cpu_s(postmaster))


def database_cpu_s(postmaster: psutil.Process) -> float:
    """Of PostgreSQL's processes, those that have ended too."""
    seconds = sum(postmaster.cpu_times()[:4])
    for child in postmaster.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return seconds


async def find_postmaster(database_url: str) -> psutil.Process:
    connection = await asyncpg.connect(database_url)
    try:
        return psutil.Process(psutil.Process(connection.get_server_pid()).ppid())
    finally:
        await connection.close()


async def watch(service: Service, seconds: float) -> list[Reading]:
    readings, postmaster = [], await find_postmaster(service.database_url)
    for _ in range(int(seconds / 2)):
        readings.append(await asyncio.to_thread(read, service, postmaster))
        await asyncio.sleep(readings[0].at + 2 * len(readings) - time.monotonic())
    return readings


async def measure(service: Service, servers: list[GameServer], pace: Pace) -> dict[str, str]:
    await flat_out(service.port, [[server.opening() for server in servers]])
    load = play(service.port, servers, pace)
    (batches, contexts), readings = await asyncio.gather(load, watch(service, pace.seconds))
    thirds = [readings[len(readings) * part // 3 : len(readings) * (part + 1) // 3] for part in range(3)]
    first, last = thirds[1][0], readings[-1]  # The first third is for settling in.
    seconds, events = last.at - first.at, last.events - first.events
    return {
        "Events a second": f"{events / seconds:,.0f}",
        "Lines compacted a second": f"{(last.compacted - first.compacted) / seconds:,.0f}",
        "Most lag in each third, s": ", ".join(f"{max(each.lag_s for each in third):.1f}" for third in thirds),
        "Lines pending after each third": ", ".join(f"{third[-1].pending:.0f}" for third in thirds),
        "Most purge lag in each third, s": ", ".join(
            f"{max(each.purge_lag_s for each in third):.1f}" for third in thirds
        ),
        "Purges waiting after each third": ", ".join(f"{third[-1].purges:.0f}" for third in thirds),
        "Most memory in each third, MB": ", ".join(
            f"{max(each.memory for each in third) / MB:.0f}" for third in thirds
        ),
        "Median batch, ms": f"{1000 * median(batches):.1f}",
        "Median context, ms": f"{1000 * median(contexts):.1f}",
        "Cores used by the service": f"{(last.service_cpu_s - first.service_cpu_s) / seconds:.2f}",
        "Cores used by PostgreSQL": f"{(last.database_cpu_s - first.database_cpu_s) / seconds:.2f}",
        "CPU for an event, ms": f"{1000 * (last.cpu_s - first.cpu_s) / events:.2f}",
        "Bytes stored for each event": f"{(last.stored - first.stored) / events:,.0f}",
    }


def run(servers: list[GameServer], pace: Pace, events_a_session: float = 0, **variables: str) -> dict[str, str]:
    """With `events_a_session`, players quit after that many events, and the NPCs have session memory."""
    with temporary_service(**variables) as service:
        if events_a_session:
            use_session_memory(service)
            servers = [QuittingServer(server, events_a_session) for server in servers]
        return asyncio.run(measure(service, servers, pace))


def print_table(columns: dict[str, dict[str, str]]) -> None:
    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |")


def read_options(description: str | None, usual: Pace) -> tuple[Pace, bool]:
    """Return the pace, and whether the lines are short."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=usual.seconds)
    parser.add_argument("--events", type=float, default=usual.events_a_second, help="a second")
    parser.add_argument("--short", action="store_true", help="lines of a few words, and not whole sentences")
    arguments = parser.parse_args()
    return replace(usual, events_a_second=arguments.events, seconds=arguments.seconds), arguments.short


def main() -> None:
    pace, short = read_options(__doc__, PACE)
    print_table({f"{npcs:,} NPCs": run(game_servers(npcs // 10, npcs, short=short), pace) for npcs in (100, 1000)})


if __name__ == "__main__":
    main()
