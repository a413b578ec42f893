"""Brings in chat logs, and the memory that NPCs kept before Regulars: all of a file or none, and none of it twice."""

import asyncio
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from regulars.errors import Problem
from regulars.files.channels import Channels
from regulars.files.chat_logs import ImportContext, read_chat_log
from regulars.files.exports import is_export
from regulars.files.letta_notes import ImportedMemory, ImportedNotes, read_letta_notes
from regulars.files.names import Names
from regulars.files.text import LONGEST_DOCUMENT, TextFile
from regulars.files.times import DateOrder, TimeReader, read_zone
from regulars.memory.events import Event
from regulars.memory.groups.imported_logs import NO_ID, LogStep, as_events, earlier_shift, nearby_servers
from regulars.memory.notes.draft import LONGEST_ADMIN_NOTE, Update
from regulars.memory.participants import is_player
from regulars.memory.privacy.mentions import Mentions, name_key
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import find_people
from regulars.postgres.transfer.imports import before_meeting, lines_on, unseen
from regulars.services.ingest.ingest import apply_within
from regulars.services.notes.admin_notes import add_notes
from regulars.services.npcs import read_settings
from regulars.services.privacy.erasure import erased_since

EVENTS_A_STATEMENT = 1000
NOTE_WEIGHT = 0.8
NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class ImportOptions:
    npc: str | None = None
    names: Names | None = None
    timezone: str | None = None
    dates: DateOrder | None = None
    overheard: bool = False
    dry_run: bool = False
    private_channels: Sequence[str] = ()
    public_channels: Sequence[str] = ()


@dataclass(slots=True)
class Imported:
    kind: str
    npcs: list[str]
    people: int = 0
    lines: int = 0
    notes: int = 0
    known: int = 0  # Lines and notes that an earlier import had brought.
    unknown_names: list[str] = field(default_factory=list)
    erased_players: int = 0
    notices: list[str] = field(default_factory=list)


async def import_file(
    database: Database, game: str, file: TextFile, options: ImportOptions, advance: Callable[[int], None] | None = None
) -> Imported:
    material, notices = await asyncio.to_thread(_read, file, options)
    mentions = Counter(who.id for step in material.steps for who in step.named)
    unknown = [id for id, _ in mentions.most_common() if id.startswith(NO_ID)]
    npcs = sorted({step.npc for step in material.steps})
    blank = Imported(material.kind, npcs, unknown_names=[id.removeprefix(NO_ID) for id in unknown], notices=notices)
    if not material.steps:
        raise Problem(
            "bad_file", " ".join([f"{file.name} holds nothing to import: it has no line with text.", *notices])
        )
    if unknown and not any(map(is_player, mentions.keys() - unknown)):
        message = f"No UserId is known for {listed(blank.unknown_names)}. List them in a file of names (--names)."
        raise Problem("unknown_names", " ".join([message, *(each for each in notices if "Discord" in each)]))

    async def work(connection: Connection) -> Imported:
        await _check_npcs(connection, game, npcs)
        erased = await erased_since(connection, game, mentions.keys() - unknown, None)
        done, left_out = replace(blank, erased_players=len(erased)), {*unknown, *erased}
        done.people = sum(map(is_player, mentions.keys() - left_out))
        steps = await _without_needless_visits(connection, game, material)
        now = time.time()
        if all(step.at is None for step in steps):  # A log of unknown age must not overrule what was said in play.
            now = min(await before_meeting(connection, game, npcs, list(filter(is_player, mentions))) or now, now)
        servers = await asyncio.to_thread(as_events, steps, now, options.overheard, left_out)
        await _check_times(connection, game, servers)
        if erased:
            await asyncio.to_thread(_mask_names, servers, material.steps, erased)
        for server, events in servers.items():
            await _add_events(connection, game, server, events, done, advance)
        await _add_notes(connection, game, npcs[0], material.noted, left_out, done)
        return done

    return await database.atomically(work, dry_run=options.dry_run)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def _read(file: TextFile, options: ImportOptions) -> tuple[ImportedMemory, list[str]]:
    file = replace(file, most_bytes=LONGEST_DOCUMENT)
    if is_export(file):
        raise Problem("bad_file", f"{file.name} is an export. Send it to /v1/admin/restore.")
    times = TimeReader(read_zone(options.timezone) if options.timezone else None, options.dates)
    reading = ImportContext(
        options.npc, options.names or Names(), times, Channels(options.private_channels, options.public_channels)
    )
    material = read_letta_notes(file, reading) or ImportedMemory("chat_log", read_chat_log(file, reading))
    if options.overheard and any(step.at is None and step.text for step in material.steps):
        raise Problem("bad_option", f"Who overheard a line is judged by its time, and {file.name} has none.")
    if absent := reading.channels.not_seen():
        raise Problem("bad_option", f"{file.name} has no channel {listed(absent)}. Check the spelling.")
    return material, [*reading.notices, *_assumptions(reading), *file.notices]


def _assumptions(reading: ImportContext) -> Iterator[str]:
    if reading.times.assumed_utc:
        yield "Times with no zone were read as UTC."
    for kind, other in (("private", "public"), ("public", "private")):
        if names := reading.channels.taken_as(kind == "private"):
            yield f"Channels taken as {kind}: {listed(names)}. --{other}-channel NAME changes one."
    if reading.private_columns:
        yield f"Lines were taken as private to their speaker because of: {listed([*reading.private_columns])}."
    if reading.discord_ids:
        yield "The speakers' ids are Discord's, so their UserIds come from the list of names."
    if reading.long_ids:
        yield (
            f"Taken as UserIds, though as long as Discord's ids: {listed(sorted(reading.long_ids))}. "
            "If they are Discord's, give each one's UserId with --names."
        )


async def _check_npcs(connection: Connection, game: str, npcs: Sequence[str]) -> None:
    for npc in npcs:
        if (await read_settings(connection, game, npc)).memory_span == "session":
            message = f"{npc} has the memory_span session, so it may not remember earlier visits. Nothing was imported."
            raise Problem("session_memory", message, 409)


async def _check_times(connection: Connection, game: str, servers: Mapping[str, Sequence[Event]]) -> None:
    """Refuse lines that were imported before under other times. A line is known by its time, so they would double."""
    said = [(server, each) for server, events in servers.items() for each in events if each.is_line]
    in_file = {event.id for _, event in said}
    for npc in {event.npc for _, event in said}:
        own = [(server, event) for server, event in said if event.npc == npc and is_player(event.who.id)]
        nearby = {each for server in {server for server, _ in own} for each in nearby_servers(server)}
        stored = await lines_on(connection, game, npc, nearby)
        known = {line.id for line in stored}
        new = [event for _, event in own if event.id not in known]
        others = [line for line in stored if line.id not in in_file]
        if others and (shift := await asyncio.to_thread(earlier_shift, new, others, len(new) == len(own))) is not None:
            cause = (
                f"{abs(shift) / 60:g} h {'later' if shift > 0 else 'earlier'}. Give the same --timezone as then"
                if shift
                else "to other seconds. Use the original file, as a spreadsheet drops the seconds"
            )
            raise Problem("imported_before", f"These lines were imported before, dated {cause}.", 409)


def _mask_names(servers: Mapping[str, Sequence[Event]], steps: Sequence[LogStep], erased: Collection[str]) -> None:
    """Take erased players' names, as far as this file gives them, out of the others' lines."""
    named = {(who.id, who.name) for step in steps for who in step.named if who.name}
    for player in erased:
        mentions = Mentions(player, [name for id, name in named if id == player])
        shared = {name_key(name) for id, name in named if id not in erased}
        for event in chain.from_iterable(servers.values()):
            event.text = mentions.out_of_text(event.text, shared)


async def _without_needless_visits(connection: Connection, game: str, material: ImportedMemory) -> list[LogStep]:
    """Drop the visits that only serve to make a note's subject known, if they are known already.

    Those would be dated now.
    """
    undated = [each.who.id for each in material.noted if each.at is None]
    met = await find_people(connection, game, material.steps[0].npc, undated)
    busy = {step.who.id for step in material.steps if step.type in ("chat", "action")}
    return [step for step in material.steps if step.at or step.who.id not in met or step.who.id in busy]


async def _add_events(
    connection: Connection,
    game: str,
    server: str,
    events: Sequence[Event],
    done: Imported,
    advance: Callable[[int], None] | None,
) -> None:
    anything_new = False
    for start in range(0, len(events), EVENTS_A_STATEMENT):
        batch = events[start : start + EVENTS_A_STATEMENT]
        if new := await unseen(connection, game, server, batch):
            anything_new = True
            await apply_within(connection, game, server, new, keep_ids=True)
        lines, new_lines = (sum(event.is_line for event in each) for each in (batch, new))
        done.lines += new_lines
        done.known += lines - new_lines
        if advance:
            advance(lines)
    if anything_new:
        await apply_within(connection, game, server, [Event("shutdown", max(event.at for event in events))])


async def _add_notes(
    connection: Connection,
    game: str,
    npc: str,
    noted: Sequence[ImportedNotes],
    left_out: Collection[str],
    done: Imported,
) -> None:
    for who, texts, at in noted:
        if texts and who.id not in left_out:
            parts = [part for text in texts for part in textwrap.wrap(text, LONGEST_ADMIN_NOTE)]
            updates = [Update("participant", part, "", who.id, weight=NOTE_WEIGHT) for part in parts]
            added = len(await add_notes(connection, game, npc, updates, at=at))
            done.notes += added
            done.known += len(parts) - added
