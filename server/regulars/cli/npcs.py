"""Commands for NPCs and their settings."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import Encoding, Npc, as_typed, warn, warn_of_similar_ids
from regulars.cli.listing import After, Limit, fields, table, when
from regulars.cli.npc_jobs import Template, npc_commands
from regulars.files.text import document_at
from regulars.memory.npcs import NpcSettings
from regulars.services.admin import directory
from regulars.services.admin.similar_ids import merge_advice
from regulars.services.npcs import change_settings, read_settings
from regulars.services.runtime import Runtime

app = Commands()
npcs = app.group("npcs", "List NPCs, change their settings, and rename, merge or delete them.")
npcs.add_typer(npc_commands)
defaults = app.group("defaults", "The settings that hold where an NPC has none of its own.")

Changes = Annotated[
    list[str],
    typer.Argument(metavar="NAME=VALUE...", help="NAME= puts a setting back. persona=@FILE reads a text file."),
]


@npcs.command("list", epilog="Example: regulars npcs --json")
def list_npcs(
    cli: Cli,
    template: Template = None,
    everyone: Annotated[bool, typer.Option("--all", help="Also the NPCs that the game spawned.")] = False,
    after: After = "",
    limit: Limit = 100,
) -> None:
    """List a game's NPCs. Those that it spawned are counted beside their template."""
    only = {"template": template, "spawned": None if everyone or template else False}
    page = cli.call(directory.list_npcs, after, limit, **only)
    for ids in page.similar_ids:
        warn(merge_advice(ids))
    header = "NPC", "Name", "Groups", "Present", "Known", "Turns", "Pending", "Changed (UTC)", "Followers"
    rows = [
        (
            npc.id,
            npc.name,
            npc.live_groups,
            npc.present,
            npc.known,
            npc.turns,
            npc.pending_turns,
            when(npc.changed),
            "100+" if npc.followers == 100 else npc.followers or None,
        )
        for npc in page.npcs
    ]
    cli.show(page, table(header, rows, "No NPCs yet. One comes to exist at its first event or setting.", page.next))


@npcs.command("show", epilog="Example: regulars npcs show goldie")
def show_npc(cli: Cli, npc: Npc) -> None:
    """Show the settings that hold for an NPC."""
    _show(cli, cli.needing(npc).run(_read, cli.game, npc))


@npcs.command("set", epilog="Example: regulars npcs set goldie name=Goldie discretion=strict persona=@goldie.txt")
def set_npc(cli: Cli, npc: Npc, changes: Changes, encoding: Encoding = None) -> None:
    """Change an NPC's settings. It is created if need be."""
    wanted = dict(_change(each, encoding) for each in changes)

    async def work(runtime: Runtime) -> NpcSettings:
        settings = await change_settings(runtime.database, cli.game, npc, wanted)
        await warn_of_similar_ids(runtime, cli.game, [npc])
        return settings

    _show(cli, cli.run(work))


@defaults.command("show", epilog="Example: regulars defaults --json")
def show_defaults(cli: Cli) -> None:
    """Show a game's defaults."""
    _show(cli, cli.run(_read, cli.game, None))


@defaults.command("set", epilog="Example: regulars defaults set discretion=strict archive_after_days=14")
def set_defaults(cli: Cli, changes: Changes, encoding: Encoding = None) -> None:
    """Change settings for all of a game's NPCs, but those that set their own."""
    wanted = dict(_change(each, encoding) for each in changes)
    _show(cli, cli.call(change_settings, None, wanted))


async def _read(runtime: Runtime, game: str, npc: str | None) -> NpcSettings:
    return await runtime.database.call(read_settings, game, npc)


def _change(given: str, encoding: str | None) -> tuple[str, Any]:
    name, equals, value = as_typed(given).partition("=")
    name = name.strip().replace("-", "_")
    if not equals:
        raise typer.BadParameter(f"{given!r} should look like NAME=VALUE. Put quotes around a value with spaces")
    if name == "persona" and value.startswith("@"):
        file = document_at(Path(value[1:]), encoding)
        for notice in file.notices:
            warn(notice)
        return name, file.whole().strip()
    if name == "letta" and value:
        raise typer.BadParameter("letta is set by `regulars letta link`")
    if name == "circles" and value:
        return name, [each.strip() for each in value.split(",")]
    return name, value or None


def _show(cli: Cli, settings: NpcSettings) -> None:
    cli.show(settings, fields({name: _shown(value) for name, value in settings.model_dump().items()}))


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.10g}"
    return json.dumps(value) if isinstance(value, bool | dict) else value
