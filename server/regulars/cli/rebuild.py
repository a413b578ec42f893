"""`regulars rebuild`."""

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, Npc, Yes, confirm, counted
from regulars.cli.progress import progress_bar
from regulars.services.admin import rebuild as rebuilds
from regulars.services.runtime import Runtime

app = Commands()


@app.command(epilog="Example: regulars rebuild goldie --dry-run")
def rebuild(cli: Cli, npc: Npc, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Make an NPC's notes afresh from its journal.

    What admins wrote, corrected, pinned or retired stays. The game can go on meanwhile. If it is interrupted, run it
    again and it goes on from where it was. With a model as the summarizer, it spends tokens.
    """

    async def work(runtime: Runtime) -> rebuilds.Rebuilt:
        plan = await rebuilds.plan(runtime, cli.game, npc)
        if dry_run:
            return plan
        summarizer = runtime.compactor.summarizers.chosen.name
        confirm(f"Make the notes of {counted(plan.lines, 'line')} afresh, with the summarizer {summarizer}?", yes)
        with progress_bar("Rebuilding", plan.lines) as advance:
            return await rebuilds.rebuild(runtime, cli.game, npc, advance)

    done = cli.needing(npc).run(work)
    lines = counted(done.lines, "line") + (", the rest of an interrupted rebuild" if done.resumed else "")
    read = f"Read {lines}: {counted(done.notes_removed, 'note')} removed, {done.notes_added} made."
    cli.show(done, f"This would read {lines}." if dry_run else read)
