"""`regulars letta …`."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, Npc, Yes, confirm, id_argument, id_option
from regulars.errors import Problem
from regulars.memory.npcs import LettaLink
from regulars.memory.voice.blocks import Mode
from regulars.services.letta.links import MEMBERS, LinkStatus, Unlinked
from regulars.services.runtime import Runtime
from regulars.services.transfer.importing import Imported

MODES: dict[Mode, str] = {
    "one_server": "They hold the people of the one server that the agent is linked to.",
    "following": "They follow the NPC's one live server.",
    "several_servers": "Several servers are live, so they hold nothing personal. Each message carries the context.",
    "no_server": "No server is live, so they hold nothing personal.",
    "no_blocks": "An App Server, or an agent with MemFS, gets none. Each message carries the context.",
}
OLD_BLOCK = f"The agent's {MEMBERS} block still tells everyone about these players. Detach it in Letta."

letta = Commands(no_args_is_help=True, help="Link NPCs to Letta agents.")
app = Commands()
app.add_typer(letta, name="letta")


@letta.command()
def link(
    cli: Cli,
    npc: Npc,
    agent: Annotated[str | None, id_option("ID", "Adopt this agent.")] = None,
    model: Annotated[str | None, id_option("HANDLE", "Make a new agent with this model.")] = None,
    server: Annotated[str | None, id_option("ID", "Serve this game server only.")] = None,
    announce: Annotated[bool, typer.Option("--announce", help="Send joins and leaves as paid messages.")] = False,
    restricted: Annotated[
        bool, typer.Option("--restricted", help="For an 18+ game: blocks hold earlier play sessions' talk too.")
    ] = False,
    import_notes: Annotated[
        bool, typer.Option("--import-notes", help="First import the notes in the agent's group_members block.")
    ] = False,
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
        imported = await links.import_notes(cli.game, npc, agent) if agent and import_notes else None
        return imported, await links.link(cli.game, npc, wanted)

    imported, linked = cli.run(work)
    if imported:
        linked.warnings.append(OLD_BLOCK)
    told = [f"Imported from {MEMBERS}. People: {imported.people}. New notes: {imported.notes}."] if imported else []
    cli.show(asdict(linked) | {"imported": imported}, *told, _described(linked))
    raise typer.Exit(bool(linked.problem))


@letta.command()
def unlink(cli: Cli, npc: Npc, yes: Yes = False, dry_run: DryRun = False) -> None:
    """Remove the blocks and conversations that Regulars made. The agent and the NPC's memory stay.

    Example: regulars letta unlink goldie --yes
    """
    before = cli.run(lambda runtime: runtime.voices.links.status(cli.game, npc))
    what = f"the blocks and conversations that Regulars made for {npc}"
    if dry_run:
        done, sentence = Unlinked(npc, before.agent_id, finished=False), f"This would remove {what}."
    else:
        confirm(f"Remove {what}?", yes)
        done = cli.run(lambda runtime: runtime.voices.links.unlink(cli.game, npc))
        sentence = f"Unlinked {npc}." + ("" if done.finished else " The worker will finish when Letta answers.")
    cli.show(done, sentence + (f" The agent {done.agent_id} stays in Letta." if done.agent_id else ""))


@letta.command()
def status(
    cli: Cli,
    npc: Annotated[str | None, id_argument("[NPC]", "Only this NPC.")] = None,
) -> None:
    """Show whose people each agent's blocks hold, and how far they lag. Exits with 1 if a sync is failing.

    Example: regulars letta status goldie
    """

    async def work(runtime: Runtime) -> list[LinkStatus]:
        links = runtime.voices.links
        return [await links.status(cli.game, npc)] if npc else await links.statuses(cli.game)

    statuses = cli.run(work)
    rows = [_described(each) for each in statuses] or ["No NPC is linked to Letta. Run `regulars letta link`."]
    cli.show({"links": statuses}, *rows)
    raise typer.Exit(any(each.problem for each in statuses))


@letta.command()
def preview(cli: Cli, npc: Npc) -> None:
    """Show the instructions and blocks that Letta would be sent now. Sends nothing.

    Example: regulars letta preview goldie
    """
    shown = cli.run(lambda runtime: runtime.voices.links.preview(cli.game, npc))
    parts = (f"[{name}]\n{text}\n" for name, text in {"instructions": shown.instructions, **shown.blocks}.items())
    cli.show(shown, *parts, f"Blocks: {MODES[shown.mode]}")


def _described(link: LinkStatus) -> str:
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
    return "\n".join([link.npc_id, *(f"  {name:<15}{value}" for name, value in rows if value)])
