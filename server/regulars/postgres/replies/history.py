"""The record of every reply: what it rested on, how it ended and what it cost."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from asyncpg import Record

from regulars.memory.privacy.purge import Purge
from regulars.memory.voice.interfaces import Usage
from regulars.postgres.database import Connection
from regulars.postgres.ingest.batches import receipt_key
from regulars.postgres.replies.replies import AnswerKey
from regulars.postgres.sql import statements

SQL = statements(__file__)

Voice = Literal["model", "letta", "game"]
Grouping = Literal["npc", "player", "day"]
_NO_BOUND = 2**63 - 1
_MOST_TOKENS = 2**31 - 1  # What the column holds. A provider can report any number.


@dataclass(slots=True)
class ReplyRecord:
    """Filled in as a reply goes along, so that one which fails halfway is recorded as far as it got."""

    key: AnswerKey
    asker: str
    line_id: str | None  # None for a greeting.
    is_repeat: bool = False  # It was answered before, and has its record already.
    voice: Voice | None = None
    model: str | None = None
    lines: Sequence[int] = ()
    notes: Sequence[int] = ()
    usage: Usage = field(default_factory=Usage)
    began: float = field(default_factory=time.monotonic)


async def add(connection: Connection, record: ReplyRecord, skipped: str | None, detail: str | None) -> int:
    """Store a record and return its id, or 0 if there is no such NPC."""
    game, npc, server, answer_id = record.key
    line = receipt_key(server, record.line_id) if record.line_id else None
    answer = None if skipped else receipt_key(server, answer_id)
    id = await connection.fetchval(
        SQL["add"],
        *(game, npc, server, record.asker, line, answer, line is None, round((time.monotonic() - record.began) * 1000)),
        *(skipped, detail, record.voice, record.model, record.lines, record.notes),
        *(min(tokens, _MOST_TOKENS) for tokens in record.usage),
    )
    return int(id or 0)


async def withdraw_no_voice(connection: Connection, record: ReplyRecord) -> None:
    game, npc, server, _ = record.key
    await connection.execute(SQL["withdraw_no_voice"], game, npc, server, record.asker)


async def complete(connection: Connection, key: AnswerKey, id: int, skipped: str | None, detail: str | None) -> None:
    answer = None if skipped else receipt_key(key.server, key.event_id)
    await connection.execute(SQL["complete"], key.game, key.npc, key.server, id, answer, skipped, detail)


async def page(
    connection: Connection,
    game: str,
    npc: str,
    before: int | None,
    limit: int,
    asker: str | None,
    unanswered: bool,
    answer: int | None,
) -> list[Record]:
    given = game, npc, before or _NO_BOUND, limit, unanswered, answer
    if asker is None:
        return await connection.fetch(SQL["page"], *given)
    return await connection.fetch(SQL["page_of_asker"], *given, asker)


async def one(connection: Connection, game: str, npc: str, id: int) -> Record | None:
    return await connection.fetchrow(SQL["one"], game, npc, id)


async def totals(
    connection: Connection, game: str, by: Grouping, since: date, npc: str | None, asker: str | None, limit: int
) -> list[Record]:
    """Return the sum of them all, and then the dearest NPCs or players, or the latest days."""
    return await connection.fetch(SQL["totals"], game, by, since, npc, asker, limit)


async def forget_askers(connection: Connection, purges: list[Purge]) -> None:
    await connection.executemany(SQL["forget"], [(each.game, each.npc, each.player, each.last_ref) for each in purges])
