"""Commands for moderators: concerns, hidden lines and muted players."""

from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import LARGEST_ID, NEGATIVE_IDS, Npc, Player, counted, number_argument
from regulars.cli.listing import Limit, table, when
from regulars.memory.screening.marks import ConcernState
from regulars.services.screening import concerns as service
from regulars.services.screening import moderation

app = Commands()
concerns = app.group("concerns", "List and mark the lines that read as real distress.")

ConcernId = Annotated[int, number_argument("ID", "As `regulars concerns` lists it.")]
Ref = Annotated[int, number_argument("REF", "As `regulars journal` lists it.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


@concerns.command("list", epilog="Example: regulars concerns --all")
def list_concerns(
    cli: Cli,
    everything: Annotated[bool, typer.Option("--all", help="Also those marked seen or mistaken.")] = False,
    after: Annotated[int, typer.Option(metavar="ID", min=0, max=LARGEST_ID, help="Go on after this id.")] = 0,
    limit: Limit = 100,
) -> None:
    """List the concerns that nobody has seen yet, oldest first."""
    state: ConcernState | None = None if everything else "new"
    page = cli.call(service.list_concerns, after, limit, state)
    rows = [
        (each.id, when(each.at), each.npc_id, each.who["id"], each.who["name"], each.kind, each.state, each.text)
        for each in page.concerns
    ]
    header = "Id", "When (UTC)", "NPC", "Player", "Name", "Kind", "State", "Text"
    cli.show(page, table(header, rows, "No concerns." if everything else "No unseen concerns.", page.next))


@concerns.command(epilog="Example: regulars concerns seen 4812")
def seen(cli: Cli, id: ConcernId) -> None:
    """Mark a concern as seen. It stays out of every NPC's memory."""
    marked = cli.call(service.set_state, id, "seen")
    cli.show(marked, f"Concern {id} is marked as seen.")


@concerns.command(epilog="Example: regulars concerns mistaken 4812")
def mistaken(cli: Cli, id: ConcernId) -> None:
    """Mark a concern as a false alarm, which makes it an ordinary line."""
    marked = cli.call(service.set_state, id, "mistaken")
    cli.show(marked, f"Concern {id} is an ordinary line again.")


@app.command(epilog="Example: regulars hide goldie 4812")
def hide(cli: Cli, npc: Npc, ref: Ref, undo: Undo = False) -> None:
    """Keep a line, and the notes made of it, out of an NPC's memory. The journal keeps it."""
    cli.needing(npc).call(moderation.hide, npc, ref, not undo)
    cli.show({"ref": ref, "hidden": not undo}, f"Line {ref} is {'no longer ' if undo else ''}hidden.")


@app.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars mute 2001")
def mute(cli: Cli, player: Player, undo: Undo = False) -> None:
    """Have no NPC use or answer a player's chat. The journal keeps it."""
    done = cli.run(lambda runtime: moderation.mute(runtime.database, runtime.screening, cli.game, player, not undo))
    earlier = counted(done.lines, "earlier line")
    cli.show(
        done, f"{player} is unmuted. Given back: {earlier}." if undo else f"{player} is muted. Withheld: {earlier}."
    )


@app.command(epilog="Example: regulars mutes")
def mutes(cli: Cli) -> None:
    """List the muted players."""
    found = cli.call(moderation.list_mutes)
    cli.show(
        found,
        table(("Player", "Since (UTC)"), [(each.id, when(each.since)) for each in found.mutes], "Nobody is muted."),
    )
