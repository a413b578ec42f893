"""Reflection: rolls up and trims the shelves that have grown, as a run of its own."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from regulars.memory.notes import reflection
from regulars.memory.notes.draft import Window
from regulars.memory.notes.note import Note
from regulars.memory.notes.runs import Discarded, Report
from regulars.memory.notes.summarizing import Meter, SummarizerError
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import compaction
from regulars.postgres.notes.changes import Change, Shelving
from regulars.postgres.notes.compaction import Lease, Pending
from regulars.postgres.notes.runs import NewRun, add_runs
from regulars.postgres.notes.shelves import notes_by_id, shelves_needing_reflection
from regulars.postgres.personal_data import masked_notes
from regulars.services.notes.staleness import Stale, check_notes, unheard_by
from regulars.services.notes.summarizing import Summarizers

_MOST_MODEL_CALLS = 3


@dataclass(frozen=True, slots=True)
class _Reflection:
    notes: Mapping[int, Note]
    summaries: Sequence[Shelving]

    @property
    def parts(self) -> list[Note]:
        """Return the notes that the summaries were made from."""
        return [self.notes[id] for id in sorted({id for each in self.summaries for id in each.note.inherits})]

    def unheard_by(self, gone: set[str]) -> "_Reflection":
        notes = unheard_by(gone, (each.note for each in self.summaries), {})
        return _Reflection(
            self.notes, [each._replace(note=note) for each, note in zip(self.summaries, notes, strict=True)]
        )


class Reflector:
    def __init__(self, database: Database, summarizers: Summarizers) -> None:
        self._database, self._summarizers = database, summarizers

    async def wanted_after(self, game: str, windows: Sequence[Window]) -> list[bool]:
        """Tell whether any of each window's audience needs it. Most do not, so one look serves all."""
        wanted = [(each.npc, _audience(each)) for each in windows]
        async with self._database.connection() as connection:
            full = await shelves_needing_reflection(connection, game, wanted)
        return [any((npc, id) in full for id in audience) for npc, audience in wanted]

    async def reflect(self, lease: Lease, window: Window, read: Pending, *, use_model: bool) -> list[Report]:
        """Reflect for those of the window's audience who need it. Return no report if nothing changed."""
        game, npc, began = lease.game, lease.npc, time.monotonic()
        async with self._database.connection() as connection:
            shelves = await _full_shelves(connection, game, npc, _audience(window))
            if not shelves:
                return []
            notes = await notes_by_id(connection, game, npc, (id for shelf in shelves.values() for id in shelf))
            notes = await masked_notes(connection, game, npc, notes)
            use_model = use_model and self._summarizers.chosen.uses_model
            use_model = use_model and await self._summarizers.has_budget(connection, game)
        meter = Meter(trace=[] if read.settings.trace else None)
        report = Report(
            kind="reflection", summarizer=(self._summarizers.chosen if use_model else self._summarizers.builtin).name
        )
        plan = await self._plan(shelves, {note.id: note for note in notes}, meter, report, use_model)

        async def commit(connection: Connection) -> list[Report]:
            change = await Change.begin(connection, game, npc, len(plan.summaries), run=True)
            run = change.run
            gone = await check_notes(change, plan.parts)
            if gone:
                meter.trace = None
            if not await _apply(change, plan.unheard_by(gone), [id for id in shelves if id not in gone], run, report):
                return []
            report.count_cost(meter, time.monotonic() - began)
            await add_runs(connection, [NewRun(lease, run, window.turns, (), report, meter.trace)])
            return [report]

        if meter.tokens:
            async with self._database.connection() as connection:
                await compaction.spend(connection, game, npc, meter.tokens)
        try:
            return await self._database.atomically(commit)
        except Stale:
            if meter.calls:
                async with self._database.connection() as connection:
                    await compaction.discard(connection, game, npc, meter.tokens)
            return [Discarded.of(report, meter, time.monotonic() - began)]

    async def _plan(
        self, shelves: Mapping[str, list[int]], notes: dict[int, Note], meter: Meter, report: Report, use_model: bool
    ) -> _Reflection:
        """Plan the summaries. Those who heard the same scenes share one summary of them."""
        sharing: dict[tuple[int, ...], list[str]] = {}
        for holder, shelf in shelves.items():
            for parts in reflection.to_roll_up(holder, (notes[id] for id in shelf if id in notes)):
                sharing.setdefault(tuple(part.id for part in parts), []).append(holder)
        summaries = []
        for ids, holders in sorted(sharing.items(), key=lambda each: -len(each[1])):
            by_model = use_model and report.fallback is None and meter.calls < _MOST_MODEL_CALLS
            summaries.append(Shelving(await self._roll_up([notes[id] for id in ids], meter, report, by_model), holders))
        return _Reflection(notes, summaries)

    async def _roll_up(self, parts: Sequence[Note], meter: Meter, report: Report, by_model: bool) -> Note:
        try:
            if by_model:
                return await self._summarizers.chosen.roll_up(parts, meter)
        except SummarizerError as error:  # The originals are kept, so there is nothing to gain by waiting.
            report.fallback = str(error)
        return await self._summarizers.builtin.roll_up(parts, meter)


def _audience(window: Window) -> frozenset[str]:
    return frozenset[str]().union(*{line.hearing.audience for line in window.lines})


async def _full_shelves(connection: Connection, game: str, npc: str, holders: Iterable[str]) -> dict[str, list[int]]:
    found = await shelves_needing_reflection(connection, game, [(npc, holders)])
    return {holder: ids for (_, holder), ids in found.items()}


async def _apply(change: Change, plan: _Reflection, holders: Sequence[str], run: int, report: Report) -> bool:
    """Store a reflection, reading the shelves again first, since another server's run may have changed them."""
    found = await _full_shelves(*change.where, holders)
    shelves = {holder: {id: plan.notes[id] for id in ids if id in plan.notes} for holder, ids in found.items()}
    before = {id: note for shelf in shelves.values() for id, note in shelf.items()}
    summaries = change.numbered([each.note for each in plan.summaries], run)
    for summary, planned in zip(summaries, plan.summaries, strict=True):
        for shelf in (shelves[holder] for holder in planned.holders if holder in shelves):
            if shelf.keys() >= set(summary.inherits):
                for id in summary.inherits:
                    del shelf[id]
                shelf[summary.id] = summary
    for shelf in shelves.values():
        for note in reflection.overflow(list(shelf.values())):
            del shelf[note.id]
    gone = {
        holder: {id for id in found[holder] if id in plan.notes} - shelf.keys() for holder, shelf in shelves.items()
    }
    shelvings = [Shelving(each, [holder for holder in shelves if each.id in shelves[holder]]) for each in summaries]
    added = [each.note for each in shelvings if each.holders]
    await change.insert(added, shelvings)
    await change.unshelve(gone)
    after = {id: note for shelf in shelves.values() for id, note in shelf.items()}
    report.chars_before, report.chars_after = (
        sum(len(note.text) for note in each.values()) for each in (before, after)
    )
    report.notes_added = len(added)
    return any(gone.values())
