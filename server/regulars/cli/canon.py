"""Commands for what an NPC has said of itself."""

from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import Npc, as_typed, number_argument
from regulars.cli.listing import Limit, table, when
from regulars.services.notes import admin_notes, note_views
from regulars.services.notes import canon as service

app = Commands()
canon = app.group("canon", "List what an NPC has said of itself, and make it true for everyone.")

NoteId = Annotated[int, number_argument("NOTE", "As `regulars canon` lists it.")]


@canon.command("list", epilog="Example: regulars canon goldie")
def list_notes(cli: Cli, npc: Npc, limit: Limit = 100) -> None:
    """List an NPC's notes on itself, newest first."""
    page = cli.needing(npc).call(note_views.page, npc, limit=limit, kind="self")
    rows = [
        (each.id, when(each.at), "everyone" if each.canon else "its hearers", each.text)
        for each in page.notes
        if each.told_by is None
    ]
    listed = table(("Note", "When (UTC)", "Holds for", "Text"), rows, "It has said nothing of itself.")
    cli.show(page, listed + ("\nThere are more. Raise --limit." if page.next else ""))


@canon.command(epilog="Example: regulars canon approve goldie 412")
def approve(
    cli: Cli,
    npc: Npc,
    note: NoteId,
    text: Annotated[str | None, typer.Option(parser=as_typed, metavar="TEXT", help="Your own wording for it.")] = None,
) -> None:
    """Make a note hold for every listener."""
    made = cli.needing(npc).call(service.approve, npc, note, text)
    cli.show(note_views.view(made), f"It is canon, as note {made.id}.")


@canon.command(epilog="Example: regulars canon retire goldie 412")
def retire(cli: Cli, npc: Npc, note: NoteId) -> None:
    """Take a note out of the NPC's memory. It stays in the history."""
    cli.needing(npc).call(admin_notes.retire_note, npc, note)
    cli.show({"id": note, "retired": True}, f"Note {note} is retired.")
