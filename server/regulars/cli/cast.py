"""Commands that set a game up from a cast file, and write one."""

from pathlib import Path
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, Encoding, Yes, confirm, counted, printable, warn
from regulars.errors import Problem
from regulars.files.cast import read_cast
from regulars.files.text import document_at
from regulars.services.admin.cast import apply_cast, export_cast

app = Commands()
CastFile = Annotated[Path, typer.Argument(metavar="FILE", help="The cast file, in TOML.")]


@app.command(epilog="Example: regulars apply cast.toml --dry-run")
def apply(cli: Cli, file: CastFile, encoding: Encoding = None, dry_run: DryRun = False, yes: Yes = False) -> None:
    """Make a game's settings and lore match a cast file. It shows the changes first, and does all or nothing."""
    cast, shown = read_cast(document_at(file, encoding), file.expanduser().parent), []
    if not (dry_run or yes) and (planned := cli.call(apply_cast, cast, dry_run=True)).changes:
        shown = [*planned.changes, *planned.notices]
        for row in shown:
            warn(row)
        confirm(f"Make {counted(len(planned.changes), 'change')} to the game {cli.game}?", yes)
    applied = cli.call(apply_cast, cast, dry_run=dry_run)
    rows = [printable(row) for row in (*applied.changes, *applied.notices) if row not in shown]
    made = f"{'Would make' if dry_run else 'Made'} {counted(len(applied.changes), 'change')}."
    cli.show(applied, *rows, made if applied.changes else "Nothing to change.")


@app.command("cast", epilog="Example: regulars cast cast.toml")
def write(
    cli: Cli,
    file: CastFile,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Write a game's settings and lore as a cast file, for `regulars apply`."""
    text = cli.call(export_cast)
    try:
        with file.expanduser().open("w" if force else "x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        advice = " --force overwrites it." if isinstance(error, FileExistsError) else ""
        raise Problem("unwritable_file", f"Cannot write {file}: {error.strerror}.{advice}") from None
    cli.show(
        {"file": str(file)},
        printable(f"Wrote {file}. Apply it once before you edit it, so that it takes over the lore that was taught."),
    )
