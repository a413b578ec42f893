"""Decides when a batch should wait a moment for others to share its commit, like PostgreSQL's `commit_delay`.

A commit costs much the same for one event as for ten, and a real game's servers send one or two at a time.
"""

from dataclasses import dataclass, field

DELAY_S = 0.1
FEWEST_SERVERS = 40  # Posting within one second. With fewer, a wait would seldom find company.
FRUITLESS_WAITS = 3
PAUSE_S = 3.0


@dataclass(slots=True)
class CommitDelay:
    """For one game. Times are in seconds, on any steady clock."""

    _servers: set[str] = field(default_factory=set)
    _second_began: float = 0.0
    _busy: bool = False
    _last_batch: float = 0.0
    _fruitless: int = 0
    _paused_until: float = 0.0

    def note_batch(self, server: str, now: float) -> None:
        if (passed := now - self._second_began) >= 1:
            self._busy = len(self._servers) >= FEWEST_SERVERS * passed
            self._servers, self._second_began = set(), now
        self._servers.add(server)
        self._last_batch = now

    def is_worthwhile(self, now: float) -> bool:
        return self._busy and now >= self._paused_until

    def note_wait_ended(self, now: float) -> None:
        """A script sends its next batch only when the last is answered, so waiting for more would only slow it."""
        self._fruitless = self._fruitless + 1 if now - self._last_batch > DELAY_S * 2 / 3 else 0
        if self._fruitless >= FRUITLESS_WAITS:
            self._fruitless, self._paused_until = 0, now + PAUSE_S
