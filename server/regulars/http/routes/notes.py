"""Admin routes for compaction, runs, lore and notes."""

from typing import Annotated, Literal

from pydantic import Field

from regulars.files.text import TextFile
from regulars.http.api import Call, DryRunForm, Routes, whole_number
from regulars.memory.notes.draft import LONGEST_ADMIN_NOTE, LONGEST_MATTER, Relationship, Update
from regulars.memory.notes.note import NoteKind, QuestState
from regulars.memory.notes.runs import RunStatus
from regulars.services.notes import admin_notes, canon, dry_run, note_views, runs, teaching
from regulars.services.notes.note_views import NoteView
from regulars.services.records.lore import Taught
from regulars.wire.fields import Form, Label, Moment, Name, Object, ParticipantId

routes = Routes()

NoteText = Annotated[str, Field(min_length=1, max_length=LONGEST_ADMIN_NOTE)]


class NotePaging(Form):
    before: int | None = Field(default=None, ge=1, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(default=100, ge=1, le=1000)


class RunQuery(NotePaging):
    npc_id: Label | None = None
    status: RunStatus | None = None


class NoteQuery(NotePaging):
    participant: ParticipantId | None = Field(
        default=None, description="The notes about them, and their relationships."
    )
    kind: NoteKind | None = None
    history: bool = Field(default=False, description="Also the notes that were superseded, repeated or retired.")
    text: Name = Field(default="", description="Only those whose text or names hold each of these words.")


class TeachForm(DryRunForm):
    text: str = Field(description="Plain text, Markdown, or the JSON of a SillyTavern lorebook or character card.")
    title: Label = Field(default="lore", description="What `replace` goes by, such as the file's name.")
    replace: bool = Field(default=False, description="Retire what was taught under this title and is not in this text.")

    def as_file(self) -> TextFile:
        return TextFile.of(self.text.encode(), "the text")


class OwnTeachForm(TeachForm):
    pinned: bool = Field(default=False, description="Pin each passage.")


class Ends(Form):
    source: Label = Field(description="A participant's id, or the name of anything else.")
    relation: Label
    target: Label


class NewNote(Form):
    kind: Literal["participant", "self", "place", "quest", "ability", "item", "relationship", "lore"] = "participant"
    text: NoteText
    participant: ParticipantId | None = Field(default=None, description="Whom it is about.")
    topic: str = Field(default="", max_length=LONGEST_MATTER, description="It supersedes the note on this topic.")
    state: QuestState | None = None
    relationship: Object[Ends] | None = None
    pinned: bool = False


class NoteChanges(Form):
    text: NoteText | None = None
    state: QuestState | None = None
    relation: Label | None = Field(default=None, description="A relationship's label. Absent, it follows the text.")
    pinned: bool | None = Field(default=None, description="A pinned note is superseded only by an admin.")
    due: Moment | Literal[""] | None = Field(
        default=None, description='When a promise is overdue, or "" for never. Absent, it follows the text.'
    )
    receiver: ParticipantId | None = Field(default=None, description="To whom a promise was made.")


class Approval(Form):
    text: NoteText | None = Field(default=None, description="Your own wording. A private note needs it.")


@routes.add("POST", "/v1/admin/npcs/{npc_id}/compact", "admin")
async def compact(call: Call, form: DryRunForm) -> dry_run.Compacted:
    """Compact all that is pending, waiting for runs in flight. A model's failure gives the status `failed`."""
    runtime = call.runtime
    return await dry_run.compact(runtime.database, runtime.compactor, call.game, call.npc, dry_run=form.dry_run)


@routes.add("GET", "/v1/admin/runs", "admin")
async def list_runs(call: Call, form: RunQuery) -> runs.RunPage:
    """Compactions and reflections, newest first."""
    return await runs.page(call.database, call.game, form.npc_id, form.limit, form.before, form.status)


@routes.add("GET", "/v1/admin/runs/{run}", "admin")
async def get_run(call: Call) -> runs.RunStory:
    """One run, with its model calls if the NPC's `trace` setting was on."""
    return await runs.story(call.database, call.game, call.path("run", whole_number))


@routes.add("POST", "/v1/admin/runs/{run}/rollback", "admin")
async def roll_back(call: Call, form: DryRunForm) -> runs.RolledBack:
    """Undo a run and those built on it. Their lines are pending again."""
    return await runs.roll_back(call.database, call.game, call.path("run", whole_number), dry_run=form.dry_run)


@routes.add("POST", "/v1/admin/npcs/{npc_id}/teach", "admin")
async def teach(call: Call, form: OwnTeachForm) -> Taught:
    """Give an NPC lore, which it may tell anyone. Teaching the same text again changes nothing."""
    return await teaching.teach(
        call.database,
        call.game,
        call.npc,
        form.as_file(),
        form.title,
        replacing=form.replace,
        pinned=form.pinned,
        dry_run=form.dry_run,
    )


@routes.add("GET", "/v1/admin/npcs/{npc_id}/notes", "admin")
async def list_notes(call: Call, form: NoteQuery) -> note_views.NotePage:
    """An NPC's notes, newest first, whoever may be told them."""
    return await note_views.page(call.database, call.game, call.npc, **form.model_dump())


@routes.add("POST", "/v1/admin/npcs/{npc_id}/notes", "admin")
async def add_note(call: Call, form: NewNote) -> NoteView:
    """Add a note. One about a player is used while they are present; any other may be told to anyone."""
    ends = form.relationship
    link = Relationship(ends.source, ends.relation, ends.target) if ends and form.kind == "relationship" else None
    update = Update(
        form.kind, form.text, form.topic, form.participant, state=form.state, link=link, weight=0.9, pinned=form.pinned
    )
    return note_views.view(await admin_notes.add_note(call.database, call.game, call.npc, update))


@routes.add("GET", "/v1/admin/npcs/{npc_id}/notes/{note}", "admin")
async def get_note(call: Call) -> note_views.NoteStory:
    """One note, with the lines that it cites and the other notes on its matter."""
    return await note_views.story(call.database, call.game, call.npc, call.path("note", whole_number))


@routes.add("PATCH", "/v1/admin/npcs/{npc_id}/notes/{note}", "admin")
async def change_note(call: Call, form: NoteChanges) -> NoteView:
    """Correct, pin or unpin a note. A correction is a new note, with a new id and the old one's sources."""
    id = call.path("note", whole_number)
    return note_views.view(await admin_notes.change_note(call.database, call.game, call.npc, id, **dict(form)))


@routes.add("POST", "/v1/admin/npcs/{npc_id}/notes/{note}/approve", "admin")
async def approve_note(call: Call, form: Approval) -> NoteView:
    """Make what the NPC said of itself canon: a new, pinned note that holds for every listener."""
    id = call.path("note", whole_number)
    return note_views.view(await canon.approve(call.database, call.game, call.npc, id, form.text))


@routes.add("DELETE", "/v1/admin/npcs/{npc_id}/notes/{note}", "admin")
async def retire_note(call: Call) -> NoteView:
    """Retire a note. It stays in the history, and its lines stay in the journal."""
    id = call.path("note", whole_number)
    return note_views.view(await admin_notes.retire_note(call.database, call.game, call.npc, id))


@routes.add("GET", "/v1/admin/npcs/{npc_id}/relationships", "admin")
async def list_relationships(call: Call) -> note_views.Relationships:
    """The latest 500 current relationships, as the edges of a graph."""
    return await note_views.relationships(call.database, call.game, call.npc)
