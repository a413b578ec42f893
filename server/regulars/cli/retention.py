"""The commands `archive` and `prune`."""

import asyncio
import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, Yes, checked, confirm, counted
from regulars.cli.players import OneNpc
from regulars.cli.progress import progress_bar
from regulars.errors import Problem
from regulars.memory.npcs import MOST_DAYS
from regulars.services.privacy import archive as service
from regulars.services.privacy import pruning
from regulars.services.runtime import Runtime

app = Commands()

_DAYS_IN = {"h": 1 / 24, "hour": 1 / 24, "d": 1, "day": 1, "": 1, "w": 7, "week": 7, "y": 365, "year": 365}
_LINE_START = b'{"npc_id":'


def days(text: str) -> float:
    """Read an age such as `30d` as days. There is no `m`: taking months for minutes would delete nearly everything."""
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(?:(hour|day|week|year)s?|([hdwy]?))", text.strip().lower())
    if not found or (age := float(found[1]) * _DAYS_IN[found[2] or found[3]]) > MOST_DAYS:
        raise ValueError("should be an age such as 12h, 30d, 2w or 1y, of at most 100 years")
    return age


OlderThan = Annotated[
    float,
    typer.Option(
        "--older-than", metavar="AGE", parser=checked(days), help="Such as 12h, 30d, 2w or 1y, since receipt."
    ),
]


@app.command(epilog="Example: regulars archive --older-than 30d")
def archive(cli: Cli, older_than: OlderThan, npc: OneNpc = None, dry_run: DryRun = False) -> None:
    """Take old entries out of the active set. They stay searchable."""

    async def work(runtime: Runtime) -> service.Archived:
        with progress_bar("Entries") as advance:
            return await service.archive(runtime.database, service.Scope(cli.game, npc, older_than, dry_run), advance)

    done = cli.run(work)
    verb = "Would archive" if dry_run else "Archived"
    cli.show(done, f"{verb} {counted(done.archived, 'entry', 'entries')}.{_left(done.not_compacted)}")


@app.command(epilog="Example: regulars prune --older-than 1y --export old-lines.jsonl")
def prune(
    cli: Cli,
    older_than: OlderThan,
    npc: OneNpc = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="First add the lines to this file, as JSON Lines.")
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
) -> None:
    """Delete old lines and all else that is spent, for good. Current notes, milestones and records stay."""

    async def work(runtime: Runtime, trial: bool) -> pruning.Pruned:
        keep = (lambda lines: asyncio.to_thread(_append, export, lines)) if export else None
        with progress_bar("Counting lines" if trial else "Lines") as advance:
            return await pruning.prune(runtime.database, service.Scope(cli.game, npc, older_than, trial), keep, advance)

    if not (dry_run or yes):
        confirm(f"Delete {counted(cli.run(work, True).pruned, 'line')} for good?", yes)
    done = cli.run(work, dry_run)
    copied = f" They are in {export}." if export and done.pruned and not dry_run else ""
    verb = "Would delete" if dry_run else "Deleted"
    cli.show(done, f"{verb} {counted(done.pruned, 'line')}.{copied}{_also(done)}{_left(done.not_compacted)}")


def _append(path: Path, lines: list[dict[str, Any]]) -> None:
    """Add to what an earlier prune wrote, so that one which was cut short can be run again."""
    try:
        with open(path, "a+b", opener=partial(os.open, mode=0o600)) as file:
            if file.tell():
                file.seek(0)
                if file.read(len(_LINE_START)) != _LINE_START:
                    raise Problem("file_exists", f"{path} is not from an earlier prune. Choose another --export.")
                file.seek(-1, os.SEEK_END)
                file.write(b"" if file.read(1) == b"\n" else b"\n")
            file.writelines(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        message = f"Cannot write {path} ({error.strerror}). No line was deleted that is not in it."
        raise Problem("cannot_write", message) from None


def _also(done: pruning.Pruned) -> str:
    kinds = (
        (done.comings_and_goings, "other entry", "other entries"),
        (done.notes, "outdated note", None),
        (done.runs, "run report", None),
        (done.groups, "ended group", None),
    )
    counts = [counted(*each) for each in kinds if each[0]]
    return f" Also {', '.join(counts)}." if counts else ""


def _left(lines: int) -> str:
    return f" Left {counted(lines, 'old line')} that `regulars compact` has not compacted yet." if lines else ""
