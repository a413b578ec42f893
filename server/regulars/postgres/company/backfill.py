"""The groups whose company is still to be learned from their journal."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.company.deeds import doers_of
from regulars.memory.company.ties import Tie
from regulars.memory.events import Event, Who
from regulars.memory.journal import Line
from regulars.postgres.company.ties import ADD, tie_rows
from regulars.postgres.database import Connection
from regulars.postgres.journal import to_line
from regulars.postgres.sql import statements

SQL = statements(__file__)
LONGEST_S = 3600
_ADD = ADD.replace("{rows}", "jsonb_populate_recordset(null::regulars.tie_row, $2)")


class OldGroup(NamedTuple):
    game: str
    npc: str
    server: str
    turn: int  # This and `last_ref` are as at the upgrade. Ingest learns the company of later entries.
    last_ref: int


async def queue_old_groups(connection: Connection, game: str) -> None:
    await connection.execute(SQL["queue"], game, await connection.fetchval(SQL["last_ref"]), timeout=LONGEST_S)


async def waiting(connection: Connection, most: int) -> list[OldGroup]:
    return [OldGroup(*row) for row in await connection.fetch(SQL["waiting"], most)]


async def read_turns(connection: Connection, group: OldGroup, first: int, last: int) -> tuple[list[Event], list[Line]]:
    """Give the events that made these turns' entries, as far as company depends on them, and the actions' lines."""
    rows = await connection.fetch(SQL["entries"], *group[:3], first, last, group.last_ref)
    events = [event for row in rows if (event := _to_event(group.npc, row)).people]
    return events, [to_line(row) for row in rows if row["type"] == "action"]


def _to_event(npc: str, row: Record) -> Event:
    body, type = row["body"], row["type"]
    people = tuple(Who(id, body.get("name")) for id in body.get("participants") or filter(None, [row["participant"]]))
    if row["audience"] is None:
        return Event("leave" if type == "member_left" else "enter", row["at"], None, npc, people)
    event = Event(type, row["at"], None, npc, people, body["text"], body.get("to"), row["private_to"])
    event.left_out = frozenset(body.get("left_out", ()))
    return event


async def take(connection: Connection, group: OldGroup) -> bool:
    """Take a group off the queue. Return False if another worker has done so."""
    return bool(await connection.fetchval(SQL["take"], *group[:3]))


async def names_of_remembered(connection: Connection, group: OldGroup, players: Collection[str]) -> dict[str, str]:
    return {row[0]: row[1] for row in await connection.fetch(SQL["names"], *group[:3], list(players))}


async def add_ties(connection: Connection, group: OldGroup, ties: Mapping[str, Mapping[str, Tie]]) -> None:
    rows = sorted(tie_rows(group.npc, group.server, ties), key=lambda row: (row["participant"], row["other"]))
    await connection.execute(_ADD, group.game, rows)


async def share_deeds(connection: Connection, group: OldGroup, deeds: Iterable[Sequence[Line]]) -> None:
    """Tell the note of each line who else did the deed."""
    rows = [
        (*group[:2], line.speaker, line.ref, [id for id in doers if id != line.speaker], doers)
        for deed in deeds
        if len(doers := doers_of(deed)) > 1
        for line in deed
    ]
    await connection.executemany(SQL["share_deed"], rows)
