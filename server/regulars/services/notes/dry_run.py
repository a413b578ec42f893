"""Summarizing that stores nothing: a dry run of what is pending, or two summarizers on the same history."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from regulars.errors import Problem
from regulars.memory.audience import Listeners
from regulars.memory.context.briefing import Material, build_context
from regulars.memory.context.situation import Ask, Situation, Visitor
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Draft, Window
from regulars.memory.notes.note import Note
from regulars.memory.notes.personal import screened_once
from regulars.memory.notes.reconciling import reconcile
from regulars.memory.notes.runs import Report, RunTotals
from regulars.memory.notes.summarizing import Meter, Summarizer, SummarizerError, next_window
from regulars.memory.notes.whispers import settle_apart
from regulars.memory.npcs import NpcSettings
from regulars.postgres.database import Database
from regulars.postgres.groups import find_people, view_group
from regulars.postgres.notes import compaction, history
from regulars.postgres.notes.shelves import current_notes
from regulars.services.notes.compact import Compactor
from regulars.services.notes.note_views import NoteView, view
from regulars.services.notes.summarizing import names_in, notes_in_view
from regulars.services.screening.screening import Screening

MOST_LINES = 1000
_UNSTORED = 2**62  # Above any real id, as a new note's would be.
_LAST_LINES = 5


@dataclass(slots=True)
class Compacted(RunTotals):
    notes: list[NoteView] | None = None  # Those that a dry run would add.


@dataclass(frozen=True, slots=True)
class Side:
    summarizer: str
    outcome: RunTotals
    context: str


@dataclass(slots=True)
class _NotesInMemory:
    """An NPC's notes, in memory."""

    npc: str
    settings: NpcSettings
    summarizer: Summarizer
    notes: dict[int, Note]

    async def play(self, lines: Sequence[Line], names: dict[str, str]) -> list[Report]:
        reports: list[Report] = []
        masks = self.settings.personal_data == "mask"
        while lines and not (reports and reports[-1].error):
            window = Window(self.npc, next_window(lines, self.summarizer), names, masks=masks)
            reports.append(await self._run(window))
            taken = {line.ref for line in window.lines}
            lines = [line for line in lines if line.ref not in taken]
        return reports

    async def _run(self, window: Window) -> Report:
        began, meter, report = time.monotonic(), Meter(), Report(summarizer=self.summarizer.name)
        draft = Draft(replace(window, known=notes_in_view(window, self.settings, self.notes.values())))
        report.count_lines(window.lines)
        try:
            await self.summarizer.compact(draft, meter)
        except SummarizerError as error:
            report.error = str(error)
        else:
            if window.masks:
                draft.notes = screened_once(draft.notes)
            notes, _ = reconcile(draft, [note for note in self.notes.values() if note.ended is None])
            ids = itertools.count(_UNSTORED + len(self.notes))
            settled = settle_apart([*self.notes.values()], [replace(note, id=next(ids), run=0) for note in notes])
            self.notes |= {note.id: note for note in (*settled.new, *settled.ended)}
            report.count_notes(settled)
        report.count_cost(meter, time.monotonic() - began)
        return report


async def compact(database: Database, compactor: Compactor, game: str, npc: str, *, dry_run: bool) -> Compacted:
    if dry_run:
        return await _dry_run(database, compactor, game, npc)
    return Compacted.of(await compactor.compact(game, npc))


async def _dry_run(database: Database, compactor: Compactor, game: str, npc: str) -> Compacted:
    """Return the notes that compacting would add, from up to `MOST_LINES` pending lines."""
    stage = _NotesInMemory(npc, NpcSettings(), compactor.summarizers.chosen, {})
    reports, room = list[Report](), MOST_LINES
    servers = await database.call(compaction.groups_behind, game, npc)
    for server in servers:
        async with database.connection() as connection:
            (read,) = await compactor.pending(connection, game, [(npc, server)], room)
            (names,) = await names_in(connection, game, [(npc, read.settings, read.lines)])
            stage.notes = {note.id: note for note in await current_notes(connection, game, npc, names)} | stage.notes
        stage.settings, room = read.settings, room - len(read.lines)
        reports += await stage.play(read.lines, names)
        if not room or any(report.error for report in reports):
            break
    new = (note for note in stage.notes.values() if note.id >= _UNSTORED and note.ended is None)
    return replace(Compacted.of(reports), notes=[view(replace(note, id=0, run=None, inherits=())) for note in new])


async def compare(
    database: Database,
    screening: Screening,
    summarizers: Sequence[Summarizer],
    game: str,
    npc: str,
    server: str | None,
    count: int,
    ask: Ask,
) -> list[Side]:
    """Run each summarizer on the same lines, starting from no notes.

    The contexts are for those who heard the last line.
    """
    async with database.snapshot() as connection:
        lines = await history.latest_lines(connection, screening.lines, game, npc, server, count)
        if not lines:
            raise Problem("no_history", f"{npc} has heard no lines there, so there is nothing to compare.", 404)
        group = await view_group(connection, game, npc, lines[0].server)
        (names,) = await names_in(connection, game, [(npc, group.settings, lines)])
        people = await find_people(connection, game, npc, sorted(lines[-1].hearing.audience))
    await screening.add_vectors(lines)
    listeners, visitors = Listeners.of(people, group.settings.discretion), [Visitor(each) for each in people.values()]
    situation = Situation(npc, group.settings.name or npc, listeners, lines[-1].at, visitors, group.stage.status)
    sides = []
    for summarizer in summarizers:
        stage = _NotesInMemory(npc, group.settings, summarizer, {})
        outcome = RunTotals.of(await stage.play(lines, names))
        talk = [replace(line, compacted=True) for line in lines[-_LAST_LINES:]]
        context = build_context(situation, Material(notes=list(stage.notes.values()), talk=talk), ask)
        sides.append(Side(summarizer.name, outcome, context.text))
    return sides
