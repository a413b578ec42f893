"""The figures behind the console's charts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from asyncpg import Record

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)

Measure = Literal["lines", "happenings", "context_chars", "lag_s", "tokens"]

MINUTE_S, HALF_HOUR_S, DAY_S = STEPS_S = 60, 1800, 86_400
SLOTS = 60  # Buckets kept for each step size.
MOST_ENTRIES, MOST_RUNS = 20_000, 2000
SETTLED_S = 2.0  # Newer rows are counted later, as one with a lower ref may still be uncommitted.


@dataclass(slots=True)
class Bucket:
    count: int = 0
    total: float = 0
    most: float = 0


class Sample(NamedTuple):
    measure: Measure
    at: float
    bucket: Bucket


async def npcs_behind(
    connection: Connection, game: str | None, npc: str | None, limit: int | None
) -> list[tuple[str, str]]:
    return [(row["game"], row["npc"]) for row in await connection.fetch(SQL["behind"], game, npc, limit)]


async def count_fresh(connection: Connection, game: str, npc: str) -> bool:
    """Count a bounded number of the NPC's new entries and runs, in a transaction. Return whether more are waiting."""
    if not (mark := await connection.fetchrow(SQL["lock_mark"], game, npc)):
        return False
    ref, run = mark
    minutes = await connection.fetch(SQL["entries_after"], game, npc, ref, MOST_ENTRIES, SETTLED_S)
    runs = await connection.fetch(SQL["runs_after"], game, npc, run, MOST_RUNS, SETTLED_S)
    events = [Sample(row["measure"], row["at"], Bucket(row["count"], row["count"], 1)) for row in minutes]
    await add(connection, game, npc, [*events, *_of_runs(runs)])
    await connection.execute(SQL["move_mark"], game, npc, _last_mark(minutes, ref), _last_mark(runs, run))
    return len(runs) == MOST_RUNS or sum(row["count"] for row in minutes) == MOST_ENTRIES


async def add(connection: Connection, game: str, npc: str, samples: Collection[Sample]) -> None:
    if samples:
        rows = [(measure, at, each.count, each.total, each.most) for measure, at, each in samples]
        await connection.execute(SQL["add"], game, npc, *zip(*rows, strict=True), STEPS_S, SLOTS)


async def newest_bucket(connection: Connection, step_s: int) -> int:
    return int(await connection.fetchval(SQL["newest_bucket"], step_s))


async def read_ring(
    connection: Connection, game: str, npc: str | None, step_s: int
) -> dict[tuple[Measure, int], Bucket]:
    rows = await connection.fetch(SQL["ring"], game, npc or "", step_s)
    return {(measure, bucket): Bucket(*figures) for measure, bucket, *figures in rows}


def _of_runs(runs: Sequence[Record]) -> Iterator[Sample]:
    measures: tuple[Measure, ...] = ("lag_s", "tokens")
    for run in runs:
        for measure in measures:
            # A restored run can be older than its lines.
            if (value := run[measure]) is not None and value > 0:
                yield Sample(measure, run["at"], Bucket(1, value, value))


def _last_mark(rows: Sequence[Record], before: int) -> int:
    return max((int(row["mark"]) for row in rows), default=before)
