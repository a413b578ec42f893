"""Compaction: takes a group's pending lines, has them summarized, and stores the notes, all or nothing."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from regulars.backoff import Backoff
from regulars.errors import Problem
from regulars.memory.notes import reflection
from regulars.memory.notes.pacing import seconds_to_wait
from regulars.memory.notes.runs import Discarded, Report
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import view_group
from regulars.postgres.notes import compaction
from regulars.postgres.notes.compaction import Claim, Pending
from regulars.services.jobs import Check, Job
from regulars.services.keys import DEFAULT_GAME
from regulars.services.notes.commits import Attempt, commit, record_failure
from regulars.services.notes.drafting import Drafter
from regulars.services.notes.reflect import Reflector
from regulars.services.notes.staleness import awaiting_purge
from regulars.services.notes.summarizer_check import check_summarizer
from regulars.services.notes.summarizing import Summarizers
from regulars.services.screening.screening import Screening

log = logging.getLogger(__name__)

LEASE_S = 15.0  # On top of the summarizer's own time.
_FIRST_RETRY_S, _LONGEST_RETRY_S = 2.0, 60.0
_POLL_S = 0.05
_AFTER_A_PURGE_S, _WAIT_FOR_A_LINE_S = 0.5, 0.025
# Claim many at once: a short built-in run costs less than its statements, so several share them.
_CLAIMS_A_STEP = 32


class Progress(NamedTuple):
    groups: int
    more: bool  # Whether work is waiting. If not, a pause lets the next step take more groups at once.


class Compactor:
    def __init__(
        self,
        database: Database,
        screening: Screening,
        summarizers: Summarizers,
        finish_purges: Callable[[str, str], Awaitable[None]],
        *,
        lease_s: float = LEASE_S,
        first_retry_s: float = _FIRST_RETRY_S,
    ) -> None:
        self.summarizers = summarizers
        self.observers: list[Callable[[str, Report], None]] = []  # Called with the game, after each run.
        self._finish_purges = finish_purges  # Given the game and NPC. Compacting by hand cannot wait for a worker.
        self._database, self._screening = database, screening
        self._drafter, self._reflector = Drafter(database, summarizers), Reflector(database, summarizers)
        self._lease_s = lease_s + summarizers.chosen.seconds
        self._backoff = Backoff(first_retry_s, _LONGEST_RETRY_S)

    def jobs(self) -> list[Job]:
        """Return the jobs. A model's runs mostly wait, so several run at once. The built-in ones need the processor."""

        async def step() -> bool:
            return (await self.step()).more

        if self.summarizers.chosen.uses_model:
            return [Job("compaction", step, idle_s=0.5, copies=4)]
        # The second job helps with a backlog. It looks seldom, so that the first still finds large batches.
        return [Job("compaction", step, idle_s=1), Job("compaction backlog", step, idle_s=10)]

    async def checks(self, game: str = DEFAULT_GAME) -> list[Check]:
        return [await check_summarizer(self._database, self.summarizers, game)]

    async def step(self) -> Progress:
        """Compact one window each of the groups that have waited longest."""
        most = 1 if self.summarizers.chosen.uses_model else _CLAIMS_A_STEP
        async with self._database.connection() as connection:
            claims, more = await compaction.claim_due(connection, self._lease_s, most)
        batches = deque(_batches(claims, self.summarizers.builtin.most_lines))
        left, stop_at = sum(each.turns for each in claims), time.monotonic() + self._lease_s / 3
        try:
            while batches:
                batch = batches.popleft()
                try:
                    left -= sum(each.lines for each in await self._run(batch, by_hand=False))
                except Exception as error:
                    if len(batch) == 1:
                        raise
                    batches += ([each] for each in batch)  # One group's fault must not hold up the others.
                    if isinstance(error, Problem):
                        raise
                    log.exception("Compactions failed together, and will be tried one by one.")
                if time.monotonic() > stop_at:
                    break
        finally:  # After a fault, a slow run or a shutdown, the others need not wait out their leases.
            with suppress(Problem):
                await self._put_back([each for batch in batches for each in batch], 0)
        return Progress(len(claims), more or left > 0)

    async def compact(self, game: str, npc: str) -> list[Report]:
        """Compact all that is pending now, waiting for runs in flight. It stops at the first failure."""
        await self._finish_purges(game, npc)
        async with self._database.connection() as connection:
            goals = await compaction.groups_behind(connection, game, npc)
        reports: list[Report] = []
        while goals:
            claimed = False
            for server in goals:
                async with self._database.connection() as connection:
                    claim = await compaction.claim(connection, game, npc, server, self._lease_s)
                if claim:
                    claimed, made = True, await self._run([claim], by_hand=True)
                    reports += made
                    if made and made[0].error:
                        return reports
            await asyncio.sleep(0 if claimed else _POLL_S)
            await self._finish_purges(game, npc)
            async with self._database.connection() as connection:
                behind = await compaction.groups_behind(connection, game, npc)
            goals = {
                server: goal for server, goal in goals.items() if server in behind and behind[server][0] < goal.stop
            }
        return reports

    async def pending(
        self, connection: Connection, game: str, groups: Sequence[tuple[str, str]], limit: int
    ) -> list[Pending]:
        """Return what waits in each NPC's group on a server, screened and with its vectors."""
        found = await compaction.pending(connection, self._screening.lines, game, groups, limit)
        await self._screening.add_vectors([line for each in found for line in (*each.before, *each.lines)])
        return found

    async def _run(self, claims: Sequence[Claim], *, by_hand: bool) -> list[Report]:
        """Compact the claimed groups, all of one game. A model gets one claim at a time."""
        try:
            reports = await self._compact_windows(claims, by_hand)
        except asyncio.CancelledError:  # Shutting down: another worker need not wait out the lease.
            with suppress(Problem, TimeoutError):
                await asyncio.wait_for(self._put_back(claims, 0), 2)
            raise
        for report in reports:
            for observer in self.observers:
                observer(claims[0].lease.game, report)
        return reports

    async def _compact_windows(self, claims: Sequence[Claim], by_hand: bool) -> list[Report]:
        if not (attempts := await self._read(claims, by_hand)):
            return []
        try:
            await self._drafter.draft(attempts, by_hand)
        except SummarizerError as error:
            return [report for attempt in attempts for report in await self._fail(attempt, error)]
        stale = await commit(self._database, attempts)
        reports = [await self._discard(each) if each in stale else each.report for each in attempts]
        return reports + await self._reflect([each for each in attempts if each not in stale])

    async def _reflect(self, stored: Sequence[Attempt]) -> list[Report]:
        due = [each for each in stored if reflection.is_due(each.draft.window.turns, each.read.settings.reflect_every)]
        if not due:
            return []
        wanted = await self._reflector.wanted_after(due[0].claim.lease.game, [each.draft.window for each in due])
        return [
            report
            for each in compress(due, wanted)
            for report in await self._reflector.reflect(
                each.claim.lease, each.draft.window, each.read, use_model=not each.report.fallback
            )
        ]

    async def _read(self, claims: Sequence[Claim], by_hand: bool) -> list[Attempt]:
        """Give back the groups that have nothing to compact yet."""
        game, groups, attempts = claims[0].lease.game, [(each.lease.npc, each.lease.server) for each in claims], []
        async with self._database.connection() as connection:
            found = await self.pending(connection, game, groups, self.summarizers.builtin.most_lines)
            for claim, pending in zip(claims, found, strict=True):
                read = pending if by_hand or pending.settings.compact_every else pending.to_redo()
                if read.lines and not by_hand and (wait_s := await self._rest_of_the_visit_s(connection, claim, read)):
                    await compaction.release_until(connection, claim.lease, wait_s)
                elif read.lines:
                    attempts.append(Attempt(claim, read, Meter(trace=[] if read.settings.trace else None)))
                else:
                    await compaction.release_idle(connection, claim.lease, read)
            waiting = await self._awaiting_purge(connection, game, attempts)
            for each in waiting:
                await compaction.release_for_retry(
                    connection, each.claim.lease, _wait_for_purge_s(each.read), failed=False
                )
        return [each for each in attempts if each not in waiting]

    async def _rest_of_the_visit_s(self, connection: Connection, claim: Claim, read: Pending) -> float:
        """Return how long a model may still wait for more lines. A `compact_every` that was set is followed instead.

        Ingest does not decide this, since only the worker's process knows which summarizer it has.
        """
        is_again = claim.failures or read.lines[0].turn <= read.redo_turn
        if not self.summarizers.chosen.uses_model or "compact_every" in read.settings.model_fields_set or is_again:
            return 0
        game, npc, server, _ = claim.lease
        group = await view_group(connection, game, npc, server)
        clock = await compaction.now_and_received(connection, game, npc, read.lines[-1].ref)
        return seconds_to_wait(read.lines, group.roster.members, group.stage.scene, *clock)

    async def _awaiting_purge(self, connection: Connection, game: str, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Find the attempts that a purge would spoil.

        Most games have too few purges for the question to be worth a statement.
        """
        by_model = self.summarizers.chosen.uses_model
        if not (asked := [each for each in attempts if by_model or each.read.settings.memory_span != "lasting"]):
            return []
        windows = [(each.claim.lease.npc, each.read.lines) for each in asked]
        return list(compress(asked, await awaiting_purge(connection, game, windows, by_model=by_model)))

    async def _discard(self, attempt: Attempt) -> Report:
        lease = attempt.claim.lease
        async with self._database.connection() as connection:
            if attempt.meter.calls:
                await compaction.discard(connection, lease.game, lease.npc, attempt.meter.tokens)
            await compaction.release_for_retry(connection, lease, _wait_for_purge_s(attempt.read), failed=False)
        return Discarded.of(attempt.report, attempt.meter, time.monotonic() - attempt.began)

    async def _fail(self, attempt: Attempt, error: SummarizerError) -> list[Report]:
        attempt.report.error = str(error)
        if began := bool(attempt.report.summarizer):
            log.warning("Compaction for %r failed, and will be tried again. %s", attempt.claim.lease.npc, error)
            async with self._database.transaction() as connection:
                await record_failure(connection, attempt)
        wait_s = self._backoff.wait_s(attempt.claim.failures, error.wait_s)
        await self._put_back([attempt.claim], wait_s, failed=True)
        return [attempt.report] if began else []

    async def _put_back(self, claims: Sequence[Claim], seconds: float, *, failed: bool = False) -> None:
        for claim in claims:
            async with self._database.connection() as connection:
                await compaction.release_for_retry(connection, claim.lease, seconds, failed=failed)


def _wait_for_purge_s(read: Pending) -> float:
    """Return how long to wait for a purge: longer for a long window, which costs more to read again."""
    return max(_AFTER_A_PURGE_S, len(read.lines) * _WAIT_FOR_A_LINE_S)


def _batches(claims: Sequence[Claim], most_lines: int) -> Iterator[list[Claim]]:
    """Group claims into batches of at most one full window's work, so that each ends well within its leases."""
    batch, room = list[Claim](), most_lines
    for claim in claims:
        if batch and claim.turns > room:
            yield batch
            batch, room = [], most_lines
        batch.append(claim)
        room -= claim.turns
    if batch:
        yield batch
