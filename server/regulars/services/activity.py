"""Counts what has happened, after the fact, so that the console's charts cost the game nothing."""

import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, get_args

from regulars.postgres import activity
from regulars.postgres.activity import Bucket, Measure, Sample
from regulars.postgres.database import Database
from regulars.services.jobs import Job

Span = Literal["hour", "day", "month"]

COUNT_EVERY_S, SAVE_EVERY_S = 30.0, 5.0
_SPANS = {"hour": (activity.MINUTE_S, 60), "day": (activity.HALF_HOUR_S, 48), "month": (activity.DAY_S, 30)}
_MOST_COUNTED_FOR_A_READ = 10


@dataclass(slots=True)
class Activity:
    start: int
    step_s: int
    series: dict[Measure, list[Bucket]]


async def read_activity(database: Database, game: str, npc: str | None, span: Span) -> Activity:
    """Of one NPC, or of the whole game. It counts a little first, to be fresh also where no worker runs."""
    await _count(database, game, npc, _MOST_COUNTED_FOR_A_READ)
    step_s, steps = _SPANS[span]
    async with database.link() as link:
        first = await activity.newest_bucket(link, step_s) - steps + 1
        ring = await activity.read_ring(link, game, npc, step_s)
    buckets = range(first, first + steps)
    series = {measure: [ring.get((measure, each), Bucket()) for each in buckets] for measure in get_args(Measure)}
    return Activity(first * step_s, step_s, series)


def counting(database: Database) -> Job:
    return Job("Counting activity", lambda: _count(database), COUNT_EVERY_S)


class ContextSizes:
    """The sizes of the contexts that this process has handed out since it last saved them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: defaultdict[tuple[str, str], Bucket] = defaultdict(Bucket)

    def observe(self, game: str, npc: str, chars: int) -> None:
        bucket = self._unsaved[game, npc]
        bucket.count, bucket.total, bucket.most = bucket.count + 1, bucket.total + chars, max(bucket.most, chars)

    def job(self) -> Job:
        return Job("Saving context sizes", self._save, SAVE_EVERY_S)

    async def _save(self) -> bool:
        for game, npc in list(self._unsaved):
            async with self._database.link() as link:
                sample = Sample("context_chars", time.time(), self._unsaved.pop((game, npc)))
                await activity.add(link, game, npc, [sample])
        return False


async def _count(database: Database, game: str | None = None, npc: str | None = None, most: int | None = None) -> bool:
    async with database.link() as link:
        behind = await activity.npcs_behind(link, game, npc, most)
    more = False
    for key in behind:
        async with database.transaction() as link:
            more |= await activity.count_fresh(link, *key)
    return more
