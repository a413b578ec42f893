"""Stores what runs have drafted, each all or nothing. Runs that cannot affect each other share a transaction."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from regulars.memory.notes.draft import Draft
from regulars.memory.notes.note import Note
from regulars.memory.notes.reconciling import Sought, most_notes, reconcile, sought_for
from regulars.memory.notes.runs import Report
from regulars.memory.notes.summarizing import Meter
from regulars.memory.participants import is_player
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import compaction
from regulars.postgres.notes.changes import Change, add_together
from regulars.postgres.notes.compaction import Claim, Finished, Pending
from regulars.postgres.notes.runs import NewRun, add_runs
from regulars.postgres.notes.shelves import notes_sought
from regulars.services.notes.staleness import Stale, WindowCheck, check_windows, unheard_by, with_parties


@dataclass(eq=False)
class Attempt:
    """A run, from its claim until it is stored."""

    claim: Claim
    read: Pending
    meter: Meter
    began: float = field(default_factory=time.monotonic)
    report: Report = field(default_factory=Report)
    draft: Draft = field(init=False)  # Set when a summarizer begins.

    @cached_property
    def sought(self) -> Sought:
        return sought_for(self.draft)

    @property
    def shelves(self) -> set[tuple[str, str | None]]:
        """Return the NPC with each subject whose notes the run may read or end. Scenes affect only their group."""
        subjects = {note.subject for note in self.draft.notes if note.kind != "scene"} | self.sought.people
        return {(self.claim.lease.npc, subject) for subject in subjects}

    def as_run(self, id: int) -> NewRun:
        self.report.count_cost(self.meter, time.monotonic() - self.began)
        # A model's notes may draw on any line that it saw, so an erasure must know whose those were.
        by_model, window = self.meter.calls and not self.report.fallback, self.draft.window
        involved = list(filter(is_player, window.involved if by_model else ()))
        return NewRun(self.claim.lease, id, window.turns, involved, self.report, self.meter.trace)


async def commit(database: Database, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Store one game's runs. Return those that were stale, and so stored nothing."""
    waiting, stale, alone = list(attempts), list[Attempt](), False
    while waiting:
        together = waiting[:1] if alone else _independent(waiting)
        try:
            stored = await database.atomically(partial(_store, together))
        except Stale:  # A lease has run out, which shows only at the end.
            stored, alone = dict.fromkeys(together, False) if len(together) == 1 else {}, True
        stale += (each for each, is_stored in stored.items() if not is_stored)
        waiting = [each for each in waiting if each not in stored]
    return stale


async def record_failure(connection: Connection, attempt: Attempt) -> None:
    """Record a failed run, unless its trace may hold a player who has been forgotten since."""
    lease = attempt.claim.lease
    change = await Change.begin(connection, lease.game, lease.npc, run=True)
    if await check_windows([WindowCheck(change, attempt.draft.window, attempt.read.epoch)]) == [set()]:
        await add_runs(connection, [attempt.as_run(change.run)])


def _independent(attempts: Sequence[Attempt]) -> list[Attempt]:
    together, taken = [], set[tuple[str, str | None]]()
    for attempt in attempts:
        if taken.isdisjoint(shelves := attempt.shelves):
            together.append(attempt)
        taken |= shelves
    return together


async def _store(attempts: Sequence[Attempt], connection: Connection) -> dict[Attempt, bool]:
    """Store runs, and tell for each whether it was stored or stale. Skip those whose NPC is locked."""
    game = attempts[0].claim.lease.game
    begun = await Change.begin_runs(
        connection, game, [(each.claim.lease.npc, most_notes(each.draft)) for each in attempts]
    )
    changes = {attempt: change for attempt, change in zip(attempts, begun, strict=True) if change}
    notes = await _reconciled(connection, game, changes)
    if notes:
        settlements = await add_together([(changes[each], own) for each, own in notes.items()])
        for attempt, settled in zip(notes, settlements, strict=True):
            attempt.report.count_notes(settled)
        await add_runs(connection, [each.as_run(changes[each].run) for each in notes])
        if not await compaction.finish(connection, [_finished(each, changes[each], notes[each]) for each in notes]):
            raise Stale
    return {each: each in notes for each in changes}


async def _reconciled(connection: Connection, game: str, changes: dict[Attempt, Change]) -> dict[Attempt, list[Note]]:
    """Return the notes to store for each run that is not stale."""
    checks = [WindowCheck(change, each.draft.window, each.read.epoch) for each, change in changes.items()]
    forgotten = await check_windows(checks)
    current = await notes_sought(connection, game, [(change.npc, each.sought) for each, change in changes.items()])
    found = {}
    for (attempt, change), gone, stored in zip(changes.items(), forgotten, current, strict=True):
        if gone is None:
            continue
        window, (notes, asked_about) = attempt.draft.window, reconcile(attempt.draft, stored)
        try:
            found[attempt] = with_parties(unheard_by(gone, notes, window.names), [*window.before, *window.lines])
        except Stale:
            continue
        await change.strengthen(asked_about)
        if gone:
            attempt.meter.trace = None
    return found


def _finished(attempt: Attempt, change: Change, notes: Sequence[Note]) -> Finished:
    subjects = {note.subject for note in notes if note.subject is not None}
    # While the model is failing, the rest of a backlog need not wait its minutes again.
    failing = attempt.report.fallback is not None
    return Finished(attempt.claim.lease, change.run, attempt.read, attempt.draft.window.lines, subjects, failing)
