"""Lines and windows without a database, and short ways to ask a service about notes."""

import asyncio
from dataclasses import replace

import pytest

from regulars.adapters.summarizers.builtin import Builtin
from regulars.bootstrap.encoder import shared_encoder
from regulars.memory.audience import Hearing
from regulars.memory.journal import Line
from regulars.memory.notes.draft import Draft, Window
from regulars.memory.notes.reconciling import reconcile
from regulars.memory.notes.summarizing import Meter
from regulars.memory.notes.superseding import settle
from regulars.memory.small_talk import content
from regulars.memory.vectors import pack
from tests.support.client import DAY, MIRA, T0, chat, roster

NAMES = {"1": "Mira", "2": "Otto", "npc:goldie": "Goldie"}
GOLDIE = ("npc:goldie", "Goldie")
NOTES = "/v1/admin/npcs/goldie/notes"
EVERY_WINDOW = pytest.mark.parametrize("window", [1, 2, 100])


def heard(*audience, private_to=None):
    return Hearing(frozenset(audience), private_to)


def line(turn, text, speaker="1", audience=("1", "2"), scene=1, **fields):
    fields["vector"] = pack(shared_encoder().encode([text]))[0] if content(text) else None
    return Line(
        turn, f"e{turn}", "a", turn, scene, T0 + turn, speaker, NAMES[speaker], text, heard(*audience), **fields
    )


def draft_of(*lines, known=()):
    return Draft(Window("goldie", lines, NAMES, known))


def summarized(*lines):
    """What the built-in summarizer makes of lines, or of Mira's texts."""
    draft = draft_of(*(each if isinstance(each, Line) else line(turn, each) for turn, each in enumerate(lines, 1)))
    asyncio.run(Builtin(shared_encoder()).compact(draft, Meter()))
    return [note for note in draft.notes if not note.doubtful]


def remembered(*said, window=100):
    """The current notes after a talk that is compacted `window` lines at a time.

    Each item is a line, Mira's text, or (speaker, text).
    """
    pairs = [(each[1], each[0]) if isinstance(each, tuple) else (each,) for each in said]
    lines = [each[0] if isinstance(each[0], Line) else line(turn, *each) for turn, each in enumerate(pairs, 1)]
    stored = {}
    for start in range(0, len(lines), window):
        draft = Draft(Window("goldie", lines[start : start + window], NAMES, before=lines[:start][-8:]))
        asyncio.run(Builtin(shared_encoder()).compact(draft, Meter()))
        current = [note for note in stored.values() if note.ended is None]
        new, _ = reconcile(draft, current)
        settled = settle(current, [replace(note, id=id, run=1) for id, note in enumerate(new, len(stored) + 1)])
        stored |= {note.id: note for note in (*settled.new, *settled.ended)}
    return [note for note in stored.values() if note.ended is None]


def miras(*said, window=100):
    return [note for note in remembered(*said, window=window) if note.subject == "1"]


def visit(service, *said, who=MIRA, day=0, compact=True, beside=()):
    """A visit on a server of its own. Each item is (speaker, text), or the visitor's text."""
    pairs = [each if isinstance(each, tuple) else (who, each) for each in said]
    lines = [chat(speaker, text, day * DAY + turn) for turn, (speaker, text) in enumerate(pairs, 1)]
    service.post(f"day{day}", roster(who, *beside, at=day * DAY), *lines, roster(at=day * DAY + 900))
    return service.compact() if compact else None


def notes(service, **query):
    return service.ok("GET", NOTES, params={"limit": 1000, **query})["notes"]


def facts(service, who=MIRA):
    return service.participant(who)["notes"]


def runs(service, **query):
    return service.ok("GET", "/v1/admin/runs", params={"limit": 1000, **query})["runs"]


def pending(service):
    return service.sql("select count(*) from regulars.entries where audience is not null and run is null")[0][0]


def step(service):
    """One step of the worker. Says whether it found work."""
    return service.call(lambda runtime: runtime.compactor.step()).groups > 0


def make_due(service):
    """As if every wait, backoff and lease had run its course."""
    service.sql("update regulars.groups set held_until = now() where coalesce(held_until, due) is not null")
