"""What of a game is lasting data, and how it leaves and enters the database.

The names here are those of the export file. A migration that renames a table or a column must go on reading the old
name, and a new column needs a default.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)
LONGEST_STATEMENT_S = 3600.0


class Table(NamedTuple):
    key: str  # Without `game`, which a file holds once.
    rest: str
    left_out: str = ""  # Leases, and whatever else is made again.

    @property
    def columns(self) -> list[str]:
        return f"{self.key} {self.rest}".split()


# In the order of the file, which for the first three is also the order in which ingest takes its locks.
LASTING = {
    "games": Table("", "defaults place_ids webhook_secret created"),
    "servers": Table("server", "alive last_at closed_at quits", "version heard"),
    "npcs": Table("npc", "settings created", "epoch rebuild_after rebuild_until"),
    "keys": Table("id", "role digest origin label created revoked"),
    "groups": Table(
        "npc server",
        "state members turn compacted_turn due redo_turn counted_turn",
        "changed lease held_until failures failing_since indexed_turn index_due epoch is_open",
    ),
    "npc_totals": Table("npc", "turns changed"),
    "people": Table(
        "npc participant", "name appearance first_met last_seen greeted_at visits interactions server entered_at"
    ),
    "aliases": Table("npc participant name", ""),
    "stays": Table("npc participant server first_turn", "last_turn at"),
    "entries": Table("npc ref", "server type turn scene at received participant audience private_to body run archived"),
    "receipts": Table("npc key", "server expires turn arrivals"),
    "runs": Table("npc id", "server first_turn last_turn involved status started report trace"),
    "notes": Table(
        "npc id",
        "kind subject matter text at sources hearings inherits told_by state weight pinned details run created "
        "ended superseded_by",
    ),
    "shelves": Table("npc holder note", "rank size story"),
    "records": Table("npc participant", "state witnesses"),
    "record_additions": Table("npc participant key at", "amount received"),
    "news": Table("npc id", "text at until expires about terms"),
    "game_lore": Table("title id", "number text taught"),
    "summarizer_spending": Table("npc day", "tokens", "discarded_runs discarded_tokens"),
    "letta_links": Table(
        "npc",
        "agent made_as",
        "blocks unsettled recompile exposure players announced_server announced announced_at fingerprint "
        "behind_since synced due lease held_until failures problem",
    ),
    "letta_conversations": Table("npc agent id", "form server instructions players length due", "exposure busy_until"),
    "sessions_to_end": Table("participant server", ""),
    "purges": Table("npc participant last_ref", "last_note scope names stays queued due"),
    "erasure_notices": Table("participant", "origin received names", "due"),
    "erasures": Table("salt digest", "erased origin"),
}
# Made again from the lasting data, so they go when that is replaced.
DERIVED = ("passages", "archive_marks", "activity", "activity_marks", "reply_claims", "reply_rates")
# These belong to the running service, and a restore leaves them alone.
OF_THE_SERVICE = ("migrations", "uptime", "processes", "counters", "reply_budgets", "disk_samples")
SEQUENCES = ("refs", "note_ids", "run_ids")

# A restore adds to these and takes nothing from them: each has a `restore_` statement that says how.
_MERGED = (
    *("games", "servers", "keys", "summarizer_spending"),
    *("letta_links", "letta_conversations", "erasure_notices", "erasures"),
)


async def begin_export(connection: Connection, game: str) -> tuple[datetime, dict[str, int]]:
    """The first call in a snapshot. Gives its time, and the highest ids that it can hold."""
    await has_data(connection, game)  # On Citus, the game's node takes its snapshot only when it is first read.
    taken: datetime = await connection.fetchval(SQL["begin_export"])
    return taken, {name: await connection.fetchval(SQL["counter"].format(sequence=name)) for name in SEQUENCES}


async def rows_of(connection: Connection, game: str, name: str) -> AsyncIterator[list[str]]:
    """Each row as a JSON object."""
    table = LASTING[name]
    order = ", ".join(["game", *table.key.split()])
    await connection.execute(SQL["open"].format(table=name, columns=", ".join(table.columns), order=order), game)
    return _fetched(connection)


async def has_data(connection: Connection, game: str) -> bool:
    return bool(await connection.fetchval(SQL["has_data"], game))


async def clear(connection: Connection, game: str) -> None:
    await connection.execute(SQL["stop_servers"], game)
    for name in (*LASTING, *DERIVED):
        if name not in _MERGED:
            await connection.execute(SQL["clear"].format(table=name), game, timeout=LONGEST_STATEMENT_S)
    await connection.execute(SQL["unsettle_letta"], game)


async def pass_counters(connection: Connection, counters: Mapping[str, int]) -> None:
    for name in SEQUENCES:
        await connection.execute(SQL["pass_counter"].format(sequence=name), counters.get(name, 0))


def can_restore(name: str, columns: Sequence[str]) -> bool:
    if _are_first_receipts(name, columns):
        return True
    return name in LASTING and 0 < len(columns) == len(set(LASTING[name].columns).intersection(columns))


def _are_first_receipts(name: str, columns: Sequence[str]) -> bool:
    """As release 0.1.0 wrote them, with the server apart from the key."""
    return name == "receipts" and sorted(columns) == ["arrivals", "digest", "expires", "npc", "server", "turn"]


async def restore_rows(
    connection: Connection, game: str, name: str, columns: Sequence[str], rows: Sequence[str]
) -> None:
    if not can_restore(name, columns):
        raise ValueError("The names come from a file, and go into SQL.")
    source = f"json_populate_recordset(null::regulars.{name}, $2::text::json)"
    template = "restore_first_receipts" if _are_first_receipts(name, columns) else f"restore_{name}"
    statement = SQL.get(template, SQL["restore"]).format(table=name, columns=", ".join(columns), rows=source)
    arguments: list[object] = [game, f"[{','.join(rows)}]"]
    if name == "letta_conversations":  # Citus cannot read other games' rows in the same statement.
        arguments.append([agent for (agent,) in await connection.fetch(SQL["agents_of_other_games"], game)])
    await connection.execute(statement, *arguments)


async def upgrade_format_1(connection: Connection, game: str) -> None:
    """Without this an erasure would miss some of the first release's rows."""
    for table in ("notes", "runs", "servers", "stays"):
        await connection.execute(SQL[f"upgrade_{table}"], game, timeout=LONGEST_STATEMENT_S)


async def participants(connection: Connection, game: str) -> AsyncIterator[list[str]]:
    """Everyone whom the game's data names."""
    await connection.execute(SQL["open_participants"], game)
    return _fetched(connection)


async def all_settings(connection: Connection, game: str) -> list[str]:
    return [row[0] for row in await connection.fetch(SQL["all_settings"], game)]


async def count_keys(connection: Connection, game: str) -> int:
    return int(await connection.fetchval(SQL["count_keys"], game))


async def _fetched(connection: Connection) -> AsyncIterator[list[str]]:
    while rows := await connection.fetch(SQL["fetch"], timeout=LONGEST_STATEMENT_S):
        yield [row[0] for row in rows]
    await connection.execute(SQL["close"])
