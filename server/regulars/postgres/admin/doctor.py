"""How PostgreSQL itself is set up."""

from typing import NamedTuple

from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Setup(NamedTuple):
    version: int
    syncs: bool
    vacuums: bool
    connections: int


async def setup(connection: Connection) -> Setup:
    (row,) = await connection.fetch(SQL["server"])
    return Setup(connection.get_server_version().major, *row)
