"""The conversations that Regulars opened in Letta, and whom each has seen."""

from collections.abc import Sequence
from typing import NamedTuple

from asyncpg import Record

from regulars.memory.voice.conversations import OpenConversation, Turn
from regulars.memory.voice.interfaces import Form
from regulars.postgres.database import Connection
from regulars.postgres.letta.links import exposure_json, exposure_of
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Key(NamedTuple):
    game: str
    npc: str
    agent: str
    id: str


async def lock_open(connection: Connection, turn: Turn) -> OpenConversation | None:
    row = await connection.fetchrow(SQL["open"], turn.game, turn.npc, turn.server)
    if row is None:
        return None
    busy = row["busy_until"] is not None
    return OpenConversation(row["agent"], row["id"], row["instructions"], exposure_of(row), row["length"], busy)


async def begin_turn(
    connection: Connection, turn: Turn, talk: OpenConversation, form: Form, busy_s: float, idle_s: float
) -> Key:
    key, exposure = Key(turn.game, turn.npc, talk.agent, talk.id), talk.exposure | turn.exposure
    seen = exposure_json(exposure), sorted(exposure.players), talk.length + len(turn.message)
    await connection.execute(SQL["begin_turn"], *key, form, turn.server, talk.instructions, *seen, busy_s, idle_s)
    return key


async def end_turn(connection: Connection, key: Key, close: bool) -> None:
    await connection.execute(SQL["end_turn"], *key)
    if close:
        await connection.execute(SQL["close_one"], *key)


async def close(connection: Connection, game: str, npcs: Sequence[str], server: str | None = None) -> None:
    await connection.execute(SQL["close"], game, npcs, server)


async def claim_due(connection: Connection, form: Form, retry_s: float) -> Key | None:
    game = await connection.fetchval(SQL["game_due"], form)
    row = game and await connection.fetchrow(SQL["claim_due"], game, form, retry_s)
    return Key(*row) if row else None


async def discarded(connection: Connection, key: Key) -> None:
    await connection.execute(SQL["discarded"], *key)


async def forget(connection: Connection, game: str, npcs: Sequence[str], participant: str) -> list[Record]:
    """End the conversations that saw the participant, and return the npc, agent, id and form of each."""
    return await connection.fetch(SQL["forget"], game, npcs, participant)
