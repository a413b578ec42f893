"""Commands for compaction and runs."""

from contextlib import AsyncExitStack
from datetime import UTC, datetime
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from regulars.bootstrap.compaction import build_summarizer
from regulars.cli.commands import Cli, Commands
from regulars.cli.common import (
    LARGEST_ID,
    DryRun,
    Npc,
    Yes,
    confirm,
    counted,
    id_argument,
    id_option,
    number_argument,
    print_json,
    printable,
    say,
)
from regulars.cli.listing import table
from regulars.errors import Problem
from regulars.memory.context.situation import Ask
from regulars.memory.notes.runs import RunTotals
from regulars.services.notes import dry_run as dry_runs
from regulars.services.notes import runs as run_records
from regulars.services.notes.note_views import NoteView
from regulars.services.runtime import Runtime

app = Commands()


@app.command(epilog="Example: regulars compact goldie --dry-run")
def compact(cli: Cli, npc: Npc, dry_run: DryRun = False) -> None:
    """Turn an NPC's pending lines into notes now.

    A dry run shows the notes that would be added. With a model, it still spends tokens.
    """

    async def work(runtime: Runtime) -> dry_runs.Compacted:
        with Console(stderr=True).status("Compacting"):
            return await dry_runs.compact(runtime.database, runtime.compactor, cli.game, npc, dry_run=dry_run)

    outcome = cli.needing(npc).run(work)
    cli.show(outcome, *map(_row, outcome.notes or ()), _sentence(outcome) + (" Nothing was stored." if dry_run else ""))
    if outcome.error:
        raise Problem("compaction_failed", f"A run failed, and its lines are still pending. {outcome.error}")


@app.command(epilog="Example: regulars runs goldie --failed")
def runs(
    cli: Cli,
    npc: Annotated[str | None, id_argument("[NPC]", "Only this NPC's.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only the runs that failed.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")] = 20,
    trace: Annotated[
        int | None, typer.Option(metavar="RUN", min=1, max=LARGEST_ID, help="Print one run's model calls, as JSON.")
    ] = None,
) -> None:
    """List compactions and reflections, newest first."""
    if trace is not None:
        story = cli.call(run_records.story, trace)
        if story.trace is None:
            raise Problem("no_trace", f"Run {trace} has no trace. A model's calls are kept while `trace` is set.")
        return print_json(story)
    page = cli.needing(npc).call(run_records.page, npc, limit, None, "failed" if failed else None)
    return print_json(page.runs) if cli.as_json else _print_runs(page)


@app.command(epilog="Example: regulars rollback 412 --dry-run")
def rollback(
    cli: Cli,
    id: Annotated[int, number_argument("RUN", "As `regulars runs` lists it.")],
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Undo a run, and the runs built on it. Their lines are pending again."""

    async def work(runtime: Runtime) -> run_records.RolledBack:
        if not (dry_run or yes):
            plan = await run_records.roll_back(runtime.database, cli.game, id, dry_run=True)
            confirm(f"Undo {_undoing(plan)}?", yes)
        return await run_records.roll_back(runtime.database, cli.game, id, dry_run=dry_run)

    undone = cli.run(work)
    done = f"Undid {_undoing(undone)}. To compact them again now: regulars compact {undone.npc_id}"
    cli.show(undone, f"This would undo {_undoing(undone)}." if dry_run else done)


@app.command(epilog="Example: regulars compare goldie --lines 200")
def compare(
    cli: Cli,
    npc: Npc,
    server: Annotated[str | None, id_option("ID", "The group. Default: the latest.")] = None,
    lines: Annotated[int, typer.Option(min=1, max=dry_runs.MOST_LINES, help="How many of its last lines.")] = 100,
    max_chars: Annotated[int, typer.Option(min=200, max=100_000, help="The size of each context.")] = 4000,
) -> None:
    """Show what each summarizer makes of the same history, side by side.

    The lines are sent to the model, and tokens are spent. Nothing is stored.
    """

    async def work(runtime: Runtime) -> list[dry_runs.Side]:
        async with AsyncExitStack() as stack:
            both = [build_summarizer(stack, runtime.settings, name) for name in ("builtin", "model")]
            with Console(stderr=True).status("Summarizing"):
                return await dry_runs.compare(
                    runtime.database, runtime.screening, both, cli.game, npc, server, lines, Ask(max_chars=max_chars)
                )

    sides = cli.run(work)
    if cli.as_json:
        print_json(sides)
    else:
        grid = Table(show_lines=True, expand=True)
        for heading in ("builtin", "model"):
            grid.add_column(heading, ratio=1, overflow="fold")
        grid.add_row(*(Text("\n".join(map(printable, side.context.split("\n")))) for side in sides))
        grid.add_row(*(Text(_sentence(side.outcome)) for side in sides))
        Console().print(grid)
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
    say(table(("Run", "NPC", "UTC", "Status", "By", "Lines", "Chars", "Notes", "Tokens", "ms"), rows, "No runs yet."))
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
