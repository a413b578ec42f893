"""Listing runs, reading their traces, and rolling them back."""

from dataclasses import dataclass

from regulars.errors import Problem
from regulars.memory.notes.runs import RunStatus
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import rollback
from regulars.postgres.notes.runs import Run, Trace, find_run, latest_runs
from regulars.postgres.notes.shelves import notes_by_id
from regulars.services.notes.note_views import NoteView, view


@dataclass(frozen=True, slots=True)
class RunPage:
    runs: list[Run]
    next: int | None


@dataclass(frozen=True, slots=True)
class RunStory:
    run: Run
    notes: list[NoteView]
    trace: Trace | None


@dataclass(frozen=True, slots=True)
class RolledBack:
    npc_id: str
    runs: list[int]
    notes_removed: int
    lines_pending: int
    notes_restored: list[NoteView]  # Those that the removed notes had replaced, and that hold again.


async def page(
    database: Database, game: str, npc: str | None, limit: int, before: int | None, status: RunStatus | None
) -> RunPage:
    runs = await database.call(latest_runs, game, npc, limit=limit + 1, before=before, status=status)
    return RunPage(runs[:limit], runs[limit - 1].id if len(runs) > limit else None)


async def story(database: Database, game: str, id: int) -> RunStory:
    async with database.snapshot() as connection:
        run, trace = await _find(connection, game, id)
        notes = await notes_by_id(
            connection, game, run.npc_id, await rollback.notes_of_runs(connection, game, run.npc_id, [id])
        )
    return RunStory(run, [view(note) for note in notes], trace)


async def roll_back(database: Database, game: str, id: int, *, dry_run: bool = False) -> RolledBack:
    """Undo a run and those built on it. Their lines are pending until the group is next compacted."""

    async def work(connection: Connection) -> RolledBack:
        run, _ = await _find(connection, game, id)
        if run.status != "done":
            what = "failed" if run.status == "failed" else "has been rolled back"
            raise Problem("nothing_to_undo", f"Run {id} {what}, so there is nothing to undo.", 409)
        undone = await rollback.roll_back(connection, game, run.npc_id, id)
        if undone.lines_pruned:
            message = f"{undone.lines_pruned} lines behind these notes were pruned. Retire the wrong notes instead."
            raise Problem("lines_pruned", message, 409)
        restored = await notes_by_id(connection, game, run.npc_id, undone.restored)
        views = [view(note) for note in restored if note.ended is None]
        return RolledBack(run.npc_id, sorted(undone.runs), len(undone.notes), undone.lines, views)

    return await database.atomically(work, dry_run=dry_run)


async def _find(connection: Connection, game: str, id: int) -> tuple[Run, Trace | None]:
    if (found := await find_run(connection, game, id)) is None:
        raise Problem("unknown_run", f"There is no run {id}. `regulars runs` lists them.", 404)
    return found
