"""Commands for moderators: concerns, hidden lines and muted players."""

from typing import Annotated

import typer

from regulars.cli.common import NEGATIVE_IDS, AsJson, DataDir, Game, Npc, Player, counted, print_json, run, say
from regulars.cli.listing import Limit, command_group, print_table, when
from regulars.memory.screening.marks import ConcernState
from regulars.services.keys import DEFAULT_GAME
from regulars.services.screening import concerns as service
from regulars.services.screening import moderation

app = typer.Typer()
concerns = command_group(app, "concerns", "List and mark the lines that read as real distress.")

_LARGEST_REF = 2**63 - 1
ConcernId = Annotated[
    int, typer.Argument(metavar="ID", min=1, max=_LARGEST_REF, help="As `regulars concerns` lists it.")
]
Ref = Annotated[int, typer.Argument(metavar="REF", min=1, max=_LARGEST_REF, help="As `regulars journal` lists it.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]


@concerns.command("list", epilog="Example: regulars concerns --all")
def list_concerns(
    everything: Annotated[bool, typer.Option("--all", help="Also those marked seen or mistaken.")] = False,
    after: Annotated[int, typer.Option(metavar="ID", min=0, max=_LARGEST_REF, help="Go on after this id.")] = 0,
    limit: Limit = 100,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """List the concerns that nobody has seen yet, oldest first."""
    state: ConcernState | None = None if everything else "new"
    page = run(data_dir, lambda runtime: service.list_concerns(runtime.database, game, after, limit, state), game)
    if as_json:
        return print_json(page)
    rows = [
        (each.id, when(each.at), each.npc_id, each.who["id"], each.who["name"], each.kind, each.state, each.text)
        for each in page.concerns
    ]
    header = "Id", "When (UTC)", "NPC", "Player", "Name", "Kind", "State", "Text"
    return print_table(header, rows, "No concerns." if everything else "No unseen concerns.", page.next)


@concerns.command(epilog="Example: regulars concerns seen 4812")
def seen(id: ConcernId, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """Mark a concern as seen. It stays out of every NPC's memory."""
    marked = run(data_dir, lambda runtime: service.set_state(runtime.database, game, id, "seen"), game)
    print_json(marked) if as_json else say(f"Concern {id} is marked as seen.")


@concerns.command(epilog="Example: regulars concerns mistaken 4812")
def mistaken(id: ConcernId, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """Mark a concern as a false alarm, which makes it an ordinary line."""
    marked = run(data_dir, lambda runtime: service.set_state(runtime.database, game, id, "mistaken"), game)
    print_json(marked) if as_json else say(f"Concern {id} is an ordinary line again.")


@app.command(epilog="Example: regulars hide goldie 4812")
def hide(
    npc: Npc, ref: Ref, undo: Undo = False, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None
) -> None:
    """Keep a line, and the notes made of it, out of an NPC's memory. The journal keeps it."""
    run(data_dir, lambda runtime: moderation.hide(runtime.database, game, npc, ref, not undo), game, npc)
    if as_json:
        return print_json({"ref": ref, "hidden": not undo})
    return say(f"Line {ref} is {'no longer ' if undo else ''}hidden.")


@app.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars mute 2001")
def mute(
    player: Player, undo: Undo = False, as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None
) -> None:
    """Have no NPC use or answer a player's chat. The journal keeps it."""
    done = run(
        data_dir, lambda runtime: moderation.mute(runtime.database, runtime.screening, game, player, not undo), game
    )
    if as_json:
        return print_json(done)
    earlier = counted(done.lines, "earlier line")
    return say(f"{player} is unmuted. Given back: {earlier}." if undo else f"{player} is muted. Withheld: {earlier}.")


@app.command(epilog="Example: regulars mutes")
def mutes(as_json: AsJson = False, game: Game = DEFAULT_GAME, data_dir: DataDir = None) -> None:
    """List the muted players."""
    found = run(data_dir, lambda runtime: moderation.list_mutes(runtime.database, game), game)
    if as_json:
        return print_json(found)
    return print_table(
        ("Player", "Since (UTC)"), [(each.id, when(each.since)) for each in found.mutes], "Nobody is muted."
    )
