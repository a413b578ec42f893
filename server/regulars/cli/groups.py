"""Commands that look at groups and journals, and at what an NPC would be told."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import typer

from regulars.cli.common import AsJson, DataDir, Game, Npc, as_typed, checked, print_json, printable, run, say
from regulars.cli.listing import After, Limit, command_group, print_fields, print_table, when
from regulars.memory.context.situation import Ask
from regulars.services import documents
from regulars.services.admin import directory
from regulars.services.admin.preview import preview
from regulars.services.keys import DEFAULT_GAME
from regulars.wire.fields import LONGEST_TEXT, label, participant_id

app = typer.Typer()
groups = command_group(app, "groups", "Who is near an NPC on each server.")


@groups.command("list", epilog="Example: regulars groups goldie --all")
def list_groups(
    npc: Npc,
    empty_too: Annotated[bool, typer.Option("--all", help="Also the groups that are empty now.")] = False,
    recent: Annotated[bool, typer.Option("--recent", help="The latest to change first.")] = False,
    after: After = "",
    limit: Limit = 100,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """List an NPC's groups."""
    page = run(
        data_dir,
        lambda runtime: directory.list_groups(runtime.database, game, npc, after, limit, recent, empty_too),
        game,
        npc,
    )
    if as_json:
        return print_json(page)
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
    return print_table(
        header, rows, "No groups." if empty_too else "Nobody is there. --all lists past groups.", page.next
    )


@groups.command("show", epilog="Example: regulars groups show goldie studio")
def show_group(
    npc: Npc,
    server: Annotated[str, typer.Argument(metavar="SERVER", parser=checked(label), help="A JobId, or studio.")],
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Show a group's document: status, roster, notes and latest entries."""
    document = run(
        data_dir,
        lambda runtime: documents.group_document(runtime.database, runtime.screening.lines, game, npc, server),
        game,
        npc,
    )
    if as_json:
        return print_json(document)
    memory = document["group_memory"]
    print_fields(
        {name: ", ".join(each) if isinstance(each, list) else each for name, each in document["status"].items()}
    )
    for id, active in memory["participant_notes"]["active"].items():
        say("\n" + printable(f"{active['name']} ({id})"))
        for note in active["notes"].splitlines():
            say(printable(f"  {note}"))
    say()
    return _print_entries(memory["journal"])


@app.command(epilog="Example: regulars journal goldie --player 101 --limit 50")
def journal(
    npc: Npc,
    player: Annotated[
        str | None, typer.Option(metavar="ID", parser=checked(participant_id), help="Only this player's entries.")
    ] = None,
    after: Annotated[int, typer.Option(min=0, max=2**63 - 1, metavar="REF", help="Go on after this entry.")] = 0,
    limit: Limit = 100,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """List what an NPC witnessed, oldest first, archived entries too."""
    page = run(
        data_dir, lambda runtime: documents.journal_page(runtime.database, game, npc, after, limit, player), game, npc
    )
    print_json(page) if as_json else _print_entries(page["entries"], page["next"])


@app.command(epilog='Example: regulars context goldie --player 101 --query "what is my boat called?" --explain')
def context(
    npc: Npc,
    server: Annotated[
        str | None, typer.Option(metavar="ID", parser=checked(label), help="For the group on this server.")
    ] = None,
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
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Show what an NPC would be told. It records nothing."""
    asker = players[0] if players else None
    ask = Ask(query and as_typed(query)[:LONGEST_TEXT], asker, max_chars, this_session=talk == "session")
    told = run(data_dir, lambda runtime: preview(runtime, game, npc, server, players or (), ask), game, npc)
    if as_json:
        return print_json(told)
    say(told.text)
    if explain:
        say()
        rows = [(choice.outcome, choice.reason, choice.text) for choice in told.choices]
        print_table(("Outcome", "Why", "Line or note"), rows, "There was nothing to choose from.")
    return None


def _kind_of(entry: Mapping[str, Any]) -> str:
    marks = [*["private"] * ("private_to" in entry), *entry.get("withheld", ())]
    return f"{entry['type']} ({', '.join(marks)})" if marks else str(entry["type"])


def _print_entries(entries: Sequence[documents.Entry], next: int | None = None) -> None:
    names = {entry["participant"]: entry["name"] for entry in entries if "name" in entry}
    rows = [
        (
            *(entry["ref"], when(entry["timestamp"]), _kind_of(entry)),
            entry.get("name") or ", ".join(names.get(id, id) for id in entry.get("participants", ())),
            entry.get("text") or entry.get("context") or entry.get("reason"),
        )
        for entry in entries
    ]
    print_table(("Ref", "UTC", "Type", "Who", "Text"), rows, "No entries.", next)
