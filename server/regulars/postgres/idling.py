"""When work is next due, and how one process wakes the others."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from regulars.postgres.database import Connection, Database
from regulars.postgres.sql import statements

SQL = statements(__file__)
_CHANNEL = "regulars_wake"
_KEEPALIVE_S = 15


async def next_work_s(connection: Connection) -> float | None:
    return cast(float | None, await connection.fetchval(SQL["next_work"]))


async def has_worker(connection: Connection, seen_within_s: float) -> bool:
    return bool(await connection.fetchval(SQL["has_worker"], seen_within_s))


async def notify(database: Database) -> None:
    async with database.connection() as connection:
        await connection.execute(f"notify {_CHANNEL}")


async def listen(database: Database, on_notice: Callable[[], None]) -> Connection:
    """Open a connection that waits for `notify`. It runs no statement, and does not work through a pooler."""
    connection = await database.connect_apart()
    try:
        await connection.add_listener(_CHANNEL, lambda *_: on_notice())
    except BaseException:
        connection.terminate()
        raise
    with suppress(OSError, AttributeError):  # Without keepalives, it would never learn that its server has vanished.
        tcp = cast(Any, connection)._transport.get_extra_info("socket")
        tcp.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        tcp.setsockopt(socket.IPPROTO_TCP, cast(Any, socket).TCP_KEEPIDLE, _KEEPALIVE_S)
    return connection
