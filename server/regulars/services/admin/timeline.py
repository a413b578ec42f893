"""A page of one group's history, with all that the console needs to draw it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from regulars.errors import Problem
from regulars.memory.participants import as_participant
from regulars.postgres.admin import timeline
from regulars.postgres.admin.timeline import NearestLine, Position
from regulars.postgres.database import Connection, Database
from regulars.postgres.groups import find_people, view_group
from regulars.services.documents import JournalEntry, journal_entry
from regulars.services.npcs import read_settings

Side = Literal["before", "after", "around"]

PAGE_ENTRIES = 120
LEAD_IN = 20  # How much of a page "around" a line comes before it.


@dataclass(slots=True)
class Timeline:
    entries: list[JournalEntry]
    has_earlier: bool
    has_later: bool
    runs: list[timeline.Compaction]
    names: dict[str, str]
    present: list[str]  # This and the status are as they are now, whichever page it is.
    status: dict[str, Any]


async def read_timeline(
    database: Database, game: str, npc: str, server: str, side: Side, position: Position
) -> Timeline:
    """Read a page of the timeline.

    The entry at `position` itself is on neither the page before it nor the page after it.
    """
    most_before = {"before": PAGE_ENTRIES, "after": 0, "around": LEAD_IN}[side]
    most_after = PAGE_ENTRIES - most_before
    last_earlier = position if side == "after" else Position(position.turn, position.ref - 1)
    async with database.snapshot() as connection:
        group = await view_group(connection, game, npc, server)
        where = connection, game, npc, server
        earlier = await timeline.entries_up_to(*where, last_earlier, most_before + 1)
        later = await timeline.entries_after(*where, last_earlier, most_after + 1)
        has_earlier, has_later = len(earlier) > most_before, len(later) > most_after
        entries = [journal_entry(row) for row in (*earlier[has_earlier:], *later[:most_after])]
        runs = await timeline.compactions(connection, game, npc, {run for each in entries if (run := each.get("run"))})
        subjects = [note.subject for run in runs for note in run.notes if note.subject]
        present = list(group.roster.members)
        names = await names_in(connection, game, npc, entries, [*present, *subjects])
    return Timeline(entries, has_earlier, has_later, runs, names, present, group.stage.status)


async def find_moment(database: Database, game: str, npc: str, at: float, preferred_server: str | None) -> NearestLine:
    """Return the line nearest to a time, on any server. Of the servers that ran then, the preferred one wins."""
    if found := await database.call(timeline.nearest_line, game, npc, at, preferred_server):
        return found
    raise Problem("no_lines", "This NPC has heard no lines yet.", 404)


async def names_in(
    connection: Connection, game: str, npc: str, entries: Iterable[JournalEntry], others: Iterable[str]
) -> dict[str, str]:
    """Return today's names of the NPC, of everyone in the entries and of the others, by id."""
    ids: set[str | None] = set(others)
    for entry in entries:
        ids.update(entry.get("audience", ()), entry.get("participants", ()))
        ids.update((entry.get("participant"), entry.get("to"), entry.get("private_to")))
    people = await find_people(connection, game, npc, list(filter(None, ids)))
    own_name = (await read_settings(connection, game, npc)).name or npc
    return {id: person.name for id, person in people.items()} | {as_participant(npc): own_name}
