"""Commands that teach lore to one NPC, or to all of a game's."""

from pathlib import Path
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import (
    DryRun,
    Encoding,
    Npc,
    Yes,
    as_typed,
    confirm,
    counted,
    id_argument,
    id_option,
    warn,
    warn_of_similar_ids,
)
from regulars.cli.listing import table
from regulars.files.text import TextFile
from regulars.services.notes import teaching
from regulars.services.npcs import has_npc
from regulars.services.records import lore
from regulars.services.records.lore import Taught
from regulars.services.runtime import Runtime
from regulars.wire.fields import LONGEST_ID

app = Commands()
shared = app.group("lore", "The lore that every NPC of a game knows, those to come included.")

LoreFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="Text, Markdown, a SillyTavern lorebook or character card, or a Letta .af."),
]
Circle = Annotated[str | None, id_option("NAME", "Only the NPCs of this circle.", "--circle")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Retire what an earlier file of this name said and this one does not.")
]


@app.command(epilog="Example: regulars teach goldie harbour.md")
def teach(
    cli: Cli, npc: Npc, file: LoreFile, replace: Replace = False, encoding: Encoding = None, dry_run: DryRun = False
) -> None:
    """Give an NPC lore, which it may tell anyone. A character card also gives it a name and a persona."""
    _teach(cli, npc, file, replace, encoding, dry_run)


@shared.command("list", epilog="Example: regulars lore")
def list_lore(cli: Cli) -> None:
    """List the files that every NPC has been taught."""
    found = cli.call(lore.list_lore)
    rows = [(each.title, len(each.passages), each.circle) for each in found.lore]
    cli.show(found, table(("Title", "Passages", "Circle"), rows, "None yet. Add some with: regulars lore teach FILE"))


@shared.command("teach", epilog="Example: regulars lore teach world.md")
def teach_every_npc(
    cli: Cli,
    file: LoreFile,
    circle: Circle = None,
    replace: Replace = False,
    encoding: Encoding = None,
    dry_run: DryRun = False,
) -> None:
    """Teach a file to every NPC at once."""
    _teach(cli, None, file, replace, encoding, dry_run, circle or "")


@shared.command("remove", epilog="Example: regulars lore remove world.md")
def remove_lore(
    cli: Cli,
    title: Annotated[str, id_argument("TITLE", "As `regulars lore` shows it.")],
    circle: Circle = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Take back what every NPC was taught from one file."""
    confirm(f"Remove the lore of {title} from {circle or 'every NPC'}?", yes or dry_run)
    removed = cli.call(lore.remove_lore, title, circle or "", dry_run=dry_run)
    cli.show(
        removed, f"{'Would remove' if dry_run else 'Removed'} {counted(len(removed.passages), 'passage')} of {title}."
    )


def _teach(
    cli: Cli, npc: str | None, file: Path, replacing: bool, encoding: str | None, dry_run: bool, circle: str = ""
) -> None:
    """Teach a file to one NPC, or with `npc` None to every NPC of the game."""
    source, title = TextFile.at(file, encoding), as_typed(file.name)[:LONGEST_ID]

    async def work(runtime: Runtime) -> Taught:
        is_new = npc is not None and not await has_npc(runtime.database, cli.game, npc)
        taught = await teaching.teach(
            runtime.database, cli.game, npc, source, title, replacing=replacing, dry_run=dry_run, circle=circle
        )
        if is_new:
            warn(f"{npc} is a new NPC in the game {cli.game}.")
            await warn_of_similar_ids(runtime, cli.game, [npc] if npc else [])
        return taught

    taught = cli.run(work)
    counts = f"{counted(taught.added, 'new passage')}, {taught.known} known already, {taught.retired} retired"
    rows = [f"{'This would teach' if dry_run else 'Taught'} {npc or circle or 'every NPC'}: {counts}."]
    if taught.outdated > taught.retired:
        outdated = counted(taught.outdated, "passage")
        rows.append(f"It still knows {outdated} from an earlier {title}. --replace retires them.")
    cli.show(taught, *rows, *taught.notices)
