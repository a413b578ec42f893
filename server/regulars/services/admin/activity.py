"""Counts what has happened, after the fact, so that the console's charts cost the game nothing."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from regulars.postgres.admin import activity
from regulars.postgres.admin.activity import Bucket, Measure, Sample
from regulars.postgres.database import Database
from regulars.services.jobs import Job

Span = Literal["hour", "day", "month"]

COUNT_EVERY_S, SAVE_EVERY_S = 30.0, 15.0
_SPANS = {"hour": (activity.MINUTE_S, 60), "day": (activity.HALF_HOUR_S, 48), "month": (activity.DAY_S, 30)}
_MOST_COUNTED_FOR_A_READ = 10


@dataclass(slots=True)
class Activity:
    start: int
    step_s: int
    series: dict[Measure, list[Bucket]]


async def read_activity(database: Database, game: str, npc: str | None, span: Span) -> Activity:
    """Read the activity of one NPC or of the whole game. Count some new entries first, in case no worker runs."""
    await _count(database, game, npc, _MOST_COUNTED_FOR_A_READ)
    step_s, steps = _SPANS[span]
    async with database.connection() as connection:
        first = await activity.newest_bucket(connection, step_s) - steps + 1
        ring = await activity.read_ring(connection, game, npc, step_s)
    buckets = range(first, first + steps)
    series = {measure: [ring.get((measure, each), Bucket()) for each in buckets] for measure in get_args(Measure)}
    return Activity(first * step_s, step_s, series)


def counting(database: Database) -> Job:
    return Job("activity", lambda: _count(database), COUNT_EVERY_S)


def saving_context_sizes(database: Database, observers: list[Callable[[str, str, int], None]]) -> Job:
    """Join the observers of this process's contexts. Sizes wait in memory, so that no context waits on a write."""
    unsaved: defaultdict[tuple[str, str], Bucket] = defaultdict(Bucket)

    def observe(game: str, npc: str, chars: int) -> None:
        bucket = unsaved[game, npc]
        bucket.count, bucket.total, bucket.most = bucket.count + 1, bucket.total + chars, max(bucket.most, chars)

    async def save() -> None:
        for game, npc in list(unsaved):
            async with database.connection() as connection:
                await activity.add(
                    connection, game, npc, [Sample("context_chars", time.time(), unsaved.pop((game, npc)))]
                )

    observers.append(observe)
    return Job("context sizes", save, SAVE_EVERY_S)


async def _count(database: Database, game: str | None = None, npc: str | None = None, most: int | None = None) -> bool:
    behind = await database.call(activity.npcs_behind, game, npc, most)
    more = False
    for key in behind:
        async with database.transaction() as connection:
            more |= await activity.count_fresh(connection, *key)
    return more
