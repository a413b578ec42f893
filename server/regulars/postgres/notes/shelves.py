"""Notes and the shelves that they stand on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from asyncpg import Record

from regulars.memory.audience import Hearing
from regulars.memory.notes.note import MOST_ON_OWN_SHELF, SHELF_BYTES, Note
from regulars.memory.notes.reconciling import Concerns
from regulars.memory.notes.reflection import LONGEST_STORY, STORY_KINDS
from regulars.memory.notes.superseding import WEIGHT_GAINED, Settlement, settle
from regulars.postgres.database import Connection
from regulars.postgres.personal_data import masked_notes
from regulars.postgres.sql import statements

SQL = statements(__file__)

_MOST_READ, _FEWEST_FROM_A_SHELF = 1500, 4
_MOST_REFLECTED_NOTES, _MOST_REFLECTED_SHELVES = 600, 30
_COLUMNS = [each.name for each in fields(Note) if each.compare]


def to_note(row: Record) -> Note:
    """From a row of `regulars.notes`."""
    hearings = tuple(map(Hearing.from_json, row["hearings"]))
    return Note(
        *(row["kind"], row["text"], row["at"], row["matter"], row["subject"], tuple(row["sources"]), hearings),
        *(tuple(row["inherits"]), row["told_by"], row["state"], round(row["weight"], 4), row["pinned"]),
        *(row["details"], row["id"], row["run"], row["ended"], row["superseded_by"]),
    )


async def current_notes(connection: Connection, game: str, npc: str, holders: Iterable[str]) -> list[Note]:
    """The holders' shelves and the NPC's own, oldest first. In a crowd, the best few of each.

    The caller applies the audience rule, with `Note.usable_by`.
    """
    wanted = list(holders)
    each = max(_MOST_READ // max(len(wanted), 1), _FEWEST_FROM_A_SHELF)
    rows = await connection.fetch(SQL["current"], game, npc, wanted, each, SHELF_BYTES, MOST_ON_OWN_SHELF)
    return await masked_notes(connection, game, npc, [to_note(row) for row in rows])


async def notes_by_id(connection: Connection, game: str, npc: str, ids: Iterable[int]) -> list[Note]:
    return [to_note(row) for row in await connection.fetch(SQL["by_id"], game, npc, list(set(ids)))]


async def rivals_of(connection: Connection, game: str, npc: str, notes: Sequence[Note]) -> list[Note]:
    """The stored notes that are in force on the same matters."""
    keys = {(each.kind, each.subject, matter, each.told_by) for each in notes for matter in (each.matter, *each.ends)}
    pairs = {(matter, subject or "") for _, subject, matter, _ in keys}
    rows = await connection.fetch(SQL["rivals"], game, npc, *zip(*pairs, strict=True)) if pairs else []
    return [note for note in map(to_note, rows) if note.key in keys]


async def shelves_needing_reflection(
    connection: Connection, game: str, npc: str, holders: Iterable[str]
) -> dict[str, list[int]]:
    limits = SHELF_BYTES, LONGEST_STORY, _MOST_REFLECTED_NOTES, _MOST_REFLECTED_SHELVES
    rows = await connection.fetch(SQL["needing_reflection"], game, npc, list(holders), *limits)
    return {row["holder"]: row["notes"] for row in rows}


async def ensure_npc(connection: Connection, game: str, npc: str) -> None:
    await connection.execute(SQL["ensure_npc"], game, npc)


class Shelving(NamedTuple):
    note: Note
    holders: Collection[str]


@dataclass(frozen=True, slots=True)
class Change:
    """One transaction's hold on an NPC's notes."""

    link: Connection
    game: str
    npc: str
    epoch: int | None  # None for an unknown NPC.
    ids: Sequence[int]  # For the notes that it will add.
    run: int = 0  # For the run that makes them, if it is one.

    @classmethod
    async def begin(
        cls, connection: Connection, game: str, npc: str, new_notes: int = 0, *, run: bool = False
    ) -> "Change":
        epoch = await connection.fetchval(SQL["begin_change"], game, npc)
        if epoch is None or not (new_notes or run):
            return cls(connection, game, npc, epoch, [])
        ((ids, run_id, _),) = await connection.fetch(SQL["new_ids"], new_notes, run)
        return cls(connection, game, npc, epoch, ids, run_id or 0)

    def numbered(self, notes: Sequence[Note], run: int | None) -> list[Note]:
        return [replace(note, id=id, run=run) for note, id in zip(notes, self.ids, strict=False)]

    async def add(self, notes: Sequence[Note], run: int | None) -> Settlement:
        """Stores the notes, and ends whichever of them and their rivals lose."""
        settled = settle(await rivals_of(self.link, self.game, self.npc, notes), self.numbered(notes, run))
        settled = settled._replace(new=[note for note in settled.new if not _is_passed_over(note)])
        await self.insert(settled.new, [Shelving(note, note.holders) for note in settled.new if note.ended is None])
        await self.end(settled.ended)
        return settled

    async def notes_concerned(self, concerns: Concerns) -> list[Note]:
        people, claims, everything = concerns
        if not people:
            return []
        rows = await self.link.fetch(SQL["concerned"], self.game, self.npc, list(people), claims, everything)
        return [to_note(row) for row in rows]

    async def strengthen(self, notes: Sequence[Note]) -> None:
        if notes:
            gains = [
                (self.game, self.npc, note.id, note.subject, min(WEIGHT_GAINED, 1 - note.weight)) for note in notes
            ]
            await self.link.executemany(SQL["strengthen"], gains)

    async def insert(self, notes: Sequence[Note], shelvings: Sequence[Shelving]) -> None:
        if notes or shelvings:
            shelves = [_shelf_row(note, holder) for note, holders in shelvings for holder in holders]
            await self.link.execute(SQL["add"], self.game, self.npc, [_note_row(note) for note in notes], shelves)

    async def end(self, notes: Sequence[Note]) -> None:
        if notes:
            endings = [(self.game, self.npc, note.id, note.ended, note.superseded_by) for note in notes]
            await self.link.executemany(SQL["end"], endings)

    async def unshelve(self, by_holder: Mapping[str, Collection[int]]) -> None:
        await self.link.executemany(
            SQL["unshelve"], [(self.game, self.npc, holder, list(ids)) for holder, ids in by_holder.items() if ids]
        )

    async def touch_groups(self) -> None:
        await self.link.execute(SQL["touch_groups"], self.game, self.npc)


def stored_hearings(hearings: Iterable[Hearing]) -> list[Any]:
    return [each.as_json() for each in hearings]


def _is_passed_over(note: Note) -> bool:
    """A quotation that lost at once to a better one from its stretch of the scene. Nothing would ever read it."""
    return note.kind == "scene" and note.ended == "superseded" and "speaker" in note.details


def _note_row(note: Note) -> dict[str, Any]:
    return {name: getattr(note, name) for name in _COLUMNS} | {"hearings": stored_hearings(note.hearings)}


def _shelf_row(note: Note, holder: str) -> dict[str, Any]:
    rank = note.pinned + (note.weight if note.size <= SHELF_BYTES // 4 else 0)  # A huge one must not hide the rest.
    return {"holder": holder, "note": note.id, "rank": rank, "size": note.size, "story": note.kind in STORY_KINDS}
