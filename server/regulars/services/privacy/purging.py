"""Carries out a purge: takes one player out of one NPC's notes, journal and groups, in short transactions.

Every step may be done twice, so a purge that is cut short simply starts again.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar

from regulars.memory.participants import as_participant
from regulars.memory.privacy.entries import Eraser, StoredEntry
from regulars.memory.privacy.mentions import Mentions
from regulars.memory.privacy.purge import SPANS_A_STEP, Purge, Span
from regulars.postgres.company.rumours import forget_rumours
from regulars.postgres.company.ties import forget_ties
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.rollback import notes_of_runs
from regulars.postgres.notes.shelves import notes_by_id
from regulars.postgres.privacy import erasure, journal, purges
from regulars.postgres.privacy import notes as note_store
from regulars.postgres.privacy.journal import StoredGroup
from regulars.postgres.privacy.purges import Forgetting
from regulars.postgres.records import records
from regulars.postgres.replies.history import forget_askers
from regulars.services.npcs import read_settings
from regulars.services.privacy.letta_erasure import forget_in_letta
from regulars.services.privacy.note_revision import NoteRevision
from regulars.services.privacy.receipts import Changes

LEASE_S = 60.0
NOTES_A_STEP = 100
PURGES_A_STEP, PURGES_TOGETHER = 60, 15
CONNECTIONS = 2  # Purges mostly wait for their statements.
_Step = Callable[[NoteRevision], Awaitable[None]]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Transact(Protocol):
    """Runs one step: in a transaction of its own, in one that is rolled back, or in the caller's."""

    async def __call__(self, work: Callable[[Connection], Awaitable[_Result]], /) -> _Result: ...


async def purge_next(database: Database) -> bool:
    """Carry out some purges that are due, and return whether there were any."""
    claimed = await database.call(purges.claim, LEASE_S, PURGES_A_STEP)
    by_game = (list(own) for _, own in groupby(claimed, attrgetter("game")))
    waiting, errors = deque(some for own in by_game for some in portions(own, PURGES_TOGETHER)), list[Exception]()

    async def work_off() -> None:
        while waiting:
            some = waiting.popleft()
            try:
                # One connection for all, since each new one is a wait behind the worker's slow jobs.
                async with database.connection() as connection:
                    await _carry_out_together(partial(database.atomically, on=connection), some, Changes())
            except Exception as error:  # One purge's fault must not stop the others.
                errors.append(error)
                waiting.extend(portions(some, 1) if len(some) > 1 else ())

    await asyncio.gather(*(work_off() for _ in range(CONNECTIONS)))
    if errors:
        raise errors[0]
    return bool(claimed)


async def purge_all_of(database: Database, game: str, npc: str) -> None:
    """Carry out all of an NPC's purges now, for work that cannot wait for a worker."""
    while True:
        waiting = await database.call(purges.of_npc, game, npc, NOTES_A_STEP)
        if not waiting:
            return
        for purge in waiting:
            await carry_out(database.atomically, purge, Changes())


async def finish_purges_of(database: Database, game: str, player: str) -> None:
    async with database.connection() as connection:
        npcs = await erasure.npcs_holding(connection, game, player)
        waiting = [purge for npc in npcs for purge in await purges.of_player(connection, game, npc, player)]
    for purge in waiting:
        await carry_out(database.atomically, purge, Changes())


async def carry_out(transact: Transact, purge: Purge, changes: Changes) -> None:
    await _carry_out_together(transact, [purge], changes)


async def _carry_out_together(transact: Transact, some: Sequence[Purge], changes: Changes) -> None:
    """Carry out purges of one game. Notes go first, while their lines can still tell whose words they hold."""
    works = [_Purging(purge, changes) for purge in some]

    async def locked(work: _Purging, step: _Step, connection: Connection) -> None:
        await step(await work.lock(connection))

    async def in_groups(steps: Sequence[tuple[_Purging, Sequence[str]]], connection: Connection) -> None:
        for work, servers in steps:
            await work.forget_in_groups(servers, connection)

    for work in works:
        for step in await transact(work.begin):
            await transact(partial(locked, work, step))
    on_servers = [(work, servers) for work in works for servers in portions(work.purge.servers, SPANS_A_STEP)]
    for steps in portions(on_servers, len(works)):
        await transact(partial(in_groups, steps))
    await transact(partial(_finish, works, changes))


async def _finish(works: Sequence["_Purging"], changes: Changes, connection: Connection) -> None:
    """Forget in the remaining tables. They seldom hold anything of a player, so each statement serves all purges."""
    some, game = [work.purge for work in works], works[0].purge.game
    for work in works:
        await note_store.leave_runs(connection, game, work.purge.npc, work.runs, work.purge.player)
    await note_store.drop_traces(connection, game, {purge.npc for purge in some})
    await forget_askers(connection, some)
    strangers = [(purge.npc, purge.player) for purge in some if purge.masks]
    await records.drop_witnesses(connection, game, strangers)
    # Until now a group listed them among its leavers, so a friend who left could still add to a tie.
    await forget_ties(connection, game, strangers)
    hearers = await forget_rumours(connection, game, [(purge.npc, purge.player) for purge in some])
    told = [
        Forgetting(npc, purge.player, purge.scope)
        for purge in some
        for npc in sorted({purge.npc, *hearers[purge.npc, purge.player]})
    ]
    changes.letta = await forget_in_letta(connection, game, told) | changes.letta
    await purges.finish(connection, some)
    changes.npcs.update(purge.npc for purge in some)


def portions(items: Sequence[_Item], size: int) -> Iterator[Sequence[_Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def mask_notes_of(revision: NoteRevision, edited: Sequence[StoredEntry], spared: Collection[str]) -> None:
    """Mask the name in the notes that cite these lines, which have had it masked."""
    if runs := {line.run for line in edited if line.run is not None}:
        where = revision.change.where
        notes, refs = await notes_by_id(*where, await notes_of_runs(*where, runs)), _refs(edited)
        await revision.mask(
            [note for note in notes if not refs.isdisjoint(note.sources)],
            lambda note: {*spared, *revision.eraser.names_of([note.subject])},
        )


async def change_groups(
    connection: Connection,
    game: str,
    npc: str,
    player: str,
    servers: Sequence[str],
    edit: Callable[[StoredGroup], bool],
) -> list[StoredGroup]:
    """Apply `edit`, which changes a group in place and returns whether it did.

    Only the servers of such groups are locked.
    """
    groups = await journal.groups(connection, game, npc, servers, player)
    if to_lock := [group.server for group in groups if edit(group)]:
        await journal.lock_servers(connection, game, to_lock)
        locked = await journal.groups(connection, game, npc, to_lock, player)
        await journal.store_groups(connection, game, npc, [group for group in locked if edit(group)])
    return groups


def mask_status(eraser: Eraser, group: StoredGroup, spared: Collection[str] = ()) -> bool:
    before = group.stage.status
    group.stage.status = eraser.masked_setting(before, spared)
    times = group.stage.status_at
    group.stage.status_at = {name: at for name, at in times.items() if not eraser.is_named_in(name, spared)}
    return bool(group.stage.status != before or group.stage.status_at != times)


@dataclass(slots=True)
class _Purging:
    purge: Purge
    changes: Changes
    eraser: Eraser = field(init=False)
    runs: dict[int, bool] = field(init=False)

    async def begin(self, connection: Connection) -> list[_Step]:
        """Return the steps for the notes and the journal. Those of a short history are done at once instead."""
        purge = self.purge
        game, npc, player = purge.game, purge.npc, purge.player
        self.eraser = Eraser(npc, player, None)
        if purge.masks:
            names = sorted({*purge.names, *await journal.names(connection, game, [npc], player)})
            # Save the names with the purge, since the entries that have them are about to be deleted.
            if names != sorted(purge.names):
                await purges.keep_names(connection, purge, names)
            self.eraser.mentions = Mentions(player, names)
            own_names = npc, (await read_settings(connection, game, npc)).name
            self.eraser.add_namesakes((as_participant(npc), name) for name in own_names)
        # Taking the lock waits for a run that is committing without having seen this purge. Later runs will see it.
        revision = await self.lock(connection)
        self.runs = await note_store.runs_involving(connection, game, npc, player)
        ids = await note_store.concerning(connection, game, npc, player, self._model_runs)
        in_notes: list[_Step] = [partial(self.forget_in_notes, some) for some in portions(ids, NOTES_A_STEP)]
        in_entries: list[_Step] = [partial(self.forget_in_entries, spans) for spans in purge.steps()]
        if len(in_notes) > 1 or len(in_entries) > 1:
            return in_notes + in_entries
        for step in in_notes + in_entries:
            await step(revision)
        return []

    async def forget_in_notes(self, ids: Sequence[int], revision: NoteRevision) -> None:
        notes = await notes_by_id(revision.change.connection, self.purge.game, self.purge.npc, ids)
        await revision.forget([note for note in notes if self.purge.covers(note)], self._model_runs)

    async def forget_in_entries(self, spans: Sequence[Span], revision: NoteRevision) -> None:
        purge, eraser, connection = self.purge, self.eraser, revision.change.connection
        found = await journal.entries_in(connection, purge.game, purge.npc, spans, purge.player)
        entries = [
            each for each in found if each.ref <= purge.last_ref and (purge.scope != "chat" or each.type == "chat")
        ]
        removed = [each for each in entries if eraser.removes(each)]
        staying = [each for each in entries if not eraser.removes(each)]
        eraser.add_namesakes((each.participant, each.body.get("name")) for each in staying)
        if naming := [each for each in staying if eraser.masked(each, ()) != each]:
            await revision.meet(id for each in naming for id in (*each.present, each.body.get("to")) if id)
        naming_refs = _refs(naming)
        changed = [
            (each, after)
            for each in staying
            if (each.ref in naming_refs or eraser.holds_id(each)) and (after := eraser.without_them(each)) != each
        ]
        edited = [after for each, after in changed if each.ref in naming_refs and after.body != each.body]
        await mask_notes_of(revision, edited, ())
        await journal.change_entries(connection, purge.game, purge.npc, removed, [after for _, after in changed])
        self.changes.lines_removed.update(each.ref for each in removed if each.is_line)
        self.changes.others_removed.update(each.ref for each in removed if not each.is_line)
        self.changes.entries_edited |= _refs(edited)

    async def forget_in_groups(self, servers: Sequence[str], connection: Connection) -> None:
        game, npc, player = self.purge.game, self.purge.npc, self.purge.player

        def edit(group: StoredGroup) -> bool:
            if group.has_returned:
                return False
            was_listed = group.roster.leavers.pop(player, None) is not None
            return mask_status(self.eraser, group) or was_listed

        groups = await change_groups(connection, game, npc, player, servers, edit)
        returned = {group.server for group in groups if group.has_returned}
        await journal.clear_arrivals(connection, game, npc, [each for each in servers if each not in returned], player)

    @property
    def _model_runs(self) -> set[int]:
        return {id for id, by_model in self.runs.items() if by_model}

    async def lock(self, connection: Connection) -> NoteRevision:
        return NoteRevision(await Change.begin(connection, self.purge.game, self.purge.npc), self.eraser, self.changes)


def _refs(entries: Sequence[StoredEntry]) -> set[int]:
    return {each.ref for each in entries}
