"""Commands that list, export and erase players."""

import json
from dataclasses import astuple
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_jsonable_python

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import (
    NEGATIVE_IDS,
    DryRun,
    Player,
    Yes,
    as_typed,
    checked,
    confirm,
    counted,
    id_option,
    print_json,
    printable,
    say,
)
from regulars.cli.listing import After, Limit, fields, table, when
from regulars.cli.progress import progress_bar
from regulars.cli.records import record_rows
from regulars.errors import Problem
from regulars.files.id_lists import read_player_ids
from regulars.files.text import document_at
from regulars.private_files import write_private
from regulars.services.admin import directory
from regulars.services.privacy import erasure
from regulars.services.privacy.player_data import HeldByNpc, PlayerData, player_data_of
from regulars.services.privacy.receipts import Receipt
from regulars.services.runtime import Runtime
from regulars.wire.fields import participant_id

app = Commands()
players = app.group("players", "List, inspect, export and erase players.")

OneNpc = Annotated[str | None, id_option("NPC", "Only this NPC.", "--npc")]


@players.command("list", epilog="Example: regulars players --search mira")
def list_players(
    cli: Cli,
    npc: OneNpc = None,
    search: Annotated[
        str, typer.Option(parser=as_typed, metavar="TEXT", help="A UserId, or a part of a name.", show_default=False)
    ] = "",
    recent: Annotated[bool, typer.Option("--recent", help="The latest to be seen first.")] = False,
    after: After = "",
    limit: Limit = 100,
) -> None:
    """List the players whom a game's NPCs have met."""
    page = cli.needing(npc).call(directory.list_players, npc, search, after, limit, recent)
    header = "UserId", "Name", "Visits", "Lines", "Last seen (UTC)", "NPCs"
    rows = [
        (each.id, each.name, each.visits, each.interactions, when(each.last_seen), ", ".join(each.npcs))
        for each in page.players
    ]
    cli.show(page, table(header, rows, "No players.", page.next))


@players.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars players show 101")
def show(cli: Cli, player: Player) -> None:
    """Show what each NPC knows of a player. Exits with 1 if nothing is held."""
    held = cli.call(player_data_of, player)
    if cli.as_json:
        print_json(held)
    if not (held.npcs or held.news):
        raise Problem("stranger", _nothing_held(held))
    if not cli.as_json:
        say(printable(f"{player}: {', '.join(held.names) or 'no name'}"))
        for each in held.npcs:
            _print_held(each)
        for news in held.news:
            say("\n" + printable(f"News until {when(news.until)} UTC: {news.text}"))


@players.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars players export 101 --out player-101.json")
def export(
    cli: Cli,
    player: Player,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A new file to write. Absent: print it.")] = None,
) -> None:
    """Give all that is held on a player, as JSON."""
    if out and out.exists():
        raise Problem("file_exists", f"{out} exists already. Choose another --out, or delete it first.")
    held = cli.call(player_data_of, player)
    if out is None:
        return print_json(held)
    try:
        write_private(out, json.dumps(to_jsonable_python(held), indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise Problem("cannot_write", f"Cannot write {out} ({error.strerror}). Choose another --out.") from None
    entries, notes = sum(len(each.entries) for each in held.npcs), sum(len(each.notes) for each in held.npcs)
    return cli.show(
        {"file": str(out), "npcs": len(held.npcs), "entries": entries, "notes": notes},
        f"Wrote {counted(entries, 'entry', 'entries')} and {counted(notes, 'note')} to {out}.",
    )


@players.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars players erase 101 102 --dry-run")
def erase(
    cli: Cli,
    named: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER]...", parser=checked(participant_id), help="UserIds.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="One UserId a line, or CSV with a column user_id.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Erase players from every NPC of a game, for good. It prints a receipt for each."""
    ids = list(dict.fromkeys([*(named or ()), *(read_player_ids(document_at(file)) if file else ())]))
    if not ids:
        raise typer.BadParameter("give a PLAYER, or a list of them with --from")
    for player in ids:
        erasure.require_player(player)
    is_one = file is None and len(named or ()) == 1

    async def work(runtime: Runtime, trial: bool) -> list[Receipt]:
        if trial:
            return [await erasure.try_erasing(runtime.database, cli.game, player) for player in ids]
        with progress_bar("NPCs") as advance:
            return [await erasure.erase(runtime.database, cli.game, player, advance) for player in ids]

    if not (dry_run or yes):
        tried = cli.run(work, True)
        known = sum(map(_changes_anything, tried))
        plan = (
            _summary(tried[0]) if is_one else f"Would erase {counted(len(ids), 'player')}, of whom {known:,} are known."
        )
        confirm(f"{plan} This cannot be undone. Go ahead?", yes)
    receipts = cli.run(work, dry_run)
    if cli.as_json:
        return print_json(receipts[0] if is_one else receipts)
    for receipt in receipts:
        if is_one or receipt.still_named or receipt.letta.conversations_kept:
            _print_receipt(receipt)
        else:
            say(_summary(receipt))
    return None if is_one else say(receipts[0].remains[0])


def _nothing_held(held: PlayerData) -> str:
    erased = f" They were erased on {when(held.last_erased)} UTC." if held.last_erased else ""
    return f"Nothing is held on {held.player_id}.{erased}"


def _print_held(held: HeldByNpc) -> None:
    facts = [counted(len(held.entries), "entry", "entries")]
    if person := held.profile:
        facts += [
            counted(person.visits, "visit"),
            f"first met {when(person.first_met)}",
            f"last seen {when(person.last_seen)} UTC",
        ]
    say("\n" + printable(f"{held.npc_id}: {', '.join(facts)}"))
    for row in record_rows(held.records) if held.records else ():
        say(printable(f"  {row}"))
    for note in held.notes:
        if note.ended is None:
            about = f"{note.about.name}: " if note.about else ""
            teller = f" (says {note.told_by.name})" if note.told_by else ""
            say(printable(f"  [{note.kind}{', private' if note.private else ''}] {about}{note.text}{teller}"))


def _changes_anything(receipt: Receipt) -> bool:
    """Tell whether an erasure changes anything. News and others' lines can name a player whom no NPC has met."""
    return bool(receipt.npcs or receipt.npcs_deleted) or any(astuple(receipt.removed) + astuple(receipt.edited))


def _summary(receipt: Receipt) -> str:
    if not _changes_anything(receipt):
        return f"No NPC holds anything on {receipt.player_id}."
    verb = "Would erase" if receipt.dry_run else "Erased"
    return (
        f"{verb} {receipt.player_id} from {counted(len(receipt.npcs), 'NPC')}: "
        f"{counted(receipt.removed.lines, 'line')} and {counted(receipt.removed.notes, 'note')}."
    ) + printable(f" Their own NPCs go too: {', '.join(receipt.npcs_deleted)}." if receipt.npcs_deleted else "")


def _print_receipt(receipt: Receipt) -> None:
    say(_summary(receipt))
    if _changes_anything(receipt):
        say(
            fields(
                {
                    "NPCs": ", ".join(receipt.npcs) or "none",
                    "Comings and goings removed": receipt.removed.other_entries,
                    "Others' entries edited": receipt.edited.entries,
                    "Others' notes edited": receipt.edited.notes,
                    "Records removed": receipt.removed.records,
                    "Others' records edited": receipt.edited.records,
                    "News removed": receipt.removed.news,
                    "News edited": receipt.edited.news,
                    "Others' lines to compact again": receipt.lines_to_compact,
                    "Pruned lines that lose their notes": receipt.pruned_lines_affected,
                }
            )
        )
    for sentence in receipt.remains:
        say(sentence)
    for named in receipt.still_named:
        say(printable(f"  {named.npc_id or 'Every NPC'}: {named.kind} {named.id}"))
    for kept in receipt.letta.conversations_kept:
        say(printable(f"  {kept.conversation_id} of the agent {kept.agent_id} ({kept.npc_id})"))
