"""Deleting an NPC or a game, and moving all that an NPC holds to another id. All run in the caller's transaction.

Deleting finds its tables in the catalog. Moving needs a rule for each, and a test fails when a table has none.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import orjson

from regulars.memory.participants import as_participant
from regulars.memory.records.ledger import Owner
from regulars.memory.records.news import News
from regulars.postgres.database import Connection
from regulars.postgres.records.news import to_news
from regulars.postgres.sql import statements

SQL = statements(__file__)
LONGEST_STATEMENT_S = 3600.0


class Move(NamedTuple):
    """How a table's rows get a new id. Where that has a row with the same `key`, its own stays, after `combine`."""

    key: str | None = None  # The rest of the primary key. None where no two rows can meet.
    combine: str | None = None  # Assignments to the row that is `kept`, from the `other`.


_ONE_PERSON = """
    name = case when other.last_seen > kept.last_seen then other.name else kept.name end,
    appearance = case when other.last_seen > kept.last_seen then coalesce(other.appearance, kept.appearance)
                      else coalesce(kept.appearance, other.appearance) end,
    server = case when other.entered_at > coalesce(kept.entered_at, 0) then other.server else kept.server end,
    first_met = least(kept.first_met, other.first_met), last_seen = greatest(kept.last_seen, other.last_seen),
    greeted_at = greatest(kept.greeted_at, other.greeted_at), entered_at = greatest(kept.entered_at, other.entered_at),
    visits = kept.visits + other.visits, interactions = kept.interactions + other.interactions
"""


def _added(*columns: str) -> str:
    return ", ".join(f"{name} = kept.{name} + other.{name}" for name in columns)


MOVED = {
    "npcs": Move(""),
    "groups": Move(),
    "people": Move("participant", _ONE_PERSON),
    "aliases": Move("participant name"),
    "stays": Move(),
    "entries": Move(),
    "receipts": Move("key"),
    "runs": Move(),
    "notes": Move(),
    "shelves": Move(),
    "purges": Move(),
    "records": Move(),
    "record_additions": Move(),
    "summarizer_spending": Move("day", _added("tokens", "discarded_runs", "discarded_tokens")),
    "npc_totals": Move("", "turns = kept.turns + other.turns, changed = greatest(kept.changed, other.changed)"),
    "reply_rates": Move("asker"),
    "activity": Move("step_s measure slot"),
    "activity_marks": Move("", "ref = greatest(kept.ref, other.ref), run = greatest(kept.run, other.run)"),
}
MADE_AGAIN = ("passages", "archive_marks", "reply_claims")
ADDED_AGAIN = ("news",)  # Its ids are made from the NPC's.
# A rename takes these along. Otherwise they stay until the worker has taken back what Letta was told.
OF_LETTA = {"letta_links": Move(""), "letta_conversations": Move("agent id")}
# These outlast their game, so that restoring a backup of it does not bring an erased player back.
OUTLAST_A_GAME = ("erasures", "erasure_notices", *OF_LETTA)
WITH_TURNS = ("groups", "stays", "entries", "runs")

# Where an NPC can stand as the participant `npc:<id>`: in a key, or inside a row.
AS_PARTICIPANT = {
    ("people", "participant"): Move("npc", _ONE_PERSON),
    ("aliases", "participant"): Move("npc name"),
    ("stays", "participant"): Move("npc server first_turn"),
    ("shelves", "holder"): Move("npc note"),
    ("records", "participant"): Move(),
    ("record_additions", "participant"): Move(),
}
_INSIDE_ROWS = {
    "text": ("entries.participant", "notes.subject", "notes.told_by"),
    "array": ("entries.audience", "runs.involved", "records.witnesses"),
    "json": ("entries.body", "groups.state", "notes.hearings", "notes.details", "records.state", "receipts.arrivals"),
}
_COUNTED = ("entries", "notes", "people", "records")


async def tables_with(connection: Connection, column: str) -> list[str]:
    return [name for (name,) in await connection.fetch(SQL["tables_with"], column)]


async def all_ids(connection: Connection, game: str) -> list[str]:
    return [npc for (npc,) in await connection.fetch(SQL["all_ids"], game)]


async def hold(connection: Connection, game: str, npcs: Sequence[str]) -> list[str]:
    """Keeps batches and runs away from these NPCs, and gives those that exist."""
    await connection.execute(SQL["stop_batches"], game, npcs)
    return [npc for (npc,) in await connection.fetch(SQL["hold_npcs"], game, npcs)]


async def count_rows(connection: Connection, game: str, npc: str | None) -> dict[str, int]:
    """Of one NPC, or with None of the whole game."""
    return {
        table: await connection.fetchval(SQL["count"].format(table=table), game, npc, timeout=LONGEST_STATEMENT_S)
        for table in _COUNTED
    }


async def delete_npc(connection: Connection, game: str, npc: str) -> None:
    for table in await tables_with(connection, "npc"):
        if table not in OF_LETTA:
            await _run(connection, SQL["delete_of_npc"].format(table=table), game, npc)
    await connection.execute(SQL["unsettle_letta"], game, [npc], datetime.now(UTC))


async def delete_game(connection: Connection, game: str) -> None:
    await connection.execute(SQL["stop_batches"], game, None)
    # `games` goes last, as `keys` refers to it.
    for table in sorted(await tables_with(connection, "game"), key=lambda table: table == "games"):
        if table not in OUTLAST_A_GAME:
            await _run(connection, SQL["delete_of_game"].format(table=table), game)
    await connection.execute(SQL["unsettle_letta"], game, None, datetime.now(UTC))


async def acquaintances(connection: Connection, game: str, npc: str) -> list[str]:
    return [each for (each,) in await connection.fetch(SQL["acquaintances"], game, as_participant(npc))]


async def records_in_both(connection: Connection, game: str, column: str, old: str, new: str) -> list[Owner]:
    """The records that would meet another if `column`, which is npc or participant, went from `old` to `new`."""
    statement = SQL["records_in_both"].format(column=column, other="participant" if column == "npc" else "npc")
    return [(npc, participant) for npc, participant in await connection.fetch(statement, game, old, new)]


async def take_news(connection: Connection, game: str, npc: str) -> list[News]:
    return [to_news(row) for row in await connection.fetch(SQL["news_of"], game, npc)]


async def current_note_ids(connection: Connection, game: str, npc: str) -> list[int]:
    """But for scenes and summaries, which compete with none."""
    return [id for (id,) in await connection.fetch(SQL["current_notes"], game, npc)]


async def move_npc(connection: Connection, game: str, old: str, new: str, *, merging: bool) -> None:
    """Records that both have must have been made one before."""
    if merging:
        await connection.execute(SQL["keep_names"], game, [old, new])
        await _set_aside_shared_servers(connection, game, old, new)
    await _run(connection, SQL["strip_receipts"], game, old)
    for table in MADE_AGAIN:
        await _run(connection, SQL["delete_of_npc"].format(table=table), game, old)
    await connection.execute(SQL["delete_of_npc"].format(table="archive_marks"), game, new)
    for table, move in (MOVED if merging else MOVED | OF_LETTA).items():
        await _move(connection, game, table, "npc", move, old, new)
    await connection.execute(SQL["unsettle_letta"], game, [old, new], datetime.now(UTC))


async def move_participant(connection: Connection, game: str, old: str, new: str, npcs: Sequence[str]) -> None:
    """Changes `npc:<old>` to `npc:<new>` in all that these NPCs hold."""
    before, after = as_participant(old), as_participant(new)
    for (table, column), move in AS_PARTICIPANT.items():
        await _move(connection, game, table, column, move, before, after)
    for kind, places in _INSIDE_ROWS.items():
        ids = [orjson.dumps(each).decode() if kind == "json" else each for each in (before, after)]
        for table, column in (place.split(".") for place in places):
            await _run(connection, SQL[f"replace_in_{kind}"].format(table=table, column=column), game, *ids, npcs)
    await connection.execute(SQL["leave_own_groups"], game, new, after)
    for npc in npcs:  # A passage holds its lines' audiences.
        await _run(connection, SQL["delete_of_npc"].format(table="passages"), game, npc)
    await _run(connection, SQL["restart_groups"], game, npcs, datetime.now(UTC))


async def _set_aside_shared_servers(connection: Connection, game: str, old: str, new: str) -> None:
    """Turns are numbered for each NPC and server. Where both have a group, the old one gets its own server id."""
    while shared := [server for (server,) in await connection.fetch(SQL["shared_servers"], game, old, new)]:
        await connection.execute(SQL["close_stays"], game, old, shared)
        await connection.execute(SQL["dissolve"], game, old, shared)
        for table in WITH_TURNS:
            await _run(connection, SQL["set_aside"].format(table=table), game, old, shared, f"~{old}")


async def _move(connection: Connection, game: str, table: str, column: str, move: Move, old: str, new: str) -> None:
    steps = ["combine"] * bool(move.combine) + ["drop_doubles"] * (move.key is not None) + ["move"]
    same = " and ".join(f"kept.{name} = other.{name}" for name in ["game", *(move.key or "").split()])
    for step in steps:
        statement = SQL[step].format(table=table, column=column, same=same, assignments=move.combine)
        await _run(connection, statement, game, old, new)


async def _run(connection: Connection, statement: str, *arguments: object) -> None:
    await connection.execute(statement, *arguments, timeout=LONGEST_STATEMENT_S)
