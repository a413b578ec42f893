"""Changes to an NPC's notes, which are made under its lock."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from regulars.memory.notes.note import SHELF_BYTES, Note
from regulars.memory.notes.reflection import STORY_KINDS
from regulars.memory.notes.superseding import WEIGHT_GAINED, Settlement
from regulars.memory.notes.whispers import settle_apart
from regulars.postgres.database import Connection
from regulars.postgres.notes.shelves import COLUMNS, rivals_of_each, stored_hearings
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Shelving(NamedTuple):
    note: Note
    holders: Collection[str]


@dataclass(frozen=True, slots=True)
class Change:
    """One transaction's hold on an NPC's notes."""

    connection: Connection
    game: str
    npc: str
    ids: Sequence[int]  # For the notes that it will add.
    run: int = 0  # For the run that makes them, if it is one.

    @property
    def where(self) -> tuple[Connection, str, str]:
        """The first three arguments of most functions that read or write an NPC's rows."""
        return self.connection, self.game, self.npc

    @classmethod
    async def begin(
        cls, connection: Connection, game: str, npc: str, new_notes: int = 0, *, run: bool = False
    ) -> "Change":
        if not (await connection.fetchrow(SQL["begin_change"], game, npc) and (new_notes or run)):
            return cls(connection, game, npc, [])
        ((ids, runs, _),) = await connection.fetch(SQL["new_ids"], new_notes, int(run))
        return cls(connection, game, npc, ids, runs[0] if run else 0)

    @classmethod
    async def begin_runs(
        cls, connection: Connection, game: str, wanted: Sequence[tuple[str, int]]
    ) -> list["Change | None"]:
        """Begin a change for each NPC and its number of new notes. A locked NPC gets None, unless all are locked."""
        tried = await connection.fetch(SQL["try_changes"], game, {npc for npc, _ in wanted})
        if not (held := {npc for npc, is_held in tried if is_held}):
            held = {(await cls.begin(connection, game, wanted[0][0])).npc}
        ((ids, runs, _),) = await connection.fetch(SQL["new_ids"], sum(count for _, count in wanted), len(wanted))
        unused = iter(ids)
        return [
            cls(connection, game, npc, list(islice(unused, count)), run) if npc in held else None
            for (npc, count), run in zip(wanted, runs, strict=True)
        ]

    def numbered(self, notes: Sequence[Note], run: int | None) -> list[Note]:
        return [replace(note, id=id, run=run) for note, id in zip(notes, self.ids, strict=False)]

    async def add(self, notes: Sequence[Note]) -> Settlement:
        """Store the notes, and end those of them, or of the stored notes on their matters, that are superseded."""
        return (await add_together([(self, notes)]))[0]

    async def strengthen(self, notes: Sequence[Note]) -> None:
        if notes:
            gains = [
                (self.game, self.npc, note.id, note.subject, min(WEIGHT_GAINED, 1 - note.weight)) for note in notes
            ]
            await self.connection.executemany(SQL["strengthen"], gains)

    async def insert(self, notes: Sequence[Note], shelvings: Sequence[Shelving]) -> None:
        shelves = [_shelf_row(self.npc, note, holder) for note, holders in shelvings for holder in holders]
        await _insert(self.connection, self.game, [_note_row(self.npc, note) for note in notes], shelves)

    async def end(self, notes: Sequence[Note]) -> None:
        await _end(self.connection, self.game, [(self.npc, note) for note in notes])

    async def unshelve(self, by_holder: Mapping[str, Collection[int]]) -> None:
        await self.connection.executemany(
            SQL["unshelve"], [(self.game, self.npc, holder, list(ids)) for holder, ids in by_holder.items() if ids]
        )

    async def touch_groups(self) -> None:
        await self.connection.execute(SQL["touch_groups"], self.game, self.npc)


async def add_together(additions: Sequence[tuple[Change, Sequence[Note]]]) -> list[Settlement]:
    """Do `Change.add` for several changes of one transaction at once. No two may have a matter in common."""
    connection, game = additions[0][0].connection, additions[0][0].game
    rivals = await rivals_of_each(connection, game, [(change.npc, notes) for change, notes in additions])
    settlements, new, ended = [], list[tuple[str, Note]](), list[tuple[str, Note]]()
    for (change, notes), stored in zip(additions, rivals, strict=True):
        settled = settle_apart(stored, change.numbered(notes, change.run or None))
        settlements.append(settled)
        new += ((change.npc, note) for note in settled.new)
        ended += ((change.npc, note) for note in settled.ended)
    shelves = [_shelf_row(npc, note, holder) for npc, note in new if note.ended is None for holder in note.holders]
    await _insert(connection, game, [_note_row(*each) for each in new], shelves)
    await _end(connection, game, ended)
    return settlements


async def _insert(connection: Connection, game: str, notes: Sequence[object], shelves: Sequence[object]) -> None:
    if notes or shelves:
        await connection.execute(SQL["add"], game, notes, shelves)


async def _end(connection: Connection, game: str, notes: Sequence[tuple[str, Note]]) -> None:
    if notes:
        await connection.executemany(
            SQL["end"], [(game, npc, note.id, note.ended, note.superseded_by) for npc, note in notes]
        )


def _note_row(npc: str, note: Note) -> dict[str, Any]:
    as_json = {"hearings": stored_hearings(note.hearings), "vector": note.vector and f"\\x{note.vector.hex()}"}
    return {name: getattr(note, name) for name in COLUMNS} | as_json | {"npc": npc}


def _shelf_row(npc: str, note: Note, holder: str) -> dict[str, Any]:
    rank = note.pinned + (note.weight if note.size <= SHELF_BYTES // 4 else 0)  # A huge one must not hide the rest.
    story = note.kind in STORY_KINDS
    return {"npc": npc, "holder": holder, "note": note.id, "rank": rank, "size": note.size, "story": story}
