"""The counters that all processes share, and the gauges that are computed from the data."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from regulars.postgres.database import Connection
from regulars.postgres.sizes import table_sizes
from regulars.postgres.sql import statements

SQL = statements(__file__)
Labels = tuple[str, ...]
Series = tuple[str, str, Labels]  # A game, a name, and the values of the labels.


class Figure(NamedTuple):
    name: str
    labels: Labels
    value: float


async def add_counts(connection: Connection, counts: Mapping[Series, float]) -> None:
    rows = [(game, name, "\n".join(labels), value) for (game, name, labels), value in counts.items()]
    await connection.execute(SQL["add_counts"], *zip(*rows, strict=True))


async def report_process(connection: Connection, process: UUID, role: str, memory: int) -> None:
    await connection.execute(SQL["report_process"], process, role, memory)


async def drop_process(connection: Connection, process: UUID) -> None:
    await connection.execute(SQL["drop_process"], process)


async def counts(connection: Connection, games: Sequence[str]) -> list[Figure]:
    return [Figure(name, tuple(labels), value) for name, labels, value in await connection.fetch(SQL["counts"], games)]


async def game_levels(connection: Connection, game: str) -> list[Figure]:
    (row,) = await connection.fetch(SQL["game_levels"], game)
    return [Figure(name, (), float(value)) for name, value in row.items()]


async def installation_levels(connection: Connection, seen_within_s: float) -> list[Figure]:
    rows = await connection.fetch(SQL["process_levels"], seen_within_s)
    levels = [Figure(name, (row[0],), float(value)) for row in rows for name, value in list(row.items())[1:]]
    return levels + [Figure("storage_bytes", (table,), size) for table, size in (await table_sizes(connection)).items()]
