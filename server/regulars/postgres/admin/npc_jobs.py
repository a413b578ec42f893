"""Deleting an NPC or a game, and moving all that an NPC holds to another id. All run in the caller's transaction."""

from collections.abc import Sequence
from datetime import UTC, datetime

import orjson

from regulars.memory.participants import as_participant
from regulars.memory.records.ledger import Owner
from regulars.memory.records.news import News
from regulars.postgres.database import Connection
from regulars.postgres.records.news import to_news
from regulars.postgres.sql import statements
from regulars.postgres.tables import OF_NPCS, TABLES

SQL = statements(__file__)
LONGEST_STATEMENT_S = 3600.0
# The tables whose rows are tied to the turns of one group. A receipt loses its turn when it moves.
_WITH_TURNS = [
    name
    for name, table in OF_NPCS.items()
    if "server" in table.columns and {"turn", "first_turn"} & {*table.columns} and name != "receipts"
]
_COUNTED = ("entries", "notes", "people", "records")


async def typed_ids(connection: Connection, game: str) -> list[str]:
    """Return the ids that a person wrote, which leaves out those of spawned NPCs."""
    return [npc for (npc,) in await connection.fetch(SQL["typed_ids"], game)]


async def unused(
    connection: Connection, game: str, after: str, limit: int, days: float, template: str | None
) -> list[str]:
    return [npc for (npc,) in await connection.fetch(SQL["unused"], game, after, limit, days, template)]


async def hold(connection: Connection, game: str, npcs: Sequence[str]) -> list[str]:
    """Lock these NPCs against batches and compaction runs, and return those that exist."""
    await connection.execute(SQL["stop_batches"], game, npcs)
    return [npc for (npc,) in await connection.fetch(SQL["hold_npcs"], game, npcs)]


async def count_rows(connection: Connection, game: str, npc: str | None) -> dict[str, int]:
    """Count the main rows of one NPC, or with None of the whole game."""
    return {
        table: await connection.fetchval(SQL["count"].format(table=table), game, npc, timeout=LONGEST_STATEMENT_S)
        for table in _COUNTED
    }


async def delete_npc(connection: Connection, game: str, *npcs: str) -> None:
    for name, table in OF_NPCS.items():
        if table.on_rename != "letta":
            await _run(connection, SQL["delete_of_npcs"].format(table=name), game, npcs)
    await unsettle_letta(connection, game, npcs)


async def delete_game(connection: Connection, game: str) -> None:
    await connection.execute(SQL["stop_batches"], game, None)
    for name, table in reversed(TABLES.items()):  # `games` goes last, as `keys` refers to it.
        if not table.outlasts_its_game:
            await _run(connection, SQL["delete_of_game"].format(table=name), game)
    await unsettle_letta(connection, game)


async def unsettle_letta(connection: Connection, game: str, npcs: Sequence[str] | None = None) -> None:
    await connection.execute(SQL["unsettle_letta"], game, npcs, datetime.now(UTC))


async def acquaintances(connection: Connection, game: str, npc: str) -> list[str]:
    return [each for (each,) in await connection.fetch(SQL["acquaintances"], game, as_participant(npc))]


async def records_in_both(connection: Connection, game: str, column: str, old: str, new: str) -> list[Owner]:
    """Return the records that would meet another if `column`, which is npc or participant, went from `old` to `new`."""
    statement = SQL["records_in_both"].format(column=column, other="participant" if column == "npc" else "npc")
    return [(npc, participant) for npc, participant in await connection.fetch(statement, game, old, new)]


async def take_news(connection: Connection, game: str, npc: str) -> list[News]:
    return [to_news(row) for row in await connection.fetch(SQL["news_of"], game, npc)]


async def current_note_ids(connection: Connection, game: str, npc: str) -> list[int]:
    """Return the ids of the current notes that another can supersede, so not scenes or summaries."""
    return [id for (id,) in await connection.fetch(SQL["current_notes"], game, npc)]


async def move_npc(connection: Connection, game: str, old: str, new: str, *, merging: bool) -> None:
    """Give an NPC's rows a new id. The caller has already merged the records that both ids have."""
    if merging:
        await connection.execute(SQL["keep_names"], game, [old, new])
        await _set_aside_shared_servers(connection, game, old, new)
    await _run(connection, SQL["strip_receipts"], game, old)
    await connection.execute(SQL["delete_of_npc"].format(table="archive_marks"), game, new)
    for name, table in OF_NPCS.items():
        if table.on_rename == "delete":
            await _run(connection, SQL["delete_of_npc"].format(table=name), game, old)
        elif table.on_rename == "move" or (table.on_rename == "letta" and not merging):
            await _move(connection, game, name, "npc", old, new)
    await _run(connection, SQL["move_followers"], game, old, new)
    await _run(connection, SQL["move_in_rumours"], game, old, new)
    await unsettle_letta(connection, game, [old, new])


async def move_participant(connection: Connection, game: str, old: str, new: str, npcs: Sequence[str]) -> None:
    """Change `npc:<old>` to `npc:<new>` in all that these NPCs hold."""
    before, after = as_participant(old), as_participant(new)
    for name, table in TABLES.items():
        for column in table.who_in_key:
            await _move(connection, game, name, column, before, after)
    for name, table in OF_NPCS.items():
        texts = [column for column in table.who.split() if column not in table.who_in_key]
        for kind, columns in ("text", texts), ("array", table.who_arrays.split()), ("json", table.who_json.split()):
            ids = [orjson.dumps(each).decode() if kind == "json" else each for each in (before, after)]
            for column in columns:
                await _run(connection, SQL[f"replace_in_{kind}"].format(table=name, column=column), game, *ids, npcs)
    await connection.execute(SQL["leave_own_groups"], game, new, after)
    await _index_again(connection, game, npcs)


async def replace_name(connection: Connection, game: str, npcs: Sequence[str], old: str, new: str) -> None:
    """Change a participant's name in all that these NPCs hold."""
    await hold(connection, game, npcs)
    await _run(connection, SQL["replace_in_text"].format(table="people", column="name"), game, old, new, npcs)
    await _run(connection, SQL["delete_alias"], game, old, npcs)
    names = [orjson.dumps(each).decode() for each in (old, new)]
    for name, table in OF_NPCS.items():
        for column in table.who_json.split():
            await _run(connection, SQL["replace_in_json"].format(table=name, column=column), game, *names, npcs)
    await _index_again(connection, game, npcs)


async def _index_again(connection: Connection, game: str, npcs: Sequence[str]) -> None:
    for npc in npcs:  # A passage holds its lines' audiences and speakers' names.
        await _run(connection, SQL["delete_of_npc"].format(table="passages"), game, npc)
    await _run(connection, SQL["restart_groups"], game, npcs, datetime.now(UTC))


async def _set_aside_shared_servers(connection: Connection, game: str, old: str, new: str) -> None:
    """Give the old NPC's group a server id of its own where both have one, as their turn numbers would clash."""
    while shared := [server for (server,) in await connection.fetch(SQL["shared_servers"], game, old, new)]:
        await connection.execute(SQL["close_stays"], game, old, shared)
        await connection.execute(SQL["dissolve"], game, old, shared)
        for table in _WITH_TURNS:
            await _run(connection, SQL["set_aside"].format(table=table), game, old, shared, f"~{old}")


async def _move(connection: Connection, game: str, name: str, column: str, old: str, new: str) -> None:
    """Change `column` from `old` to `new`, settling the rows whose keys would then clash."""
    table = TABLES[name]
    steps = ["combine"] * bool(table.on_clash) + ["drop_doubles"] * (table.on_clash is not None) + ["move"]
    same = " and ".join(f"kept.{each} = other.{each}" for each in ["game", *table.key.split()] if each != column)
    for step in steps:
        statement = SQL[step].format(table=name, column=column, same=same, assignments=table.on_clash)
        await _run(connection, statement, game, old, new)


async def _run(connection: Connection, statement: str, *arguments: object) -> None:
    await connection.execute(statement, *arguments, timeout=LONGEST_STATEMENT_S)
