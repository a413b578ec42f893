"""Compaction: takes a group's pending lines, has them summarized, and stores the notes, all or nothing."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from regulars.backoff import Backoff
from regulars.errors import Problem
from regulars.memory.notes import reflection
from regulars.memory.notes.draft import Draft, Window
from regulars.memory.notes.personal import without_personal_data
from regulars.memory.notes.reconciling import concerns_of, most_notes, reconcile
from regulars.memory.notes.runs import Discarded, Report
from regulars.memory.notes.summarizing import Meter, Summarizer, SummarizerError, lines_before, next_window
from regulars.memory.participants import is_player
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import compaction
from regulars.postgres.notes.compaction import Claim, Pending
from regulars.postgres.notes.runs import add_run
from regulars.postgres.notes.shelves import Change, current_notes
from regulars.services.jobs import Check, Job
from regulars.services.keys import DEFAULT_GAME
from regulars.services.notes.reflect import Reflector
from regulars.services.notes.staleness import Stale, awaits_purge, check_window, unheard_by, with_parties
from regulars.services.notes.summarizer_check import check_summarizer
from regulars.services.notes.summarizing import Summarizers, names_in, notes_in_view

log = logging.getLogger(__name__)

LEASE_S = 15.0  # On top of the summarizer's own time.
_FIRST_RETRY_S, _LONGEST_RETRY_S = 2.0, 60.0
_POLL_S = 0.05
_CLAIMS_A_STEP = 12  # For the built-in summarizer, whose runs take milliseconds.
_AFTER_A_PURGE_S = 0.5


@dataclass(slots=True)
class _Attempt:
    claim: Claim
    read: Pending
    meter: Meter
    began: float = field(default_factory=time.monotonic)
    report: Report = field(default_factory=Report)
    window: Window | None = None


class Compactor:
    def __init__(
        self,
        database: Database,
        summarizers: Summarizers,
        *,
        lease_s: float = LEASE_S,
        first_retry_s: float = _FIRST_RETRY_S,
    ) -> None:
        self.summarizers = summarizers
        self.observers: list[Callable[[str, Report], None]] = []  # Called with the game, after each run.
        # Called with the game and NPC when compacting by hand, which must not wait for a worker.
        self.finish_purges: Callable[[str, str], Awaitable[None]] = lambda *_: asyncio.sleep(0)
        self._database = database
        self._reflector = Reflector(database, summarizers)
        self._lease_s = lease_s + summarizers.chosen.seconds
        self._backoff = Backoff(first_retry_s, _LONGEST_RETRY_S)

    def jobs(self) -> list[Job]:
        """A model's runs mostly wait. The built-in ones use the processor, so more would only slow the service."""
        return [Job("compaction", self.step, idle_s=0.5, copies=4 if self.summarizers.chosen.uses_model else 2)]

    async def checks(self, game: str = DEFAULT_GAME) -> list[Check]:
        return [await check_summarizer(self._database, self.summarizers, game)]

    async def step(self) -> bool:
        """Compacts one window each of the groups that have waited longest. Says whether there was any."""
        most = 1 if self.summarizers.chosen.uses_model else _CLAIMS_A_STEP
        async with self._database.connection() as connection:
            claims = deque(await compaction.claim_due(connection, self._lease_s, most))
        found, stop_at = bool(claims), time.monotonic() + self._lease_s / 3
        try:
            while claims:
                await self._run(claims.popleft(), by_hand=False)
                if time.monotonic() > stop_at:
                    break
        finally:  # After a fault, a slow run or a shutdown, the others need not wait out their leases.
            with suppress(Problem):
                for claim in claims:
                    await self._put_back(claim, 0)
        return found

    async def compact(self, game: str, npc: str) -> list[Report]:
        """Compacts all that is pending now, waiting for runs in flight. It stops at the first failure."""
        await self.finish_purges(game, npc)
        async with self._database.connection() as connection:
            goals = await compaction.groups_behind(connection, game, npc)
        reports: list[Report] = []
        while goals:
            claimed = False
            for server in goals:
                async with self._database.connection() as connection:
                    claim = await compaction.claim(connection, game, npc, server, self._lease_s)
                if claim:
                    claimed, made = True, await self._run(claim, by_hand=True)
                    reports += made
                    if made and made[0].error:
                        return reports
            await asyncio.sleep(0 if claimed else _POLL_S)
            await self.finish_purges(game, npc)
            async with self._database.connection() as connection:
                behind = await compaction.groups_behind(connection, game, npc)
            goals = {
                server: goal for server, goal in goals.items() if server in behind and behind[server][0] < goal.stop
            }
        return reports

    async def _run(self, claim: Claim, *, by_hand: bool) -> list[Report]:
        try:
            reports = await self._compact_window(claim, by_hand)
        except asyncio.CancelledError:  # Shutting down: another worker need not wait out the lease.
            with suppress(Problem, TimeoutError):
                await asyncio.wait_for(self._put_back(claim, 0), 2)
            raise
        for report in reports:
            for observer in self.observers:
                observer(claim.lease.game, report)
        return reports

    async def _compact_window(self, claim: Claim, by_hand: bool) -> list[Report]:
        game, npc, server, _ = lease = claim.lease
        async with self._database.connection() as connection:
            read = await compaction.pending(connection, game, npc, server, self.summarizers.builtin.most_lines)
            if not (by_hand or read.settings.compact_every):
                read = read.to_redo()
            if not read.lines:
                await compaction.release_idle(connection, lease, read)
                return []
            if self.summarizers.chosen.uses_model and await awaits_purge(connection, game, npc, read.lines):
                await compaction.release_for_retry(connection, lease, _AFTER_A_PURGE_S, failed=False)
                return []
        attempt = _Attempt(claim, read, Meter(trace=[] if read.settings.trace else None))
        try:
            draft = await self._draft(attempt, by_hand)
        except SummarizerError as error:
            return await self._fail(attempt, error)
        try:
            await self._database.atomically(lambda connection: self._commit(connection, attempt, draft))
        except Stale:
            return [await self._discard(attempt)]
        if not reflection.is_due(draft.window.turns, read.settings.reflect_every):
            return [attempt.report]
        reflected = await self._reflector.reflect(lease, draft.window, read, use_model=not attempt.report.fallback)
        return [attempt.report, *reflected]

    async def _draft(self, attempt: _Attempt, by_hand: bool) -> Draft:
        summarizers = self.summarizers
        if summarizers.chosen.uses_model:
            try:
                return await self._draft_by_model(attempt, by_hand)
            except SummarizerError as error:
                if (
                    not error.hopeless
                    and max(attempt.claim.failing_s, summarizers.breaker.open_s) < summarizers.fallback_s
                ):
                    raise
                attempt.report.fallback = str(error)
        return await self._draft_by(summarizers.builtin, attempt)

    async def _draft_by_model(self, attempt: _Attempt, by_hand: bool) -> Draft:
        breaker, (game, npc, *_) = self.summarizers.breaker, attempt.claim.lease
        async with self._database.connection() as connection:
            if not await self.summarizers.has_budget(connection, game):
                raise SummarizerError("Today's tokens are spent (REGULARS_SUMMARIZER_DAILY_TOKENS).", hopeless=True)
        if not (by_hand or breaker.allows()):
            raise SummarizerError("The model's service is down, and is being left to rest.")
        try:
            draft = await self._draft_by(self.summarizers.chosen, attempt, attempt.claim.failures)
        except SummarizerError as error:
            if error.outage:
                breaker.failed(error.wait_s)
            else:
                breaker.succeeded()
            raise
        except (TypeError, ValueError, LookupError, AttributeError) as error:  # Its text could quote chat.
            raise SummarizerError(f"The model's answer could not be read ({type(error).__name__}).") from None
        finally:
            if attempt.meter.tokens:
                async with self._database.connection() as connection:
                    await compaction.spend(connection, game, npc, attempt.meter.tokens)
        if attempt.meter.calls:
            breaker.succeeded()
        return draft

    async def _draft_by(self, summarizer: Summarizer, attempt: _Attempt, failures: int = 0) -> Draft:
        (game, npc, *_), settings = attempt.claim.lease, attempt.read.settings
        lines = next_window(attempt.read.lines, summarizer, failures)
        before = [] if summarizer.uses_model else lines_before(lines, attempt.read.before)
        async with self._database.connection() as connection:
            names = await names_in(connection, game, npc, settings, [*before, *lines])
            window = Window(npc, lines, names, before=before)
            if summarizer.uses_model:
                notes = await current_notes(connection, game, npc, window.names)
                window = replace(window, known=notes_in_view(window, settings, notes))
        attempt.window, draft = window, Draft(window)
        attempt.report.summarizer = summarizer.name
        attempt.report.count_lines(lines)
        await summarizer.compact(draft, attempt.meter)
        if settings.personal_data == "mask":
            draft.notes = without_personal_data(draft.notes)
        return draft

    async def _commit(self, connection: Connection, attempt: _Attempt, draft: Draft) -> None:
        lease, read, report = attempt.claim.lease, attempt.read, attempt.report
        change = await Change.begin(connection, lease.game, lease.npc, most_notes(draft), run=True)
        window, run = draft.window, change.run
        gone = await check_window(change, window, read.epoch)
        notes, asked_about = reconcile(draft, await change.notes_concerned(concerns_of(draft)))
        await change.strengthen(asked_about)
        notes = with_parties(unheard_by(gone, notes, window.names), [*window.before, *window.lines])
        if gone:
            attempt.meter.trace = None
        report.count_notes(await change.add(notes, run))
        await _record(connection, attempt, draft.window, run)
        subjects = {note.subject for note in notes if note.subject is not None}
        # While the model is failing, the rest of a backlog need not wait its minutes again.
        failing = report.fallback is not None
        if not await compaction.finish(connection, lease, run, read, draft.window.lines, subjects, failing=failing):
            raise Stale

    async def _discard(self, attempt: _Attempt) -> Report:
        lease = attempt.claim.lease
        async with self._database.connection() as connection:
            if attempt.meter.calls:
                await compaction.discard(connection, lease.game, lease.npc, attempt.meter.tokens)
            await compaction.release_for_retry(connection, lease, _AFTER_A_PURGE_S, failed=False)
        return Discarded.of(attempt.report, attempt.meter, time.monotonic() - attempt.began)

    async def _fail(self, attempt: _Attempt, error: SummarizerError) -> list[Report]:
        lease, window = attempt.claim.lease, attempt.window
        attempt.report.error = str(error)
        if window:
            log.warning("Compaction for %r failed, and will be tried again. %s", lease.npc, error)
            with suppress(Stale):  # Its trace may hold a player who has been forgotten since.
                async with self._database.transaction() as connection:
                    change = await Change.begin(connection, lease.game, lease.npc, run=True)
                    if not await check_window(change, window, attempt.read.epoch):
                        await _record(connection, attempt, window, change.run)
        wait_s = self._backoff.wait_s(attempt.claim.failures, error.wait_s)
        await self._put_back(attempt.claim, wait_s, failed=True)
        return [attempt.report] if window else []

    async def _put_back(self, claim: Claim, seconds: float, *, failed: bool = False) -> None:
        async with self._database.connection() as connection:
            await compaction.release_for_retry(connection, claim.lease, seconds, failed=failed)


async def _record(connection: Connection, attempt: _Attempt, window: Window, run: int) -> None:
    attempt.report.count_cost(attempt.meter, time.monotonic() - attempt.began)
    # A model's notes may draw on any line that it saw, so an erasure must know whose those were.
    by_model = attempt.meter.calls and not attempt.report.fallback
    involved = filter(is_player, window.involved if by_model else ())
    await add_run(
        connection, attempt.claim.lease, run, window.turns, list(involved), attempt.report, attempt.meter.trace
    )
