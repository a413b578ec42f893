"""A short story that shows the whole path. It has a game of its own, and never calls a model."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from regulars.memory.context.situation import Ask
from regulars.memory.events import Event, EventType, Who
from regulars.postgres import games, keys
from regulars.postgres.keys import Grant
from regulars.postgres.transfer import exports
from regulars.services.keys import new_key
from regulars.services.notes.compact import Compactor
from regulars.services.notes.summarizing import Summarizers
from regulars.services.npcs import change_settings_within
from regulars.services.runtime import Runtime

GAME, NPC = "regulars-demo", "goldie"
MIRA, OTTO, ZOE = Who("2001", "Mira", "a yellow raincoat"), Who("2002", "otto_77"), Who("2003", "Zoë")
GOLDIE = Who(f"npc:{NPC}", "Goldie")
SECONDS_APART = 12
DAY_S = 86_400


def _step(type: EventType, *people: Who, **fields: Any) -> dict[str, Any]:
    return {"type": type, "people": people, **fields}


def _says(who: Who, text: str, **fields: Any) -> dict[str, Any]:
    return _step("chat", who, text=text, **fields)


_AT_THE_STALL = _step("status", status={"region": "Harbour", "location": "Fish Market", "current_action": "selling"})
_FIRST_DAY = (
    _AT_THE_STALL,
    _step("enter", MIRA),
    _says(GOLDIE, "Fresh fish! I haven't seen you on the quay before.", to=MIRA.id),
    _says(MIRA, "hi! my boat is called Marigold"),
    _step("enter", OTTO),
    _says(OTTO, "yo"),
    _says(MIRA, "Otto is my brother"),
    _says(OTTO, "i'm a blacksmith. i hate eels"),
    _says(MIRA, "lol"),
    _says(MIRA, "I'll bring you five blue shells tomorrow", to=GOLDIE.id),
    _says(MIRA, "I hid Otto's birthday present under the pier", private_to=MIRA.id),
    _step("action", OTTO, text="mended Goldie's broken scales", milestone=True),
    _says(OTTO, "gtg"),
    _step("quit", OTTO),
    _step("quit", MIRA),
)
_RETURN = (_AT_THE_STALL, _step("enter", MIRA))
_STRANGER = (_AT_THE_STALL, _step("enter", ZOE), _says(ZOE, "where is the birthday present?"))


@dataclass(frozen=True, slots=True)
class Beat:
    heading: str
    text: str


async def set_stage(runtime: Runtime) -> str:
    """Empties the demo's game, and gives a new admin key for it."""
    key = new_key("admin")
    async with runtime.database.transaction() as connection:
        await keys.hold_game(connection, GAME)
        await exports.clear(connection, GAME)
        for earlier in await games.keys(connection, GAME):
            await games.revoke(connection, GAME, earlier.id)
        await keys.add_key(connection, Grant(GAME, "admin"), key, "created", "demo")
        # With compaction off, the worker leaves this story to the built-in summarizer below.
        await change_settings_within(connection, GAME, NPC, {"name": "Goldie", "compact_every": 0})
    return key


async def story(runtime: Runtime) -> AsyncIterator[Beat]:
    now, builtin = time.time(), runtime.compactor.summarizers.builtin
    first_day = await _play(runtime, "server-1", _FIRST_DAY, now - 2 * DAY_S - 600)
    yield Beat("Two days ago, on server 1", "\n".join(filter(None, map(_narrate, first_day))))

    await Compactor(runtime.database, Summarizers(builtin, builtin)).compact(GAME, NPC)
    for heading, server, steps in (
        (
            "The journal is compressed. Today Mira walks up on server 2. Before she speaks, Goldie is told",
            "server-2",
            _RETURN,
        ),
        ("On server 3 a stranger asks about Mira's secret, and Goldie is told only", "server-3", _STRANGER),
    ):
        *_, last = await _play(runtime, server, steps, now - 60)
        context = await runtime.recall.brief(GAME, NPC, server, Ask(last.text or None, last.who.id))
        yield Beat(heading, context.text)


async def _play(runtime: Runtime, server: str, steps: tuple[dict[str, Any], ...], start: float) -> list[Event]:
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
            return f"* {event.who.name} {event.text}"
        case "chat":
            return f"{event.who.name}{' (whispering)' if event.private_to else ''}: {event.text}"
    return None
