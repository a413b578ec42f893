"""Has a busy game's batches wait a moment for each other, like PostgreSQL's `commit_delay`.

A commit costs much the same for one event as for ten, and a real game's servers send one or two at a time. They wait
before they are parsed, because a processor does the same work several times faster when it does it for many in a row.
"""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

DELAY_S = 0.1
MOST_DELAYED = 24  # Batches of one game. No more would share a commit to any gain.
FEWEST_SERVERS = 40  # Posting within one second. With fewer, a wait would seldom find company.
BUSY_FOR_S = 2.0
FRUITLESS_WAITS = 3
PAUSE_S = 3.0


@dataclass(slots=True)
class Traffic:
    """Whether waiting pays in one game. Times are in seconds, on any steady clock."""

    _servers: set[str] = field(default_factory=set)
    _second_began: float = 0.0
    _busy_until: float = 0.0
    _fruitless: int = 0
    _paused_until: float = 0.0

    def note_batch(self, server: str, now: float) -> None:
        if (passed := now - self._second_began) >= 1:
            self._busy_until = now + BUSY_FOR_S * (len(self._servers) >= FEWEST_SERVERS * passed)
            self._servers, self._second_began = set(), now
        self._servers.add(server)

    def is_worth_waiting(self, now: float) -> bool:
        return self._paused_until <= now < self._busy_until

    def note_wait_ended(self, last_batch: float, now: float) -> None:
        """A script sends its next batch only when the last is answered, so waiting for more would only slow it."""
        self._fruitless = self._fruitless + 1 if now - last_batch > DELAY_S * 2 / 3 else 0
        if self._fruitless >= FRUITLESS_WAITS:
            self._fruitless, self._paused_until = 0, now + PAUSE_S


@dataclass(slots=True)
class _Wait:
    timer: asyncio.TimerHandle
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    batches: int = 0
    last_batch: float = 0.0


class CommitDelay:
    def __init__(self) -> None:
        self._traffic: defaultdict[str, Traffic] = defaultdict(Traffic)
        self._waits: dict[str, _Wait] = {}

    async def wait(self, game: str) -> None:
        """For a batch on which no player is waiting. In a game that is not busy, it returns at once."""
        loop = asyncio.get_running_loop()
        now, wait = loop.time(), self._waits.get(game)
        if wait is None and self._traffic[game].is_worth_waiting(now):
            wait = self._waits[game] = _Wait(loop.call_later(DELAY_S, self._time_out, game))
        if wait and wait.batches + 1 < MOST_DELAYED:
            wait.batches, wait.last_batch = wait.batches + 1, now
            await wait.ended.wait()

    async def before_batch(self, game: str, server: str) -> None:
        """For every batch. Those that wait go first, so that they share its commit and it does not overtake them."""
        self._traffic[game].note_batch(server, asyncio.get_running_loop().time())
        if game in self._waits:
            self._end(game)
            await asyncio.sleep(0)

    def _time_out(self, game: str) -> None:
        self._traffic[game].note_wait_ended(self._waits[game].last_batch, asyncio.get_running_loop().time())
        self._end(game)

    def _end(self, game: str) -> None:
        wait = self._waits.pop(game)
        wait.timer.cancel()
        wait.ended.set()
