"""Notes as admins see them: with their sources, their history, and the relationships between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from regulars.memory.notes.note import Ending, Note, NoteKind, distinct
from regulars.memory.notes.tombstones import is_tombstone
from regulars.memory.notes.wording import in_words
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes import compaction
from regulars.postgres.notes import history as note_history
from regulars.postgres.notes.shelves import notes_by_id

_LONGEST_HISTORY, _MOST_EDGES = 200, 500


@dataclass(frozen=True, slots=True)
class Party:
    id: str | None  # None for a place, an item or anything else that is not a participant.
    name: str


@dataclass(frozen=True, slots=True)
class RelationshipEnds:
    source: Party
    relation: str
    target: Party


@dataclass(frozen=True, slots=True)
class NoteView:
    id: int
    kind: NoteKind
    text: str
    at: float
    topic: str
    about: Party | None
    told_by: Party | None
    state: str | None
    pinned: bool
    private: bool
    sources: tuple[int, ...]
    inherits: tuple[int, ...]
    run: int | None
    ended: Ending | None
    superseded_by: int | None
    wording: str  # The text as it reads after its subject's name, with a deed's count or a promise's outcome.
    edited: float | None  # When an admin corrected or retired it. `at` stays the time of its lines.
    is_promise: bool  # Of the kind `quest`, as the game's quests are.
    due: float | None
    relationship: RelationshipEnds | None
    canon: bool  # Of the kind `self`, and true for every listener.
    receiver: Party | None  # Of a promise.


@dataclass(frozen=True, slots=True)
class NotePage:
    notes: list[NoteView]
    next: int | None


@dataclass(frozen=True, slots=True)
class SourceLine:
    ref: int
    id: str
    at: float
    server_id: str
    turn: int
    who: Party
    text: str


@dataclass(frozen=True, slots=True)
class NoteStory:
    note: NoteView
    lines: list[SourceLine]  # Those that have not been pruned.
    history: list[NoteView]  # The others on its matter, and those that it ended or was ended by. Newest first.
    originals: list[NoteView]  # The notes that it rewrites or rolls up.


@dataclass(frozen=True, slots=True)
class RelationshipView(RelationshipEnds):
    note: NoteView


@dataclass(frozen=True, slots=True)
class Relationships:
    relationships: list[RelationshipView]


def view(note: Note, names: dict[str, str] | None = None) -> NoteView:
    """Show a note with today's `names`. A participant who is not among them keeps the name that they had then."""
    details = note.details
    known = details.get("names", {}) | (names or {})
    ids = note.subject, note.told_by, details.get("receiver")
    about, told_by, receiver = (Party(id, known.get(id, id)) if id else None for id in ids)

    def party(end: str) -> Party:
        return Party(end, known[end]) if end in details.get("names", ()) else Party(None, end)

    ends = (
        RelationshipEnds(party(details["from"]), details["relation"], party(details["to"]))
        if "from" in details
        else None
    )
    # A summarizer's rewrite of a correction inherits its details, but is no edit.
    edited = details.get("retired") or (details.get("corrected") if note.run is None else None)
    return NoteView(
        *(note.id, note.kind, note.text, note.at, note.matter, about, told_by, note.state, note.pinned, note.private),
        *(note.sources, note.inherits, note.run, note.ended, note.superseded_by),
        *(in_words(note), edited, "maker" in details, details.get("due"), ends),
        canon=note.canon,
        receiver=receiver,
    )


async def page(
    database: Database,
    game: str,
    npc: str,
    *,
    limit: int,
    before: int | None = None,
    participant: str | None = None,
    kind: NoteKind | None = None,
    history: bool = False,
    text: str = "",
) -> NotePage:
    async with database.connection() as connection:
        notes = await note_history.page_of_notes(
            connection,
            game,
            npc,
            limit=limit + 1,
            before=before,
            subject=participant,
            kind=kind,
            ended_too=history,
            words=text.split(),
        )
        names = await _names(connection, game, npc, notes)
    return NotePage([view(note, names) for note in notes[:limit]], notes[limit - 1].id if len(notes) > limit else None)


async def story(database: Database, game: str, npc: str, id: int) -> NoteStory:
    async with database.snapshot() as connection:
        found = await note_history.require_note(connection, game, npc, id)
        lines = await note_history.lines_by_ref(connection, game, npc, found.sources, as_posted=True)
        history = await note_history.history_of(connection, game, npc, found, _LONGEST_HISTORY)
        # A note can also end one on another matter, as "I hate fishing" ends "I love fishing".
        history += await note_history.replaced_by(connection, game, npc, id, _LONGEST_HISTORY)
        history += await notes_by_id(connection, game, npc, list(filter(None, [found.superseded_by])))
        history = sorted({note.id: note for note in history}.values(), key=lambda note: -note.id)
        originals = await notes_by_id(connection, game, npc, found.inherits)
        names = await _names(connection, game, npc, [found, *originals])
    return NoteStory(
        view(found, names),
        [
            SourceLine(each.ref, each.id, each.at, each.server, each.turn, Party(each.speaker, each.name), each.text)
            for each in lines
        ],
        [view(note, names) for note in history if note.id != id and not is_tombstone(note)],
        [view(note, names) for note in originals],
    )


async def relationships(database: Database, game: str, npc: str) -> Relationships:
    async with database.connection() as connection:
        notes = distinct(
            await note_history.page_of_notes(connection, game, npc, limit=_MOST_EDGES, kind="relationship")
        )
        names = await _names(connection, game, npc, notes)
    views = [view(note, names) for note in notes]
    return Relationships(
        [
            RelationshipView(ends.source, ends.relation, ends.target, each)
            for each in views
            if (ends := each.relationship)
        ]
    )


async def _names(connection: Connection, game: str, npc: str, notes: Sequence[Note]) -> dict[str, str]:
    return await compaction.names(connection, game, npc, {id for note in notes for id in note.details.get("names", ())})
