"""Counts what this process does, and adds it to the counters in the database every few seconds."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Literal
from uuid import uuid4

import psutil

from regulars.errors import Problem
from regulars.memory.events import Event, Outcome
from regulars.memory.notes.runs import Discarded, Report
from regulars.postgres import metrics as store
from regulars.postgres.database import Database
from regulars.postgres.metrics import Figure, Labels, Series
from regulars.services.jobs import Job
from regulars.services.keys import DEFAULT_GAME

NO_GAME = ""
SHARE_EVERY_S = 5.0
BOUNDS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0)
BUCKETS = (*map(str, BOUNDS_S), "+Inf")
SUM = "sum"


class Counters:
    """This process's counters. A label must never come from a request, or the number of series would have no limit."""

    def __init__(self) -> None:
        self._counts: defaultdict[Series, float] = defaultdict(float)

    def count(self, game: str, name: str, labels: Labels = (), amount: float = 1) -> None:
        self._counts[game, name, labels] += amount

    def time(self, game: str, name: str, labels: Labels, seconds: float) -> None:
        self._counts[game, name, (*labels, BUCKETS[bisect_left(BOUNDS_S, seconds)])] += 1
        self._counts[game, name, (*labels, SUM)] += seconds

    def count_events(self, game: str, events: Sequence[Event], outcome: Outcome, rejected: int) -> None:
        for label, amount in (
            ("accepted", outcome.accepted),
            ("duplicate", outcome.duplicates),
            ("rejected", rejected),
        ):
            self._counts[game, "events", (label,)] += amount
        if ahead := sum(event.was_ahead for event in events):
            self.count(game, "future_events", amount=ahead)

    def count_run(self, game: str, report: Report) -> None:
        outcome = "failed" if report.error else "fallback" if report.fallback else "done"
        if isinstance(report, Discarded):
            outcome = "discarded"
            self.count(game, "discarded_tokens", amount=report.tokens)
        self.count(game, "runs", (report.kind, outcome))
        self.time(game, "run_seconds", (report.kind,), report.duration_ms / 1000)
        self.count(game, "summarizer_tokens", amount=report.tokens)
        if report.kind == "compaction" and not report.error:
            self.count(game, "compacted_lines", amount=report.lines)
            self.count(game, "note_conflicts", amount=report.conflicts)

    async def share(self, database: Database) -> None:
        counts, self._counts = self._counts, defaultdict(float)
        if not counts:
            return
        try:
            await database.call(store.add_counts, counts)
        except BaseException:  # Keep the counts, so that an outage of the database shows in them afterwards.
            for series, amount in counts.items():
                self._counts[series] += amount
            raise


@asynccontextmanager
async def sharing(counters: Counters, database: Database, role: Literal["serve", "worker"]) -> AsyncIterator[Job]:
    """Return the job that writes this process's counters to the database. On exit, it writes them once more."""
    process = uuid4()

    async def step() -> None:
        await counters.share(database)
        await database.call(store.report_process, process, role, psutil.Process().memory_info().rss)

    await step()
    try:
        yield Job("metrics", step, SHARE_EVERY_S)
    finally:
        with suppress(Problem):
            await counters.share(database)
            await database.call(store.drop_process, process)


async def read_figures(counters: Counters, database: Database, game: str) -> list[Figure]:
    """Read one game's metrics. The game `default` also gets those of the whole installation."""
    await counters.share(database)
    async with database.connection() as connection:
        if game != DEFAULT_GAME:
            return await store.counts(connection, [game]) + await store.game_levels(connection, game)
        own = await store.counts(connection, [game, NO_GAME]) + await store.game_levels(connection, game)
        return own + await store.installation_levels(connection, seen_within_s=4 * SHARE_EVERY_S)
