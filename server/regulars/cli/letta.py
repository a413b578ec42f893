"""`regulars letta …`."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from regulars.cli.common import AsJson, DataDir, DryRun, Game, Npc, Yes, checked, confirm, print_json, run, say
from regulars.errors import Problem
from regulars.memory.npcs import LettaLink
from regulars.memory.voice.blocks import Mode
from regulars.services.keys import DEFAULT_GAME
from regulars.services.letta.links import MEMBERS, LinkStatus, Unlinked
from regulars.services.runtime import Runtime
from regulars.services.transfer.importing import Imported
from regulars.wire.fields import label

MODES: dict[Mode, str] = {
    "one_server": "They hold the people of the one server that the agent is linked to.",
    "following": "They follow the NPC's one live server.",
    "several_servers": "Several servers are live, so they hold nothing personal. Each message carries the context.",
    "no_server": "No server is live, so they hold nothing personal.",
    "no_blocks": "An App Server, or an agent with MemFS, gets none. Each message carries the context.",
}
OLD_BLOCK = f"The agent's {MEMBERS} block still tells everyone about these players. Detach it in Letta."

letta = typer.Typer(no_args_is_help=True, help="Link NPCs to Letta agents.")
app = typer.Typer()
app.add_typer(letta, name="letta")


@letta.command()
def link(
    npc: Npc,
    agent: Annotated[str | None, typer.Option(metavar="ID", parser=checked(label), help="Adopt this agent.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="HANDLE", parser=checked(label), help="Make a new agent with this model.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="ID", parser=checked(label), help="Serve this game server only.")
    ] = None,
    announce: Annotated[bool, typer.Option("--announce", help="Send joins and leaves as paid messages.")] = False,
    restricted: Annotated[
        bool, typer.Option("--restricted", help="For an 18+ game: blocks hold earlier play sessions' talk too.")
    ] = False,
    import_notes: Annotated[
        bool, typer.Option("--import-notes", help="First import the notes in the agent's group_members block.")
    ] = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Link an NPC to an agent. An adopted agent keeps its persona and its other blocks.

    Example: regulars letta link goldie --agent agent-1234 --import-notes
    """
    if bool(agent) == bool(model):
        raise Problem("bad_request", "Give --agent to adopt an agent, or --model to make one.")
    if import_notes and not agent:
        raise Problem("bad_request", "--import-notes needs --agent.")

    async def work(runtime: Runtime) -> tuple[Imported | None, LinkStatus]:
        links, wanted = (
            runtime.voices.links,
            LettaLink(agent_id=agent, model=model, server_id=server, announce=announce, restricted=restricted),
        )
        imported = await links.import_notes(game, npc, agent) if agent and import_notes else None
        return imported, await links.link(game, npc, wanted)

    imported, linked = run(data_dir, work, game)
    if imported:
        linked.warnings.append(OLD_BLOCK)
    if as_json:
        print_json(asdict(linked) | {"imported": imported})
    else:
        if imported:
            say(f"Imported from {MEMBERS}. People: {imported.people}. New notes: {imported.notes}.")
        _show(linked)
    raise typer.Exit(bool(linked.problem))


@letta.command()
def unlink(
    npc: Npc,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
    as_json: AsJson = False,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Remove the blocks and conversations that Regulars made. The agent and the NPC's memory stay.

    Example: regulars letta unlink goldie --yes
    """
    before = run(data_dir, lambda runtime: runtime.voices.links.status(game, npc), game)
    what = f"the blocks and conversations that Regulars made for {npc}"
    if dry_run:
        done, sentence = Unlinked(npc, before.agent_id, finished=False), f"This would remove {what}."
    else:
        confirm(f"Remove {what}?", yes)
        done = run(data_dir, lambda runtime: runtime.voices.links.unlink(game, npc), game)
        sentence = f"Unlinked {npc}." + ("" if done.finished else " The worker will finish when Letta answers.")
    if as_json:
        print_json(done)
    else:
        say(sentence + (f" The agent {done.agent_id} stays in Letta." if done.agent_id else ""))


@letta.command()
def status(
    npc: Annotated[str | None, typer.Argument(metavar="[NPC]", parser=checked(label), help="Only this NPC.")] = None,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Show whose people each agent's blocks hold, and how far they lag. Exits with 1 if a sync is failing.

    Example: regulars letta status goldie
    """

    async def work(runtime: Runtime) -> list[LinkStatus]:
        links = runtime.voices.links
        return [await links.status(game, npc)] if npc else await links.statuses(game)

    statuses = run(data_dir, work, game)
    if as_json:
        print_json({"links": statuses})
    elif not statuses:
        say("No NPC is linked to Letta. Run `regulars letta link`.")
    else:
        for each in statuses:
            _show(each)
    raise typer.Exit(any(each.problem for each in statuses))


@letta.command()
def preview(npc: Npc, game: Game = DEFAULT_GAME, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Show the instructions and blocks that Letta would be sent now. Sends nothing.

    Example: regulars letta preview goldie
    """
    shown = run(data_dir, lambda runtime: runtime.voices.links.preview(game, npc), game)
    if as_json:
        print_json(shown)
        return
    say(f"[instructions]\n{shown.instructions}\n")
    for block, value in shown.blocks.items():
        say(f"[{block}]\n{value}\n")
    say(f"Blocks: {MODES[shown.mode]}")


def _show(link: LinkStatus) -> None:
    talks = link.conversations
    last = f"last at {datetime.fromtimestamp(link.synced_at):%Y-%m-%d %H:%M:%S}" if link.synced_at else "never yet"
    rows = [
        (
            "Agent",
            f"{link.agent_id} ({'adopted' if link.adopted else 'made by Regulars'})" if link.agent_id else "None yet",
        ),
        ("Blocks", MODES[link.mode] if link.linked else "The NPC is unlinked, and they are still to be removed."),
        ("Server", link.server_id),
        ("Sync", f"{'Up to date' if link.up_to_date else f'Behind by {link.lag_s:.0f} s'}, {last}"),
        ("Conversations", f"{talks.open} open, {talks.to_discard} to discard, {talks.kept_by_letta} kept by Letta"),
        ("Problem", link.problem),
        *(("Warning", warning) for warning in link.warnings),
    ]
    say("\n".join([link.npc_id, *(f"  {name:<15}{value}" for name, value in rows if value)]))
