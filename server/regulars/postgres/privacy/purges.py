"""The queue of purges. Queuing one makes the player a stranger; reads hide what it has yet to delete."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple, get_args

from asyncpg import Record

from regulars.memory.privacy.purge import TURNS_IN_VIEW, Purge, PurgeScope, Span
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements
from regulars.postgres.tables import OF_NPCS

SQL = statements(__file__)
_SCOPES = get_args(PurgeScope)
_DELETIONS = [
    SQL["deletion"].format(
        table=name,
        columns=", ".join(table.who_in_key),
        scopes="('" + "', '".join(_SCOPES[_SCOPES.index(table.forgotten_by) :]) + "')",
    )
    for name, table in OF_NPCS.items()
    if table.forgotten_by
]
_QUEUE = SQL["queue"].replace("{deletions}", ", ".join(_DELETIONS))


class Forgetting(NamedTuple):
    npc: str
    player: str
    scope: PurgeScope


async def queue(connection: Connection, game: str, wanted: Iterable[Forgetting], due_in_s: float = 0) -> None:
    ((last_ref, last_note, now),) = await connection.fetch(SQL["cutoffs"])
    due = now + timedelta(seconds=due_in_s)
    await connection.executemany(_QUEUE, [(game, *each, last_ref, last_note, due) for each in sorted(wanted)])


async def leave_groups(connection: Connection, game: str, server: str, wanted: Iterable[Forgetting]) -> None:
    """Take the players off their groups' lists of leavers.

    The caller holds the server's row, and has changed its version.
    """
    players = defaultdict(list)
    for npc, player, scope in sorted(wanted):
        players[npc, scope].append(player)
    rows = [(game, npc, server, ids, scope, TURNS_IN_VIEW) for (npc, scope), ids in players.items()]
    await connection.executemany(SQL["leave_group"], rows)


async def claim(connection: Connection, lease_s: float, most: int) -> list[Purge]:
    due = [(*key, lease_s) for key in await connection.fetch(SQL["due"], most)]
    # In key order, since the rows stay locked until all are claimed.
    return [_to_purge(row) for row in await connection.fetchmany(SQL["claim"], sorted(due))] if due else []


async def of_npc(connection: Connection, game: str, npc: str, limit: int) -> list[Purge]:
    return [_to_purge(row) for row in await connection.fetch(SQL["of_npc"], game, npc, limit)]


async def of_player(connection: Connection, game: str, npc: str, player: str) -> list[Purge]:
    return [_to_purge(row) for row in await connection.fetch(SQL["of_player"], game, npc, player)]


async def being_forgotten(
    connection: Connection, game: str, npc: str, participants: Collection[str], ref: int
) -> set[str]:
    """Return those of the participants with an unfinished purge that reaches the entry `ref`."""
    return (await groups_since(connection, game, [(npc, participants, ref, None)]))[0][1]


async def groups_since(
    connection: Connection, game: str, groups: Sequence[tuple[str, Collection[str], int, str | None]]
) -> list[tuple[int | None, set[str]]]:
    """Return each group's epoch and `being_forgotten`, read at one moment.

    A group is an NPC, participants, a ref and a server.
    """
    rows = await connection.fetchmany(SQL["being_forgotten"], [(game, *each) for each in groups])
    return [(epoch, set(ids)) for epoch, ids in rows]


async def keep_names(connection: Connection, purge: Purge, names: Sequence[str]) -> None:
    await connection.execute(SQL["keep_names"], purge.game, purge.npc, purge.player, purge.last_ref, names)


async def finish(connection: Connection, done: Iterable[Purge]) -> None:
    await connection.executemany(SQL["finish"], [(each.game, each.npc, each.player, each.last_ref) for each in done])


async def waiting(connection: Connection, game: str) -> tuple[int, float]:
    """Return how many purges there are, and the age of the oldest in seconds."""
    ((count, oldest_s),) = await connection.fetch(SQL["waiting"], game)
    return count, oldest_s


def _to_purge(row: Record) -> Purge:
    where = row["game"], row["npc"], row["participant"]
    stays = [Span(*stay) for stay in row["stays"]]
    return Purge(*where, row["scope"], row["last_ref"], row["last_note"], row["names"], stays)
