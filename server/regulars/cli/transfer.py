"""`regulars import` and `regulars export`."""

import os
import re
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import aclosing
from pathlib import Path
from typing import IO, Annotated

import typer

from regulars.bootstrap.dumps import restore_dump
from regulars.cli.commands import Cli, Commands
from regulars.cli.common import (
    AsJson,
    DataDir,
    DryRun,
    Encoding,
    Yes,
    as_typed,
    checked,
    confirm,
    counted,
    id_option,
    warn_of_similar_ids,
)
from regulars.cli.progress import progress_bar
from regulars.errors import Problem
from regulars.files.exports import ExportWriter, is_export
from regulars.files.names import read_names
from regulars.files.text import DUMP, TextFile, document_at
from regulars.files.times import DateOrder
from regulars.private_files import written_privately
from regulars.services.admin.backup import Export, Restored, check_export, export_game, restore_game, zipped
from regulars.services.keys import DEFAULT_GAME
from regulars.services.runtime import Runtime
from regulars.services.transfer.importing import Imported, ImportOptions, import_file, listed
from regulars.settings import load_settings
from regulars.wire.fields import label

app = Commands()


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A chat log, an NPC's earlier notes, or a backup.")],
    npc: Annotated[str | None, id_option("NPC", "Whose memory it is.", "--npc")] = None,
    names: Annotated[
        Path | None, typer.Option("--names", metavar="FILE", help="A CSV with the columns name and user_id.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option("--timezone", metavar="ZONE", help="Of times that name none. Otherwise UTC.")
    ] = None,
    dates: Annotated[DateOrder | None, typer.Option("--dates", help="For dates such as 01/02/2025.")] = None,
    overheard: Annotated[
        bool, typer.Option("--overheard", help="The chat was public: whoever has just spoken hears the others.")
    ] = False,
    private_channel: Annotated[
        list[str] | None, typer.Option("--private-channel", metavar="NAME", help="Take this channel as private.")
    ] = None,
    public_channel: Annotated[
        list[str] | None, typer.Option("--public-channel", metavar="NAME", help="Take this channel as public.")
    ] = None,
    encoding: Encoding = None,
    replace: Annotated[bool, typer.Option("--replace", help="For an export: delete what the game holds now.")] = False,
    game: Annotated[
        str | None, typer.Option("--game", parser=checked(label), help="Otherwise default, or an export's own game.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Import a chat log or earlier notes, or restore a backup. A file with a fault changes nothing.

    Example: regulars import chat.csv --npc goldie --names user_ids.csv
    """
    cli, source = Cli(as_json, data_dir=data_dir), TextFile.at(file, encoding)
    is_dump = source.head().startswith(DUMP)
    channels = [[as_typed(name) for name in given or ()] for given in (private_channel, public_channel)]
    is_for_a_part = any((npc, names, timezone, dates, overheard, *channels, is_dump and game))
    if (is_dump or is_export(source)) and is_for_a_part:
        raise Problem("bad_option", f"{file} is a backup, which is restored whole. Leave out the options for a part.")
    done: Restored | Imported | dict[str, Path]
    if is_dump:
        done = {"data_dir": restore_dump(load_settings(data_dir), file, dry_run)}
        report = iter([f"{'Would restore' if dry_run else 'Restored'} the whole database into {done['data_dir']}."])
    elif is_export(source):
        found = check_export(source)
        target = game or found.header.game
        if replace and not dry_run:
            confirm(f"Replace all that the game {target!r} holds with the export of {found.header.taken:%c} UTC?", yes)
        done = cli.run(_restore, target, found, replace, dry_run)
        report = _tell_restored(done, dry_run)
    else:
        if replace:
            raise Problem("bad_option", f"--replace is for an export, and {file} is not one.")
        mapping = document_at(names, encoding) if names else None
        # Ask first, since lines imported in the wrong encoding could not be taken back.
        if not dry_run and sys.stdin.isatty() and source.notices:
            confirm(f"{source.notices[0]} Import it like this?", yes)
        known = read_names(mapping) if mapping else None
        options = ImportOptions(npc, known, timezone, dates, overheard, dry_run, *channels)
        done = Cli(game=game or DEFAULT_GAME, data_dir=data_dir).run(_import, game or DEFAULT_GAME, source, options)
        done.notices += mapping.notices if mapping else []
        report = _tell_imported(done, dry_run)
    cli.show(done, *report)


@app.command()
def export(
    cli: Cli,
    file: Annotated[
        str, typer.Argument(metavar="[FILE]", help="A file, or a folder/. A name that ends in .gz is zipped.")
    ] = ".",
    yes: Yes = False,
) -> None:
    """Write a backup of one game, which `regulars import` restores. The service can go on running.

    Example: regulars export backup.jsonl.gz
    """
    path = Path(file).expanduser()
    if path.is_dir() or file.endswith(("/", os.sep)):
        path /= f"{re.sub(r'[^0-9A-Za-z_-]', '_', cli.game)}-{time.strftime('%Y%m%d-%H%M%S')}.jsonl.gz"
    if path.is_file():
        confirm(f"{path} exists. Overwrite it?", yes)
    elif path.exists() or str(path) == "-":
        raise Problem("bad_option", f"{path} is not a file. Name a file or a folder.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_privately(path) as target:
            rows = cli.run(_export, cli.game, target, path.suffix.lower() == ".gz")
    except OSError as error:
        raise Problem("unwritable_file", f"Cannot write {path}: {error.strerror}.") from None
    written = {"game": cli.game, "file": path.absolute(), "bytes": path.stat().st_size, "rows": rows}
    cli.show(written, f"Exported {_holdings(rows)} to {path}.\nIt holds players' chat, so keep it private.")


async def _export(runtime: Runtime, game: str, target: IO[bytes], zips: bool) -> dict[str, int]:
    writer = ExportWriter()
    with progress_bar("Exporting") as advance:
        plain = export_game(runtime.database, game, writer, advance)
        async with aclosing(zipped(plain) if zips else plain) as chunks:
            async for chunk in chunks:
                target.write(chunk)
    return dict(writer.rows)


async def _restore(runtime: Runtime, game: str, found: Export, replacing: bool, dry_run: bool) -> Restored:
    with progress_bar("Restoring", found.rows.total()) as advance:
        return await restore_game(
            runtime.database,
            game,
            found,
            replacing=replacing,
            dry_run=dry_run,
            erased_in=[found.header.game],
            advance=advance,
        )


async def _import(runtime: Runtime, game: str, source: TextFile, options: ImportOptions) -> Imported:
    with progress_bar("Importing") as advance:
        done = await import_file(runtime.database, game, source, options, advance)
    await warn_of_similar_ids(runtime, game, done.npcs)
    return done


def _holdings(rows: Mapping[str, int]) -> str:
    entries = counted(rows.get("entries", 0), "entry", "entries")
    return f"{counted(rows.get('npcs', 0), 'NPC')}, {entries} and {counted(rows.get('notes', 0), 'note')}"


def _tell_restored(done: Restored, dry_run: bool) -> Iterator[str]:
    place = "in place of" if done.replaced else "into"
    yield (
        f"{'Would restore' if dry_run else 'Restored'} {_holdings(done.rows)} {place} the game {done.game!r}, "
        f"as of {done.taken:%Y-%m-%d %H:%M} UTC."
    )
    if done.erased_players:
        yield f"Left out {counted(done.erased_players, 'player')} erased since then."
    if done.rows.get("keys") and done.keys == 0:
        yield f"Its keys are in use by another game. Make new ones with `regulars keys create --game {done.game}`."


def _tell_imported(done: Imported, dry_run: bool) -> Iterator[str]:
    yield (
        f"{'Would import' if dry_run else 'Imported'} {counted(done.lines, 'line')} and {counted(done.notes, 'note')} "
        f"of {counted(done.people, 'player')} for {listed(done.npcs)}."
    )
    if done.known:
        yield f"{done.known:,} of its lines and notes had been imported before."
    if done.unknown_names:
        yield f"Left out, having no UserId or more than one: {listed(done.unknown_names)}."
        yield "Put them in the file for --names, and import again."
    if done.erased_players:
        yield f"Left out {counted(done.erased_players, 'erased player')}."
    yield from done.notices
