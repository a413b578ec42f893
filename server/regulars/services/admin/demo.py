"""A short story that shows the whole path. It has a game of its own, and never calls a model."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from regulars.files.cast import read_cast
from regulars.files.text import TextFile
from regulars.memory.context.situation import Ask
from regulars.memory.events import Event, EventType, Who
from regulars.memory.records.changes import QuestChange, RecordChange
from regulars.postgres import keys
from regulars.postgres.keys import Grant
from regulars.postgres.transfer import exports
from regulars.private_files import make_private_folder, write_private
from regulars.services.admin.cast import apply_within
from regulars.services.keys import keys_file, new_key
from regulars.services.notes.compact import Compactor
from regulars.services.notes.summarizing import Summarizers
from regulars.services.npcs import has_npc
from regulars.services.privacy.purging import purge_all_of
from regulars.services.runtime import Runtime
from regulars.settings import Settings

GAME, NPC = "regulars-demo", "goldie"
MIRA, OTTO = Who("2001", "Mira", "a yellow raincoat", "party-1"), Who("2002", "Otto", party="party-1")
ZOE, WREN = Who("2003", "Zoë"), Who("2004", "Wren", party="party-1")
GOLDIE = Who(f"npc:{NPC}", "Goldie")
CAST_FILE = Path(__file__).with_name("demo.toml")
SECONDS_APART = 12
DAY_S = 86_400


def _step(type: EventType, *people: Who, **fields: Any) -> dict[str, Any]:
    return {"type": type, "people": people, **fields}


def _says(who: Who, text: str, **fields: Any) -> dict[str, Any]:
    return _step("chat", who, text=text, **fields)


def _does(who: Who, text: str, **change: Any) -> dict[str, Any]:
    return _step("action", who, text=text, change=RecordChange(**change))


_AT_THE_STALL = _step("status", status={"region": "Harbour", "location": "Fish Market", "current_action": "selling"})
_FIRST_DAY = (
    _AT_THE_STALL,
    _step("enter", MIRA),
    _step("enter", OTTO),
    _step("enter", WREN),
    _says(GOLDIE, "Fresh fish! I haven't seen you three on the quay before.", to=MIRA.id),
    _says(MIRA, "hi! my boat is called Marigold"),
    _does(MIRA, "set out to find Goldie's net", quest=QuestChange("net", "open", "Find the lost net")),
    _says(MIRA, "Otto is my brother"),
    _says(OTTO, "i'm a blacksmith. i hate eels"),
    _does(OTTO, "kicked Goldie's barrel of eels into the harbour", add={"debt": 40}, standing=-30),
    _says(MIRA, "lol"),
    _does(MIRA, "brought back the lost net", quest=QuestChange("net", "done"), standing=20),
    _says(MIRA, "I'll bring you five blue shells tomorrow", to=GOLDIE.id),
    _says(MIRA, "I hid Otto's birthday present under the pier", private_to=MIRA.id),
    _step("action", WREN, MIRA, OTTO, text="slew the bog troll", milestone=True),
    _says(OTTO, "gtg"),
    _step("quit", OTTO),
    _step("quit", WREN),
    _step("quit", MIRA),
)
_RETURN = (_AT_THE_STALL, _step("enter", MIRA))
_FRIENDS = (_AT_THE_STALL, _step("enter", OTTO), _step("enter", WREN))
_STRANGER = (_AT_THE_STALL, _step("enter", ZOE), _says(ZOE, "where is the birthday present?"))
_TODAY = (  # A heading, what happens, and whether the game is for all ages.
    ("Today Otto and Wren walk up, on another server. In a game for all ages, Goldie is told", _FRIENDS, True),
    ("In a Restricted (18+) game she remembers talk too. Mira comes alone, and Goldie is told", _RETURN, False),
    ("A stranger asks about Mira's secret. Even in that game, Goldie is told only", _STRANGER, False),
)


@dataclass(frozen=True, slots=True)
class Chapter:
    heading: str
    text: str


def key_file(settings: Settings) -> Path:
    return keys_file(settings).with_name("demo-key.txt")


async def admin_key(runtime: Runtime) -> str:
    """Return the demo's admin key. It stays the same while its file is there and it is not revoked."""
    path, grant = key_file(runtime.settings), Grant(GAME, "admin")
    async with runtime.database.transaction() as connection:
        await keys.lock_game(connection, GAME)
        with suppress(OSError):
            key = path.read_text("utf-8", errors="replace").strip()
            if await keys.find_grant(connection, keys.key_digest(key)) == grant:
                return key
        key = new_key("admin")
        await keys.add_key(connection, grant, key, "created", "demo")
        with suppress(OSError):  # A host may have no data folder. The key works all the same.
            make_private_folder(path.parent)
            write_private(path, f"{key}\n")
    return key


async def open_game(runtime: Runtime) -> str:
    """Play the demo unless it has been played, and return its key."""
    if not await has_npc(runtime.database, GAME, NPC):
        await play(runtime)
    return await admin_key(runtime)


async def play(runtime: Runtime) -> list[Chapter]:
    """Empty the demo's game, and play the story in it."""
    async with runtime.database.transaction() as connection:
        await keys.lock_game(connection, GAME)
        await exports.clear(connection, GAME)
        await apply_within(connection, GAME, read_cast(TextFile.at(CAST_FILE), None))
    return [chapter async for chapter in _story(runtime)]


async def _story(runtime: Runtime) -> AsyncIterator[Chapter]:
    now, builtin = time.time(), runtime.compactor.summarizers.builtin
    first_day = await _post(runtime, "server-1", _FIRST_DAY, now - 2 * DAY_S - 600)
    yield Chapter("Two days ago, on server 1", "\n".join(filter(None, map(_narrate, first_day))))

    compactor = Compactor(
        runtime.database, runtime.screening, Summarizers(builtin, builtin), partial(purge_all_of, runtime.database)
    )
    await compactor.compact(GAME, NPC)
    for number, (heading, steps, is_all_ages) in enumerate(_TODAY, 2):
        *_, last = await _post(runtime, f"server-{number}", steps, now - 60)
        ask = Ask(last.text or None, last.who.id, this_session=is_all_ages)
        yield Chapter(heading, (await runtime.recall.brief(GAME, NPC, f"server-{number}", ask)).text)


async def _post(runtime: Runtime, server: str, steps: tuple[dict[str, Any], ...], start: float) -> list[Event]:
    events = [
        Event(at=start + SECONDS_APART * number, npc="" if step["type"] == "quit" else NPC, **step)
        for number, step in enumerate(steps)
    ]
    await runtime.ingest.apply(GAME, server, events)
    return events


def _narrate(event: Event) -> str | None:
    match event.type:
        case "enter":
            return f"* {event.who.name} walks up"
        case "quit":
            return f"* {event.who.name} leaves the game"
        case "action":
            return f"* {', '.join(who.name or who.id for who in event.people)} {event.text}"
        case "chat":
            return f"{event.who.name}{' (whispering)' if event.private_to else ''}: {event.text}"
    return None
