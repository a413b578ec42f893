"""How a game's rows leave the database and enter it again. postgres/tables.py says which."""

from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime

from regulars.postgres.admin.npc_jobs import unsettle_letta
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements
from regulars.postgres.tables import EXPORTED, SEQUENCES, TABLES

SQL = statements(__file__)
LONGEST_STATEMENT_S = 3600.0


async def begin_export(connection: Connection, game: str) -> tuple[datetime, dict[str, int]]:
    """Return a snapshot's time and the highest ids that it can hold. Call this first in the snapshot."""
    await has_data(connection, game)  # On Citus, the game's node takes its snapshot only when it is first read.
    taken: datetime = await connection.fetchval(SQL["begin_export"])
    return taken, {name: await connection.fetchval(SQL["counter"].format(sequence=name)) for name in SEQUENCES}


async def rows_of(connection: Connection, game: str, name: str) -> AsyncIterator[list[str]]:
    """Return each row as a JSON object."""
    table = EXPORTED[name]
    order = ", ".join(["game", *table.key.split()])
    await connection.execute(SQL["open"].format(table=name, columns=", ".join(table.columns), order=order), game)
    return _fetched(connection)


async def has_data(connection: Connection, game: str) -> bool:
    return bool(await connection.fetchval(SQL["has_data"], game))


async def clear(connection: Connection, game: str) -> None:
    await connection.execute(SQL["stop_servers"], game)
    for name, table in TABLES.items():
        if table.backup in ("replaced", "derived"):
            await connection.execute(SQL["clear"].format(table=name), game, timeout=LONGEST_STATEMENT_S)
    await unsettle_letta(connection, game)


async def pass_counters(connection: Connection, counters: Mapping[str, int]) -> None:
    for name in SEQUENCES:
        await connection.execute(SQL["pass_counter"].format(sequence=name), counters.get(name, 0))


def can_restore(name: str, columns: Sequence[str]) -> bool:
    if _are_first_receipts(name, columns):
        return True
    return name in EXPORTED and 0 < len(columns) == len(set(EXPORTED[name].columns).intersection(columns))


def _are_first_receipts(name: str, columns: Sequence[str]) -> bool:
    """Recognize the receipts of export format 1, whose key does not include the server."""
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
    """Bring rows of export format 1 up to date, or an erasure would miss some."""
    for table in ("notes", "runs", "servers", "stays"):
        await connection.execute(SQL[f"upgrade_{table}"], game, timeout=LONGEST_STATEMENT_S)


async def participants(connection: Connection, game: str) -> AsyncIterator[list[str]]:
    """Return everyone whom the game's data names."""
    in_keys = (
        f"select {column} from regulars.{name} where game = $1"
        for name, table in EXPORTED.items()
        for column in table.who_in_key
    )
    await connection.execute(SQL["open_participants"].format(in_keys=" union ".join(in_keys)), game)
    return _fetched(connection)


async def all_settings(connection: Connection, game: str) -> list[str]:
    return [row[0] for row in await connection.fetch(SQL["all_settings"], game)]


async def count_keys(connection: Connection, game: str) -> int:
    return int(await connection.fetchval(SQL["count_keys"], game))


async def _fetched(connection: Connection) -> AsyncIterator[list[str]]:
    while rows := await connection.fetch(SQL["fetch"], timeout=LONGEST_STATEMENT_S):
        yield [row[0] for row in rows]
    await connection.execute(SQL["close"])
