"""Commands for compaction and runs."""

from contextlib import AsyncExitStack
from datetime import UTC, datetime
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from regulars.bootstrap.compaction import build_summarizer
from regulars.cli.common import (
    AsJson,
    DataDir,
    DryRun,
    Game,
    Npc,
    Yes,
    checked,
    confirm,
    counted,
    print_json,
    printable,
    run,
    say,
)
from regulars.cli.listing import print_table
from regulars.errors import Problem
from regulars.memory.context.situation import Ask
from regulars.memory.notes.runs import RunTotals
from regulars.services.keys import DEFAULT_GAME
from regulars.services.notes import dry_run as dry_runs
from regulars.services.notes import runs as run_records
from regulars.services.notes.note_views import NoteView
from regulars.services.runtime import Runtime
from regulars.wire.fields import label

app = typer.Typer()

_LARGEST_ID = 2**63 - 1


@app.command(epilog="Example: regulars compact goldie --dry-run")
def compact(
    npc: Npc, dry_run: DryRun = False, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None
) -> None:
    """Turn an NPC's pending lines into notes now.

    A dry run shows the notes that would be added. With a model, it still spends tokens.
    """

    async def work(runtime: Runtime) -> dry_runs.Compacted:
        with Console(stderr=True).status("Compacting"):
            return await dry_runs.compact(runtime.database, runtime.compactor, game, npc, dry_run=dry_run)

    outcome = run(data_dir, work, game, npc)
    if as_json:
        print_json(outcome)
    else:
        for note in outcome.notes or ():
            say(_row(note))
        say(_sentence(outcome) + (" Nothing was stored." if dry_run else ""))
    if outcome.error:
        raise Problem("compaction_failed", f"A run failed, and its lines are still pending. {outcome.error}")


@app.command(epilog="Example: regulars runs goldie --failed")
def runs(
    npc: Annotated[str | None, typer.Argument(metavar="[NPC]", parser=checked(label), help="Only this NPC's.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only the runs that failed.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")] = 20,
    trace: Annotated[
        int | None, typer.Option(metavar="RUN", min=1, max=_LARGEST_ID, help="Print one run's model calls, as JSON.")
    ] = None,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """List compactions and reflections, newest first."""
    if trace is not None:
        story = run(data_dir, lambda runtime: run_records.story(runtime.database, game, trace), game)
        if story.trace is None:
            raise Problem("no_trace", f"Run {trace} has no trace. A model's calls are kept while `trace` is set.")
        return print_json(story)
    page = run(
        data_dir,
        lambda runtime: run_records.page(runtime.database, game, npc, limit, None, "failed" if failed else None),
        game,
        npc,
    )
    return print_json(page.runs) if as_json else _print_runs(page)


@app.command(epilog="Example: regulars rollback 412 --dry-run")
def rollback(
    id: Annotated[int, typer.Argument(metavar="RUN", min=1, max=_LARGEST_ID, help="As `regulars runs` lists it.")],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Undo a run, and the runs built on it. Their lines are pending again."""

    async def work(runtime: Runtime) -> run_records.RolledBack:
        if not (dry_run or yes):
            plan = await run_records.roll_back(runtime.database, game, id, dry_run=True)
            confirm(f"Undo {_undoing(plan)}?", yes)
        return await run_records.roll_back(runtime.database, game, id, dry_run=dry_run)

    undone = run(data_dir, work, game)
    if as_json:
        print_json(undone)
    elif dry_run:
        say(f"This would undo {_undoing(undone)}.")
    else:
        say(f"Undid {_undoing(undone)}. To compact them again now: regulars compact {undone.npc_id}")


@app.command(epilog="Example: regulars compare goldie --lines 200")
def compare(
    npc: Npc,
    server: Annotated[
        str | None, typer.Option(metavar="ID", parser=checked(label), help="The group. Default: the latest.")
    ] = None,
    lines: Annotated[int, typer.Option(min=1, max=dry_runs.MOST_LINES, help="How many of its last lines.")] = 100,
    max_chars: Annotated[int, typer.Option(min=200, max=100_000, help="The size of each context.")] = 4000,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Show what each summarizer makes of the same history, side by side.

    The lines are sent to the model, and tokens are spent. Nothing is stored.
    """

    async def work(runtime: Runtime) -> list[dry_runs.Side]:
        async with AsyncExitStack() as stack:
            both = [build_summarizer(stack, runtime.settings, name) for name in ("builtin", "model")]
            with Console(stderr=True).status("Summarizing"):
                return await dry_runs.compare(
                    runtime.database, runtime.screening, both, game, npc, server, lines, Ask(max_chars=max_chars)
                )

    sides = run(data_dir, work, game)
    if as_json:
        print_json(sides)
    else:
        table = Table(show_lines=True, expand=True)
        for heading in ("builtin", "model"):
            table.add_column(heading, ratio=1, overflow="fold")
        table.add_row(*(Text("\n".join(map(printable, side.context.split("\n")))) for side in sides))
        table.add_row(*(Text(_sentence(side.outcome)) for side in sides))
        Console().print(table)
    if errors := [side.outcome.error for side in sides if side.outcome.error]:
        raise Problem("compaction_failed", f"The model's side is incomplete. {errors[0]}")


def _print_runs(page: run_records.RunPage) -> None:
    rows = (
        (
            *(each.id, each.npc_id, f"{datetime.fromtimestamp(each.started, UTC):%m-%d %H:%M:%S}", each.status),
            *(each.summarizer, each.lines if each.kind == "compaction" else each.kind),
            *(f"{each.chars_before}>{each.chars_after}", f"+{each.notes_added} -{each.notes_superseded}"),
            *(f"{each.tokens:,}", f"{each.duration_ms:.0f}"),
        )
        for each in page.runs
    )
    print_table(("Run", "NPC", "UTC", "Status", "By", "Lines", "Chars", "Notes", "Tokens", "ms"), rows, "No runs yet.")
    for each in page.runs:
        if reason := each.error or each.fallback:
            say(f"Run {each.id} {'failed' if each.error else 'fell back on the built-in summarizer'}: {reason}")
        if each.notes_dropped:
            say(f"Run {each.id} dropped {counted(each.notes_dropped, 'note')} that held personal data.")


def _row(note: NoteView) -> str:
    about = f" {note.about.name}:" if note.about else ""
    return printable(f"[{note.kind}]{about} {note.text}" + (f" (says {note.told_by.name})" if note.told_by else ""))


def _sentence(outcome: RunTotals) -> str:
    if not outcome.lines:
        return "No lines were compacted." if outcome.error else "Nothing is pending."
    return (
        f"{counted(outcome.lines, 'line')} ({outcome.chars_before:,} characters) made "
        f"{counted(outcome.notes_added, 'note')} ({outcome.chars_after:,}) and superseded {outcome.notes_superseded}, "
        f"in {outcome.duration_ms / 1000:.2f} s, for {counted(outcome.tokens, 'token')}."
    ) + (f" The built-in summarizer stood in: {outcome.fallback}" if outcome.fallback else "")


def _undoing(undone: run_records.RolledBack) -> str:
    return (
        f"{counted(len(undone.runs), 'run')} of {undone.npc_id}: {counted(undone.notes_removed, 'note')} removed, "
        f"{counted(undone.lines_pending, 'line')} pending again"
    ) + (f", {counted(len(undone.notes_restored), 'earlier note')} in force again" if undone.notes_restored else "")
