"""Commands that look at groups and journals, and at what an NPC would be told."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import LARGEST_ID, Npc, as_typed, checked, id_argument, id_option, printable
from regulars.cli.listing import After, Limit, fields, table, when
from regulars.memory.context.situation import Ask
from regulars.services import documents
from regulars.services.admin import directory
from regulars.services.admin.preview import preview
from regulars.wire.fields import participant_id

app = Commands()
groups = app.group("groups", "Who is near an NPC on each server.")


@groups.command("list", epilog="Example: regulars groups goldie --all")
def list_groups(
    cli: Cli,
    npc: Npc,
    empty_too: Annotated[bool, typer.Option("--all", help="Also the groups that are empty now.")] = False,
    recent: Annotated[bool, typer.Option("--recent", help="The latest to change first.")] = False,
    after: After = "",
    limit: Limit = 100,
) -> None:
    """List an NPC's groups."""
    page = cli.needing(npc).call(directory.list_groups, npc, after, limit, recent, empty_too)
    rows = [
        (
            each.server_id,
            each.turns,
            each.pending_turns,
            when(each.changed),
            ", ".join(who.name for who in each.members),
        )
        for each in page.groups
    ]
    header = "Server", "Turns", "Pending", "Changed (UTC)", "Present"
    cli.show(
        page, table(header, rows, "No groups." if empty_too else "Nobody is there. --all lists past groups.", page.next)
    )


@groups.command("show", epilog="Example: regulars groups show goldie studio")
def show_group(
    cli: Cli,
    npc: Npc,
    server: Annotated[str, id_argument("SERVER", "A JobId, or studio.")],
) -> None:
    """Show a group's document: status, roster, notes and latest entries."""
    document = cli.needing(npc).run(
        lambda runtime: documents.group_document(runtime.database, runtime.screening.lines, cli.game, npc, server)
    )
    memory = document["group_memory"]
    status = {name: ", ".join(each) if isinstance(each, list) else each for name, each in document["status"].items()}
    rows = []
    for id, active in memory["participant_notes"]["active"].items():
        rows += ["", f"{active['name']} ({id})", *(f"  {note}" for note in active["notes"].splitlines())]
    cli.show(document, fields(status), *map(printable, rows), "", _entries_table(memory["journal"]))


@app.command(epilog="Example: regulars journal goldie --player 101 --limit 50")
def journal(
    cli: Cli,
    npc: Npc,
    player: Annotated[
        str | None, typer.Option(metavar="ID", parser=checked(participant_id), help="Only this player's entries.")
    ] = None,
    after: Annotated[int, typer.Option(min=0, max=LARGEST_ID, metavar="REF", help="Go on after this entry.")] = 0,
    limit: Limit = 100,
) -> None:
    """List what an NPC witnessed, oldest first, archived entries too."""
    page = cli.needing(npc).call(documents.journal_page, npc, after, limit, player)
    cli.show(page, _entries_table(page["entries"], page["next"]))


@app.command(epilog='Example: regulars context goldie --player 101 --query "what is my boat called?" --explain')
def context(
    cli: Cli,
    npc: Npc,
    server: Annotated[str | None, id_option("ID", "For the group on this server.")] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player", metavar="ID", parser=checked(participant_id), help="Or if these walked up. The first one asks."
        ),
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="What was just said.")] = None,
    max_chars: Annotated[int, typer.Option(min=200, max=100_000, metavar="N", help="The longest it may be.")] = 4000,
    talk: Annotated[
        Literal["lasting", "session"], typer.Option(help="With session, as in a game for all ages: no earlier talk.")
    ] = "lasting",
    explain: Annotated[bool, typer.Option("--explain", help="Say why each line and note is in or out.")] = False,
) -> None:
    """Show what an NPC would be told. It records nothing."""
    asker = players[0] if players else None
    ask = Ask(query and as_typed(query), asker, max_chars, this_session=talk == "session")
    told = cli.needing(npc).run(preview, cli.game, npc, server, players or (), ask)
    rows = [(choice.outcome, choice.reason, choice.text) for choice in told.choices]
    why = ["", table(("Outcome", "Why", "Line or note"), rows, "There was nothing to choose from.")] if explain else []
    cli.show(told, told.text, *why)


def _kind_of(entry: Mapping[str, Any]) -> str:
    marks = [*["private"] * ("private_to" in entry), *entry.get("withheld", ())]
    return f"{entry['type']} ({', '.join(marks)})" if marks else str(entry["type"])


def _entries_table(entries: Sequence[documents.Entry], next: int | None = None) -> str:
    names = {entry["participant"]: entry["name"] for entry in entries if "name" in entry}
    rows = [
        (
            *(entry["ref"], when(entry["timestamp"]), _kind_of(entry)),
            entry.get("name") or ", ".join(names.get(id, id) for id in entry.get("participants", ())),
            entry.get("text") or entry.get("context") or entry.get("reason"),
        )
        for entry in entries
    ]
    return table(("Ref", "UTC", "Type", "Who", "Text"), rows, "No entries.", next)
