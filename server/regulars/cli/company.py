"""Commands that show a player's company, and how rumours have travelled."""

from typing import Annotated

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import NEGATIVE_IDS, Npc, Player, number_argument
from regulars.cli.listing import table, when
from regulars.memory.company.company import Named
from regulars.services import documents
from regulars.services.company import views

app = Commands()
NEWEST_RUMOURS = 50


@app.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars company goldie 101")
def company(cli: Cli, npc: Npc, player: Player) -> None:
    """Show whom a player comes with, and what they did together."""
    found = cli.call(documents.participant_document, npc, player)["company"]
    rows = [(each["id"], each["name"], each["together"], when(each["last_at"])) for each in found["companions"]]
    deeds = [(when(each["at"]), each["text"], _names(each["with"])) for each in found["deeds"]]
    companions = table(("Companion", "Name", "Visits together", "Last (UTC)"), rows, "No companions.")
    cli.show(found, companions, "", table(("When (UTC)", "Deed", "With"), deeds, "No shared deeds."))


@app.command(epilog="Example: regulars rumours 1207")
def rumours(
    cli: Cli,
    id: Annotated[int | None, number_argument("[ID]", "Show this one's path. Absent: the newest.")] = None,
) -> None:
    """List the game's rumours, or show which NPC heard one from whom."""
    if id is None:
        found = cli.call(views.list_rumours, None, NEWEST_RUMOURS)
        rows = [
            (each["id"], when(each["at"]), each["witness"], each["heard_by"], _names(each["who"]), each["text"])
            for each in found["rumours"]
        ]
        headings = "Id", "When (UTC)", "Witness", "Heard by", "Who", "Deed"
        return cli.show(found, table(headings, rows, "No rumours."))
    rumour = cli.call(views.rumour_path, id)
    path = [(when(each["at"]), each["npc_id"], each["by"], each["from"] or "") for each in rumour["path"]]
    return cli.show(rumour, table(("Heard (UTC)", "NPC", "By", "From"), path, ""))


def _names(people: list[Named]) -> str:
    return ", ".join(each["name"] for each in people)
