"""Commands that show a player's company, and how rumours have travelled."""

from typing import Annotated

import typer

from regulars.cli.common import NEGATIVE_IDS, AsJson, DataDir, Game, Npc, Player, print_json, run, say
from regulars.cli.listing import print_table, when
from regulars.memory.company.company import Named
from regulars.services import documents
from regulars.services.company import views
from regulars.services.keys import DEFAULT_GAME

app = typer.Typer()
NEWEST_RUMOURS = 50


@app.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars company goldie 101")
def company(
    npc: Npc, player: Player, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None
) -> None:
    """Show whom a player comes with, and what they did together."""
    about = run(data_dir, lambda runtime: documents.participant_document(runtime.database, game, npc, player), game)
    found = about["company"]
    if as_json:
        return print_json(found)
    rows = [(each["id"], each["name"], str(each["together"]), when(each["last_at"])) for each in found["companions"]]
    print_table(("Companion", "Name", "Visits together", "Last (UTC)"), rows, "No companions.")
    say("")
    deeds = [(when(each["at"]), each["text"], _names(each["with"])) for each in found["deeds"]]
    return print_table(("When (UTC)", "Deed", "With"), deeds, "No shared deeds.")


@app.command(epilog="Example: regulars rumours 1207")
def rumours(
    id: Annotated[
        int | None,
        typer.Argument(metavar="[ID]", min=1, max=2**63 - 1, help="Show this one's path. Absent: the newest."),
    ] = None,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """List the game's rumours, or show which NPC heard one from whom."""
    if id is None:
        found = run(data_dir, lambda runtime: views.list_rumours(runtime.database, game, None, NEWEST_RUMOURS), game)
        rows = [
            (
                str(each["id"]),
                when(each["at"]),
                each["witness"],
                str(each["heard_by"]),
                _names(each["who"]),
                each["text"],
            )
            for each in found["rumours"]
        ]
        headings = "Id", "When (UTC)", "Witness", "Heard by", "Who", "Deed"
        return print_json(found) if as_json else print_table(headings, rows, "No rumours.")
    rumour = run(data_dir, lambda runtime: views.rumour_path(runtime.database, game, id), game)
    path = [(when(each["at"]), each["npc_id"], each["by"], each["from"] or "") for each in rumour["path"]]
    return print_json(rumour) if as_json else print_table(("Heard (UTC)", "NPC", "By", "From"), path, "")


def _names(people: list[Named]) -> str:
    return ", ".join(each["name"] for each in people)
