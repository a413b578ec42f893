"""Commands for a game's news."""

import time
from typing import Annotated

import typer
from pydantic import ValidationError

from regulars.cli.common import AsJson, DataDir, DryRun, Game, as_typed, checked, print_json, printable, run, say, warn
from regulars.cli.listing import command_group, print_table, when
from regulars.cli.players import OneNpc
from regulars.cli.retention import days
from regulars.errors import Problem
from regulars.memory.context.parts import LONGEST_ROW
from regulars.memory.context.situation import Ask
from regulars.services.keys import DEFAULT_GAME
from regulars.services.records import news as service
from regulars.wire.faults import describe
from regulars.wire.fields import label
from regulars.wire.records import NewsFields

app = typer.Typer()
news = command_group(app, "news", "List, add and remove what NPCs know is going on.")


@news.command("list", epilog="Example: regulars news --npc goldie")
def list_news(npc: OneNpc = None, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """List the news that has not ended, newest first."""
    found = run(data_dir, lambda runtime: service.list_news(runtime.database, game, npc), game)
    if as_json:
        return print_json(found)
    rows = [(each.id, each.npc_id or f"({each.circle or 'all'})", when(each.until), each.text) for each in found.news]
    return print_table(("Id", "NPC", "Until (UTC)", "Text"), rows, "No news.")


@news.command(epilog='Example: regulars news add "The harvest fair is on" --for 3d')
def add(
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
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Tell every NPC, a circle or one NPC what is going on."""
    try:
        fields = {"text": text, "npc_id": npc, "circle": circle, "for_s": lasts and lasts * 86_400, "about": about}
        item = NewsFields.model_validate(fields).as_news(time.time())
    except ValidationError as error:
        raise Problem("bad_request", describe(error)) from None
    added = run(data_dir, lambda runtime: service.add_news(runtime.database, game, item), game)
    if len(added.text) > (most := int(Ask().max_chars * LONGEST_ROW)):
        warn(f"A voice is told only its first {most} characters. Shorten it, or teach it as lore.")
    hearer = npc or (f"The circle {circle}" if circle else "Every NPC")
    print_json(added) if as_json else say(f"{hearer} knows it until {when(added.until)} UTC.")


@news.command(epilog="Example: regulars news remove 9f2c41d07ab35e68")
def remove(
    id: Annotated[str, typer.Argument(metavar="ID", parser=checked(label), help="As `regulars news` lists it.")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Remove an item of news before it ends."""
    gone = run(data_dir, lambda runtime: service.remove_news(runtime.database, game, id, dry_run=dry_run), game)
    print_json(gone) if as_json else say(printable(f"{'Would remove' if dry_run else 'Removed'}: {gone.text}"))
