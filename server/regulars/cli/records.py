"""Commands that show and change what the game has recorded of a player."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import NEGATIVE_IDS, DryRun, Npc, Player, Yes, as_typed, confirm, printable
from regulars.cli.listing import when
from regulars.errors import Problem
from regulars.services.records import records as service
from regulars.services.records.records import Edit, FullRecord
from regulars.wire.faults import describe
from regulars.wire.records import RecordFields

app = Commands()
records = app.group("records", "Show and change a player's values, quests and standing with one NPC.")


def _pairs(name: str, help: str) -> Any:
    return typer.Option(name, metavar="KEY=VALUE", parser=as_typed, help=f"{help} May be repeated.")


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, parser=as_typed, help=help)


@records.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars records show goldie 101")
def show(cli: Cli, npc: Npc, player: Player) -> None:
    """Show a player's record."""
    _show(cli, cli.call(service.read_record, npc, player))


@records.command(
    context_settings=NEGATIVE_IDS,
    epilog='Example: regulars records change goldie 101 --set debt=0 --standing 10 --reason "paid up"',
)
def change(
    cli: Cli,
    npc: Npc,
    player: Player,
    to_set: Annotated[list[str] | None, _pairs("--set", "Set a value. KEY= removes it.")] = None,
    to_add: Annotated[list[str] | None, _pairs("--add", "Add to a number.")] = None,
    quest: Annotated[str | None, _text("ID=STATE", "Make a quest open, done or failed.")] = None,
    title: Annotated[str | None, _text("TEXT", "The title of --quest.")] = None,
    remove_quest: Annotated[str | None, _text("ID", "Remove a quest.")] = None,
    standing: Annotated[float | None, typer.Option(metavar="N", help="Add this to their standing.")] = None,
    reason: Annotated[str | None, _text("TEXT", "The reason for --standing.")] = None,
    clear_standing: Annotated[bool, typer.Option("--clear-standing", help="Put their standing back to 0.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Change a player's record, and show it."""
    fields: dict[str, Any] = {
        "set": {key: _value(text) for key, text in map(_pair, to_set or ())},
        "add": {key: _value(text) for key, text in map(_pair, to_add or ())},
        "quest": quest and dict(zip(("id", "state"), _pair(quest), strict=True), title=title),
        "standing": standing,
    }
    try:
        edit = Edit(RecordFields.model_validate(fields).as_change(), reason, remove_quest, clear_standing)
    except ValidationError as error:
        raise Problem("bad_request", describe(error)) from None
    if not (edit.change or remove_quest or clear_standing):
        raise typer.BadParameter("say what to change, with --set, --add, --quest or --standing")
    changed = cli.call(service.change_record, npc, player, edit, dry_run=dry_run)
    _show(cli, changed, "Nothing was changed. The record would be:" if dry_run else None)


@records.command(context_settings=NEGATIVE_IDS, epilog="Example: regulars records clear goldie 101 --dry-run")
def clear(cli: Cli, npc: Npc, player: Player, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Delete a player's values, quests and standing with one NPC."""
    confirm(f"Delete the record of {player} with {npc} for good?", yes or dry_run)
    held = cli.call(service.clear_record, npc, player, dry_run=dry_run)
    _show(cli, held, "Would delete:" if dry_run else "Deleted:")


def record_rows(record: FullRecord) -> Iterator[str]:
    for key, value in record.values.items():
        mark = ", private" * (key in record.private.values)
        yield f"[value{mark}] {key} = {json.dumps(value, ensure_ascii=False)}"
    for quest in record.quests:
        mark = ", private" * (quest.id in record.private.quests)
        yield f"[quest{mark}] {quest.id}: {quest.state}" + f" ({quest.title})" * (quest.title != quest.id)
    if (standing := record.standing).score or standing.reasons:
        yield f"[standing] {standing.tier}, {standing.score:g}"
        yield from (f"  {each.change:+g} {each.text} ({when(each.at)})" for each in standing.reasons)


def _show(cli: Cli, record: FullRecord, heading: str | None = None) -> None:
    rows = list(record_rows(record)) or ["No values, quests or standing."]
    cli.show(record, *map(printable, filter(None, [heading, *rows])))


def _pair(given: str) -> tuple[str, str]:
    key, equals, value = given.partition("=")
    if not equals:
        raise typer.BadParameter(f"{given!r} should have an = in it. Put quotes around a value with spaces")
    return key.strip(), value


def _value(text: str) -> object:
    """Read a number, true or false as such, and anything else as text."""
    with suppress(ValueError):
        if isinstance(value := json.loads(text.removeprefix("+"), parse_constant=str), bool | int | float | str):
            return value
    return text
