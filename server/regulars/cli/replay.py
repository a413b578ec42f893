"""`regulars replay`."""

import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import DryRun, Encoding, counted, print_json, run_loop, say, warn, warn_of_similar_ids
from regulars.cli.progress import progress_bar
from regulars.errors import Problem
from regulars.files.replays import ReplayContents, check_replay
from regulars.files.text import TextFile
from regulars.services.admin.replay import Post, ReplayCompaction, compact_npcs, play, post_directly
from regulars.services.keys import DEFAULT_GAME
from regulars.services.runtime import Runtime
from regulars.settings import load_settings

app = Commands()


@dataclass(slots=True)
class _Summary:
    events: int
    npcs: int
    servers: int
    accepted: int = 0
    duplicates: int = 0
    compacted: ReplayCompaction = field(default_factory=ReplayCompaction)
    seconds: float = 0


@app.command()
def replay(
    cli: Cli,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines of events, each with its server_id.")],
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Post to the service there.")] = None,
    key: Annotated[
        str | None, typer.Option("--key", metavar="KEY", help="For --url. Otherwise REGULARS_GAME_KEY.")
    ] = None,
    no_compact: Annotated[bool, typer.Option("--no-compact", help="Leave compaction to the worker.")] = False,
    encoding: Encoding = None,
    dry_run: DryRun = False,
) -> None:
    """Play a file of events, as if games had posted them. A file with a fault plays nothing.

    Example: regulars replay evening.jsonl
    """
    if url is None and key is not None:
        raise Problem("bad_option", "--key goes with --url. Without them, the file is played into the database itself.")
    if url is not None and cli.game != DEFAULT_GAME:
        raise Problem("bad_option", "With --url the key decides the game. Leave out --game.")
    began, source = time.monotonic(), TextFile.at(file, encoding)
    contents = check_replay(source)
    for notice in source.notices:
        warn(notice)
    summary = _Summary(contents.events, len(contents.npcs), len(contents.servers))
    if url is not None and not dry_run:
        run_loop(_play_remotely(source, summary, url, key or _key_from_settings(cli.data_dir)))
    elif not dry_run:
        cli.run(_play_here, source, contents, summary, cli.game, not no_compact)
    summary.seconds = round(time.monotonic() - began, 1)
    if cli.as_json:
        print_json(summary)
    else:
        _tell(summary, dry_run, compacts=url is None and not no_compact)
    for npc, error in summary.compacted.errors.items():
        raise Problem(
            "compaction_failed", f"All is stored, but compacting {npc} failed. The worker will retry. {error}"
        )


def _key_from_settings(data_dir: Path | None) -> str:
    settings = load_settings(data_dir)
    if key := settings.game_key or settings.admin_key:
        return key.get_secret_value()
    raise Problem("no_key", "--url needs a key. Set REGULARS_GAME_KEY, or add --key.")


async def _play(source: TextFile, summary: _Summary, post: Post) -> None:
    with progress_bar("Playing", summary.events) as advance:
        summary.accepted = await play(source, post, advance)
    summary.duplicates = summary.events - summary.accepted


async def _play_remotely(source: TextFile, summary: _Summary, url: str, key: str) -> None:
    from regulars.cli.remote import remote_post

    async with remote_post(url, key) as post:
        await _play(source, summary, post)


async def _play_here(
    runtime: Runtime, source: TextFile, contents: ReplayContents, summary: _Summary, game: str, compacts: bool
) -> None:
    await _play(source, summary, partial(post_directly, runtime, game))
    await warn_of_similar_ids(runtime, game, contents.npcs)
    if compacts:
        with progress_bar("Compacting") as advance:
            summary.compacted = await compact_npcs(runtime, game, sorted(contents.npcs), advance)


def _tell(summary: _Summary, dry_run: bool, compacts: bool) -> None:
    scope = f"{counted(summary.events, 'event')} for {counted(summary.npcs, 'NPC')}"
    scope += f" on {counted(summary.servers, 'server')}"
    if dry_run:
        say(f"The file is sound: {scope}. Nothing was played.")
        return
    say(f"Played {scope} in {summary.seconds} s: {summary.accepted:,} new, {summary.duplicates:,} seen before.")
    if compacted := summary.compacted.lines:
        say(f"Compacted {counted(compacted, 'line')} in {counted(summary.compacted.runs, 'run')}.")
    elif compacts and summary.accepted and not summary.compacted.errors:
        say("This command compacted no lines. A running service does that by itself: see `regulars runs`.")
