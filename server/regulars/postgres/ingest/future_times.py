"""Finding and rewriting stored times from the future. All but the search runs in the caller's transaction."""

from collections.abc import Sequence

from asyncpg import Record

from regulars.memory.events import MOST_AHEAD_S
from regulars.memory.groups.future_times import Correction, correct_group
from regulars.postgres.database import Connection
from regulars.postgres.groups import from_state, to_state
from regulars.postgres.sql import statements

SQL = statements(__file__)


async def servers_ahead(connection: Connection, limit: int) -> list[tuple[str, str]]:
    # Twice the limit, since the database's clock may be behind that of the process which let a time through.
    return [(game, server) for game, server in await connection.fetch(SQL["servers"], 2 * MOST_AHEAD_S, limit)]


async def lock_server(connection: Connection, game: str, server: str) -> Record | None:
    return await connection.fetchrow(SQL["lock_server"], game, server)


async def group_states(connection: Connection, game: str, server: str) -> list[Record]:
    return await connection.fetch(SQL["groups"], game, server)


async def entries_ahead(connection: Connection, game: str, npc: str, server: str) -> list[Record]:
    return await connection.fetch(SQL["entries_ahead"], game, npc, server, MOST_AHEAD_S)


async def correct_rows(
    connection: Connection, game: str, server: str, group: Record, entries: Sequence[Record], correct: Correction
) -> set[str]:
    """Corrects a group's entries, stays, people and state. Gives its members."""
    where, (roster, stage) = (game, group["npc"]), from_state(group["state"])
    await connection.executemany(SQL["set_entry"], [(*where, row["ref"], row["received"]) for row in entries])
    stays = await connection.fetch(SQL["stays_ahead"], *where, server, correct.limit)
    await connection.executemany(SQL["set_stay"], [(*where, server, who, turn, correct(at)) for who, turn, at in stays])
    named = {*roster.members, *roster.leavers}
    named.update(who for row in entries for who in row["joined"] or [row["participant"]] if who)
    people = await connection.fetch(SQL["people_ahead"], *where, list(named), correct.limit)
    await connection.executemany(
        SQL["set_person"], [(*where, who, *(at and correct(at) for at in times)) for who, *times in people]
    )
    correct_group(roster, stage, correct)
    await connection.execute(SQL["set_group"], *where, server, to_state(roster, stage))
    return set(roster.members)


async def correct_server(connection: Connection, game: str, server: str, row: Record, correct: Correction) -> None:
    """Its newest event is taken to be the last that it sent, so that nothing corrected is newer."""
    quits = {who: correct(at) for who, at in row["quits"].items()}
    await connection.execute(SQL["set_server"], game, server, row["heard"], correct(row["closed_at"]), quits)


async def correct_notes(connection: Connection, game: str, npc: str) -> list[int]:
    """Gives the ids of those that it changed."""
    rows = await connection.fetch(SQL["notes_ahead"], game, npc, MOST_AHEAD_S)
    await connection.executemany(SQL["set_note"], [(game, npc, id, at) for id, at in rows])
    return [id for id, _ in rows]
