"""Finding a player in one NPC's notes and runs, and taking them out."""

from collections.abc import Collection, Iterable

from regulars.memory.notes.note import Note
from regulars.memory.privacy.notes import blanked
from regulars.postgres.database import Connection
from regulars.postgres.notes.shelves import stored_hearings
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def runs_involving(connection: Connection, game: str, npc: str, player: str) -> dict[int, bool]:
    """Return the runs in whose window the player spoke or was spoken to, each with whether a model did it."""
    return {id: bool(by_model) for id, by_model in await connection.fetch(SQL["runs_involving"], game, npc, player)}


async def concerning(connection: Connection, game: str, npc: str, player: str, runs: Iterable[int]) -> list[int]:
    return [id for (id,) in await connection.fetch(SQL["concerning"], game, npc, player, list(runs))]


async def rewrite(connection: Connection, game: str, npc: str, notes: Collection[Note], off_shelf_of: str = "") -> None:
    rows = [
        (game, npc, note.id, note.text, note.matter, stored_hearings(note.hearings), note.details, note.told_by)
        for note in notes
    ]
    if rows:
        await connection.executemany(SQL["rewrite"], [(*row, off_shelf_of) for row in rows])


async def chat_of_runs(connection: Connection, game: str, npc: str, runs: Collection[int]) -> set[int]:
    rows = await connection.fetch(SQL["chat_of_runs"], game, npc, list(runs)) if runs else []
    return {ref for (ref,) in rows}


async def leave_runs(connection: Connection, game: str, npc: str, runs: Collection[int], player: str) -> None:
    if runs:
        await connection.executemany(SQL["leave_run"], [(game, npc, run, player) for run in sorted(runs)])


async def drop_traces(connection: Connection, game: str, npcs: Iterable[str]) -> None:
    await connection.executemany(SQL["drop_traces"], [(game, npc) for npc in sorted(npcs)])


async def blank_if_named(connection: Connection, game: str, npc: str, ended: Collection[Note]) -> None:
    """Take the words out of those notes that an erasure listed for an admin, now that the admin has ended them."""
    await rewrite(connection, game, npc, [blanked(note) for note in ended if note.details.get("names_erased")])
