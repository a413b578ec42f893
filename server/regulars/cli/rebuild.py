"""`regulars rebuild`."""

import typer

from regulars.cli.common import AsJson, DataDir, DryRun, Game, Npc, Yes, confirm, counted, print_json, run, say
from regulars.cli.progress import progress_bar
from regulars.services.admin import rebuild as rebuilds
from regulars.services.keys import DEFAULT_GAME
from regulars.services.runtime import Runtime

app = typer.Typer()


@app.command(epilog="Example: regulars rebuild goldie --dry-run")
def rebuild(
    npc: Npc,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Make an NPC's notes afresh from its journal.

    What admins wrote, corrected, pinned or retired stays. The game can go on meanwhile. If it is interrupted, run it
    again and it goes on from where it was. With a model as the summarizer, it spends tokens.
    """

    async def work(runtime: Runtime) -> rebuilds.Rebuilt:
        plan = await rebuilds.plan(runtime, game, npc)
        if dry_run:
            return plan
        summarizer = runtime.compactor.summarizers.chosen.name
        confirm(f"Make the notes of {counted(plan.lines, 'line')} afresh, with the summarizer {summarizer}?", yes)
        with progress_bar("Rebuilding", plan.lines) as advance:
            return await rebuilds.rebuild(runtime, game, npc, advance)

    done = run(data_dir, work, game, npc)
    lines = counted(done.lines, "line") + (", the rest of an interrupted rebuild" if done.resumed else "")
    if as_json:
        print_json(done)
    elif dry_run:
        say(f"This would read {lines}.")
    else:
        say(f"Read {lines}: {counted(done.notes_removed, 'note')} removed, {done.notes_added} made.")
