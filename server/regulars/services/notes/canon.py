"""Makes something that an NPC said of itself true for every listener."""

from regulars.errors import Problem
from regulars.memory.notes.draft import Update
from regulars.memory.notes.note import Note
from regulars.postgres.database import Database
from regulars.postgres.notes.history import require_note
from regulars.services.notes.admin_notes import add_note


async def approve(database: Database, game: str, npc: str, id: int, text: str | None = None) -> Note:
    """Store an admin's pinned note on the same matter. It replaces every telling, and cites no line.

    So it holds whoever listens, outlasts the erasure of those who heard it, and no later answer replaces it.
    """
    note = await database.call(require_note, game, npc, id)
    if note.kind != "self" or note.told_by is not None:
        raise Problem("bad_request", f"Note {id} is not something that the NPC said of itself.")
    if note.ended is not None:
        raise Problem("note_ended", f"Note {id} is {note.ended}. Only a current note can be approved.", 409)
    if text is None and (note.private or any(each.left_out for each in note.hearings)):
        raise Problem("private_note", f"Note {id} is not for everyone. To tell everyone, give the text yourself.", 409)
    update = Update("self", text or note.text, note.matter, weight=0.9, pinned=True)
    if text is None and note.quoted:
        update.details["quoted"] = True
    return await add_note(database, game, npc, update)
