"""Commands that delete, rename and merge NPCs, and delete a game. They join the groups `npcs` and `games`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import (
    AsJson,
    DataDir,
    DryRun,
    Yes,
    as_typed,
    confirm,
    counted,
    id_argument,
    id_option,
    printable,
    warn,
)
from regulars.memory.npcs import MOST_DAYS
from regulars.services.admin import npc_jobs as service
from regulars.services.admin.npc_jobs import Affected

npc_commands, game_commands = Commands(), Commands()
# Not checked, so that an NPC that an earlier release stored as `..` can be renamed or deleted.
StoredNpc = Annotated[str, typer.Argument(metavar="NPC", parser=as_typed, help="The NPC's id.")]
Template = Annotated[str | None, id_option("NPC", "Only those that follow this NPC.", "--template")]


@npc_commands.command(epilog="Example: regulars npcs rename marla marla-the-smith --dry-run")
def rename(
    cli: Cli, npc: StoredNpc, to: Annotated[str, id_argument("NEW", "An id that no NPC has.")], dry_run: DryRun = False
) -> None:
    """Give an NPC another id. Change the id in your game too."""
    job = partial(service.rename_npc, npc=npc, to=to)
    _do(cli, job, ("rename", "Renamed", f"{npc} to {to}"), dry_run, True)


@npc_commands.command(epilog="Example: regulars npcs merge Marla marla --dry-run")
def merge(
    cli: Cli,
    npc: StoredNpc,
    into: Annotated[str, id_argument("INTO", "The NPC that stays. It keeps its own settings.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Where two records differ, keep the newest value.")
    ] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Move all that one NPC remembers into another, and delete the first."""
    job = partial(service.merge_npc, npc=npc, into=into, overwrite=overwrite)
    _do(cli, job, ("merge", "Merged", f"{npc} into {into}"), dry_run, yes)


@npc_commands.command("delete", epilog="Example: regulars npcs delete test-npc --dry-run")
def delete_npc(cli: Cli, npc: StoredNpc, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete an NPC with all that it remembers, for good."""
    job = partial(service.delete_npc, npc=npc)
    _do(cli, job, ("delete", "Deleted", f"the NPC {npc}"), dry_run, yes)


@npc_commands.command("prune", epilog="Example: regulars npcs prune --unused-for 180 --template pet")
def prune_spawned(
    cli: Cli,
    days: Annotated[float, typer.Option("--unused-for", metavar="DAYS", min=0, max=MOST_DAYS, help="How long.")],
    template: Template = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Delete spawned NPCs that no server uses, with all that they remember."""

    def prune(trial: bool) -> service.PrunedNpcs:
        return cli.call(service.prune_spawned, days, template, dry_run=trial)

    if not (dry_run or yes):
        confirm(f"Delete {counted(prune(True).deleted, 'spawned NPC')} for good?", yes)
    pruned = prune(dry_run)
    sentence = f"{'Would delete' if dry_run else 'Deleted'} {counted(pruned.deleted, 'spawned NPC')}."
    cli.show(pruned, sentence)


@game_commands.command("delete", epilog="Example: regulars games delete old-staging --dry-run")
def delete_game(
    game: Annotated[str, id_argument("GAME", "Any game but `default`.")],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Delete a game with its keys and all of its data, for good."""
    _do(Cli(as_json, game, data_dir), service.delete_game, ("delete", "Deleted", f"the game {game}"), dry_run, yes)


def _do(
    cli: Cli, job: Callable[..., Awaitable[Affected]], words: tuple[str, str, str], dry_run: bool, yes: bool
) -> None:
    verb, done, what = words

    def report(trial: bool) -> tuple[Affected, str]:
        held = cli.call(job, dry_run=trial)
        counts = [
            counted(held.entries, "entry", "entries"),
            counted(held.notes, "note"),
            counted(held.records, "record"),
        ]
        for conflict in () if cli.as_json and trial == dry_run else held.conflicts:
            warn(conflict)
        return held, f"{f'Would {verb}' if trial else done} {what}: {', '.join(counts)}."

    if not (dry_run or yes):
        confirm(f"{report(True)[1]} This cannot be undone. Go ahead?", yes)
    held, sentence = report(dry_run)
    cli.show(held, printable(sentence))
