"""Makes a game match a cast file, and writes a game as one."""

import json
from dataclasses import dataclass, field
from typing import Any

from regulars.errors import Problem
from regulars.files.cast import DEFAULTS, Cast, Definition, Place, write_cast
from regulars.memory.notes.lore import Passage
from regulars.memory.records.news import EVERY_NPC
from regulars.postgres.admin import cast as store
from regulars.postgres.admin.cast import Stored
from regulars.postgres.database import Connection, Database
from regulars.postgres.records import lore
from regulars.postgres.records.lore import Knower
from regulars.postgres.records.news import lock_news, refresh_blocks
from regulars.services.admin.similar_ids import merge_advice, similar_ids
from regulars.services.notes.admin_notes import retire_lore
from regulars.services.npcs import change_settings_within

TITLE = "(cast file)"  # Of the lore that the file gave.
MOST_SHOWN, LONGEST_SHOWN = 10, 70  # Of one table's passages, and of a value.


@dataclass(slots=True)
class Applied:
    dry_run: bool
    changes: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


async def apply_cast(database: Database, game: str, cast: Cast, *, dry_run: bool = False) -> Applied:
    async def work(connection: Connection) -> Applied:
        return await apply_within(connection, game, cast, dry_run)

    return await database.atomically(work, dry_run=dry_run)


async def apply_within(connection: Connection, game: str, cast: Cast, dry_run: bool = False) -> Applied:
    """Apply a cast in the caller's transaction. What an earlier file gave and this one lacks is taken back."""
    await lock_news(connection, game)
    stored, library = await store.definitions(connection, game), await lore.read_library(connection, game)
    run = _Applying(connection, game, cast, Applied(dry_run, notices=list(cast.notices)))
    named = {_knower(place).npc: each for place, each in cast.tables.items() if place[0] != "circles"}
    earlier = [npc for npc, each in stored.items() if each.applied is not None]
    # A template must be there, and be free of a template of its own, before an NPC follows it.
    for npc in sorted({*named, *earlier}, key=lambda npc: (npc in named and "template" in named[npc].settings, npc)):
        await run.settings(npc, named.get(npc), stored.get(npc))
    for knower in sorted({*map(_knower, cast.tables), *(each for each in library if TITLE in library[each])}):
        await run.lore(knower, cast.tables.get(_place(knower), Definition()).lore, library.get(knower, {}))
    if run.result.changes:
        await refresh_blocks(connection, game, [EVERY_NPC])
    run.result.notices += [merge_advice(ids) for ids in similar_ids({*stored, *named} - {""}) if named.keys() & ids]
    return run.result


@dataclass(frozen=True, slots=True)
class _Applying:
    connection: Connection
    game: str
    cast: Cast
    result: Applied

    async def settings(self, npc: str, wanted: Definition | None, stored: Stored | None) -> None:
        place, given = _place(Knower(npc)), wanted.settings if wanted else {}
        own, earlier = (stored.settings, stored.applied or {}) if stored else ({}, {})
        after = dict.fromkeys(earlier) | {name: None if value == [] else value for name, value in given.items()}
        changes = {name: value for name, value in after.items() if own.get(name) != value}
        if stored is None:
            self._tell(place, "+ a new NPC")
        for name, value in changes.items():
            was, now = (_shown(each) if each is not None else "not set" for each in (own.get(name), value))
            self._tell(place, f"{'-' if value is None else '~' if name in own else '+'} {name}: {was} -> {now}")
        try:
            if changes or stored is None:
                await change_settings_within(self.connection, self.game, npc or None, changes)
        except Problem as problem:
            if problem.code != "bad_setting":
                raise
            about = next((name for name in changes if name in problem.message), "template")
            raise self.cast.fault((*place, about), problem.message) from None
        if stored is None or stored.applied != (wanted and given):
            await store.set_applied(self.connection, self.game, npc, given if wanted else None)

    async def lore(self, knower: Knower, wanted: list[Passage], by_title: dict[str, list[Passage]]) -> None:
        """Store a table's lore. A copy that was taught by command goes, or it would be told without its `when`."""
        connection, game, place = self.connection, self.game, _place(knower)
        held, texts = by_title.get(TITLE, []), {each.text for each in wanted}
        notes = await lore.taught_to(connection, game, knower.npc) if knower.npc else []
        copies, others = [Passage.of_note(note) for note in notes if note.text in texts], set[str]()
        if copies:
            await retire_lore(connection, game, knower.npc, [note for note in notes if note.text in texts])
        others |= {note.details.get("title", "notes") for note in notes if note.text not in texts}
        for title in by_title.keys() - {TITLE}:
            copies += (twins := [each for each in by_title[title] if each.text in texts])
            others |= {title} if len(twins) < len(by_title[title]) else set()
            await lore.delete_lore(connection, game, knower, title, twins)
        if held != wanted:
            await lore.delete_lore(connection, game, knower, TITLE, held)
            await lore.add_lore(connection, game, knower, TITLE, wanted)
        before, after = {_key(each): each for each in (*held, *copies)}, {_key(each): each for each in wanted}
        self._tell_lore(place, "-", [each for key, each in before.items() if key not in after])
        self._tell_lore(place, "+", [each for key, each in after.items() if key not in before])
        if others and wanted:
            listed = ", ".join(sorted(others))
            self.result.notices.append(f"{_heading(place)} also has lore that this file did not give, from: {listed}.")

    def _tell_lore(self, place: Place, sign: str, passages: list[Passage]) -> None:
        for each in passages[:MOST_SHOWN]:
            marks = "".join(f", {name} {json.dumps(value, ensure_ascii=False)}" for name, value in each.marks.items())
            self._tell(place, f"{sign} lore: {_shown(each.text)}{marks}")
        if len(passages) > MOST_SHOWN:
            self._tell(place, f"{sign} lore: {len(passages) - MOST_SHOWN:,} more")

    def _tell(self, place: Place, change: str) -> None:
        self.result.changes.append(f"{_heading(place)} {change}")


async def export_cast(database: Database, game: str) -> str:
    """Write the settings and lore of a game, its circles and its NPCs, but not of those that it spawned."""
    async with database.snapshot() as connection:
        stored, library = await store.definitions(connection, game), await lore.read_library(connection, game)
        tables = {_place(knower): Definition() for knower in library if knower.circle}
        for npc, each in stored.items():
            if "owner" not in each.settings | each.given:  # Its id and name are a player's data.
                taught = await lore.taught_to(connection, game, npc) if npc else []
                tables[_place(Knower(npc))] = Definition(each.settings, list(map(Passage.of_note, taught)))
    for place, definition in tables.items():
        definition.lore += (each for titled in library.get(_knower(place), {}).values() for each in titled)
    templates = {("npcs", each.settings.get("template")) for each in tables.values()}
    return write_cast({place: each for place, each in tables.items() if each != Definition() or place in templates})


def _key(passage: Passage) -> tuple[str, str]:
    return passage.text, json.dumps(passage.marks, sort_keys=True)


def _knower(place: Place) -> Knower:
    return Knower() if place == DEFAULTS else Knower(str(place[1])) if place[0] == "npcs" else Knower("", str(place[1]))


def _place(knower: Knower) -> Place:
    return ("npcs", knower.npc) if knower.npc else ("circles", knower.circle) if knower.circle else DEFAULTS


def _heading(place: Place) -> str:
    return f"[{'.'.join(map(str, place))}]"


def _shown(value: Any) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_SHOWN else f"{text[: LONGEST_SHOWN - 20]}…{text[-19:]}"
