"""A page of one group's history, with all that the console needs to draw it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from regulars.memory.participants import as_participant
from regulars.postgres.admin import timeline
from regulars.postgres.database import Database
from regulars.postgres.groups import find_people, view_group
from regulars.services.documents import JournalEntry, journal_entry

PAGE_ENTRIES = 120


@dataclass(slots=True)
class Timeline:
    entries: list[JournalEntry]
    has_earlier: bool
    runs: list[timeline.Compaction]
    names: dict[str, str]
    present: list[str]  # This and the rest are as they are now, whichever page it is.
    status: dict[str, Any]
    turn: int


async def read_timeline(database: Database, game: str, npc: str, server: str, turn: int, before: int) -> Timeline:
    async with database.snapshot() as connection:
        group = await view_group(connection, game, npc, server)
        rows = await timeline.entries_before(connection, game, npc, server, turn, before, PAGE_ENTRIES + 1)
        entries = [journal_entry(row) for row in rows[-PAGE_ENTRIES:]]
        runs = await timeline.compactions(connection, game, npc, {run for each in entries if (run := each.get("run"))})
        subjects = {note.subject for run in runs for note in run.notes if note.subject}
        present = list(group.roster.members)
        people = await find_people(connection, game, npc, list(_mentioned(entries).union(present, subjects)))
    names = {id: person.name for id, person in people.items()} | {as_participant(npc): group.settings.name or npc}
    return Timeline(entries, len(rows) > PAGE_ENTRIES, runs, names, present, group.stage.status, group.turn)


def _mentioned(entries: Iterable[JournalEntry]) -> set[str]:
    ids: set[str | None] = set()
    for entry in entries:
        ids.update(
            entry.get("audience", ()), entry.get("participants", ()), (entry.get("participant"), entry.get("to"))
        )
    return set(filter(None, ids))
