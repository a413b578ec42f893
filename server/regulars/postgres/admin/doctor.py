"""How PostgreSQL itself is set up."""

from typing import NamedTuple

from regulars.postgres.database import Link
from regulars.postgres.sql import statements

SQL = statements(__file__)


class Setup(NamedTuple):
    version: int
    syncs: bool
    vacuums: bool
    connections: int


async def setup(link: Link) -> Setup:
    (row,) = await link.fetch(SQL["server"])
    return Setup(link.get_server_version().major, *row)
