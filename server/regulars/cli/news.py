"""Commands for a game's news."""

import time
from typing import Annotated

import typer
from pydantic import ValidationError

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, as_typed, checked, id_argument, printable, warn
from regulars.cli.listing import table, when
from regulars.cli.players import OneNpc
from regulars.cli.retention import days
from regulars.errors import Problem
from regulars.memory.context.parts import LONGEST_ROW
from regulars.memory.context.situation import Ask
from regulars.services.records import news as service
from regulars.wire.faults import describe
from regulars.wire.records import NewsFields

app = Commands()
news = app.group("news", "List, add and remove what NPCs know is going on.")


@news.command("list", epilog="Example: regulars news --npc goldie")
def list_news(cli: Cli, npc: OneNpc = None) -> None:
    """List the news that has not ended, newest first."""
    found = cli.call(service.list_news, npc)
    rows = [(each.id, each.npc_id or f"({each.circle or 'all'})", when(each.until), each.text) for each in found.news]
    cli.show(found, table(("Id", "NPC", "Until (UTC)", "Text"), rows, "No news."))


@news.command(epilog='Example: regulars news add "The harvest fair is on" --for 3d')
def add(
    cli: Cli,
    text: Annotated[str, typer.Argument(metavar="TEXT", parser=as_typed)],
    npc: OneNpc = None,
    circle: Annotated[
        str | None, typer.Option(metavar="NAME", parser=as_typed, help="Tell only the NPCs of this circle.")
    ] = None,
    lasts: Annotated[
        float | None,
        typer.Option("--for", metavar="AGE", parser=checked(days), help="Such as 12h or 3d. Absent: a week."),
    ] = None,
    about: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="The UserId of a player in it. May be repeated.")
    ] = None,
) -> None:
    """Tell every NPC, a circle or one NPC what is going on."""
    try:
        fields = {"text": text, "npc_id": npc, "circle": circle, "for_s": lasts and lasts * 86_400, "about": about}
        item = NewsFields.model_validate(fields).as_news(time.time())
    except ValidationError as error:
        raise Problem("bad_request", describe(error)) from None
    added = cli.call(service.add_news, item)
    if len(added.text) > (most := int(Ask().max_chars * LONGEST_ROW)):
        warn(f"A voice is told only its first {most} characters. Shorten it, or teach it as lore.")
    hearer = npc or (f"The circle {circle}" if circle else "Every NPC")
    cli.show(added, f"{hearer} knows it until {when(added.until)} UTC.")


@news.command(epilog="Example: regulars news remove 9f2c41d07ab35e68")
def remove(
    cli: Cli,
    id: Annotated[str, id_argument("ID", "As `regulars news` lists it.")],
    dry_run: DryRun = False,
) -> None:
    """Remove an item of news before it ends."""
    gone = cli.call(service.remove_news, id, dry_run=dry_run)
    cli.show(gone, printable(f"{'Would remove' if dry_run else 'Removed'}: {gone.text}"))
