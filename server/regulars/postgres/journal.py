"""Reading the journal."""

from dataclasses import replace

from asyncpg import Record

from regulars.memory.audience import NOBODY, Hearing
from regulars.memory.journal import Line
from regulars.memory.records.changes import QuestChange
from regulars.memory.screening.marks import Body, as_told
from regulars.postgres.database import Connection
from regulars.postgres.screening import with_screening
from regulars.postgres.sql import statements

SQL = {name: with_screening(statement) for name, statement in statements(__file__).items()}


def entry_id(ref: int, body: Body) -> str:
    """Return an entry's public id: its event's id if it has one, or else its ref."""
    return str(body.get("id") or f"ref:{ref}")


def to_line(row: Record) -> Line:
    """Return a line as an NPC may be told it. A row that may not have been screened yet must go through a `Screen`."""
    body = row["body"]
    line = _line(row, as_told(body, row.get("keeps_personal_data", False)))
    if not (reasons := body.get("withheld")):
        return line
    concern = body["concern"]["kind"] if "concern" in reasons else None
    return replace(line, text="", data=None, quest=None, hearing=NOBODY, withheld=reasons, concern=concern)


def posted_line(row: Record) -> Line:
    """Return a line as it was posted, for an admin."""
    return replace(_line(row, row["body"]), withheld=row["body"].get("withheld", ()))


def _line(row: Record, body: Body) -> Line:
    return Line(
        row["ref"],
        entry_id(row["ref"], body),
        row["server"],
        row["turn"],
        row["scene"],
        row["at"],
        row["participant"],
        body["name"],
        body["text"],
        Hearing(frozenset(row["audience"]), row["private_to"], frozenset(body.get("left_out", ()))),
        row["type"],
        body.get("to"),
        body.get("milestone", False),
        body.get("data"),
        body.get("place"),
        row["run"] is not None,
        QuestChange(**body["quest"]) if "quest" in body else None,
        body.get("utc_offset", 0),
        tuple((each["id"], each["name"]) for each in body["with"]) if "with" in body else (),
    )


async def latest_entries(connection: Connection, game: str, npc: str, server: str, limit: int) -> list[Record]:
    return await connection.fetch(SQL["latest"], game, npc, server, limit)


async def entries_after(
    connection: Connection, game: str, npc: str, ref: int, limit: int, participant: str | None
) -> list[Record]:
    if participant is None:
        return await connection.fetch(SQL["page"], game, npc, ref, limit)
    return await connection.fetch(SQL["page_of_participant"], game, npc, ref, limit, participant)
